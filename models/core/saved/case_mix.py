"""A centre's case mix without its patients: coarse marginals joined by a Gaussian copula.

It stands in for the cohort wherever a model needs other patients: to average over a blank, given
what is known, and as the background of an explanation.
"""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from prognostica.models.core.stored import Data, indices, numbers, require

FEWEST = 5
"""No saved figure describes fewer patients than this."""
DRAWS = 32
MAX_DRAWS = 256
MAX_FIELDS = 100
_BANDS = 20
_normal_quantile = np.vectorize(NormalDist().inv_cdf, otypes=[float])


def coarse(values: np.ndarray, digits: int = 3) -> np.ndarray:
    """Rounded to a few significant digits."""
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"), otypes=[float])(values)


@dataclass(frozen=True)
class Marginal:
    """One field's levels, or the means of its quantile bands, with their shares of patients."""

    values: np.ndarray
    shares: np.ndarray

    @classmethod
    def fit(cls, column: np.ndarray, categorical: bool) -> Marginal | None:
        """None if too few patients differ for anything to be learnt, or safely saved."""
        known = np.sort(column[~np.isnan(column)])
        counts: np.ndarray
        values, counts = np.unique(known, return_counts=True)
        if len(known) - counts.max(initial=0) < FEWEST or len(known) < 2 * FEWEST:
            return None
        if categorical:
            values, counts = values[counts >= FEWEST], counts[counts >= FEWEST]
        else:
            bands = np.array_split(known, min(_BANDS, len(known) // FEWEST))
            means = coarse(np.array([band.mean() for band in bands]))
            values, band_of = np.unique(means, return_inverse=True)
            counts = np.bincount(band_of, [len(band) for band in bands])
        return cls(values, counts / counts.sum()) if len(values) > 1 else None

    def to_normal(self, column: np.ndarray) -> np.ndarray:
        """Normal scores, NaN where unknown."""
        return np.interp(column, self.values, self._middles)

    def from_normal(self, scores: np.ndarray) -> np.ndarray:
        """The values at these normal scores."""
        return self.values[np.searchsorted(self._edges, scores)]

    @cached_property
    def _middles(self) -> np.ndarray:
        return _normal_quantile(self.shares.cumsum() - self.shares / 2)

    @cached_property
    def _edges(self) -> np.ndarray:
        return _normal_quantile(self.shares.cumsum()[:-1])

    @classmethod
    def from_data(cls, data: Data) -> Marginal:
        """A marginal from plain data."""
        values = numbers(data["values"], None)
        shares = numbers(data["shares"], len(values))
        require(1 < len(values) <= 1000 and (np.diff(values) > 0).all(), "values")
        require((shares > 1e-8).all() and abs(shares.sum() - 1) < 1e-9, "shares")
        return cls(values, shares)


@dataclass(frozen=True)
class CaseMix:
    """The joint distribution of some fields. Its random draws are saved, never drawn again."""

    marginals: list[Marginal]
    correlation: np.ndarray
    draws: np.ndarray
    """Normal scores of imaginary patients."""
    orders: np.ndarray
    """For each draw, the order in which an explanation reveals the fields."""

    @classmethod
    def fit(cls, rows: np.ndarray, marginals: list[Marginal], seed: int) -> CaseMix:
        """Summarise rows that have NaN for blanks."""
        width = len(marginals)
        scores = _normal_scores(rows, marginals)
        known = ~np.isnan(scores)
        standard = np.nan_to_num((scores - np.nanmean(scores, 0)) / np.nanstd(scores, 0))
        # Adding to the count shrinks towards no correlation where few patients have both fields.
        correlation = standard.T @ standard / (known.T @ known.astype(float) + FEWEST)
        correlation = _positive_definite(correlation.round(2))

        random = np.random.default_rng(seed)
        half = random.multivariate_normal(np.zeros(width), correlation, DRAWS // 2)
        # Mirrored draws, spaced evenly in each field, average well although they are few.
        ranks = np.vstack([half, -half]).argsort(axis=0).argsort(axis=0)
        forwards = random.permuted(np.tile(np.arange(width), (DRAWS // 2, 1)), axis=1)
        orders = np.vstack([forwards, forwards[:, ::-1]])
        return cls(marginals, correlation, _normal_quantile((ranks + 0.5) / DRAWS), orders)

    @cached_property
    def background(self) -> np.ndarray:
        """The imaginary patients' values, as (draw, field)."""
        return self._from_normal(self.draws)

    def complete(self, rows: np.ndarray) -> np.ndarray:
        """Each row with its blanks drawn given its other values, as (row, draw, field)."""
        scores = _normal_scores(rows, self.marginals)
        known = ~np.isnan(scores)
        patterns, pattern_of = np.unique(known, axis=0, return_inverse=True)
        both_known = patterns[:, :, None] & patterns[:, None, :]
        among_known = np.where(both_known, self.correlation, np.eye(len(self.marginals)))
        regression = np.linalg.solve(among_known, patterns[:, :, None] * self.correlation)
        # Matheron's rule: shifting a free draw by this regression makes it a conditional one.
        gaps = np.nan_to_num(scores[:, None] - self.draws)
        drawn = self._from_normal(self.draws + gaps @ regression[pattern_of])
        return np.where(known[:, None], rows[:, None], drawn)

    def _from_normal(self, scores: np.ndarray) -> np.ndarray:
        columns = [one.from_normal(scores[..., at]) for at, one in enumerate(self.marginals)]
        return np.stack(columns, axis=-1)

    @classmethod
    def from_data(cls, data: Data) -> CaseMix:
        """A population from plain data."""
        width = len(data["marginals"])
        require(0 < width <= MAX_FIELDS, "number of fields")
        correlation = numbers(data["correlation"], width, width)
        require(np.allclose(correlation, correlation.T), "correlation")
        require(np.allclose(correlation.diagonal(), 1), "correlation")
        require(np.linalg.eigvalsh(correlation).min() > 1e-4, "correlation")
        draws = numbers(data["draws"], None, width)
        orders = indices(data["orders"], width, *draws.shape)
        require(len(draws) <= MAX_DRAWS and (np.sort(orders) == np.arange(width)).all(), "draws")
        return cls(list(map(Marginal.from_data, data["marginals"])), correlation, draws, orders)


def _normal_scores(rows: np.ndarray, marginals: list[Marginal]) -> np.ndarray:
    return np.column_stack([one.to_normal(rows[:, at]) for at, one in enumerate(marginals)])


def _positive_definite(correlation: np.ndarray) -> np.ndarray:
    """Correlations from different subsets of patients need not be consistent with each other."""
    np.fill_diagonal(correlation, 1)
    sizes, directions = np.linalg.eigh(correlation)
    repaired = (directions * np.maximum(sizes, 0.02)) @ directions.T
    scale = np.sqrt(repaired.diagonal())
    return repaired / np.outer(scale, scale)
