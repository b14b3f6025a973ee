"""Whether risks mean what they say (Van Calster et al., BMC Medicine 2019)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit, fit_logistic, logit, recalibrate
from prognostica.models.metrics.tally import Tally, checked, ratio, tally

CURVE_NEEDS = 5
"""The fewest patients in each class for which a calibration curve is drawn."""


class Curve(NamedTuple):
    """The observed share at each predicted risk, with a pointwise 95% band."""

    predicted: np.ndarray
    observed: np.ndarray
    low: np.ndarray
    high: np.ndarray


def brier(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The mean squared difference between risk and outcome."""
    return float(tallied_accuracy(tally(outcome, risk))["brier"])


def scaled_brier(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The share by which the Brier score beats giving everyone the cohort's average."""
    return float(tallied_accuracy(tally(outcome, risk))["scaled_brier"])


def observed_expected(outcome: ArrayLike, risk: ArrayLike) -> float:
    """Outcomes observed over outcomes expected: above 1, the risks are too low."""
    return float(tallied_accuracy(tally(outcome, risk))["observed_expected"])


def calibration_intercept(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The shift in log odds that makes the risks right on average, the slope held at 1."""
    return float(tallied_intercept(tally(outcome, risk)))


def calibration_slope(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The slope of the outcome on the risks' log odds: under 1, the risks are too extreme."""
    return calibration_line(outcome, risk)[1]


def calibration_line(outcome: ArrayLike, risk: ArrayLike) -> tuple[float, float]:
    """The intercept and slope, fitted together, that recalibrate the risks' log odds."""
    intercept, slope = tallied_line(tally(outcome, risk))
    return float(intercept), float(slope)


def calibration_curve(
    outcome: ArrayLike,
    risk: ArrayLike,
    study_size: int | None = None,
    groups: ArrayLike | None = None,
    weight: np.ndarray | None = None,
) -> Curve | None:
    """A restricted cubic spline in the log odds, over the middle 98% of the risks.

    It has more knots the more outcomes there are. None where the data cannot support a curve.
    `weight` allows for censoring, and the band then rests on a sandwich variance.
    """
    outcome, risk = checked(outcome, risk)
    if weight is None:
        weight = np.ones(len(outcome))
    else:
        seen = weight > 0
        groups = np.flatnonzero(seen) if groups is None else np.asarray(groups)[seen]
        outcome, risk, weight = outcome[seen], risk[seen], weight[seen]
    scarcer = min(outcome.sum(), (1 - outcome).sum())
    log_odds = logit(np.clip(risk, 0.001, 0.999)).round(3)
    distinct, row = np.unique(log_odds, return_inverse=True)
    counts = Tally(distinct, *(np.bincount(row, weight * side) for side in (outcome, 1 - outcome)))
    if scarcer < CURVE_NEEDS or not _overlap(counts):
        return None
    wanted = 2 + np.searchsorted([20, 100, 1000], scarcer, side="right")
    knots = np.unique(np.quantile(log_odds, np.linspace(0.05, 0.95, wanted), method="nearest"))
    design = _spline(counts.risk, knots)
    # A slight penalty on the bends keeps a stretch with no outcomes from running to infinity.
    ridge = np.where(np.arange(design.shape[1]) > 1, 0.01, 0)
    coefficients = fit_logistic(design, counts.events, counts.patients, ridge=ridge)
    if np.isnan(coefficients).any():
        return None
    fitted = expit(design @ coefficients)
    information = design.T * (counts.patients * fitted * (1 - fitted)) @ design
    covariance = np.linalg.pinv(information + np.diag(ridge))
    lowest, highest = expit(np.quantile(log_odds, [0.01, 0.99]))
    predicted = np.linspace(lowest, highest, 100)
    grid = _spline(logit(predicted), knots)
    variance = np.vecdot(grid @ covariance, grid)
    if groups is not None:
        group, residual = np.unique_inverse(groups)[1], weight * (outcome - fitted[row])
        scores = np.array([np.bincount(group, column[row] * residual) for column in design.T])
        robust = covariance @ (scores @ scores.T) @ covariance
        variance = np.maximum(variance, np.vecdot(grid @ robust, grid))
    reach = Z * np.sqrt(variance * len(outcome) / (study_size or len(outcome)))
    centre = grid @ coefficients
    return Curve(predicted, expit(centre), expit(centre - reach), expit(centre + reach))


def tallied_accuracy(counts: Tally) -> dict[str, np.ndarray]:
    """The Brier score, its scaled form and the observed-to-expected ratio of each set of counts."""
    events, others = counts.events.sum(axis=-1), counts.others.sum(axis=-1)
    error = counts.events @ (1 - counts.risk) ** 2 + counts.others @ counts.risk**2
    return {
        "brier": error / (events + others),
        "scaled_brier": 1 - ratio(error * (events + others), events * others),
        "observed_expected": ratio(events, counts.patients @ counts.risk),
    }


def tallied_intercept(counts: Tally, start: float = 0, tolerance: float = 1e-5) -> np.ndarray:
    """The calibration intercept of each set of counts."""
    inner, wrong = _without_certainties(counts)
    usable = (inner.events.sum(axis=-1) > 0) & (inner.others.sum(axis=-1) > 0) & ~wrong
    lines = _fit_where(usable, inner, slope=1, fit_slope=False, start=start, tolerance=tolerance)
    return lines[..., 0]


def tallied_line(counts: Tally, start: ArrayLike = 0, tolerance: float = 1e-5) -> np.ndarray:
    """The intercept and slope of each set of counts, along the last axis."""
    inner, wrong = _without_certainties(counts)
    return _fit_where(_overlap(inner) & ~wrong, inner, start=start, tolerance=tolerance)


def _without_certainties(counts: Tally) -> tuple[Tally, np.ndarray | np.bool]:
    """The counts less risks of 0 and 1, and whether any of those proved wrong.

    Such a risk adds nothing to the likelihood if it is borne out, and makes it zero if not.
    """
    first, last = int(counts.risk[0] == 0), len(counts.risk) - int(counts.risk[-1] == 1)
    wrong = counts.events[..., :first].any(axis=-1) | counts.others[..., last:].any(axis=-1)
    inner = slice(first, last)
    return Tally(counts.risk[inner], counts.events[..., inner], counts.others[..., inner]), wrong


def _overlap(counts: Tally) -> np.ndarray:
    """Whether no cut-off separates the classes, so that a slope is finite."""
    if not len(counts.risk):
        return np.zeros(counts.events.shape[:-1], dtype=bool)
    events, others, last = counts.events > 0, counts.others > 0, len(counts.risk) - 1
    return (
        events.any(axis=-1)
        & others.any(axis=-1)
        & (events.argmax(axis=-1) < last - others[..., ::-1].argmax(axis=-1))
        & (others.argmax(axis=-1) < last - events[..., ::-1].argmax(axis=-1))
    )


def _fit_where(usable: np.ndarray, counts: Tally, **options: Any) -> np.ndarray:
    """The recalibration of each usable set of counts, and NaN for the others."""
    lines = np.full((*usable.shape, 2), np.nan)
    if usable.any():
        events, patients = counts.events[usable], counts.patients[usable]
        lines[usable] = recalibrate(logit(counts.risk), events, patients, **options)
    return lines


def _spline(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """The basis of a cubic spline that is straight beyond its outer knots."""

    def bend(knot: float) -> np.ndarray:
        cubes = np.maximum(x - knot, 0) ** 3 - np.maximum(x - knots[-1], 0) ** 3
        return cubes / (knots[-1] - knot) / np.ptp(knots)

    return np.column_stack([np.ones(len(x)), x, *(bend(k) - bend(knots[-2]) for k in knots[:-2])])
