"""Censored validation against a loop of scikit-survival's metrics, and its growth with size."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sksurv.metrics import brier_score, concordance_index_censored, cumulative_dynamic_auc
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

from benchmarks.timing import Pair, require_close
from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.metrics.summary import Summary, summarise

HORIZON = 5.0
RESAMPLES = 10_000
LOOPED = 200
"""The loop's resamples are alike and independent, so it is timed on these and scaled."""


def censored(_: Path) -> Iterator[Pair]:
    """The baseline finds four of our measures, and fits no calibration slope."""
    event, seen, risk = _cohort(1000)
    seconds, summary = _ours(event, seen, risk)
    for name, value in _theirs(event, seen, risk).items():
        require_close(name, summary[name].value, value, 1e-6)
    random, start = np.random.default_rng(0), time.process_time()
    for rows in random.integers(len(risk), size=(LOOPED, len(risk))):
        _theirs(event[rows], seen[rows], risk[rows])
    looped = (time.process_time() - start) * RESAMPLES / LOOPED
    work = f"Censored validation of 1,000 patients, {RESAMPLES:,} resamples"
    yield Pair(work, seconds, looped, 1 / 20, note=f"baseline scaled from {LOOPED} resamples")
    large = _ours(*_cohort(100_000))[0]
    yield Pair("The same for 100,000 patients, against ours for 1,000", large, seconds, 100)


def _cohort(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    hazard = 0.08 * np.exp(0.7 * random.standard_normal(size))
    death, loss = random.exponential(1 / hazard), random.uniform(0.5, 10, size)
    return death <= loss, np.minimum(death, loss), 1 - np.exp(-HORIZON * hazard)


def _ours(event: np.ndarray, seen: np.ndarray, risk: np.ndarray) -> tuple[float, Summary]:
    start = time.process_time()
    summary = summarise(event, risk, resamples=RESAMPLES, follow_up=FollowUp(seen, HORIZON))
    return time.process_time() - start, summary


def _theirs(event: np.ndarray, seen: np.ndarray, risk: np.ndarray) -> dict[str, float]:
    event, seen = event & (seen <= HORIZON), np.minimum(seen, HORIZON + 1)
    cohort = Surv.from_arrays(event, seen)
    return {
        "event_rate": 1 - kaplan_meier_estimator(event, seen)[1][-1],
        "c_index": concordance_index_censored(event, seen, risk)[0],
        "auc": cumulative_dynamic_auc(cohort, cohort, risk, HORIZON)[0][0],
        "brier": brier_score(cohort, cohort, 1 - risk, HORIZON)[1][0],
    }
