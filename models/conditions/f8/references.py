"""CHAMP's entries with the PubMed IDs of their first reports."""

import re
from pathlib import Path

import pandas as pd

from prognostica.data.sources import has_source, source_path
from prognostica.models.conditions.f8.champ import OF_2020, read_list, read_sheets


def read_entries(path: Path) -> pd.DataFrame:
    """Any edition's rows, with `pubmed`: IDs with a space between them."""
    champ = read_list(path)
    if (pubmed := _from_own_sheet(champ, path)) is not None:
        return champ.assign(pubmed=pubmed)
    if not has_source(OF_2020):
        return champ.assign(pubmed="")
    # A CSV file has no sheet of references, and each edition numbers them afresh. So an entry
    # takes the references that the same variant had in 2020, if its first report is of that date.
    earlier = read_list(source_path(OF_2020))
    cited = _from_own_sheet(earlier, source_path(OF_2020)) or []
    known = dict(zip(_keys(earlier), cited, strict=True))
    # One edition dates a paper by its appearance online, and the other by its print.
    found = (
        known.get((name, year)) or known.get((name, year - 1)) or known.get((name, year + 1), "")
        for name, year in _keys(champ)
    )
    return champ.assign(pubmed=list(found))


def _from_own_sheet(champ: pd.DataFrame, path: Path) -> list[str] | None:
    for header, *rows in read_sheets(path, named="reference"):
        titles = [title.replace(" ", "").lower() for title in header]
        if "pubmedid" in titles:
            at = titles.index("pubmedid")
            ids = {row[0].strip(): row[at].strip() for row in rows if row[at].strip().isdigit()}
            cited = (re.findall(r"\d+", cell) for cell in champ["references"].tolist())
            return [" ".join(ids[one] for one in numbers if one in ids) for numbers in cited]
    return None


def _keys(champ: pd.DataFrame) -> list[tuple[str, float]]:
    names = champ["cdna"].str.replace(r"(del|dup)[ACGT]+$", r"\1", regex=True)
    return list(zip(names.tolist(), champ["year"].fillna(0).tolist(), strict=True))
