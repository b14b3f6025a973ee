"""Kaplan-Meier curves of the patients in each third of risk."""

from dataclasses import dataclass

import numpy as np

from prognostica.models.core.saved.case_mix import FEWEST
from prognostica.models.metrics.follow_up import FollowUp, Incidence, kaplan_meier
from prognostica.models.validation.assessment import Assessment

_NAMES = {1: ("All",), 2: ("Lower", "Higher"), 3: ("Low", "Middle", "High")}
_MOST_STEPS = 300


@dataclass(frozen=True)
class RiskGroup:
    """One group's curve, and how many of it were at risk at each of the `ticks`."""

    name: str
    curve: Incidence
    at_risk: list[str]


def ticks(horizon: float) -> np.ndarray:
    """Round times from 0 to the horizon."""
    parts = next((n for n in (5, 4, 6, 3) if horizon % n == 0), 5 if horizon > 100 else 4)
    return np.linspace(0, horizon, parts + 1)


def risk_groups(
    assessment: Assessment, follow_up: FollowUp, *, to_share: bool = False
) -> list[RiskGroup]:
    """By the first model's risks, lowest first. A patient counts once, and ties stay together.

    To share, no group and no step of a curve is of under five patients, and counts are rounded.
    """
    outcome, risk = assessment.outcome, assessment.risks[assessment.first]
    if assessment.groups is not None:
        first = np.unique(assessment.groups, return_index=True)[1]
        outcome, risk, follow_up = outcome[first], risk[first], follow_up.take(first)
    for count in (3, 2, 1):
        level = np.searchsorted(np.quantile(risk, np.arange(1, count) / count), risk)
        members = [level == one for one in np.unique(level)]
        sizes = [(rows & (outcome == side)).sum() for rows in members for side in (0, 1)]
        if not (to_share and any(0 < size < FEWEST for size in sizes)):
            return [
                _group(name, outcome[rows], follow_up.take(rows), to_share)
                for name, rows in zip(_NAMES[len(members)], members, strict=True)
            ]
    return []


def _group(name: str, outcome: np.ndarray, follow_up: FollowUp, to_share: bool) -> RiskGroup:
    events, marks = np.sort(follow_up.time[outcome == 1]), ticks(follow_up.horizon)
    stride = max(FEWEST if to_share else 1, len(events) // _MOST_STEPS)
    steps: list[float]
    if to_share:
        # A step falls on a round time, so that none shows when one patient had the outcome.
        grid, steps, before = np.linspace(0, follow_up.horizon, 21)[1:-1], [], 0
        for time, so_far in zip(grid, np.searchsorted(events, grid, side="right"), strict=True):
            if min(so_far - before, len(events) - so_far) >= stride:
                steps.append(time)
                before = int(so_far)
    else:
        steps = [*events[stride - 1 :: stride], min(follow_up.time.max(), follow_up.horizon)]
    curve = kaplan_meier(outcome, follow_up, np.unique([0, *steps, follow_up.horizon]))
    counts = kaplan_meier(outcome, follow_up, marks).at_risk
    if not to_share:
        return RiskGroup(name, curve, [f"{count:,}" for count in counts])
    rounded = [f"<{FEWEST}" if n < FEWEST else f"{FEWEST * round(n / FEWEST):,}" for n in counts]
    return RiskGroup(name, curve, rounded)
