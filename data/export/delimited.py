"""Writing CSV. Arrow's own writer quotes every text cell, and pandas' takes five times as long."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.export.columns import as_text, content, joined

_FORMULA_START = r"^\s*[=@+-]"
_HARMLESS = r"^\s*[+-]+[0-9.,]*([eE][+-]?[0-9]+)?%?\s*$"
# A spreadsheet may split at semicolons or tabs, and so find a formula inside a bare cell.
_NEED_QUOTES = '",;\t\r\n'


def csv_chunks(batches: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """A UTF-8 file of frames that have the same columns, a piece at a time."""
    # One frame is spelt out while the next is being made.
    with ThreadPoolExecutor(1) as pool:
        pending = None
        for frame in batches:
            if pending:
                yield pending.result()
            else:
                yield _rows(pd.DataFrame([list(frame.columns)], dtype="str"))
            pending = pool.submit(_rows, frame)
        if pending:
            yield pending.result()


def _rows(frame: pd.DataFrame) -> bytes:
    *columns, last = (_cells(column) for _, column in frame.items())
    return content(joined(*columns, joined(last, "\n"), between=","))


def _cells(column: pd.Series) -> pa.Array:
    texts = as_text(column)
    if pd.api.types.is_numeric_dtype(column):
        return texts
    # One look at all the bytes spares most columns any look at their cells.
    whole = content(texts)
    if not any(mark.encode() in whole for mark in "=@+-" + _NEED_QUOTES):
        return texts
    coded = texts.dictionary_encode()
    texts = coded.dictionary
    formula = pc.match_substring_regex(texts, _FORMULA_START)
    if pc.any(formula).as_py():
        formula = pc.and_not(formula, pc.match_substring_regex(texts, _HARMLESS))
        texts = pc.if_else(formula, joined("'", texts), texts)
    doubled = pc.replace_substring(texts, '"', '""') if b'"' in whole else texts
    quoted = pc.match_substring_regex(texts, f"[{_NEED_QUOTES}]")
    return pc.if_else(quoted, joined('"', doubled, '"'), texts).take(coded.indices)
