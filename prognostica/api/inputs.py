"""Reading the table that a function is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypedDict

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


class TableOptions(TypedDict, total=False):
    """How to read a table. Every function that takes a table takes these."""

    numbering: str | None
    """Either "hgvs" or "legacy", for protein names that do not say."""
    build: str | None
    """Either "GRCh37" or "GRCh38", for genomic positions that do not say."""


@dataclass(frozen=True)
class Input:
    """A table, and how it is to be read as these fields."""

    table: Table
    fields: Sequence[Field]
    conventions: Conventions

    @cached_property
    def match(self) -> dict[str, str]:
        """The header of each field that has one."""
        return match_columns(list(self.table.cells.columns), self.fields)

    @property
    def notes(self) -> list[str]:
        """How the file and its columns were read."""
        return [*self.table.notes, *match_notes(list(self.table.cells), self.fields, self.match)]


def read_input(
    table: TableLike, fields: Sequence[Field], condition: Condition | None, options: TableOptions
) -> Input:
    """The frame or the file, as text."""
    if unknown := set(options) - set(TableOptions.__annotations__):
        raise TypeError(f"There is no option {', '.join(sorted(unknown))}.")
    conventions = _conventions(condition, options) if condition else {}
    if isinstance(table, pd.DataFrame):
        return Input(Table.from_frame(table), fields, conventions)
    own = None
    if condition and condition.read_file and Path(table).is_file():
        with Path(table).open("rb") as stream:
            own = condition.read_file(stream, conventions)
    return Input(own or read_file(Path(table), fields), fields, conventions)


def read_cohort(
    condition: Condition, table: TableLike, options: TableOptions
) -> tuple["Cohort", list[str]]:
    """The rows with an outcome, and notes on how the table was read."""
    from prognostica.models.validation.cohort import cohort_fields, select_cohort

    read = read_input(table, cohort_fields(condition), condition, options)
    rows, notes = read_rows(condition, read.table, read.match, read.conventions), read.notes
    if ignored := unread_columns(list(read.table.cells), read.fields, read.match):
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    return select_cohort(condition, read.table, read.match, rows), notes


def _conventions(condition: Condition, options: TableOptions) -> Conventions:
    chosen = {}
    for field in condition.conventions:
        names = {level.name.lower(): level.name for level in field.levels}
        if value := str(options.get(field.name) or "").lower():
            if value not in names:
                raise InputError(f"The {field.name} must be {' or '.join(names.values())}.")
            chosen[field.name] = names[value]
    return chosen
