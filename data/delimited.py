"""Reading CSV and its kin, so that no stray quotation mark swallows a row."""

import codecs
import csv
import io
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from prognostica.data.cells import TEXT
from prognostica.data.errors import InputError
from prognostica.data.limits import Limits
from prognostica.data.sheets import HEADER_WITHIN_ROWS, Block, Sheet, scattered_block

SEPARATORS = ",;\t|"

_BLOCK_BYTES = 1 << 20
_LONGEST_ROW = 4_000_000
_MOST_QUOTES = 2000  # In a line with a doubtful one, each of which means reading the line again
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_QUOTED = re.compile(rb'"(?:[^"]++|"")*+"')


def as_utf8(content: bytes) -> bytes:
    """The text in UTF-8, without a byte-order mark."""
    try:
        if not content.isascii():
            pa.array([content], pa.large_binary()).cast(TEXT)
        content = content.removeprefix(codecs.BOM_UTF8)
    except pa.ArrowInvalid:
        from bs4 import UnicodeDammit

        logging.getLogger("bs4.dammit").disabled = True  # It would add a line to our own message.
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        content = text.encode(errors="replace")
    if b"\0" in content:
        raise InputError("it holds something other than text. Save it as CSV (UTF-8) or .xlsx.")
    return content


@dataclass
class Delimited:
    """UTF-8 text, split at one separator."""

    content: bytes
    separator: str
    _dittos: list[int] = field(default_factory=list)

    def opening(self, count: int) -> list[list[str]]:
        """The first rows, empty ones too, read leniently: enough to find the header by."""
        stream = io.TextIOWrapper(io.BytesIO(self.content), "utf-8", newline="")
        lines = iter(lambda: stream.readline(_BLOCK_BYTES // 16), "")
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(row[:1000] for row in islice(self._reader(lines), count))
        return rows

    def read(self, width: int, limits: Limits) -> Sheet:
        """Every row. `width` is the number of cells in the header."""
        sheet = Sheet.from_blocks(self._blocks(width, limits), limits)
        if self._dittos:
            sheet.notes = (
                f'A lone " was kept as a ditto mark, first on line {self._line(self._dittos[0]):,}.'
                " It does not repeat the value above it.",
            )
        return sheet

    @cached_property
    def _spaced(self) -> bool:
        # A space before a quote is the only one that must be skipped; others belong to the cell.
        opening = self.content[:_BLOCK_BYTES].splitlines()[:HEADER_WITHIN_ROWS]
        bare = re.sub(rb'(?<! )"(?:[^"]++|"")*+"', b"", b"\n".join(opening))
        return f'{self.separator} "'.encode() in bare

    def _reader(self, lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self._spaced)

    def _blocks(self, width: int, limits: Limits) -> Iterator[Block]:
        line = 1
        for piece in self._pieces(width):
            if even := self._split_evenly(piece, min(width, limits.columns)):
                count = len(even[0])
                yield np.arange(line, line + count), dict(enumerate(even))
                line += count
                continue
            reader = self._reader(io.StringIO(piece.decode(), newline=""))
            try:
                while rows := list(islice(reader, 5000)):
                    yield _ragged_block(rows, line, limits)
                    line += len(rows)
            except csv.Error as error:
                raise InputError(f"a cell in or after row {line:,} is too long.") from error

    def _split_evenly(self, piece: bytes, width: int) -> list[pa.Array]:
        """The columns, by Arrow's fast reader, or none if some row is not of this width."""
        if self._spaced or not width:
            return []
        names = [str(at) for at in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(piece),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(piece) + 1, column_names=names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, TEXT)
                ),
            )
        except pa.ArrowInvalid:
            return []
        return [column.combine_chunks() for column in table.columns]

    def _pieces(self, width: int) -> Iterator[bytes]:
        """The text in runs of whole rows, with each ditto mark quoted as any other text is."""
        content, start = self.content, 0
        while start < len(content):
            end, at, known = self._line_end(start + _BLOCK_BYTES).end(), start, len(self._dittos)
            while (at := self._next_doubtful_quote(at, end)) < end:
                at = self._pass_quote(at, width)
                if at > end:
                    end = self._line_end(at).end()
            if end - start > _BLOCK_BYTES + _LONGEST_ROW:
                line = self._line(start + _BLOCK_BYTES)
                raise InputError(f"line {line:,} is longer than {_LONGEST_ROW // 10**6} MB.")
            cuts = [start, *self._dittos[known:], end]
            yield b'"""'.join(content[a:b] for a, b in pairwise(cuts))
            start = end

    @cached_property
    def _closed(self) -> re.Pattern[bytes]:
        """A quoted cell on one line. One that begins with a separator could be two ditto marks."""
        mark = re.escape(self.separator).encode()
        return re.compile(rb'"(?!%b)(?:[^"\r\n]++|"")*+"(?![^%b\r\n])' % (mark, mark))

    @cached_property
    def _sound(self) -> re.Pattern[bytes]:
        """Text in which each quotation mark is within a cell, or is that of a closed cell."""
        mark = re.escape(self.separator).encode()
        within = rb"(?<=[^%b\r\n])" % mark + (rb"(?<!%b )" % mark if self._spaced else b"")
        return re.compile(rb'(?:[^"]++|%b"|%b)*+' % (within, self._closed.pattern))

    def _next_doubtful_quote(self, start: int, end: int) -> int:
        if (first := self.content.find(b'"', start, end)) < 0:
            return end
        found = self._sound.match(self.content, first, end)
        return found.end() if found else first

    def _pass_quote(self, at: int, width: int) -> int:
        """Where the cell that begins with this quotation mark ends."""
        content, mark = self.content, self.separator.encode()
        endings = (mark, b"\r", b"\n", b"")
        lone = content[at + 1 : at + 9].lstrip(b" ")[:1] in endings
        cell = _QUOTED.match(content, at, at + _LONGEST_ROW)
        fault = "is not closed"
        if cell and content[cell.end() : cell.end() + 1] in endings:
            before = content[_line_start(content, at) : at]
            after = content[cell.end() : self._line_end(cell.end()).start()]
            if before.count(b'"') > _MOST_QUOTES:
                raise InputError(f"line {self._line(at):,} has too many quotation marks.")
            lines = (before + cell[0] + after).splitlines()
            # Would the lines that it joins be whole rows, if it were a mere character?
            widths = [self._width(line) for line in lines if line.strip()]
            whole = [one >= width for one in widths]
            if len(lines) == 1:
                paired = lone and cell[0].rstrip(b'" ').endswith(mark)
                if not (paired and self._width(before + after) < width and whole[0]):
                    return cell.end()
            elif not (lone and whole[0] and (whole[-1] or sum(whole) > 2)):
                swallowed = sum(one in (width, widths[0]) for one in widths[1:]) * whole[0]
                if swallowed <= 0.7 * len(widths[1:]) or swallowed * (width - 1) < 4:
                    return cell.end()
            if not lone:
                fault = f"takes in the rows down to line {self._line(cell.end()):,}"
        if not lone:
            raise InputError(
                f"a quotation mark on line {self._line(at):,} {fault}. "
                "Remove it, or save the table as .xlsx."
            )
        self._dittos.append(at)
        return at + 1

    def _width(self, line: bytes) -> int:
        mark = self.separator.encode()
        bare = re.sub(rb"(?<![^%b ])%b" % (re.escape(mark), self._closed.pattern), b"", line)
        return bare.count(mark) + 1

    def _line_end(self, at: int) -> re.Match[bytes]:
        return next(_LINE_END.finditer(self.content, at))

    def _line(self, at: int) -> int:
        feeds, returns, both = (self.content.count(end, 0, at) for end in (b"\n", b"\r", b"\r\n"))
        return feeds + returns - both + 1


def _line_start(content: bytes, at: int) -> int:
    for reach in (1000, _LONGEST_ROW):
        found = max(content.rfind(end, max(at - reach, 0), at) for end in (b"\n", b"\r"))
        if found >= 0:
            return found + 1
    return max(at - _LONGEST_ROW, 0)


def _ragged_block(rows: list[list[str]], line: int, limits: Limits) -> Block:
    widths = np.array([len(row) for row in rows])
    texts = pa.array(list(chain.from_iterable(rows)), TEXT)
    lines = np.repeat(np.arange(line, line + len(rows)), widths)
    columns = np.arange(len(texts)) - np.repeat(widths.cumsum() - widths, widths)
    filled = np.asarray(pc.not_equal(texts, ""))
    return scattered_block(lines[filled], columns[filled], texts.filter(filled), limits)
