"""Every metric of one set of risks, with intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.bootstrap import all_metrics, bootstrap, percentile_limits
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.intervals import Estimate, proportion
from prognostica.models.metrics.tally import Tally, checked, tally
from prognostica.models.metrics.thresholds import tallied_confusion

DEFAULT_RESAMPLES = 2000
FEWEST_RESAMPLES = 100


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

    def __getitem__(self, metric: str) -> Estimate:
        return self.estimates[metric]

    def to_json(self) -> dict[str, float | None]:
        """Each metric with its `_low` and `_high`, and None for what cannot be estimated."""
        figures: dict[str, float | None] = {"n": self.n, "events": self.events}
        for metric, estimate in self.estimates.items():
            for suffix, number in zip(("", "_low", "_high"), estimate, strict=True):
                figures[metric + suffix] = None if isnan(number) else number
        return figures | {"threshold": self.threshold, "resamples": self.resamples}


def summarise(
    outcome: ArrayLike,
    risk: ArrayLike,
    threshold: float = 0.5,
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
    study_size: int | None = None,
    groups: ArrayLike | None = None,
) -> Summary:
    """Intervals are DeLong's for the AUC, Wilson's for proportions and otherwise bootstrapped.

    With `study_size` they are those of a study that large. With `groups`, which marks the rows
    of one patient, the first two are widened to cover the bootstrap of whole patients.
    """
    outcome, risk = checked(outcome, risk)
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
