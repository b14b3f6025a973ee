"""Our forest, splitter and recalibration against scikit-learn's, to check that each is needed."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedGroupKFold

from benchmarks.timing import Pair
from prognostica.models.metrics.logistic import expit, recalibrate
from prognostica.models.training.algorithms import ALGORITHMS, logistic_regression
from prognostica.models.training.splits import make_splits
from prognostica.models.training.tuning import Recipe, fit

ROWS = 500
RESAMPLES = 2000


def libraries(_: Path) -> Iterator[Pair]:
    """Each piece on one simulated cohort, with how far the two results differ."""
    random = np.random.default_rng(0)
    features = random.standard_normal((ROWS, 10))
    log_odds = features[:, :3].sum(axis=1) - 1
    outcome = (random.random(ROWS) < expit(log_odds)).astype(int)

    def risks(estimator: RandomForestClassifier) -> np.ndarray:
        return estimator.fit(features, outcome).predict_proba(features)[:, 1]

    forest = ALGORITHMS["random_forest"].fixed(min_samples_leaf=12)
    theirs = RandomForestClassifier(**forest.settings, random_state=0)
    yield _pair("A forest of 500 trees", partial(risks, forest.factory()), partial(risks, theirs))
    yield _pair(
        "That forest, calibrated",
        lambda: fit(features, outcome, forest, Recipe(tune=False)).risk(features),
        partial(risks, CalibratedClassifierCV(theirs, ensemble=False)),
    )

    weights = random.multinomial(ROWS, np.full(ROWS, 1 / ROWS), RESAMPLES)
    line = logistic_regression(1e-12, solver="newton-cholesky", tol=1e-8)
    yield _pair(
        f"Calibration slopes of {RESAMPLES:,} resamples",
        lambda: recalibrate(log_odds, weights * outcome, weights)[:, 1],
        lambda: np.array([line.fit(log_odds[:, None], outcome, w).coef_.item() for w in weights]),
    )

    visits, patient = np.tile(outcome, 20), random.integers(5000, size=20 * ROWS)
    folds = StratifiedGroupKFold(shuffle=True, random_state=0)
    yield Pair(
        "Five folds of 10,000 rows, grouped by patient",
        _timed(partial(make_splits, visits, groups=patient))[0],
        _timed(lambda: np.hstack([test for _, test in folds.split(visits, visits, patient)]))[0],
        None,
    )


def _pair(work: str, ours: Callable[[], np.ndarray], theirs: Callable[[], np.ndarray]) -> Pair:
    (our_time, found), (their_time, expected) = _timed(ours), _timed(theirs)
    note = f"results differ by up to {np.abs(found - expected).max():.1g}"
    return Pair(work, our_time, their_time, None, note=note)


def _timed(work: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result
