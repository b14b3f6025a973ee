"""Reading a user's CSV, TSV or Excel file as text, wherever in it the table lies."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from prognostica.data.columns import foreign_unit, header_score, names_units, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.files import read_up_to

MAX_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_CELLS = 50_000_000
HEADER_WITHIN_ROWS = 50
SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls")
"""The kinds of file that can be read."""

_BATCH_ROWS = 500  # Few enough to be gone before the garbage collector looks twice
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SUMMARY_WORDS = {"total", "totals", "grand total", "sum", "mean", "average", "median"}

Rows = Callable[[], Iterator[list[str]]]


@dataclass(frozen=True)
class Table:
    """A table's cells exactly as written, less its empty rows and anything above its header."""

    cells: pd.DataFrame
    """All text. Blank and repeated headers are given unique names."""
    lines: np.ndarray
    """Each row's number, as a spreadsheet shows it."""
    headers: tuple[str, ...]
    """The headers as written."""
    faults: Mapping[int, str] = field(default_factory=dict)
    """Why a row, by its position, cannot be trusted as a whole."""
    notes: tuple[str, ...] = ()
    decimal_comma: bool = False
    """Set for semicolon files, which spreadsheets write where the comma is the decimal mark."""
    sheets: tuple[str, ...] = ()
    """The sheets on offer, if the file is a workbook."""
    sheet: str | None = None
    header_row: int | None = None
    """Counted from 1. None where the columns' names are not a row, as in an SPSS file."""
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """What the file declares each code to mean, by column and by the code's text."""
    missing: Mapping[str, Set[str]] = field(default_factory=dict)
    """The codes that the file declares to be missing values, by column."""

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, str]] | pd.DataFrame) -> "Table":
        """A table of text that is already in memory."""
        cells = pd.DataFrame(rows, dtype="str").fillna("").reset_index(drop=True)
        return cls(cells, np.arange(len(cells)) + 2, tuple(cells.columns))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Table":
        """A frame of any types, as the text that a file of it would hold."""
        try:
            _check_limits(*frame.shape)
        except InputError as error:
            raise InputError(f"Cannot read the table: {error}") from error
        headers = tuple(map(str, frame.columns))
        columns = (_as_text(frame.iloc[:, at]) for at in range(len(headers)))
        cells = pd.DataFrame(dict(zip(_unique_names(headers), columns, strict=True)))
        return cls(cells, np.arange(len(cells)) + 2, headers)


def _as_text(column: pd.Series) -> pd.api.extensions.ExtensionArray:
    codes, distinct = column.factorize()
    # A whole number in a column with blanks is a float, but an ID or a code all the same.
    texts = pd.Series(distinct).astype("str")
    if column.dtype.kind == "f":
        texts = texts.str.removesuffix(".0")
    return texts.array.take(codes, allow_fill=True, fill_value="")


def read_file(
    path: Path, fields: Sequence[Field], *, sheet: str | None = None, header_row: int | None = None
) -> Table:
    """The table in a file on disk."""
    return read_table(
        read_up_to(path, MAX_BYTES), path.name, fields, sheet=sheet, header_row=header_row
    )


def read_table(
    content: bytes,
    filename: str,
    fields: Sequence[Field],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
) -> Table:
    """The table whose header names most of these fields, on any sheet, with any separator."""
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
        if header_row is not None and header_row < 1:
            raise InputError("the header row is counted from 1.")
        if content.startswith(_WORKBOOK_SIGNATURES):
            return _absorb_units(_read_workbook(content, fields, sheet, header_row), fields)
        return _absorb_units(_read_text(content, fields, header_row), fields)
    except InputError as error:
        raise InputError(f"Cannot read {filename}: {error}") from error


def _read_text(content: bytes, fields: Sequence[Field], header_row: int | None) -> Table:
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # It would add a line to our own message.
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("it holds something other than text. Save it as CSV (UTF-8) or .xlsx.")
    if max(text.count("\n"), text.count("\r")) > 2 * MAX_ROWS:
        raise _too_many_rows()
    every_line = io.StringIO(text, newline="").readlines()
    opening = every_line[: 2 * HEADER_WITHIN_ROWS]
    found = {
        separator: _find_header(partial(_split, opening, separator, strict=False), fields)
        for separator in ",;\t|"
    }
    separator = max(found, key=lambda option: found[option][0])
    start = header_row - 1 if header_row else found[separator][1]
    table = _collect(partial(_split, every_line, separator, strict=True), start)
    return replace(table, decimal_comma=separator == ";")


def _split(lines: list[str], separator: str, strict: bool) -> Iterator[list[str]]:
    # A space before a quote is the only one that must be skipped; others belong to the cell.
    spaced = any(f'{separator} "' in line for line in lines[:HEADER_WITHIN_ROWS])
    reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=spaced)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"at or before line {reader.line_num}, a quotation mark is unpaired or a cell is "
            f"too long ({error})."
        ) from error


def _read_workbook(
    content: bytes, fields: Sequence[Field], sheet: str | None, header_row: int | None
) -> Table:
    from prognostica.data.workbooks import read_sheets

    sheets = read_sheets(content)
    if not sheets:
        raise InputError("it has no visible sheet.")
    found = {name: _find_header(rows, fields) for name, rows in sheets.items()}
    name = sheet or max(found, key=lambda option: found[option][0][:2])
    if name not in sheets:
        raise InputError(f'it has no sheet "{name}". Its sheets are {", ".join(sheets)}.')
    table = _collect(sheets[name], header_row - 1 if header_row else found[name][1])
    table = replace(table, sheets=tuple(sheets), sheet=name)
    if len(sheets) == 1:
        return table
    return replace(table, notes=(f'Only the sheet "{name}" was read, of {len(sheets)} sheets.',))


def _find_header(rows: Rows, fields: Sequence[Field]) -> tuple[tuple[int, int, int], int]:
    """How good the best header is, and its position."""
    opening = [row[: MAX_COLUMNS + 1] for row in islice(rows(), HEADER_WITHIN_ROWS)]
    filled = [sum(bool(cell.strip()) for cell in row) for row in opening]
    matches = [header_score(row, fields) for row in opening]
    if not any(filled):
        return (-1, 0, 0), 0
    if any(matches):
        start = max(range(len(opening)), key=lambda at: (matches[at], filled[at]))
    else:
        start = next(at for at, count in enumerate(filled) if count > max(filled) / 2)
    overflowing = sum(len(row) > len(opening[start]) for row in opening[start:])
    return (matches[start], filled[start], -overflowing), start


def _collect(rows: Rows, start: int) -> Table:
    remaining = islice(rows(), start, None)
    headers = next(remaining, [])
    if not "".join(headers).strip():
        raise InputError(f"it is empty, or has no header in its first {HEADER_WITHIN_ROWS} rows.")
    batches: list[pa.Table] = []
    numbers: list[int] = []
    faults: dict[int, str] = {}
    numbered = ((at, row) for at, row in enumerate(remaining, start + 2) if "".join(row).strip())
    while batch := list(islice(numbered, _BATCH_ROWS)):
        for position, (_, row) in enumerate(batch, len(numbers)):
            if len(row) > len(headers) and "".join(row[len(headers) :]).strip():
                faults[position] = "more cells than the header; a separator may be inside a value"
        numbers += [at for at, _ in batch]
        _check_limits(len(numbers), max(len(headers), *(len(row) for _, row in batch)))
        columns = zip_longest(*(row for _, row in batch), fillvalue="")
        arrays = {str(at): pa.array(cells, pa.large_string()) for at, cells in enumerate(columns)}
        batches.append(pa.table(arrays))
    if not batches:
        raise InputError("it has a header but no rows.")
    cells = pa.concat_tables(batches, promote_options="default").combine_chunks().to_pandas()
    width = max(len(headers), cells.shape[1])
    cells = cells.reindex(columns=[str(at) for at in range(width)], fill_value="").fillna("")
    headers += [""] * (width - len(headers))
    kept = [at for at in range(width) if headers[at].strip() or (cells.iloc[:, at] != "").any()]
    written = tuple(headers[at] for at in kept)
    cells = cells.iloc[:, kept].astype("str").set_axis(_unique_names(written), axis=1)
    return Table(
        cells, np.array(numbers), written, faults | _summary_rows(cells), header_row=start + 1
    )


def _absorb_units(table: Table, fields: Sequence[Field]) -> Table:
    """Fold a row of units under the header into the columns' names, where units are checked."""
    first = [cell.strip() for cell in table.cells.iloc[0]]
    if len(table.cells) < 2 or not names_units(first, fields):
        return table
    names = [
        f"{name} ({unit.strip('()[]')})" if unit else name
        for name, unit in zip(table.cells.columns, first, strict=True)
    ]
    # A scored table has no row of units, and must not pass for one in the right unit.
    headers = tuple(
        name if any(foreign_unit(name, f) and header_score([name], [f]) for f in fields) else header
        for name, header in zip(names, table.headers, strict=True)
    )
    return replace(
        table,
        headers=headers,
        cells=table.cells.iloc[1:].set_axis(_unique_names(names), axis=1).reset_index(drop=True),
        lines=table.lines[1:],
        faults={position - 1: cause for position, cause in table.faults.items() if position},
        notes=(*table.notes, f"Row {table.lines[0]} was read as units."),
    )


def _summary_rows(cells: pd.DataFrame) -> dict[int, str]:
    """Closing rows of totals or averages, which could otherwise pass for patients."""
    return {
        position: "this is a summary row, not a patient"
        for position, first in cells.iloc[-4:, 0].items()
        if words(first) in _SUMMARY_WORDS
    }


def _unique_names(headers: Sequence[str]) -> list[str]:
    names: list[str] = []
    seen: Counter[str] = Counter()
    for position, header in enumerate(headers, 1):
        name = stem = " ".join(header.split()) or f"Column {position}"
        while name in names:
            seen[stem] += 1
            name = f"{stem} [{seen[stem] + 1}]"
        names.append(name)
    return names


def _check_limits(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise _too_many_rows()
    if columns > MAX_COLUMNS:
        raise InputError(f"it has more than the limit of {MAX_COLUMNS} columns.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells. Split it.")


def _too_many_rows() -> InputError:
    return InputError(f"it has more than the limit of {MAX_ROWS:,} rows. Split it.")
