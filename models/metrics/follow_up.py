"""Follow-up time, and the weights by which patients still seen stand in for those who were lost.

With these weights every measure of a yes/no outcome becomes its censored form: the share with the
outcome is Kaplan-Meier's, the AUC is Uno's and the Brier score is Graf's.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.tally import Tally, ratio

_FEWEST_AT_HORIZON = 10
_LOST_FOR_EACH = 4


@dataclass(frozen=True)
class FollowUp:
    """How long each patient was seen. It goes with outcomes that are 1 for an event by `horizon`.

    A patient with an `entry` time was first seen then, and their risk covers the time that remains.
    """

    time: np.ndarray
    horizon: float
    entry: np.ndarray | None = None
    unit: str = ""

    @property
    def delayed(self) -> bool:
        """Whether anyone entered late."""
        return self.entry is not None and bool(self.entry.any())

    @property
    def duration(self) -> np.ndarray:
        """The time for which each patient was seen, up to the horizon."""
        seen = np.minimum(self.time, self.horizon)
        # Rounded, so that equal lengths of follow-up still tie after the subtraction.
        return seen if self.entry is None else (seen - self.entry).round(10)

    @property
    def horizon_text(self) -> str:
        """As "5 years", or "time 1826" where the unit is not known."""
        unit = self.unit.removesuffix("s") if self.horizon == 1 else self.unit
        return f"{self.horizon:g} {unit}" if unit else f"time {self.horizon:g}"

    def take(self, rows: np.ndarray) -> FollowUp:
        """Some of the patients, by position or mask."""
        entry = None if self.entry is None else self.entry[rows]
        return FollowUp(self.time[rows], self.horizon, entry, self.unit)

    def lost(self, outcome: np.ndarray) -> np.ndarray:
        """Marks the patients who were last seen before the horizon, without the outcome."""
        return np.asarray((outcome == 0) & (self.time < self.horizon))

    def weights(self, outcome: np.ndarray) -> np.ndarray:
        """One over each patient's chance of not being lost, or 0 if they were. The mean is 1."""
        return Censoring(outcome, self).weigh(np.ones(len(outcome)))

    def shortfall(self, outcome: np.ndarray) -> str:
        """Why the follow-up cannot support the horizon, or "" if it can."""
        lost, reached = self.lost(outcome).sum(), ((outcome == 0) & ~self.lost(outcome)).sum()
        if reached >= _FEWEST_AT_HORIZON or lost <= _LOST_FOR_EACH * reached:
            return ""
        who = f"only {reached} {'was' if reached == 1 else 'were'}" if reached else "no one was"
        return (
            f"The follow-up cannot support a horizon of {self.horizon_text}: {who} followed that "
            f"long without the outcome, and {lost:,} were last seen earlier."
        )


class Censoring:
    """The reverse Kaplan-Meier estimate, arranged once to serve any number of resamples."""

    def __init__(self, outcome: np.ndarray, follow_up: FollowUp) -> None:
        self._lost = follow_up.lost(outcome)
        # At a tied time, an event comes before a loss.
        self._order = np.lexsort((self._lost, follow_up.duration))
        self._place = np.argsort(self._order)
        duration = follow_up.duration[self._order]
        self._is_lost = self._lost[self._order]
        self._after_tied = np.searchsorted(duration, duration, side="right")
        self._any_lost = bool(self._lost.any())

    def weigh(self, counts: np.ndarray) -> np.ndarray:
        """Each patient's weight, given how often each was drawn, along the last axis."""
        if not self._any_lost:
            return counts
        drawn = counts.take(self._order, axis=-1)
        before = np.cumulative_sum(drawn, axis=-1, include_initial=True)
        later = before[..., -1:] - before[..., 1:]
        # Those lost last of all have no one to pass their weight to, so they keep it.
        passes = self._is_lost & (before.take(self._after_tied, axis=-1) < before[..., -1:])
        growth = 1 + passes * drawn / np.maximum(later, 1)
        return (drawn * ~passes * growth.cumprod(axis=-1)).take(self._place, axis=-1)


def weighted_tally(outcome: np.ndarray, risk: np.ndarray, follow_up: FollowUp | None) -> Tally:
    """A cohort counted by distinct risk, allowing for any follow-up."""
    outcome = np.asarray(outcome, dtype=float)
    weight = follow_up.weights(outcome) if follow_up else np.ones(len(outcome))
    distinct, position = np.unique(np.asarray(risk, dtype=float)[weight > 0], return_inverse=True)
    events, others = (weight * outcome)[weight > 0], (weight * (1 - outcome))[weight > 0]
    return Tally(distinct, np.bincount(position, events), np.bincount(position, others))


def effective_size(weight: np.ndarray) -> float:
    """The number of equally weighted patients who would tell as much (Kish 1965)."""
    return float(weight.sum() ** 2 / (weight**2).sum())


class Incidence(NamedTuple):
    """The share who have had the outcome by each time, with a 95% band."""

    time: np.ndarray
    risk: np.ndarray
    low: np.ndarray
    high: np.ndarray
    at_risk: np.ndarray


def kaplan_meier(outcome: np.ndarray, follow_up: FollowUp, times: np.ndarray) -> Incidence:
    """One less the Kaplan-Meier estimate at these times, with Greenwood's log-log band.

    A patient who entered late is at risk only from then. NaN is past the last one's follow-up.
    """
    end = np.minimum(follow_up.time, follow_up.horizon)
    entry = np.zeros(len(end)) if follow_up.entry is None else follow_up.entry
    # Whoever has the outcome at the moment of entry must count as at risk for it.
    from_entry = (entry == 0) | (entry == end)
    starts, ends = np.sort(np.where(from_entry, np.nextafter(entry, -1), entry)), np.sort(end)

    def at_risk(when: np.ndarray) -> np.ndarray:
        return np.searchsorted(starts, when) - np.searchsorted(ends, when)

    steps, events = np.unique_counts(end[outcome == 1])
    order = np.argsort(steps)
    steps, events = steps[order], events[order]
    exposed, step = at_risk(steps), np.searchsorted(steps, times, side="right")
    survival = np.cumulative_prod(1 - events / exposed, include_initial=True)[step]
    terms = ratio(events, exposed * (exposed - events))
    error = np.sqrt(np.cumulative_sum(terms, include_initial=True))[step]
    survival = np.where((times > ends[-1]) & (survival > 0), np.nan, survival)
    with np.errstate(divide="ignore"):
        spread = np.exp(Z * ratio(error, -np.log(survival)))
    low, high = (np.where(np.isnan(spread), np.nan, 1 - survival**p) for p in (1 / spread, spread))
    return Incidence(times, 1 - survival, low, high, at_risk(times))
