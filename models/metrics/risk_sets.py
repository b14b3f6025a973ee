"""Measures that set each event against the patients still at risk: Harrell's C and Cox's slope.

Each is arranged once for a cohort. It is then given how often each patient was drawn, along the
last axis, and so serves the cohort or many resamples of it.
"""

import numpy as np

from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.metrics.tally import ratio

_MAX_STEPS = 40
_NEAREST_CERTAINTY = 1e-9


def _running(counts: np.ndarray) -> np.ndarray:
    return np.cumulative_sum(counts, axis=-1, include_initial=True)


def _between(running: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.asarray(running.take(high, axis=-1) - running.take(low, axis=-1))


class RiskSets:
    """Patients in order of leaving. At a tied time, events come first."""

    def __init__(self, outcome: np.ndarray, follow_up: FollowUp) -> None:
        # Whoever reaches the horizon outlasts every event, however late they entered.
        time = np.where((outcome == 1) | follow_up.lost(outcome), follow_up.duration, np.inf)
        self.order = np.lexsort((outcome == 0, time))
        self.events = np.flatnonzero(outcome[self.order])
        times = time[self.order][self.events]
        self.first_tied = np.searchsorted(times, times)
        self.after_tied = np.searchsorted(times, times, side="right")
        """With `first_tied`, the bounds among the events of those at each one's time."""


class Concordance:
    """Harrell's C: the chance that of two patients, the first to have the outcome ranks higher.

    Those who outlast an event are narrowed to those of lower rank one binary digit of the rank at
    a time (a wavelet matrix), so the cost is n log n and not that of every pair.
    """

    def __init__(self, sets: RiskSets, risk: np.ndarray) -> None:
        self._cases = sets.order[sets.events]
        patients, rank = sets.order, np.unique(risk, return_inverse=True)[1]
        low = sets.events[sets.after_tied - 1] + 1
        high = np.full(len(low), len(rank))
        self._later = patients, low, high
        self._lower = []
        for digit in reversed(range(int(rank.max()).bit_length())):
            zero, case_is_one = (rank[patients] >> digit) & 1 == 0, rank[self._cases] >> digit & 1
            zeros = _running(zero.astype(int))
            self._lower.append(
                (patients[zero], zeros[low] * case_is_one, zeros[high] * case_is_one)
            )
            low, high = (
                np.where(case_is_one, zeros[-1] + end - zeros[end], zeros[end])
                for end in (low, high)
            )
            patients = np.concatenate([patients[zero], patients[~zero]])
        self._tied = patients, low, high

    def __call__(self, counts: np.ndarray) -> np.ndarray:
        # Whole numbers are summed several times faster.
        counts = counts.astype(np.int32)

        def within(patients: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
            drawn = counts.take(patients, axis=-1)
            running = np.cumulative_sum(drawn, axis=-1, dtype=np.int32, include_initial=True)
            return _between(running, low, high)

        below = sum(within(*level) for level in self._lower) + within(*self._tied) / 2
        cases = counts.take(self._cases, axis=-1).astype(float)
        return ratio(np.vecdot(cases, below), np.vecdot(cases, within(*self._later)))


class CoxSlope:
    """The coefficient of the risks' log cumulative hazard in a Cox model, with Efron's ties."""

    def __init__(self, sets: RiskSets, risk: np.ndarray) -> None:
        inner = np.clip(risk[sets.order], _NEAREST_CERTAINTY, 1 - _NEAREST_CERTAINTY)
        index = np.log(-np.log1p(-inner))
        self._sets, self._index = sets, index - index.mean()

    def __call__(self, counts: np.ndarray, start: float = 1, tolerance: float = 1e-7) -> np.ndarray:
        sets, index = self._sets, self._index
        drawn = np.atleast_2d(counts).take(sets.order, axis=-1)
        cases = drawn.take(sets.events, axis=-1)
        running = _running(cases)
        # The share of its tied events that each has outlasted; for one drawn twice, the mean.
        gone = running[:, :-1] - running.take(sets.first_tied, axis=-1) + (cases - 1).clip(0) / 2
        gone /= np.maximum(_between(running, sets.first_tied, sets.after_tied), 1)
        from_end = len(index) - 1 - sets.events[sets.first_tied]

        def at_risk(terms: np.ndarray) -> np.ndarray:
            everyone = terms[:, ::-1].cumsum(axis=-1).take(from_end, axis=-1)
            own = _running(terms.take(sets.events, axis=-1))
            return np.asarray(everyone - gone * _between(own, sets.first_tied, sets.after_tied))

        slope, pending = np.full(len(drawn), float(start)), np.arange(len(drawn))
        for _ in range(_MAX_STEPS):
            hazard = drawn * np.exp((slope[pending, None] * index).clip(-300, 300))
            total = np.maximum(at_risk(hazard), 1e-300)
            mean = at_risk(hazard * index) / total
            information = np.vecdot(cases, at_risk(hazard * index**2) / total - mean**2)
            score = cases @ index[sets.events] - np.vecdot(cases, mean)
            step = ratio(score, np.where(information > 1e-10, information, 0))
            # Far from the maximum, a full step can overshoot it.
            slope[pending] += np.sign(step) * np.log1p(np.abs(step))
            moving = np.abs(step) > tolerance
            pending, drawn, cases, gone = (
                pending[moving],
                drawn[moving],
                cases[moving],
                gone[moving],
            )
            if not len(pending):
                break
        slope[pending] = np.nan
        return slope.reshape(counts.shape[:-1])
