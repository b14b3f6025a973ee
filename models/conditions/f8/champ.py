"""The CDC's list of reported F8 variants (CHAMP), as a tidy frame."""

import io
import re

import pandas as pd
from python_calamine import CalamineWorkbook

from prognostica.data.sources import source_path
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.reference import THREE_LETTERS

_COLUMNS = {
    "HGVS cDNA": "cdna",
    "HGVS Protein": "protein",
    "Mature Protein": "legacy",
    "Mutation Type": "variant_class",
    "Exon": "exon",
    "Domain": "domain",
    "Reported Severity": "severity",
    "History of Inhibitor": "inhibitor",
    "Comments": "comments",
    "Year Reported": "year",
}
_LEVELS = {
    "Severe (<1 U/dL)": "level_severe",
    "Moderate (1-5 U/dL)": "level_moderate",
    "Mild (>5 U/dL)": "level_mild",
}
_ONE_LETTER = {name: code for code, name in THREE_LETTERS.items()}


def read_champ() -> pd.DataFrame:
    """One row per reported variant.

    `variant_class`, `severity` ("mild", "mild/moderate", ..., "not reported") and `inhibitor`
    ("yes", "no", "not reported") are in lower case. The `level_` columns say in which ranges a
    factor VIII level was measured. `year` is that of the first report, and is missing for entries
    taken over undated from HAMSTeRS. `position` is the first residue changed, or 0 where CHAMP
    names none; `mutant` is the new amino acid's letter, for missense variants alone.
    """
    content = io.BytesIO(source_path(F8.reported_in.source_file).read_bytes())
    workbook = CalamineWorkbook.from_filelike(content)
    cells = workbook.get_sheet_by_name("CHAMP Mutation List", load_merged_cells=False)
    header, *rows = ([_text(cell) for cell in row] for row in cells.iter_rows())
    sheet = pd.DataFrame(rows, columns=[" ".join(name.split()) for name in header])
    sheet = sheet.apply(lambda column: column.str.strip())
    champ = sheet[list(_COLUMNS)].rename(columns=_COLUMNS)
    for name in ("variant_class", "severity", "inhibitor"):
        champ[name] = champ[name].str.lower()
    for title, name in _LEVELS.items():
        champ[name] = sheet[title] != ""
    champ["year"] = pd.to_numeric(champ["year"], errors="coerce")
    first_residue = champ["protein"].str.extract(r"^p\.\(?[A-Za-z*]+(\d+)", expand=False)
    champ["position"] = pd.to_numeric(first_residue).fillna(0).astype(int)
    champ["mutant"] = ""
    missense = champ[champ["variant_class"] == "missense"]
    changes = list(map(_protein_change, missense["cdna"], missense["protein"]))
    champ.loc[missense.index, "position"] = [position for position, _ in changes]
    champ.loc[missense.index, "mutant"] = [mutant for _, mutant in changes]
    return champ


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _protein_change(cdna: str, protein: str) -> tuple[int, str]:
    # Two protein names in the list contradict the reference, so the base change decides.
    if point := re.fullmatch(r"c\.(\d+)[ACGT]>([ACGT])", cdna):
        base, new = int(point[1]), point[2]
        position = (base + 2) // 3
        changes = F8.reference.single_base_changes(position)
        return position, next(mutant for *change, mutant in changes if change == [base, new])
    return int(protein[5:-3]), _ONE_LETTER[protein[-3:]]
