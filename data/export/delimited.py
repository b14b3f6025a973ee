"""Writing CSV. Arrow's own writer quotes every text cell, and pandas' takes five times as long.

A column is a few pieces of text and each row's choice among them, so one `take` spells a batch.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.ahead import map_ahead
from prognostica.data.cells import TEXT
from prognostica.data.export.columns import as_text, content, joined

_FORMULA_START = r"^\s*[=@+-]"
_HARMLESS = r"^\s*[+-]+[0-9.,]*([eE][+-]?[0-9]+)?%?\s*$"
# A spreadsheet may split at semicolons or tabs, and so find a formula inside a bare cell.
_NEED_QUOTES = '",;\t\r\n'
_SAMPLED = 500
_NEW_LINE = pa.array(["\n"], TEXT)

_Spelt = tuple[pa.Array, list[np.ndarray]]
"""Pieces of text, and for each part of a cell, its first with the comma, every row's piece."""


def csv_chunks(batches: Iterable[pd.DataFrame]) -> Iterator[memoryview]:
    """A UTF-8 file of frames that have the same columns, a piece at a time."""
    batches = iter(batches)
    first = next(batches)
    header = pd.DataFrame([list(first.columns)], dtype="str")
    yield from map_ahead(_Speller().rows, chain([header, first], batches))


class _Speller:
    """Escapes a column's categories once, however many batches share them."""

    def __init__(self) -> None:
        self._escaped: dict[int, tuple[pd.Index, pa.Array]] = {}

    def rows(self, frame: pd.DataFrame) -> memoryview:
        columns = [self._column(at, column) for at, (_, column) in enumerate(frame.items())]
        columns.append((_NEW_LINE, [np.zeros(len(frame), np.int32)]))
        chosen = np.empty((sum(len(parts) for _, parts in columns), len(frame)), np.int32)
        places, start = iter(chosen), 0
        for pieces, parts in columns:
            for part in parts:
                np.add(part, start, out=next(places), dtype=np.int32)
            start += len(pieces)
        pieces = pa.concat_arrays([pieces for pieces, _ in columns])
        return content(pc.take(pieces, chosen.T.ravel(), boundscheck=False))

    def _column(self, at: int, column: pd.Series) -> _Spelt:
        comma = "," if at else ""
        if column.dtype == float and (spelt := _shares(column.to_numpy(), comma)):
            return spelt
        if isinstance(column.array, pd.Categorical):
            categories, codes = column.array.categories, column.array.codes
            if categories.dtype == "str" and len(categories) <= len(codes):
                if self._escaped.get(at, (None,))[0] is not categories:
                    texts = pa.concat_arrays([pa.array([""], TEXT), as_text(pd.Series(categories))])
                    self._escaped[at] = categories, joined(comma, _escaped(texts))
                return self._escaped[at][1], [codes.astype(np.int32) + 1]
        texts, codes = as_text(column), np.arange(len(column))
        if pd.api.types.is_numeric_dtype(column):
            return joined(comma, texts), [codes]
        # The distinct cells of a column that repeats itself are far fewer to look at.
        if len(texts[:_SAMPLED].unique()) < _SAMPLED / 2:
            coded = texts.dictionary_encode()
            texts, codes = coded.dictionary, coded.indices.to_numpy()
        return joined(comma, _escaped(texts)), [codes]


def _shares(values: np.ndarray, comma: str) -> _Spelt | None:
    """Whole millionths from -1 to 1, as results are, several times as fast as Arrow spells them."""
    blank = np.isnan(values)
    sizes = np.abs(np.where(blank, 0, values))
    millionths = np.rint(sizes.clip(max=1) * 1e6)
    if not (millionths / 1e6 == sizes).all():
        return None
    whole = millionths.astype(np.int32)
    first = whole // 1000
    last = whole - first * 1000
    first = 1001 + first * 4 + np.signbit(values) * np.int32(2) + (last == 0)
    first[blank] = 1000
    return _share_pieces(comma), [first, last]


@cache
def _share_pieces(comma: str) -> pa.Array:
    """The last three decimals, a blank, and all that comes before: whole, and where it ends."""
    last = [f"{number:03d}".rstrip("0") for number in range(1000)]
    first = [
        f"{comma}{sign}{text}"
        for number in range(1001)
        for sign in ("", "-")
        for text in (f"{number / 1000:.3f}", f"{number / 1000:g}")
    ]
    return pa.array([*last, comma, *first], TEXT)


def _escaped(texts: pa.Array) -> pa.Array:
    # One look at all the bytes spares most columns any look at their cells.
    whole = bytes(content(texts))
    if not any(mark.encode() in whole for mark in "=@+-" + _NEED_QUOTES):
        return texts
    formula = pc.match_substring_regex(texts, _FORMULA_START)
    if pc.any(formula).as_py():
        formula = pc.and_not(formula, pc.match_substring_regex(texts, _HARMLESS))
        texts = pc.if_else(formula, joined("'", texts), texts)
    doubled = pc.replace_substring(texts, '"', '""') if b'"' in whole else texts
    quoted = pc.match_substring_regex(texts, f"[{_NEED_QUOTES}]")
    return pc.if_else(quoted, joined('"', doubled, '"'), texts)
