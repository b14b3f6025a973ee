"""Every metric of one set of risks, with intervals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isnan

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.bootstrap import all_metrics, bootstrap, percentile_limits
from prognostica.models.metrics.censored import Followed, Measure, resample
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.follow_up import FollowUp, effective_size, weighted_tally
from prognostica.models.metrics.intervals import Estimate, proportion
from prognostica.models.metrics.tally import Tally, checked, tally
from prognostica.models.metrics.thresholds import tallied_confusion

DEFAULT_RESAMPLES = 2000
FEWEST_RESAMPLES = 100
OF_RANKS = ("event_rate", "auc", "c_index", "average_precision")


@dataclass(frozen=True)
class Summary:
    """A cohort's metrics. `summary["auc"]` is one of them."""

    n: int
    events: int
    threshold: float
    resamples: int
    estimates: Mapping[str, Estimate]
    counts: Tally
    study_size: int | None = None
    follow_up: FollowUp | None = None
    lost: int = 0
    """How many were last seen before the horizon, without the outcome."""
    probabilities: bool = True
    """Without this the risks are scores, which only rank patients."""

    @property
    def others(self) -> int:
        """How many are known not to have had the outcome."""
        return self.n - self.events - self.lost

    def __getitem__(self, metric: str) -> Estimate:
        return self.estimates[metric]

    def to_json(self) -> dict[str, float | None]:
        """Each metric with its `_low` and `_high`, and None for what cannot be estimated."""
        figures: dict[str, float | None] = {"n": self.n, "events": self.events}
        for metric, estimate in self.estimates.items():
            for suffix, number in zip(("", "_low", "_high"), estimate, strict=True):
                figures[metric + suffix] = None if isnan(number) else number
        if self.follow_up:
            figures |= {"horizon": self.follow_up.horizon, "censored": self.lost}
        return figures | {"threshold": self.threshold, "resamples": self.resamples}


def summarise(
    outcome: ArrayLike,
    risk: ArrayLike,
    threshold: float = 0.5,
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
    study_size: int | None = None,
    groups: ArrayLike | None = None,
    *,
    follow_up: FollowUp | None = None,
    probabilities: bool = True,
) -> Summary:
    """Intervals are DeLong's for the AUC, Wilson's for proportions and otherwise bootstrapped.

    With `study_size` they are those of a study that large. With `groups`, which marks the rows
    of one patient, the first two are widened to cover the bootstrap of whole patients.
    With `follow_up`, the metrics are those at its horizon, and Harrell's C is added.
    Without `probabilities`, the risks are any scores, and only their ranking is measured.
    """
    outcome, risk = checked(outcome, risk, probabilities)
    if not probabilities:
        shares = as_ranks(risk)
        ranked = summarise(
            outcome, shares, threshold, resamples, seed, study_size, groups, follow_up=follow_up
        )
        kept = {
            name: one if name in OF_RANKS else Estimate() for name, one in ranked.estimates.items()
        }
        return replace(ranked, estimates=kept, probabilities=False)
    if follow_up:
        return _at_horizon(outcome, risk, follow_up, threshold, resamples, seed, groups)
    counts = tally(outcome, risk)
    size = study_size or len(outcome)
    by_formula = tallied_confusion(counts, threshold).intervals(study_size) | {
        "auc": auc_interval(outcome, risk, study_size),
        "event_rate": proportion(outcome.mean() * size, size),
    }
    measure = all_metrics(counts, threshold)
    samples = bootstrap(outcome, risk, threshold, resamples or 1, seed, study_size, groups, measure)
    estimates = {}
    for metric, value in measure(counts).items():
        low, high = map(float, percentile_limits(samples[metric]))
        # No resample can show an outcome that was never seen.
        if resamples < FEWEST_RESAMPLES or np.ptp(outcome) == 0:
            low = high = np.nan
        if metric in by_formula:
            _, least, most = by_formula[metric]
            clustered = groups is not None
            low, high = (np.fmin(low, least), np.fmax(high, most)) if clustered else (least, most)
        estimate = Estimate(float(value), float(low), float(high))
        estimates[metric] = Estimate() if isnan(estimate.value) else estimate
    events = int(outcome.sum())
    return Summary(len(outcome), events, threshold, resamples, estimates, counts, study_size)


def as_ranks(scores: np.ndarray) -> np.ndarray:
    """Any scores as numbers between 0 and 1 in the same order. NaN stays NaN."""
    distinct = np.unique(scores[~np.isnan(scores)])
    ranks = (np.searchsorted(distinct, scores) + 0.5) / max(len(distinct), 1)
    return np.where(np.isnan(scores), np.nan, ranks)


def _at_horizon(
    outcome: np.ndarray,
    risk: np.ndarray,
    follow_up: FollowUp,
    threshold: float,
    resamples: int,
    seed: int,
    groups: ArrayLike | None,
) -> Summary:
    """Intervals are bootstrapped. A proportion of 0% or 100%, which never varies, has Wilson's."""
    if follow_up.time.shape != outcome.shape or not (follow_up.duration >= 0).all():
        raise ValueError("Each patient needs a follow-up time, which cannot be before their entry.")
    outcome = outcome * (follow_up.time <= follow_up.horizon)

    def measure_of(rows: np.ndarray) -> Measure:
        return Followed(outcome[rows], risk[rows], follow_up.take(rows)).all_metrics(threshold)

    exact, samples = resample(outcome, measure_of, resamples or 1, seed, groups)
    counts, weight = weighted_tally(outcome, risk, follow_up), follow_up.weights(outcome)
    share = 1 if groups is None else len(np.unique(groups)) / len(outcome)
    size = max(round(effective_size(weight) * share), 1)
    by_formula = tallied_confusion(counts, threshold).intervals(size)
    by_formula["event_rate"] = proportion(float(exact["event_rate"]) * size, size)
    estimates, unsupported = {}, follow_up.shortfall(outcome)
    for metric, value in exact.items():
        low, high = map(float, percentile_limits(samples[metric]))
        if resamples < FEWEST_RESAMPLES or np.ptp(outcome) == 0:
            low = high = np.nan
        if isnan(low) and metric in by_formula:
            _, low, high = by_formula[metric]
        known = not (unsupported or isnan(value))
        estimates[metric] = Estimate(float(value), low, high) if known else Estimate()
    events, lost = int(outcome.sum()), int(follow_up.lost(outcome).sum())
    return Summary(
        len(outcome), events, threshold, resamples, estimates, counts, None, follow_up, lost
    )
