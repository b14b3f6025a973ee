"""Tuning, fitting and calibrating algorithms on one set of training rows."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prognostica.data.errors import InputError
from prognostica.models.metrics.discrimination import auc
from prognostica.models.metrics.logistic import expit, recalibrate, score_log_odds
from prognostica.models.training.algorithms import Algorithm
from prognostica.models.training.preprocessing import Prepare, Prepared, Preprocessing
from prognostica.models.training.splits import each_fold, make_splits

_LEAST_SLOPE = 0.01
_TUNING_TREES = 100

HeldOut = list[tuple[np.ndarray, np.ndarray]]
"""Outcomes and scores of rows that a model was not fitted to, fold by fold."""


@dataclass(frozen=True)
class Recipe:
    """All that is learned inside a training fold, besides the model itself."""

    prepare: Prepare = Preprocessing()  # noqa: RUF009 (it is frozen)
    tune: bool = True
    calibrate: bool = True
    """Without this, a margin classifier's output ranks patients but is no probability."""
    inner_folds: int = 5
    criterion: Callable[[np.ndarray, np.ndarray], float] = auc
    """What tuning maximises, given outcomes and uncalibrated scores from 0 to 1."""


@dataclass(frozen=True)
class Fitted:
    """A fitted scikit-learn or XGBoost estimator, with the steps before and after it."""

    estimator: Any
    settings: Mapping[str, Any]
    transform: Callable[[np.ndarray], np.ndarray]
    calibration: tuple[float, float] | None
    """The intercept and slope that turn the log odds of its scores into those of risks."""

    def risk(self, features: ArrayLike) -> np.ndarray:
        """The risk of each row of raw features."""
        scores = _scores(self.estimator, self.transform(np.asarray(features, dtype=float)))
        if self.calibration is None:
            return scores
        intercept, slope = self.calibration
        return expit(intercept + slope * score_log_odds(scores))


def fit(
    features: ArrayLike,
    outcome: ArrayLike,
    algorithm: Algorithm,
    recipe: Recipe | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> Fitted:
    """One algorithm trained on every row, just as cross-validation trains it in a fold."""
    return next(fit_each(features, outcome, [algorithm], recipe, seed, groups))


def fit_each(
    features: ArrayLike,
    outcome: ArrayLike,
    algorithms: Sequence[Algorithm],
    recipe: Recipe | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> Iterator[Fitted]:
    """Each algorithm in turn. Preprocessing and inner folds are worked out once for them all."""
    rows = np.asarray(features, dtype=float), np.asarray(outcome, dtype=int)
    return map(_Trainer(*rows, recipe or Recipe(), seed, groups).fit, algorithms)


@dataclass
class _Trainer:
    features: np.ndarray
    outcome: np.ndarray
    recipe: Recipe
    seed: int
    groups: ArrayLike | None

    @cached_property
    def whole(self) -> Prepared:
        return self.recipe.prepare(self.features, self.outcome, self.seed)

    @cached_property
    def inner(self) -> list[tuple[Prepared, np.ndarray, np.ndarray]]:
        """Each inner fold's training rows, test features and test outcomes."""
        try:
            splits = make_splits(self.outcome, self.recipe.inner_folds, 1, self.seed, self.groups)
        except InputError as error:
            raise InputError(
                "Too few patients had one of the outcomes to tune and calibrate a model."
            ) from error
        folds = []
        for _, _, train, test in each_fold(splits):
            rows = self.recipe.prepare(self.features[train], self.outcome[train], self.seed)
            folds.append((rows, rows.transform(self.features[test]), self.outcome[test]))
        return folds

    def fit(self, algorithm: Algorithm) -> Fitted:
        candidates = algorithm.candidates() if self.recipe.tune else [{}]
        settings, held_out = candidates[0], None
        if len(candidates) > 1:
            results = [self._held_out(algorithm, candidate) for candidate in candidates]
            best = int(np.argmax([self._merit(result) for result in results]))
            settings, held_out = candidates[best], results[best]
        if not self.recipe.calibrate:
            estimator = self._train(algorithm, settings, self.whole)
            return Fitted(estimator, settings, self.whole.transform, None)
        if self._out_of_bag(algorithm):
            estimator = self._train(algorithm, {**settings, "oob_score": True}, self.whole)
            held_out = [(self.outcome, estimator.oob_decision_function_[:, 1])]
        else:
            estimator = self._train(algorithm, settings, self.whole)
            held_out = held_out or self._held_out(algorithm, settings)
        return Fitted(estimator, settings, self.whole.transform, _platt(held_out))

    def _out_of_bag(self, algorithm: Algorithm) -> bool:
        # A synthetic neighbour or another row of the same patient would be in the bag.
        repeated = self.groups is not None and len(np.unique(self.groups)) < len(self.outcome)
        return algorithm.bagged and not repeated and len(self.whole.outcome) == len(self.outcome)

    def _held_out(self, algorithm: Algorithm, settings: Mapping[str, Any]) -> HeldOut:
        if algorithm.bagged:
            settings = {"n_estimators": _TUNING_TREES, **settings}
        if self._out_of_bag(algorithm):
            forest = self._train(algorithm, {**settings, "oob_score": True}, self.whole)
            return [(self.outcome, forest.oob_decision_function_[:, 1])]
        return [
            (outcome, _scores(self._train(algorithm, settings, rows), features))
            for rows, features, outcome in self.inner
        ]

    def _merit(self, held_out: HeldOut) -> float:
        merits = np.array([self.recipe.criterion(*fold) for fold in held_out])
        return float(merits[~np.isnan(merits)].sum())

    def _train(self, algorithm: Algorithm, settings: Mapping[str, Any], rows: Prepared) -> Any:
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning

        estimator = algorithm.fixed(**settings).factory(self.seed)
        if hasattr(estimator, "n_neighbors"):
            estimator.n_neighbors = min(estimator.n_neighbors, len(rows.outcome))
        # Checking each tree's settings takes longer than growing it on a small cohort.
        with config_context(skip_parameter_validation=True), warnings.catch_warnings():
            # The catalogue caps iterations on purpose; held-out rows judge the result.
            warnings.simplefilter("ignore", ConvergenceWarning)
            return estimator.fit(rows.features, rows.outcome)


def _scores(estimator: Any, features: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(features)[:, 1].astype(float)
    return expit(estimator.decision_function(features))


def _platt(held_out: HeldOut) -> tuple[float, float]:
    """Platt's (1999) scaling, whose softened outcomes keep the slope finite under separation."""
    outcome, scores = (np.concatenate(parts) for parts in zip(*held_out, strict=True))
    events, others = outcome.sum(), (1 - outcome).sum()
    softened = np.where(outcome == 1, (events + 1) / (events + 2), 1 / (others + 2))
    log_odds = score_log_odds(scores)
    # The penalty stops scores that barely differ from being stretched by a huge slope.
    intercept, slope = recalibrate(log_odds, softened, ridge=(0, 0.1))
    if not slope > _LEAST_SLOPE:
        # A model that ranks backwards has found noise: flatten it rather than reverse it.
        intercept, slope = recalibrate(log_odds, softened, slope=_LEAST_SLOPE, fit_slope=False)
    return float(intercept), float(slope)
