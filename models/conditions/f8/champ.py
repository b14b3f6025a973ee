"""The CDC's list of reported F8 variants (CHAMP), in any edition, as a tidy frame."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from prognostica.data.errors import InputError
from prognostica.data.sources import source_path
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.labels import CLASSES, NOT_REPORTED
from prognostica.models.variants.reference import THREE_LETTERS

OF_2020 = "champ_2020.xlsx"
OF_2022 = "champ_2022.csv"

# Each column under the titles that the editions have given it, in lower case.
_COLUMNS = {
    "cdna": ("hgvs cdna",),
    "protein": ("hgvs protein",),
    "legacy": ("mature protein",),
    "variant_class": ("variant type", "mutation type"),
    "exon": ("exon",),
    "domain": ("domain",),
    "severity": ("reported clinical severity", "reported severity"),
    "inhibitor": ("history of inhibitor",),
    "comments": ("comments",),
    "year": ("year reported",),
    "references": ("reference number", "reference id"),
    "level_severe": ("severe (<1 u/dl)",),
    "level_moderate": ("moderate (1-5 u/dl)",),
    "level_mild": ("mild (>5 u/dl)",),
}
_NEEDED = ("cdna", "protein", "severity", "inhibitor")
_ONE_LETTER = {name: code for code, name in THREE_LETTERS.items()}


def read_champ(edition: str = OF_2022) -> pd.DataFrame:
    """A source's entries as `read_list` gives them, with each missense change worked out.

    `position` is the first residue changed, or 0 where CHAMP names none; `mutant` is the new amino
    acid's letter, for missense variants alone.
    """
    champ = read_list(source_path(edition))
    first_residue = champ["protein"].str.extract(r"^p\.\(?[A-Za-z*]+(\d+)", expand=False)
    champ["position"] = pd.to_numeric(first_residue).fillna(0).astype(int)
    champ["mutant"] = ""
    missense = champ[champ["variant_class"] == "missense"]
    changes = list(map(_protein_change, missense["cdna"], missense["protein"]))
    champ.loc[missense.index, "position"] = [position for position, _ in changes]
    champ.loc[missense.index, "mutant"] = [mutant for _, mutant in changes]
    return champ


def read_list(path: Path) -> pd.DataFrame:
    """One row per reported variant, from the CDC's workbook or its list saved as CSV.

    `variant_class`, `severity` ("mild", "mild/moderate", ..., "not reported") and `inhibitor`
    ("yes", "no", "not reported") are in lower case. The `level_` columns say in which ranges a
    factor VIII level was measured. `year` is that of the first report, and is missing for entries
    taken over undated from HAMSTeRS. `references` holds the edition's own numbers.
    """
    for header, *rows in read_sheets(path):
        titles = [" ".join(title.split()).lower() for title in header]
        if "hgvs cdna" in titles:
            return _tidy(titles, rows, path.name)
    raise InputError(f'{path.name} is not a CHAMP list: no sheet begins with "HGVS cDNA".')


def read_sheets(path: Path, named: str = "") -> Iterable[list[list[str]]]:
    """The rows of each sheet that has any, and whose name holds `named`. A CSV file is one."""
    try:
        content = path.read_bytes()
        if not content.startswith((b"PK", b"\xd0\xcf")):
            text = io.StringIO(content.decode("utf-8-sig", errors="replace"), newline="")
            yield from filter(None, [list(csv.reader(text))])
            return
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in workbook.sheet_names:
            if named in name.lower():
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if rows := [[_text(cell) for cell in row] for row in sheet.to_python()]:
                    yield rows
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (CalamineError, csv.Error) as error:
        raise InputError(f"{path.name} is damaged, or is not a workbook or CSV file.") from error


def _tidy(titles: list[str], rows: Sequence[list[str]], file: str) -> pd.DataFrame:
    columns: dict[str, list] = {}
    for name, known_as in _COLUMNS.items():
        at = next((titles.index(title) for title in known_as if title in titles), None)
        if at is None and name in _NEEDED:
            raise InputError(f'{file} is not a CHAMP list: it has no column "{known_as[0]}".')
        cells = [row[at].strip() if at is not None and at < len(row) else "" for row in rows]
        if name in ("variant_class", "severity", "inhibitor"):
            cells = [cell.lower() or NOT_REPORTED for cell in cells]
        columns[name] = [cell.upper() == "X" for cell in cells] if "level_" in name else cells
    champ = pd.DataFrame(columns)
    if champ.empty:
        raise InputError(f"{file} lists no variants.")
    champ = champ[(champ["cdna"] != "") | (champ["protein"] != "")].reset_index(drop=True)
    graded = {text: _graded(text) for text in champ["severity"].unique()}
    year = pd.to_numeric(champ["year"], errors="coerce")
    return champ.assign(severity=champ["severity"].map(graded), year=year)


def _graded(severity: str) -> str:
    """The classes in order and without spaces. Any other wording stays as it is."""
    named = {part.strip() for part in severity.split("/")}
    return "/".join(sorted(named, key=CLASSES.index)) if named <= set(CLASSES) else severity


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _protein_change(cdna: str, protein: str) -> tuple[int, str]:
    # A few protein names in the list contradict the reference, so the base change decides.
    if point := re.fullmatch(r"c\.(\d+)[ACGT]>([ACGT])", cdna):
        base, new = int(point[1]), point[2]
        position = (base + 2) // 3
        changes = F8.reference.single_base_changes(position)
        return position, next(mutant for *change, mutant in changes if change == [base, new])
    name = protein.removeprefix("p.").strip("()")
    return int(name[3:-3]), _ONE_LETTER[name[-3:]]
