"""Pointwise 95% bands for the ROC, precision-recall and decision curves."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prognostica.models.metrics.bootstrap import bootstrap, percentile_limits
from prognostica.models.metrics.censored import Followed, Measure, resample
from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.metrics.tally import Tally
from prognostica.models.metrics.thresholds import tallied_confusion

_RESAMPLES = 500

Limits = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Bands:
    """One set of risks, to be resampled as `summarise` does. NaN marks a gap in a band."""

    outcome: np.ndarray
    risk: np.ndarray
    study_size: int | None = None
    groups: np.ndarray | None = None
    follow_up: FollowUp | None = None

    def sensitivity(self, false_positive_rates: np.ndarray) -> Limits:
        """The limits of sensitivity at each false-positive rate."""

        def along(true: np.ndarray, false: np.ndarray) -> np.ndarray:
            return np.interp(false_positive_rates * false[-1], false, true) / true[-1]

        return self._limits(lambda counts: _each_curve(counts, along, len(false_positive_rates)))

    def precision(self, sensitivities: np.ndarray) -> Limits:
        """The limits of precision where each sensitivity, above 0, is first reached."""

        def along(true: np.ndarray, false: np.ndarray) -> np.ndarray:
            reached = np.searchsorted(true, sensitivities * true[-1])
            return true[reached] / (true[reached] + false[reached])

        return self._limits(lambda counts: _each_curve(counts, along, len(sensitivities)))

    def net_benefit(self, thresholds: np.ndarray) -> Limits:
        """The limits of net benefit at each threshold."""
        return self._limits(
            lambda counts: tallied_confusion(counts, thresholds).net_benefit(thresholds)
        )

    def _limits(self, curve: Callable[[Tally], np.ndarray]) -> Limits:
        if follow_up := self.follow_up:

            def measure_of(rows: np.ndarray) -> Measure:
                cohort = Followed(self.outcome[rows], self.risk[rows], follow_up.take(rows))
                return lambda counts: {"curve": curve(cohort.tally(counts))}

            _, samples = resample(self.outcome, measure_of, _RESAMPLES, groups=self.groups)
            return percentile_limits(samples["curve"])
        samples = bootstrap(
            self.outcome,
            self.risk,
            resamples=_RESAMPLES,
            study_size=self.study_size,
            groups=self.groups,
            statistics=lambda counts: {"curve": curve(counts)},
        )
        return percentile_limits(samples["curve"])


def _each_curve(
    counts: Tally, along: Callable[[np.ndarray, np.ndarray], np.ndarray], points: int
) -> np.ndarray:
    """`along` of the true and false positives at falling thresholds, for each set of counts."""
    true, false = (
        np.cumulative_sum(np.atleast_2d(patients)[:, ::-1], axis=1, include_initial=True)
        for patients in (counts.events, counts.others)
    )
    curves = np.full((len(true), points), np.nan)
    for row in np.flatnonzero(true[:, -1] * false[:, -1]):
        curves[row] = along(true[row], false[row])
    return curves
