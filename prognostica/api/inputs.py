"""Reading the table that a function is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from prognostica.data.columns import match_columns, match_notes, unread_columns
from prognostica.data.fields import Field
from prognostica.data.tables import Table, read_file
from prognostica.models.core.condition import Condition, Numbering
from prognostica.models.core.scoring import read_rows

if TYPE_CHECKING:
    from prognostica.models.validation.cohort import Cohort

TableLike: TypeAlias = pd.DataFrame | str | Path


def read_input(table: TableLike, fields: Sequence[Field]) -> Table:
    """The frame or the file, as text."""
    if isinstance(table, pd.DataFrame):
        return Table.from_frame(table)
    return read_file(Path(table), fields)


def read_cohort(
    condition: Condition, table: TableLike, numbering: Numbering
) -> tuple["Cohort", list[str]]:
    """The rows with an outcome, and notes on how the table was read."""
    from prognostica.models.validation.cohort import cohort_fields, select_cohort

    fields = cohort_fields(condition)
    read = read_input(table, fields)
    headers = list(read.cells.columns)
    match = match_columns(headers, fields)
    cohort = select_cohort(condition, read, match, read_rows(condition, read, match, numbering))
    notes = [*read.notes, *match_notes(headers, fields, match)]
    if ignored := unread_columns(headers, fields, match):
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    return cohort, notes
