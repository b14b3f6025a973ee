"""A table's values and problems, for all its rows or for some at a time."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from prognostica.data.cells import ALL_ROWS, TEXT, narrowed
from prognostica.data.columns import columns_read
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.judging import Judged, judge_column
from prognostica.data.tables import Table
from prognostica.data.values import quoted


@dataclass(frozen=True)
class Parsed:
    """Some rows' values, and what could not be read."""

    values: pd.DataFrame
    """One column per field, NaN (or "" for text) where unknown or unreadable."""
    problems: pd.DataFrame
    """`row` (its position among these), `field` (its name; "" for a whole row) and `cause`."""


class Parser:
    """Judges each column whole, and once. A row then reads the same in any company."""

    def __init__(self, table: Table, fields: Sequence[Field], match: Mapping[str, str]) -> None:
        """Each field is read from the column that `match` gives it. The others are unknown."""
        self._table, self._fields = table, fields
        self._columns: dict[str, list[Judged]] = {}
        self._stand_ins: dict[str, Judged] = {}
        read = columns_read(list(table.cells), fields, match, table.codings)
        for field in fields:
            if field.name in match:
                self._columns[field.name] = [
                    judge_column(table, header, field) for header in read[field.name]
                ]
                if field.stand_in in match:
                    self._stand_ins[field.name] = judge_column(table, match[field.stand_in], field)
            elif field.required:
                raise no_column(table, field)

    def parse(self, rows: slice = ALL_ROWS) -> Parsed:
        """A run of rows, indexed by their positions in the table."""
        return Parsed(self.values(rows), self._problems(rows))

    def values(self, rows: slice | np.ndarray) -> pd.DataFrame:
        """The values alone, of a run of rows or of those at some positions."""
        index = self._table.cells.index[rows]
        values = {}
        for field in self._fields:
            if field.name in self._columns:
                values[field.name] = self._read(field.name, rows)
            elif field.kind is Kind.TEXT:
                values[field.name] = repeated("", len(index))
            else:
                values[field.name] = np.full(len(index), np.nan)
        return pd.DataFrame(values, index, copy=False)

    def distinct_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The first of each set of rows that agree in all that is read, and each row's set."""
        codes = np.zeros(len(self._table.cells), dtype=np.int64)
        for columns in (*self._columns.values(), self._stand_ins.values()):
            for column in columns:
                codes *= len(column.values)
                codes += column.codes
                coded = pa.array(codes).dictionary_encode()
                codes[:] = coded.indices
        # Sets are numbered as they appear, so each begins where the highest number so far rises.
        highest = np.maximum.accumulate(codes)
        first = highest.searchsorted(np.arange(codes.max(initial=-1) + 1))
        return first, narrowed(codes, len(first))

    def _read(self, name: str, rows: slice | np.ndarray) -> Any:
        found, *others = (one.values.take(one.codes[rows]) for one in self._columns[name])
        for other in others:
            # One yes settles it, but it takes every column to say no.
            found = np.where((found == 1) | (other == 1), 1, found + other)
        if spare := self._stand_ins.get(name):
            blank = found == ""
            found[blank] = spare.values.take(spare.codes[rows][blank])
        return found

    def _problems(self, rows: slice) -> pd.DataFrame:
        table = self._table
        at, start = np.flatnonzero(table.faulty[rows]), rows.start or 0
        found = [(at, "", [table.faults[row] for row in (at + start).tolist()])]
        for name, columns in self._columns.items():
            # A row that is no patient's has that one problem.
            settled = table.faulty[rows].copy()
            for column in columns:
                if column.unreadable.any():
                    codes = column.codes[rows]
                    at = np.flatnonzero(column.unreadable[codes] & ~settled)
                    if spare := self._stand_ins.get(name):
                        own, other = codes[at], spare.codes[rows][at]
                        at = at[(column.values.take(own) != "") | (spare.values.take(other) == "")]
                    settled[at] = True
                    found.append((at, name, column.causes.array.take(codes[at])))
        return list_problems(found)


def parse_table(table: Table, fields: Sequence[Field], match: Mapping[str, str]) -> Parsed:
    """Every row of a table at once."""
    return Parser(table, fields, match).parse()


def list_problems(found: Sequence[tuple[np.ndarray, str, Any]]) -> pd.DataFrame:
    """A frame of problems, given some rows, their field, and their one cause or that of each."""
    names, causes = [], []
    for rows, name, cause in found:
        names.append(pa.repeat(pa.scalar(name, TEXT), len(rows)))
        shared = isinstance(cause, str)
        causes.append(pa.array(repeated(cause, len(rows)) if shared else cause, TEXT))
    columns = {
        "row": np.concatenate([np.empty(0, int), *(rows for rows, _, _ in found)]),
        "field": pd.array(pa.chunked_array(names, TEXT), dtype="str"),
        "cause": pd.array(pa.chunked_array(causes, TEXT), dtype="str"),
    }
    return pd.DataFrame(columns, copy=False)


def repeated(text: str, count: int) -> pd.api.extensions.ExtensionArray:
    """A column that has this text in every row."""
    return pd.array(pa.repeat(pa.scalar(text, TEXT), count), dtype="str")


def parse_column(table: Table, header: str, field: Field) -> tuple[np.ndarray, np.ndarray]:
    """A column's values, and for each cell the cause of its problem or ""."""
    column = judge_column(table, header, field)
    return np.asarray(column.values)[column.codes], column.causes.to_numpy(dtype=object)[
        column.codes
    ]


def no_column(table: Table, field: Field) -> InputError:
    """The refusal of a table in which a needed column was not recognised."""
    headers = table.cells.columns
    found = ", ".join(map(quoted, headers[:30])) + ", and more" * (len(headers) > 30)
    example = json.dumps({"version": 1, "fields": {field.name: {"column": "ITS HEADER"}}})
    return InputError(
        f"No column is named {field.name}. The columns are {found}. If one of them is it, "
        f"rename it, or save {example} as a file and give that to --map."
    )
