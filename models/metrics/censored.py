"""The bootstrap of patients with follow-up. Each resample estimates its own censoring."""

from collections.abc import Callable
from functools import cached_property
from math import erfc, nan, sqrt

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.bootstrap import all_metrics
from prognostica.models.metrics.discrimination import Comparison, tallied_auc
from prognostica.models.metrics.follow_up import Censoring, FollowUp
from prognostica.models.metrics.intervals import Estimate, Z
from prognostica.models.metrics.risk_sets import Concordance, CoxSlope, RiskSets
from prognostica.models.metrics.tally import Tally, ratio

Measure = Callable[[np.ndarray], dict[str, np.ndarray]]
"""Gives named figures from how often each patient was drawn, along the last axis."""

_BATCH_CELLS = 40_000
_BLOCK_PATIENTS, _BLOCK_SCARCE = 2000, 200
_RESAMPLES_A_BLOCK = 20


class Followed:
    """One set of risks with outcomes and follow-up, arranged for measuring many resamples."""

    def __init__(self, outcome: np.ndarray, risk: np.ndarray, follow_up: FollowUp) -> None:
        self.outcome, self.risk, self.follow_up = outcome, risk, follow_up
        self._censoring = Censoring(outcome, follow_up)
        lost = follow_up.lost(outcome)
        # Only the last to be lost can keep any weight, and then only if few are seen for longer.
        outlasting = np.sort(follow_up.duration[~lost])[-30:]
        last = outlasting[0] if len(outlasting) == 30 else -np.inf
        self._counted = np.flatnonzero(~lost | (follow_up.duration >= last))
        self._distinct, position = np.unique(risk[self._counted], return_inverse=True)
        self._cells = position + len(self._distinct) * (outcome[self._counted] == 0)

    @cached_property
    def _sets(self) -> RiskSets:
        return RiskSets(self.outcome, self.follow_up)

    @cached_property
    def concordance(self) -> Concordance:
        """Gives Harrell's C of each resample."""
        return Concordance(self._sets, self.risk)

    def tally(self, counts: np.ndarray) -> Tally:
        """The weighted counts of each resample."""
        weight = np.atleast_2d(self._censoring.weigh(counts)).take(self._counted, axis=-1)
        width = 2 * len(self._distinct)
        cells = self._cells + width * np.arange(len(weight))[:, None]
        summed = np.bincount(cells.ravel(), weight.ravel(), len(weight) * width)
        return Tally(self._distinct, *np.split(summed.reshape(*counts.shape[:-1], width), 2, -1))

    def all_metrics(self, threshold: float) -> Measure:
        """Every metric of a yes/no outcome at the horizon, and Harrell's C."""
        everyone = np.ones(len(self.risk))
        at_horizon = all_metrics(self.tally(everyone), threshold)
        cox = CoxSlope(self._sets, self.risk)
        start = float(np.nan_to_num(cox(everyone)))

        def measure(counts: np.ndarray) -> dict[str, np.ndarray]:
            found = at_horizon(self.tally(counts))
            expected = counts @ self.risk / counts.sum(axis=-1)
            found["observed_expected"] = ratio(found["event_rate"], expected)
            # Risks over periods of different lengths are no index of a hazard.
            if not self.follow_up.delayed:
                slope = cox(counts, start, tolerance=0.02)
                found["calibration_slope"] = slope + 0 * found["calibration_slope"]
            return found | {"c_index": self.concordance(counts)}

        return measure


def resample(
    outcome: np.ndarray,
    measure_of: Callable[[np.ndarray], Measure],
    resamples: int,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """The cohort's figures, and each resample's. `measure_of` is given the rows to be measured.

    A large cohort is dealt into blocks that share the resamples. Their departures from each
    block's own figure are scaled to the whole, so that a resample's cost does not grow with it.
    """
    rows, random = np.arange(len(outcome)), np.random.default_rng(seed)
    group = rows if groups is None else np.unique_inverse(groups).inverse_indices
    whole = measure_of(rows)
    exact, units = whole(np.ones(len(rows))), int(group.max()) + 1
    scarce = min(outcome.sum(), (1 - outcome).sum()) * units / len(rows)
    blocks = max(int(min(units / _BLOCK_PATIENTS, scarce / _BLOCK_SCARCE)), 1)
    if blocks == 1:
        return exact, _draw(whole, group, resamples, random)
    block = (random.permutation(units) % blocks)[group]
    used = min(blocks, max(resamples // _RESAMPLES_A_BLOCK, 1))
    samples: dict[str, list[np.ndarray]] = {name: [] for name in exact}
    for number, share in enumerate(np.array_split(np.arange(resamples), used)):
        members = rows[block == number]
        measure = measure_of(members)
        own, inner = measure(np.ones(len(members))), np.unique(group[members], return_inverse=True)
        for name, values in _draw(measure, inner[1], len(share), random).items():
            # A block may lack what the whole has, such as anyone above the threshold.
            departure = np.where(np.isnan(own[name]), 0, values - own[name])
            samples[name].append(exact[name] + departure / sqrt(blocks))
    return exact, {name: np.concatenate(parts) for name, parts in samples.items()}


def _draw(
    measure: Measure, group: np.ndarray, resamples: int, random: np.random.Generator
) -> dict[str, np.ndarray]:
    units, size, batches = int(group.max()) + 1, max(_BATCH_CELLS // len(group), 1), []
    for done in range(0, resamples, size):
        batch = min(size, resamples - done)
        drawn = random.integers(units, size=(batch, units)) + units * np.arange(batch)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=batch * units).reshape(batch, units)
        batches.append(measure(counts.take(group, axis=-1).astype(float)))
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def compare_followed(
    outcome: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    follow_up: FollowUp,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
) -> dict[str, Comparison]:
    """Paired tests of two scores' `auc` and `c_index`, from the same resamples of patients."""

    def measure_of(rows: np.ndarray) -> Measure:
        one, other = (
            Followed(outcome[rows], r[rows], follow_up.take(rows)) for r in (first, second)
        )
        return lambda counts: {
            "auc": tallied_auc(one.tally(counts)) - tallied_auc(other.tally(counts)),
            "c_index": one.concordance(counts) - other.concordance(counts),
        }

    exact, samples = resample(outcome, measure_of, resamples, groups=groups)
    return {name: _test(float(exact[name]), samples[name]) for name in exact}


def _test(difference: float, samples: np.ndarray) -> Comparison:
    usable = samples[~np.isnan(samples)]
    if len(usable) < 0.9 * len(samples) or not (error := float(usable.std())) > 1e-12:
        return Comparison(Estimate(difference), nan, nan)
    interval = Estimate(difference, max(difference - Z * error, -1), min(difference + Z * error, 1))
    return Comparison(interval, difference / error, erfc(abs(difference / error) / sqrt(2)))
