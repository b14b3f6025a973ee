"""Reading the table that a function is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from prognostica.data.columns import match_columns, match_notes, unread_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.tables import Table, read_file
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.scoring import read_rows

if TYPE_CHECKING:
    from prognostica.models.validation.cohort import Cohort

TableLike: TypeAlias = pd.DataFrame | str | Path


def conventions_of(condition: Condition, **given: str | None) -> Conventions:
    """Those of the condition's conventions that were given."""
    chosen = {}
    for field in condition.conventions:
        names = {level.name.lower(): level.name for level in field.levels}
        if value := given.get(field.name):
            if value.lower() not in names:
                raise InputError(f"The {field.name} must be {' or '.join(names.values())}.")
            chosen[field.name] = names[value.lower()]
    return chosen


def read_input(
    table: TableLike,
    fields: Sequence[Field],
    condition: Condition | None = None,
    conventions: Conventions | None = None,
) -> Table:
    """The frame or the file, as text."""
    if isinstance(table, pd.DataFrame):
        return Table.from_frame(table)
    if condition and condition.read_file and Path(table).is_file():
        with Path(table).open("rb") as stream:
            if own := condition.read_file(stream, conventions or {}):
                return own
    return read_file(Path(table), fields)


def read_cohort(
    condition: Condition, table: TableLike, conventions: Conventions
) -> tuple["Cohort", list[str]]:
    """The rows with an outcome, and notes on how the table was read."""
    from prognostica.models.validation.cohort import cohort_fields, select_cohort

    fields = cohort_fields(condition)
    read = read_input(table, fields, condition, conventions)
    headers = list(read.cells.columns)
    match = match_columns(headers, fields)
    cohort = select_cohort(condition, read, match, read_rows(condition, read, match, conventions))
    notes = [*read.notes, *match_notes(headers, fields, match)]
    if ignored := unread_columns(headers, fields, match):
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    return cohort, notes
