"""How well scores rank the patients who had the outcome above those who did not."""

from math import erfc, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.intervals import Estimate, Z
from prognostica.models.metrics.tally import Tally, checked, ratio, tally

_FEW = 10


class Comparison(NamedTuple):
    """The first AUC less the second, with the test of no difference."""

    difference: Estimate
    z: float
    p: float


def auc(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The chance that a patient with the outcome outranks one without. A tie counts half."""
    return float(tallied_auc(tally(outcome, risk, probabilities=False)))


def auc_variance(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The variance of the AUC (DeLong et al., Biometrics 1988). It needs two of each class."""
    outcome, risk = checked(outcome, risk, probabilities=False)
    return _variance(outcome, _placements(outcome, risk))


def auc_interval(outcome: ArrayLike, risk: ArrayLike, study_size: int | None = None) -> Estimate:
    """The AUC with DeLong's interval, for a study of `study_size` if that is given.

    DeLong's interval collapses with under ten patients in a class or an AUC near 0 or 1. There
    it is widened to cover Newcombe's score interval (Statistics in Medicine 2006, method 5).
    """
    outcome, risk = checked(outcome, risk, probabilities=False)
    value = auc(outcome, risk)
    if np.isnan(value) or np.ptp(risk) == 0:
        return Estimate(value)
    scale = (study_size or len(outcome)) / len(outcome)
    events, others = outcome.sum() * scale, (1 - outcome).sum() * scale
    reach = Z * sqrt(auc_variance(outcome, risk) / scale)
    low, high = value - reach, value + reach
    if min(events, others) < _FEW or not 0 < low < high < 1:
        score_low, score_high = _score_interval(value, events, others)
        low, high = np.fmin(low, score_low), np.fmax(high, score_high)
    return Estimate(value, max(float(low), 0.0), min(float(high), 1.0))


def compare_auc(
    outcome: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    study_size: int | None = None,
    groups: ArrayLike | None = None,
) -> Comparison:
    """DeLong's paired test of two scores on the same patients.

    Where `groups` marks rows of one patient, the variance is Obuchowski's (Biometrics 1997).
    """
    outcome, first = checked(outcome, first, probabilities=False)
    _, second = checked(outcome, second, probabilities=False)
    difference = auc(outcome, first) - auc(outcome, second)
    variance = _variance(
        outcome, _placements(outcome, first) - _placements(outcome, second), groups
    )
    error = sqrt(variance * len(outcome) / (study_size or len(outcome)))
    if not error > 1e-12:
        return Comparison(Estimate(difference), nan, nan)
    z = difference / error
    interval = Estimate(difference, max(difference - Z * error, -1), min(difference + Z * error, 1))
    return Comparison(interval, z, erfc(abs(z) / sqrt(2)))


def roc_curve(outcome: ArrayLike, risk: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """False-positive rates, sensitivities and their thresholds, from (0, 0) to (1, 1)."""
    counts = tally(outcome, risk, probabilities=False)
    true, false = (np.append(0, found) for found in _positives(counts))
    return ratio(false, false[-1]), ratio(true, true[-1]), np.append(np.inf, counts.risk[::-1])


def precision_recall_curve(
    outcome: ArrayLike, risk: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sensitivities, precisions and their thresholds, from the highest threshold down."""
    counts = tally(outcome, risk, probabilities=False)
    true, false = _positives(counts)
    return ratio(true, true[-1]), true / (true + false), counts.risk[::-1]


def average_precision(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The mean precision at the risks of the patients with the outcome, not interpolated."""
    return float(tallied_average_precision(tally(outcome, risk, probabilities=False)))


def tallied_auc(counts: Tally) -> np.ndarray:
    """The AUC of each set of counts."""
    below = np.cumsum(counts.others, axis=-1)
    pairs = np.vecdot(counts.events, below) - np.vecdot(counts.events, counts.others) / 2
    return ratio(pairs, counts.events.sum(axis=-1) * below[..., -1])


def tallied_average_precision(counts: Tally) -> np.ndarray:
    """The average precision of each set of counts."""
    true, false = _positives(counts)
    precision = true / np.maximum(true + false, 1)
    value = ratio(np.vecdot(counts.events[..., ::-1], precision), true[..., -1])
    return np.where(false[..., -1] > 0, value, np.nan)


def _positives(counts: Tally) -> tuple[np.ndarray, np.ndarray]:
    return counts.events[..., ::-1].cumsum(axis=-1), counts.others[..., ::-1].cumsum(axis=-1)


def _placements(outcome: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """For each patient, the share of the other class that is ranked correctly against them."""
    _, position = np.unique(risk, return_inverse=True)
    events, others = np.bincount(position, outcome), np.bincount(position, 1 - outcome)
    others_below = ratio(others.cumsum() - others / 2, others.sum())
    events_above = 1 - ratio(events.cumsum() - events / 2, events.sum())
    return np.where(outcome == 1, others_below[position], events_above[position])


def _variance(
    outcome: np.ndarray, placements: np.ndarray, groups: ArrayLike | None = None
) -> float:
    group = np.arange(len(outcome)) if groups is None else np.unique_inverse(groups).inverse_indices
    influence = np.zeros(len(outcome))
    for members in (outcome == 1, outcome == 0):
        units = np.count_nonzero(np.bincount(group[members]))
        if units < 2:
            return nan
        own = placements[members]
        influence[members] = (own - own.mean()) / len(own) * sqrt(units / (units - 1))
    return float((np.bincount(group, influence) ** 2).sum())


def _score_interval(value: float, events: float, others: float) -> tuple[float, float]:
    """The true AUCs whose Hanley-McNeil standard error puts `value` within reach."""
    true = np.linspace(0, 1, 10_001)
    spread = 1 + ((events + others) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
    variance = true * (1 - true) * spread / (events * others)
    within = np.append(true[(true - value) ** 2 <= Z**2 * variance], value)
    # One step of the grid outwards, so that rounding never narrows the interval.
    return within.min() - true[1], within.max() + true[1]
