"""A table's text, held in about a byte a cell and spelt out only where it is asked for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

TEXT = pa.large_string()
ALL_ROWS = slice(None)


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct cell once, in order of appearance, and which of them is each row's.

    Where most cells differ, as IDs do, there are no `codes`, and `texts` has every row's.
    """

    texts: pa.ChunkedArray
    codes: np.ndarray | None = None

    @classmethod
    def of(cls, texts: pd.Series | pa.Array | pa.ChunkedArray) -> Column:
        """A column of these cells, none of which is null."""
        if isinstance(texts, pd.Series):
            texts = pa.array(texts, TEXT)
        whole = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
        coded = whole.dictionary_encode()
        if _mostly_distinct(len(coded.dictionary), len(whole)):
            return cls(pa.chunked_array([whole]))
        codes = narrowed(coded.indices.to_numpy(), len(coded.dictionary))
        return cls(pa.chunked_array([coded.dictionary]), codes)

    @classmethod
    def blank(cls, count: int) -> Column:
        """So many empty cells, which take no room."""
        return cls(pa.chunked_array([[""]], TEXT), np.broadcast_to(np.uint8(0), count))

    @classmethod
    def stacked(cls, parts: Sequence[Column]) -> Column:
        """The parts one below another."""
        count = sum(map(len, parts))
        if _mostly_distinct(sum(len(part.texts) for part in parts), count):
            return cls(pa.chunked_array([one for part in parts for one in part.text().chunks]))
        texts = pa.concat_arrays([chunk for part in parts for chunk in part.texts.chunks])
        coded = texts.dictionary_encode()
        places = narrowed(coded.indices.to_numpy(), len(coded.dictionary))
        ends = np.cumsum([len(part.texts) for part in parts])
        codes = [
            own if part.codes is None else own[part.codes]
            for part, own in zip(parts, np.split(places, ends[:-1]), strict=True)
        ]
        return cls(pa.chunked_array([coded.dictionary]), np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.texts if self.codes is None else self.codes)

    def text(self, rows: slice | np.ndarray = ALL_ROWS) -> pa.ChunkedArray:
        """The cells of a run of rows, or of the rows that a mask marks."""
        if self.codes is not None:
            return self.texts.take(self.codes[rows])
        return self.texts[rows] if isinstance(rows, slice) else self.texts.filter(rows)

    def array(self, rows: slice, *, compact: bool) -> pd.api.extensions.ExtensionArray:
        """A run of rows for a frame. If `compact`, cells that repeat come as categories."""
        if compact and self.codes is not None:
            return pd.Categorical.from_codes(self.codes[rows], dtype=self._kind, validate=False)
        return pd.array(self.text(rows), dtype="str")

    @cached_property
    def _kind(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(pd.array(self.texts, dtype="str"))

    def by_row(self, found: np.ndarray) -> np.ndarray:
        """What was found of each of `texts`, for each row."""
        return found if self.codes is None else found[self.codes]

    def factorize(self) -> tuple[np.ndarray, pd.Series]:
        """Each row's position among the distinct cells, and those cells."""
        codes, texts = self.codes, self.texts
        if codes is None:
            coded = texts.dictionary_encode().combine_chunks()
            texts = coded.dictionary
            codes = narrowed(coded.indices.to_numpy(), len(texts))
        return codes, pd.Series(pd.array(texts, dtype="str"))

    def below(self, start: int) -> Column:
        """The rows from this position on. A header must not stay among the distinct cells."""
        if self.codes is None:
            return Column(self.texts[start:])
        codes = self.codes[start:]
        kept = pd.unique(codes)
        places = np.zeros(len(self.texts), codes.dtype)
        places[kept] = np.arange(len(kept))
        return Column(self.texts.take(kept), places[codes])


class Cells:
    """Columns of equal length by name. As in a frame, `cells[name]` is a series of text."""

    def __init__(self, held: Mapping[str, Column], count: int) -> None:
        self.held = held
        self.columns = pd.Index(list(held), dtype="str")
        self.index = pd.RangeIndex(count)
        self.shape = count, len(held)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Cells:
        """The cells of a frame of text."""
        return cls({name: Column.of(texts) for name, texts in frame.items()}, len(frame))

    def __len__(self) -> int:
        return len(self.index)

    def __iter__(self) -> Iterator[str]:
        return iter(self.held)

    def __contains__(self, name: object) -> bool:
        return name in self.held

    def __getitem__(self, name: str) -> pd.Series:
        return pd.Series(pd.array(self.held[name].text(), dtype="str"), name=name, copy=False)

    def frame(
        self, names: Iterable[str] | None = None, rows: slice = ALL_ROWS, *, compact: bool = False
    ) -> pd.DataFrame:
        """Some columns, or all, indexed by position. As text, a cell takes ten bytes or more."""
        columns = {
            name: self.held[name].array(rows, compact=compact)
            for name in (self if names is None else names)
        }
        return pd.DataFrame(columns, self.index[rows], copy=False)

    def with_columns(self, columns: Mapping[str, Column]) -> Cells:
        """The same, with these columns replaced or added."""
        return Cells({**self.held, **columns}, len(self))


def narrowed(codes: np.ndarray, count: int) -> np.ndarray:
    """Positions among so many things, in the smallest type that holds them."""
    return codes.astype(np.min_scalar_type(max(count - 1, 0)))


def _mostly_distinct(distinct: int, count: int) -> bool:
    return distinct > count / 2
