"""From a condition's fields to the complete, standardised features that a classifier takes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prognostica.data.bands import read_bands
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.models.core.saved.case_mix import FEWEST, CaseMix, Marginal, coarse
from prognostica.models.core.stored import Data, indices, numbers, require, text

LIMIT = 3.0
"""Measurements are held within this many standard deviations, so no trend is extrapolated."""
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Features:
    """The fields that a centre recorded well enough to use, and the features made from them."""

    fields: list[str]
    kinds: list[str]
    """Each field's scale: "measured", "ordered" or "nominal"."""
    population: CaseMix
    source: np.ndarray
    """Each feature's field."""
    level: np.ndarray
    """The level that a nominal field's feature indicates."""
    centre: np.ndarray
    spread: np.ndarray
    cuts: Mapping[str, list[float]]
    """Where a number was recorded only as a band, the limits. Its level counts those below it."""

    @classmethod
    def fit(cls, values: pd.DataFrame, declared: Sequence[Field], seed: int) -> Features:
        """Learn from one row per patient."""
        bands = {field.name: read_bands(word for word, _ in field.words) for field in declared}
        cuts = {name: found.cuts for name, found in bands.items() if found}
        scales = {f.name: "nominal" if f.name in cuts else _kind(f) for f in declared}
        fitted = {
            field.name: marginal
            for field in declared
            if field.kind is not Kind.TEXT
            and (
                marginal := Marginal.fit(
                    _banded(values, [field.name], cuts)[:, 0], scales[field.name] != "measured"
                )
            )
        }
        if not fitted:
            raise InputError(f"No predictor differs between {FEWEST} or more of these patients.")
        names, kinds = list(fitted), [scales[name] for name in fitted]
        cuts = {name: limits for name, limits in cuts.items() if name in fitted}
        marginals = list(fitted.values())
        rows = _as_seen(_banded(values, names, cuts), kinds, marginals)
        described = []
        for at, (kind, marginal) in enumerate(zip(kinds, marginals, strict=True)):
            known = rows[~np.isnan(rows[:, at]), at]
            for level in marginal.values[1:] if kind == "nominal" else [0]:
                feature = known == level if kind == "nominal" else known
                described.append((at, level, feature.mean(), feature.std()))
        source, levels, centre, spread = np.array(described).T
        population = CaseMix.fit(rows, marginals, seed)
        centre, spread = coarse(centre), coarse(spread)
        return cls(names, kinds, population, source.astype(int), levels, centre, spread, cuts)

    def rows(self, values: pd.DataFrame) -> np.ndarray:
        """The fields' values, as (row, field)."""
        return _as_seen(
            _banded(values, self.fields, self.cuts), self.kinds, self.population.marginals
        )

    def encode(self, complete: np.ndarray, limited: bool = True) -> np.ndarray:
        """Features along the last axis, from values without blanks."""
        kinds = np.array(self.kinds)[self.source]
        raw = complete[..., self.source]
        standard = (
            np.where(kinds == "nominal", raw == self.level, raw) - self.centre
        ) / self.spread
        limit = np.where((kinds == "measured") & limited, LIMIT, np.inf)
        return standard.clip(-limit, limit)

    def completions(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Batches of positions and (row, draw, field) values. Complete rows need one draw."""
        blank = np.isnan(rows).any(axis=1)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            batch = np.arange(start, min(start + _ROWS_AT_ONCE, len(rows)))
            if len(whole := batch[~blank[batch]]):
                yield whole, rows[whole, None]
            if len(partial := batch[blank[batch]]):
                yield partial, self.population.complete(rows[partial])

    def average(self, risk: Callable[[np.ndarray], np.ndarray], values: pd.DataFrame) -> np.ndarray:
        """Each row's `risk`, a function of features, averaged over the row's blanks."""
        mean = np.empty(len(values))
        for positions, complete in self.completions(self.rows(values)):
            drawn = risk(self.encode(complete).reshape(-1, len(self.source)))
            mean[positions] = drawn.reshape(len(positions), -1).mean(axis=1)
        return mean

    def matrix(self, values: pd.DataFrame) -> np.ndarray:
        """Features to train on, each blank replaced by its expectation given the row's others."""
        matrix = np.empty((len(values), len(self.source)))
        for positions, complete in self.completions(self.rows(values)):
            matrix[positions] = self.encode(complete).mean(axis=1)
        return matrix

    @classmethod
    def from_data(cls, data: Data) -> Features:
        """Features from plain data."""
        population = CaseMix.from_data(data["population"])
        fields, kinds = list(map(text, data["fields"])), list(data["kinds"])
        require(
            len(set(fields)) == len(fields) == len(kinds) == len(population.marginals), "fields"
        )
        require(set(kinds) <= {"measured", "ordered", "nominal"}, "kinds")
        source = indices(data["source"], len(fields), None)
        level, centre, spread = (
            numbers(data[k], len(source)) for k in ("level", "centre", "spread")
        )
        require((spread > 1e-12).all(), "spread")
        cuts = {name: numbers(at, None).tolist() for name, at in data.get("cuts", {}).items()}
        require(all(name in fields and at == sorted(at) for name, at in cuts.items()), "cuts")
        return cls(fields, kinds, population, source, level, centre, spread, cuts)


def _kind(field: Field) -> str:
    return "ordered" if field.ordered else "nominal" if field.choices else "measured"


def _banded(values: pd.DataFrame, names: list[str], cuts: Mapping[str, list[float]]) -> np.ndarray:
    rows = values[names].to_numpy(dtype=float, copy=True)
    for column, name in zip(rows.T, names, strict=True):
        if name in cuts:
            known = ~np.isnan(column)
            column[known] = np.searchsorted(cuts[name], column[known])
    return rows


def _as_seen(rows: np.ndarray, kinds: list[str], marginals: list[Marginal]) -> np.ndarray:
    """A level that the centre hardly saw counts as its neighbour, or else as unknown."""
    for column, kind, marginal in zip(rows.T, kinds, marginals, strict=True):
        if kind == "nominal":
            column[~np.isin(column, marginal.values)] = np.nan
        elif kind == "ordered":
            column.clip(marginal.values[0], marginal.values[-1], out=column)
    return rows
