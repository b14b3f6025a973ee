"""Reading the table that a function is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.files import read_up_to
from prognostica.data.mapped import Mapped, apply_by_name, apply_mapping, header_fields
from prognostica.data.mapping import MAX_BYTES, TableMapping, read_mapping
from prognostica.data.problems import Questions
from prognostica.data.redcap import MAX_DICTIONARY_BYTES, read_dictionary
from prognostica.data.tables import Table, read_file
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.outcomes import table_fields
from prognostica.models.core.scoring import Rows, read_rows

if TYPE_CHECKING:
    from prognostica.models.validation.cohort import Cohort

type TableLike = pd.DataFrame | str | Path


class TableOptions(TypedDict, total=False):
    """How to read a table. Every function that takes a table takes these."""

    numbering: str | None
    """Either "hgvs" or "legacy", for protein names that do not say."""
    build: str | None
    """Either "GRCh37" or "GRCh38", for genomic positions that do not say."""
    dictionary: str | Path | None
    """The file of a REDCap data dictionary, for a raw export, or of a SAS catalogue."""
    mapping: str | Path | Mapping[str, Any] | None
    """The file of a saved mapping, or the same as a dict. The other options override it."""
    sheet: str | None
    """The name of a workbook's sheet."""
    header_row: int | None
    """The row that names the columns, counted from 1."""


@dataclass(frozen=True)
class Input:
    """A table, and how it is to be read as these fields."""

    mapped: Mapped
    conventions: Conventions

    @property
    def table(self) -> Table:
        """The table to parse."""
        return self.mapped.table

    @property
    def written(self) -> Table:
        """The same rows as the user wrote them, to put results beside."""
        return self.mapped.written

    @property
    def match(self) -> dict[str, str]:
        """The header of each field that has one."""
        return self.mapped.match

    @property
    def notes(self) -> list[str]:
        """How the file and its columns were read."""
        return self.mapped.notes


class Tally:
    """What a table's rows came to, gathered from one run of them after another."""

    def __init__(self, read: Input) -> None:
        self.usable = 0
        self.questions = Questions(read.mapped)
        self._fields = [field.name for field in read.mapped.fields]
        self._overlooked: set[str] = set()

    def add(self, rows: Rows) -> None:
        """Take in the next run."""
        self.usable += int(rows.usable.sum())
        self.questions.add(rows.problems, rows.start)
        if rows.overlooked is not None:
            self._overlooked.update(rows.overlooked["field"].unique())

    def notes(self) -> list[str]:
        """What must be answered about whole columns, and which cells were passed over."""
        notes = self.questions.sentences()
        if names := ", ".join(name for name in self._fields if name in self._overlooked):
            notes.append(f"Not read in every row, but not needed by this model: {names}.")
        return notes


def read_input(
    table: TableLike, fields: Sequence[Field], condition: Condition | None, options: TableOptions
) -> Input:
    """The frame or the file, as text. Without a condition, `fields` are columns named by a user."""
    if unknown := set(options) - set(TableOptions.__annotations__):
        raise TypeError(f"There is no option {', '.join(sorted(unknown))}.")
    mapping = _mapping(options)
    conventions = _conventions(condition, options, mapping) if condition else {}
    written = _written(table, header_fields(fields, mapping), condition, conventions, mapping)
    if condition:
        known = {"patient_id", *(field.name for field in table_fields(condition))}
        if foreign := ", ".join(name for name in mapping.fields if name not in known):
            note = f"In the mapping, but no input of this model: {foreign}."
            written = replace(written, notes=(*written.notes, note))
        mapped = apply_mapping(written, fields, mapping, [f.name for f in condition.inputs])
    else:
        mapped = apply_by_name(written, fields, mapping)
    if mapped.doubts:
        raise InputError(next(iter(mapped.doubts.values())))
    return Input(mapped, conventions)


def read_cohort(
    condition: Condition, table: TableLike, options: TableOptions
) -> tuple[Cohort, list[str]]:
    """The rows with an outcome, and notes on how the table was read."""
    from prognostica.models.validation.cohort import cohort_fields, select_cohort

    read = read_input(table, cohort_fields(condition), condition, options)
    used = condition.load_model().inputs
    rows = read_rows(condition, read.table, read.match, read.conventions, used)
    tally = Tally(read)
    tally.add(rows)
    if not tally.usable and (asked := tally.questions.sentences()):
        raise InputError(f"No row can be used. {' '.join(asked)}")
    notes = [*read.notes, *tally.notes()]
    if ignored := read.mapped.spare:
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    return select_cohort(condition, read.table, read.match, rows), notes


def _written(
    table: TableLike,
    fields: Sequence[Field],
    condition: Condition | None,
    conventions: Conventions,
    mapping: TableMapping,
) -> Table:
    if isinstance(table, pd.DataFrame):
        return Table.from_frame(table)
    reader = condition.read_file if condition else None
    own = (lambda stream: reader(stream, conventions)) if reader else None
    sheet, header_row = mapping.sheet or None, mapping.header_row or None
    return read_file(Path(table), fields, sheet=sheet, header_row=header_row, own=own)


def _mapping(options: TableOptions) -> TableMapping:
    given = options.get("mapping") or {}
    mapping = read_mapping(
        given if isinstance(given, Mapping) else read_up_to(Path(given), MAX_BYTES)
    )
    if path := options.get("dictionary"):
        entries = read_dictionary(read_up_to(Path(path), MAX_DICTIONARY_BYTES), Path(path).name)
        mapping = replace(mapping, dictionary=entries)
    if (header_row := options.get("header_row")) is not None:
        if header_row < 1:
            raise InputError("The header row is counted from 1.")
        mapping = replace(mapping, header_row=header_row)
    return replace(mapping, sheet=options.get("sheet") or mapping.sheet)


def _conventions(condition: Condition, options: TableOptions, mapping: TableMapping) -> Conventions:
    chosen = {}
    for field in condition.conventions:
        names = {level.name.lower(): level.name for level in field.levels}
        if value := str(options.get(field.name) or mapping.conventions.get(field.name, "")).lower():
            if value not in names:
                raise InputError(f"The {field.name} must be {' or '.join(names.values())}.")
            chosen[field.name] = names[value]
    return chosen
