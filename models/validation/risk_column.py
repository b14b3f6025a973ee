"""Reading a column of risks from any model, as fractions or as percentages."""

import re

import numpy as np

from prognostica.data.columns import words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.models.core.outcomes import are_stray

_RISK = Field("risk", "Risk", Kind.NUMBER, unit="%")
_SCORE = Field("score", "Score", Kind.NUMBER)
_PERCENT = re.compile(r"%|\b(per ?cent(ages?)?|pct)\b")


def read_score(
    table: Table, header: str, percent: bool = False
) -> tuple[np.ndarray, np.ndarray] | None:
    """As `read_risks`, for a points score or a marker. None if the column is meant as risks.

    A few values outside 0 to 1 are slips among risks, and do not make a score of them.
    """
    if percent or _PERCENT.search(words(header)) or table.cells[header].str.contains("[%％]").any():
        return None
    values, causes = parse_column(table, header, _SCORE)
    known, outside = int((~np.isnan(values)).sum()), int(((values < 0) | (values > 1)).sum())
    if are_stray(outside, known) or not are_stray(int((causes != "").sum()), known):
        return None
    return values, causes


def read_risks(table: Table, header: str, percent: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Risks from 0 to 1 (NaN where blank or unreadable), and each cell's problem or "".

    A number is a percentage if it, the header or `percent` says so. The scale is never inferred
    from the values: a points score looks just like a percentage. Doubt raises InputError.
    """
    values, causes = parse_column(table, header, _RISK)
    signed = table.cells[header].str.contains("[%％]").to_numpy(dtype=bool) & ~np.isnan(values)
    bare = ~signed & (values > 0)
    headed = bool(_PERCENT.search(words(header)))

    def refuse(rows: np.ndarray, cause: str) -> None:
        if rows.any():
            row = int(rows.argmax())
            place = f" on line {table.lines[row]}"
            raise InputError(f'The column "{header}" has {values[row]:g}{place}, {cause}')

    unreadable = causes != ""
    unreadable[list(table.faults)] = False
    if not are_stray(int(unreadable.sum()), int((~np.isnan(values)).sum())):
        raise InputError(
            f'The column "{header}" cannot be read as a risk in {unreadable.sum():,} rows, first '
            f"on line {table.lines[unreadable.argmax()]}, and leaving so many out would bias "
            "every figure. Write each as a number, or leave it blank if there is none."
        )
    refuse((values < 0) | (values > 100), "which cannot be a risk. Correct it or leave it blank.")
    # Rounded, so that 7% meets a threshold of 0.07 exactly.
    fractions = (values / 100).round(15)
    if percent or (headed and (values[bare] > 1).any()):
        return fractions, causes
    remedy = "If the column holds percentages, put % in its header or after each value."
    if headed:
        # A cell shown as 12% may have been exported as 0.12, whatever its header says.
        refuse(
            bare,
            "and nothing above 1, though its header says per cent. If these are fractions, take "
            "that out of the header; if percentages, put % after each value.",
        )
    refuse(bare & signed.any(), f"but other values with a % sign. {remedy}")
    refuse(bare & (values > 1), f"but a risk runs from 0 to 1. {remedy}")
    return np.where(signed, fractions, values), causes
