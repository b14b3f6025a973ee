"""Columns as Arrow text, from which a file's bytes are joined without a loop over cells."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.cells import TEXT


def as_text(column: pd.Series) -> pa.Array:
    """Each cell's text, and "" for a missing one."""
    numeric = pd.api.types.is_numeric_dtype(column)
    array = pa.array(column if numeric else column.astype("str"), from_pandas=True)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    return array.cast(TEXT).fill_null("")


def joined(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """The parts side by side, row by row."""
    texts = (pa.scalar(one, TEXT) if isinstance(one, str) else one for one in (*parts, between))
    return pc.binary_join_element_wise(*texts)


def content(texts: pa.Array) -> memoryview:
    """All the texts, end to end, without a copy."""
    _, offsets, characters = texts.buffers()
    ends = np.frombuffer(offsets, np.int64)[texts.offset :]
    return memoryview(characters[ends[0] : ends[len(texts)]] if len(texts) else b"")
