"""Reading a user's file as a table of text, wherever in the file the table lies."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from prognostica.data.cells import Cells, Column
from prognostica.data.codings import Coding
from prognostica.data.columns import foreign_unit, header_score, names_units
from prognostica.data.delimited import SEPARATORS, Delimited, as_utf8
from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.files import read_or_decline, read_up_to
from prognostica.data.headers import find_header, join_headers, summary_rows
from prognostica.data.limits import LIMITS, SCORED_LIMITS, Limits
from prognostica.data.sheets import HEADER_WITHIN_ROWS, Sheet, is_filled
from prognostica.data.statistical import CATALOGUE, read_statistical, statistical_format
from prognostica.data.workbooks import open_workbook

MAX_BYTES = LIMITS.size
MAX_ROWS = LIMITS.rows
SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "sav", "zsav", "dta", "sas7bdat", "xpt")
"""The kinds of file that can be read."""

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OPENING_BYTES = 1 << 20


@dataclass(frozen=True)
class Table:
    """A table's cells exactly as written, less its empty rows and anything above its header."""

    cells: Cells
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
    formats: Mapping[str, str] = field(default_factory=dict)
    """By column, the name under which a SAS catalogue would hold its labels."""
    typed: tuple[int, ...] = ()
    """The positions of the columns in which the file held numbers or dates as such."""
    codings: Mapping[str, Coding] = field(default_factory=dict)
    """What a dictionary or a mapping adds, by column."""

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, str]] | pd.DataFrame) -> Table:
        """A table of text that is already in memory."""
        cells = Cells.of(pd.DataFrame(rows, dtype="str").fillna(""))
        return cls(cells, np.arange(len(cells)) + 2, tuple(cells.columns))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Table:
        """A frame of any types, as the text that a file of it would hold."""
        try:
            LIMITS.check_shape(*frame.shape)
        except InputError as error:
            raise InputError(f"Cannot read the table: {error}") from error
        headers = tuple(map(str, frame.columns))
        columns = (_as_text(frame.iloc[:, at]) for at in range(len(headers)))
        return cls(_named(headers, columns, len(frame)), np.arange(len(frame)) + 2, headers)

    @cached_property
    def faulty(self) -> np.ndarray:
        """Marks the rows that are among `faults`."""
        marked = np.zeros(len(self.cells), dtype=bool)
        marked[np.fromiter(self.faults, int, len(self.faults))] = True
        return marked


def _as_text(column: pd.Series) -> Column:
    codes, distinct = column.factorize()
    # A whole number in a column with blanks is a float, but an ID or a code all the same.
    texts = pd.Series(distinct).astype("str")
    if column.dtype.kind == "f":
        texts = texts.str.removesuffix(".0")
    return Column.of(pd.Series(texts.array.take(codes, allow_fill=True, fill_value="")))


def read_file(
    path: Path,
    fields: Sequence[Field],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    own: Callable[[BinaryIO], Table | None] | None = None,
) -> Table:
    """As `read_table`, for a file on disk. The output of `score` may pass the usual limits.

    `own` is offered the file first, for a format of its own.
    """
    content = read_or_decline(path, MAX_BYTES, own) if own else read_up_to(path, MAX_BYTES)
    if isinstance(content, Table):
        return content
    limits = LIMITS
    if _is_scored(content, path):
        limits = SCORED_LIMITS
        if len(content) > MAX_BYTES and path.is_file():
            del content
            content = read_up_to(path, limits.size)
    return read_table(content, path.name, fields, sheet=sheet, header_row=header_row, limits=limits)


def read_table(
    content: bytes,
    filename: str,
    fields: Sequence[Field],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    limits: Limits = LIMITS,
) -> Table:
    """The table in a file. Unless chosen, its sheet and header are those that name the fields."""
    try:
        limits.check_size(len(content))
        if header_row is not None and header_row < 1:
            raise InputError("the header row is counted from 1.")
        if content.startswith(_WORKBOOK_SIGNATURES):
            return _read_workbook(content, fields, sheet, header_row, limits)
        if sheet:
            raise InputError(f'it is not a workbook, and has no sheet "{sheet}".')
        if statistical_format(content):
            return _read_statistical(content, limits)
        return _read_text(as_utf8(content), fields, header_row, limits)
    except InputError as error:
        raise InputError(f"Cannot read {filename}: {error}") from error


def _is_scored(content: bytes, path: Path) -> bool:
    opening = content[:_OPENING_BYTES]
    if content.startswith(b"PK"):
        source = path if path.is_file() else io.BytesIO(content)
        # Damage is for the reader to report.
        with (
            suppress(Exception),
            zipfile.ZipFile(source) as archive,
            archive.open("xl/worksheets/sheet1.xml") as stream,
        ):
            opening = stream.read(_OPENING_BYTES)
    return all(name in opening for name in (b"risk_low", b"risk_high", b"problem", b"evidence"))


def _read_text(
    content: bytes, fields: Sequence[Field], header_row: int | None, limits: Limits
) -> Table:
    found = []
    for separator in SEPARATORS:
        text = Delimited(content, separator)
        rows = text.opening(header_row + 10 if header_row else HEADER_WITHIN_ROWS)
        start = header_row - 1 if header_row else 0
        at, score = find_header(rows[start : header_row or None], fields)
        header, *below = rows[start + at :] or [[]]
        overflowing = sum(len(row) > len(header) for row in below)
        rank = score, sum(bool(cell.strip()) for cell in header), -overflowing
        found.append((rank, text, start + at + 1, len(header)))
    _, text, line, width = max(found, key=lambda option: option[0])
    table = _collect(text.read(width, limits), fields, line, bool(header_row), limits, width)
    return replace(table, decimal_comma=text.separator == ";")


def _read_workbook(
    content: bytes, fields: Sequence[Field], name: str | None, line: int | None, limits: Limits
) -> Table:
    with open_workbook(content, limits) as book:
        if name and name not in book.names:
            listed = ", ".join(f'"{one}"' for one in book.names)
            raise InputError(f'it has no sheet "{name}". Its sheets are {listed}.')
        found = []
        for one in [name] if name else book.names:
            try:
                opening = book.read(one, line or HEADER_WITHIN_ROWS)
            except InputError:  # A sheet beyond the limits is refused only if there is no other.
                found.append(((0, 0), one, 1))
                continue
            start = int(opening.lines.searchsorted(line or 1))
            rows = opening.rows(start, HEADER_WITHIN_ROWS)
            at, score = find_header(rows, fields)
            rank = score, sum(map(bool, rows[at])) if rows else 0
            found.append((rank, one, line or (int(opening.lines[at]) if rows else 1)))
        _, name, header_row = max(found, key=lambda option: option[0])
        try:
            table = _collect(book.read(name), fields, header_row, bool(line), limits)
        except InputError as error:
            raise InputError(f'in the sheet "{name}", {error}') from error
    notes = [f'Only the sheet "{name}" was read, of {len(book.names)} sheets.'] * (
        len(book.names) > 1
    )
    return replace(table, sheets=tuple(book.names), sheet=name, notes=(*notes, *table.notes))


def _read_statistical(content: bytes, limits: Limits) -> Table:
    if statistical_format(content) == CATALOGUE:
        raise InputError("it is a SAS catalogue. Give it as the dictionary of a .sas7bdat file.")
    cells, declared = read_statistical(content, limits)
    if not all(cells.shape):
        raise InputError("it has no rows.")
    return Table(
        cells,
        np.arange(len(cells)) + 1,
        tuple(cells.columns),
        labels=declared["labels"],
        missing={name: frozenset(codes) for name, codes in declared["missing"].items()},
        formats=declared["formats"],
        typed=tuple(declared["typed"]),
    )


def _collect(
    sheet: Sheet,
    fields: Sequence[Field],
    line: int,
    chosen: bool,
    limits: Limits,
    width: int | None = None,
) -> Table:
    """The table below this row. In text of a known `width`, a cell beyond it is a fault."""
    top = int(sheet.lines.searchsorted(line))
    if line not in sheet.lines[top : top + 1]:
        if chosen:
            raise InputError(f"row {line:,} is empty, and cannot be the header.")
        raise InputError(f"it is empty, or has no header in its first {HEADER_WITHIN_ROWS} rows.")
    headers, top, start = _header(sheet, fields, top, chosen)
    lines = sheet.lines[start:]
    if not len(lines):
        raise InputError("it has a header but no rows.")
    names, columns = {}, []
    faults: dict[int, str] = {}
    for place, header in zip(list(sheet.columns), headers, strict=True):
        # The sheet lets go of each column, so that the table is never held twice.
        body = sheet.columns.pop(place).below(start)
        if header.strip() or is_filled(body.texts).any():
            names[place] = header
            columns.append(body)
            if width is not None and place >= width:
                cause = "more cells than the header; a separator may be inside a value"
                overflowing = np.flatnonzero(body.by_row(is_filled(body.texts)))
                faults |= dict.fromkeys(overflowing.tolist(), cause)
    limits.check_shape(len(lines), len(columns))
    written = tuple(names.values())
    cells = _named(written, columns, len(lines))
    summaries = [*summary_rows(cells), *np.flatnonzero(np.isin(lines, sheet.summaries)).tolist()]
    faults |= dict.fromkeys(summaries, "this is a summary row, not a patient")
    table = Table(
        cells,
        lines,
        written,
        faults,
        notes=(*_layout_notes(sheet, top, start), *sheet.notes),
        header_row=int(sheet.lines[top]),
        typed=tuple(at for at, place in enumerate(names) if place in sheet.typed),
    )
    return _absorb_units(table, fields)


def _header(
    sheet: Sheet, fields: Sequence[Field], at: int, chosen: bool
) -> tuple[list[str], int, int]:
    """The columns' names, and the positions of the header's first row and of the row after it."""
    for top in (at,) if chosen or not at else (at, at - 1):
        adjacent = top + 2 < len(sheet.lines) and sheet.lines[top] + 1 == sheet.lines[top + 1]
        if adjacent and (joined := join_headers(sheet.rows(top, 2), fields)):
            return joined, top, top + 2
    return sheet.rows(at, 1)[0], at, at + 1


def _layout_notes(sheet: Sheet, top: int, start: int) -> list[str]:
    def rows(count: int) -> str:
        return "1 row" if count == 1 else f"{count:,} rows"

    line, notes = sheet.lines[top], []
    if start - top > 1:
        notes.append(f"Rows {line} and {line + 1} were read together as the header.")
    if top:
        notes.append(f"Skipped {rows(top)} above the header in row {line}.")
    if hidden := int(np.isin(sheet.lines[start:], sheet.hidden).sum()):
        notes.append(f"Included {rows(hidden)} that the sheet hides or filters out.")
    return notes


def _absorb_units(table: Table, fields: Sequence[Field]) -> Table:
    """Fold a row of units under the header into the columns' names, where units are checked."""
    columns = table.cells.held.values()
    first = [column.text(slice(1))[0].as_py().strip() for column in columns]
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
        cells=_named(names, (column.below(1) for column in columns), len(table.cells) - 1),
        lines=table.lines[1:],
        faults={position - 1: cause for position, cause in table.faults.items() if position},
        notes=(*table.notes, f"Row {table.lines[0]} was read as units."),
    )


def _named(headers: Sequence[str], columns: Iterable[Column], count: int) -> Cells:
    return Cells(dict(zip(_unique_names(headers), columns, strict=True)), count)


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
