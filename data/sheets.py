"""A file's filled cells as columns of text, before any row is known to be the header."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.ahead import map_ahead
from prognostica.data.cells import TEXT, Column
from prognostica.data.limits import Limits

HEADER_WITHIN_ROWS = 50

Block = tuple[np.ndarray, Mapping[int, pa.Array]]
"""Some rows' numbers, from 1, and their cells by column, from 0. Empty columns may be absent."""


@dataclass
class Sheet:
    """Only rows and columns with something in them are held, however far apart they lie."""

    lines: np.ndarray
    columns: dict[int, Column]
    typed: set[int] = field(default_factory=set)
    """The columns in which the file holds numbers or dates as such."""
    hidden: Sequence[int] = ()
    summaries: Sequence[int] = ()
    """Rows with a formula that sums up the cells above it."""
    notes: tuple[str, ...] = ()

    @classmethod
    def from_blocks(cls, blocks: Iterable[Block], limits: Limits) -> Sheet:
        """The blocks one below another, refused as soon as they pass a limit."""
        kept: list[np.ndarray] = []
        parts: dict[int, dict[int, Column]] = {}
        count = 0
        for lines, columns in map_ahead(_compact, blocks):
            if len(lines):
                count += len(lines)
                limits.check_shape(count, len({*parts, *columns}), HEADER_WITHIN_ROWS)
                for at, column in columns.items():
                    parts.setdefault(at, {})[len(kept)] = column
                kept.append(lines)
        blanks = {number: Column.blank(len(lines)) for number, lines in enumerate(kept)}
        return cls(
            np.concatenate([np.empty(0, np.int64), *kept]),
            {at: Column.stacked([*(blanks | parts.pop(at)).values()]) for at in sorted(parts)},
        )

    def rows(self, start: int, count: int) -> list[list[str]]:
        """The cells of a few rows, by position, in the columns that are held."""
        rows = slice(start, start + count)
        columns = (column.text(rows).to_pylist() for column in self.columns.values())
        return [list(row) for row in zip(*columns, strict=True)]


def scattered_block(
    rows: np.ndarray, columns: np.ndarray, texts: pa.Array, limits: Limits
) -> Block:
    """A block from each filled cell's row, column and text."""
    lines, positions = np.unique(rows, return_inverse=True)
    places = np.unique(columns).tolist()
    limits.check_shape(len(lines), len(places), HEADER_WITHIN_ROWS)
    texts = pa.concat_arrays([texts, pa.array([""], TEXT)])
    block = {}
    for place in places:
        cells = np.flatnonzero(columns == place)
        sources = np.full(len(lines), len(texts) - 1)
        sources[positions[cells]] = cells
        block[place] = texts.take(sources)
    return lines, block


def is_filled(texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Which cells hold more than spaces."""
    return np.asarray(pc.binary_length(texts)).astype(bool) & ~np.asarray(pc.utf8_is_space(texts))


def cell_name(line: int, column: int) -> str:
    """As a spreadsheet names it: "AA7" for row 7 of column 26."""
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{line}"


def _compact(block: Block) -> tuple[np.ndarray, dict[int, Column]]:
    lines, columns = _filled(block)
    return lines, {at: Column.of(texts) for at, texts in columns.items()}


def _filled(block: Block) -> Block:
    lines, columns = block
    columns = {at: texts for at, texts in columns.items() if _has_text(texts)}
    filled = np.zeros(len(lines), dtype=bool)
    for texts in columns.values():
        filled |= is_filled(texts)
        if filled.all():
            return lines, columns
    return lines[filled], {at: texts.filter(filled) for at, texts in columns.items()}


def _has_text(texts: pa.Array) -> bool:
    offsets = np.frombuffer(texts.buffers()[1], np.int64)
    return bool(offsets[texts.offset + len(texts)] > offsets[texts.offset])
