"""A population as a grid: its predictors' joint distribution, and the risk in each cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr, ndtri

from prognostica.models.summaries.figures import WeightedPatients

_POINTS_PER_CELL = 24
_SMALLEST_SHARE = 1e-7


@dataclass(frozen=True)
class Predictor:
    """One axis of the grid, tied to an earlier one by a correlation of their normal scores."""

    name: str
    knots: np.ndarray
    shares: np.ndarray
    parent: str = ""
    correlation: float = 0.0
    continuous: bool = False
    moves_risk: bool = True


def binary(
    name: str, share: float, parent: str = "", correlation: float = 0.0, moves_risk: bool = True
) -> Predictor:
    """A yes/no predictor."""
    shares = np.array([1 - share, share])
    return Predictor(name, np.arange(2.0), shares, parent, correlation, moves_risk=moves_risk)


def grid_values(predictors: Sequence[Predictor]) -> dict[str, np.ndarray]:
    """Each predictor's knots, shaped to broadcast over the grid."""
    spread = np.meshgrid(*(p.knots for p in predictors), indexing="ij", sparse=True)
    return {predictor.name: knots for predictor, knots in zip(predictors, spread, strict=True)}


@dataclass(frozen=True)
class Population:
    """Predictors and the log-odds of the outcome given them. Arrays broadcast over the grid."""

    predictors: Sequence[Predictor]
    outcome: str
    log_odds: np.ndarray
    fatal: np.ndarray | None = None
    """Where there are three outcomes: the share of events that are deaths."""
    unmodelled_variance: np.ndarray | float = 0.0
    """Assumed uncertainty in the log-odds that no parameter carries."""

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of knots on each axis."""
        return tuple(len(predictor.knots) for predictor in self.predictors)

    def weight(self) -> np.ndarray:
        """The share of the population in each cell."""
        by_name = {predictor.name: predictor for predictor in self.predictors}
        places = dict(zip(by_name, np.indices(self.shape, sparse=True), strict=True))
        weight = np.ones(())
        for name, predictor in by_name.items():
            if predictor.parent:
                given_parent = _conditional_shares(by_name[predictor.parent], predictor)
                weight = weight * given_parent[places[predictor.parent], places[name]]
            else:
                weight = weight * (predictor.shares / predictor.shares.sum())[places[name]]
        return weight

    def cohort(self) -> WeightedPatients:
        """One row for each cell and outcome, weighted by its probability."""
        chances = outcome_chances(self.log_odds, self.fatal)
        weight = np.stack([self.weight() * chance for chance in chances], axis=-1)
        columns: Mapping[str, np.ndarray] = {
            name: knots[..., None] for name, knots in grid_values(self.predictors).items()
        } | {self.outcome: np.arange(len(chances))}
        flat = {name: np.broadcast_to(c, weight.shape).ravel() for name, c in columns.items()}
        return WeightedPatients(flat, weight.ravel())


def outcome_chances(log_odds: np.ndarray, fatal: np.ndarray | None) -> list[np.ndarray]:
    """The probability of each outcome, mildest first."""
    risk = expit(log_odds)
    return [1 - risk, risk] if fatal is None else [1 - risk, risk * (1 - fatal), risk * fatal]


def _conditional_shares(parent: Predictor, child: Predictor) -> np.ndarray:
    """The child's distribution in each of the parent's cells, under a Gaussian copula."""
    starts, limits = (
        (np.r_[0, p.shares.cumsum()] / p.shares.sum()).clip(1e-12, 1 - 1e-12)
        for p in (parent, child)
    )
    steps = (np.arange(_POINTS_PER_CELL) + 0.5) / _POINTS_PER_CELL
    scores = ndtri(starts[:-1, None] + np.diff(starts)[:, None] * steps)
    shifted = ndtri(limits) - child.correlation * scores[..., None]
    shares = np.diff(ndtr(shifted / np.sqrt(1 - child.correlation**2))).mean(axis=1)
    # No combination of answers may be impossible, or it could not be averaged over.
    return np.asarray(shares.clip(_SMALLEST_SHARE))
