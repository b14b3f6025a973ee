"""Fitting a population to published summaries, with the uncertainty of studies of their size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import approx_fprime, brentq, least_squares
from scipy.special import expit

from prognostica.data import store
from prognostica.data.published.figures import Ratio
from prognostica.models.summaries.draw import MODEL_FILE, PARAMETERS_FILE
from prognostica.models.summaries.figures import PublishedFigure, WeightedPatients
from prognostica.models.summaries.population import Population

_RESAMPLES = 300
_RESAMPLE_SIZE = 50_000
# Some summaries are nearly sums of others; weighing by their full correlation would fit rounding.
_TRUST = 0.8


@dataclass(frozen=True)
class Parameter:
    """A number to fit. With an `error`, `value` is an outside estimate or a stated assumption."""

    value: float
    error: float = np.inf
    low: float = -np.inf
    high: float = np.inf

    @classmethod
    def of_ratio(cls, ratio: Ratio) -> Parameter:
        """The logarithm of an odds ratio."""
        return cls(np.log(ratio.value), ratio.log_error)

    @classmethod
    def correlation(cls, value: float, error: float) -> Parameter:
        """A correlation of normal scores."""
        return cls(value, error, -0.95, 0.95)


@dataclass(frozen=True)
class Specification:
    """A condition's population as a function of parameters, and the figures that it must meet."""

    parameters: Mapping[str, Parameter]
    population: Callable[[Mapping[str, float]], Population]
    summaries: Sequence[PublishedFigure]
    level: float
    """The share of the study with the outcome."""
    one_registry: bool = True
    """Whether the summaries describe the same patients, and so err together."""

    def at(self, values: np.ndarray) -> Population:
        """The population with these values of the parameters."""
        return self.population(dict(zip(self.parameters, values, strict=True)))

    def gaps(self, cohort: WeightedPatients) -> np.ndarray:
        """How far the cohort is from each summary, in standard errors."""
        return np.array([summary.compare(cohort)[2] for summary in self.summaries])


def fit(specification: Specification) -> tuple[np.ndarray, np.ndarray]:
    """The parameters' generalised least-squares values and their sandwich covariance."""
    start, error, low, high = np.array(
        [(p.value, p.error, p.low, p.high) for p in specification.parameters.values()]
    ).T

    def residuals(values: np.ndarray) -> np.ndarray:
        return np.r_[
            specification.gaps(specification.at(values).cohort()), (values - start) / error
        ]

    def solve(weights: np.ndarray, first: np.ndarray) -> np.ndarray:
        found = least_squares(lambda values: weights @ residuals(values), first, bounds=(low, high))
        if not found.success:
            raise RuntimeError(f"The fit to the published summaries failed: {found.message}")
        return np.asarray(found.x)

    identity, count = np.eye(len(residuals(start))), len(specification.summaries)
    rough, correlation = solve(identity, start), identity.copy()
    if specification.one_registry:
        correlation[:count, :count] = _gap_correlation(
            specification, specification.at(rough).cohort()
        )
    weights = np.linalg.inv(np.linalg.cholesky(_TRUST * correlation + (1 - _TRUST) * identity))
    values = solve(weights, rough)
    influence = np.linalg.pinv(weights @ approx_fprime(values, residuals, 1e-5)) @ weights
    return _at_level(specification, values), influence @ correlation @ influence.T


def write_model(specification: Specification, out: Path) -> None:
    """Fit a specification and write its grid and parameters."""
    values, covariance = fit(specification)
    population = specification.at(values)
    shape, predictors = population.shape, population.predictors
    slopes = approx_fprime(
        values, lambda trial: np.broadcast_to(specification.at(trial).log_odds, shape).ravel(), 1e-6
    )
    variance = ((slopes @ covariance) * slopes).sum(axis=1).reshape(shape)
    grids = {
        "log_odds": population.log_odds,
        "error": np.sqrt(variance + population.unmodelled_variance),
        "fatal": population.fatal,
    }
    idle = tuple(at for at, predictor in enumerate(predictors) if not predictor.moves_risk)
    arrays = {
        name: np.broadcast_to(grid, shape).mean(idle).astype(np.float32)
        for name, grid in grids.items()
        if grid is not None
    }
    kept = [predictor for predictor in predictors if predictor.moves_risk]
    arrays |= {predictor.name: predictor.knots for predictor in kept}
    arrays["weight"] = population.weight().sum(idle).astype(np.float32)
    arrays["fields"] = np.array([predictor.name for predictor in kept])
    arrays["continuous"] = np.array([predictor.continuous for predictor in kept])
    np.savez_compressed(out / MODEL_FILE, allow_pickle=False, **arrays)
    estimates = np.column_stack([values, np.sqrt(np.diag(covariance))]).round(5)
    store.write_json(
        out / PARAMETERS_FILE, dict(zip(specification.parameters, estimates, strict=True))
    )


def _at_level(specification: Specification, values: np.ndarray) -> np.ndarray:
    """The values, with the intercept moved so that the average risk is exactly the study's."""
    population = specification.at(values)
    weight, log_odds = population.weight(), population.log_odds
    shift = brentq(lambda by: (weight * expit(log_odds + by)).sum() - specification.level, -1, 1)
    return np.asarray(values + shift * (np.array(list(specification.parameters)) == "intercept"))


def _gap_correlation(specification: Specification, cohort: WeightedPatients) -> np.ndarray:
    """Summaries of the same patients err together, and must not be counted as separate evidence."""
    generator = np.random.default_rng(0)
    chances = cohort.weight / cohort.weight.sum()
    gaps = [
        specification.gaps(
            replace(cohort, weight=generator.multinomial(_RESAMPLE_SIZE, chances) * 1.0)
        )
        for _ in range(_RESAMPLES)
    ]
    # A registry's earlier snapshot is part of its later one.
    sizes = np.array([summary.study.size for summary in specification.summaries])
    overlap = np.sqrt(np.minimum.outer(sizes, sizes) / np.maximum.outer(sizes, sizes))
    return np.asarray(np.corrcoef(gaps, rowvar=False) * overlap)
