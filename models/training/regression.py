"""Logistic and Cox regression with restricted cubic splines and a ridge penalty."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from prognostica.models.core.saved.classifiers import Regression
from prognostica.models.core.saved.features import Features
from prognostica.models.metrics.logistic import expit
from prognostica.models.training.splits import each_fold, make_splits

PENALTIES = (1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3)
"""On standardised terms. The strongest comes first, and wins a tie."""
INNER_FOLDS = 5
_KNOTS_AT = (0.1, 0.5, 0.9)
_FEWEST_VALUES_TO_BEND = 5
_MOST_STEPS = 100


class Likelihood(Protocol):
    """The negative log-likelihood of some rows, as a function of the coefficients."""

    def loss(self, coefficients: np.ndarray) -> float: ...

    def slopes(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient and the Hessian."""


@dataclass(frozen=True)
class Logistic:
    """A yes/no outcome. Any intercept is a column of the design."""

    design: np.ndarray
    event: np.ndarray

    def loss(self, coefficients: np.ndarray) -> float:
        return float(np.logaddexp(0, (1 - 2 * self.event) * (self.design @ coefficients)).sum())

    def slopes(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        design, risk = self.design, expit(self.design @ coefficients)
        return design.T @ (risk - self.event), (design.T * (risk * (1 - risk))) @ design


class Cox:
    """The partial likelihood, with Breslow's handling of ties."""

    def __init__(self, design: np.ndarray, event: np.ndarray, time: np.ndarray) -> None:
        order = np.argsort(-time, kind="stable")
        self.design, self.event = design[order], event[order] == 1
        # With the longest follow-up first, those at risk at an event are the rows up to this one.
        self.last = np.searchsorted(-time[order], -time[order][self.event], "right") - 1

    def loss(self, coefficients: np.ndarray) -> float:
        linear = self.design @ coefficients
        return float(np.logaddexp.accumulate(linear)[self.last].sum() - linear[self.event].sum())

    def slopes(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        design, ratio = self.design, np.exp(self.design @ coefficients)
        at_risk = ratio.cumsum()[self.last]
        means = (design * ratio[:, None]).cumsum(axis=0)[self.last] / at_risk[:, None]
        expected = ratio * np.bincount(self.last, 1 / at_risk, len(ratio))[::-1].cumsum()[::-1]
        return design.T @ (expected - self.event), (design.T * expected) @ design - means.T @ means

    def hazard(self, coefficients: np.ndarray) -> float:
        """Breslow's baseline cumulative hazard at the end of follow-up."""
        return float((1 / np.exp(self.design @ coefficients).cumsum()[self.last]).sum())


def minimise(likelihood: Likelihood, ridge: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The coefficients that minimise the loss plus half of `ridge` times their squares."""

    def penalised(coefficients: np.ndarray) -> float:
        return likelihood.loss(coefficients) + float(ridge @ coefficients**2) / 2

    coefficients, loss = start, penalised(start)
    for _ in range(_MOST_STEPS):
        gradient, hessian = likelihood.slopes(coefficients)
        step = np.linalg.solve(hessian + np.diag(ridge), gradient + ridge * coefficients)
        if np.abs(step).max() < 1e-5:
            return coefficients - step
        # Far from the minimum, Newton's step can overshoot.
        while (after := penalised(coefficients - step)) > loss and np.abs(step).max() > 1e-10:
            step /= 2
        coefficients, loss = coefficients - step, after
    return coefficients


def spline_knots(features: Features) -> tuple[np.ndarray, np.ndarray]:
    """The features that may bend, and three knots for each, at about Harrell's quantiles.

    They come from the saved case mix, so no knot is one patient's value.
    """
    bent, knots = [], []
    for at, source in enumerate(features.source):
        marginal = features.population.marginals[source]
        if features.kinds[source] != "measured" or len(marginal.values) < _FEWEST_VALUES_TO_BEND:
            continue
        found = marginal.values[np.searchsorted(marginal.shares.cumsum(), _KNOTS_AT)]
        if (np.diff(found) > 0).all():
            bent.append(at)
            knots.append((found - features.centre[at]) / features.spread[at])
    return np.array(bent, dtype=int), np.reshape(knots, (-1, 3))


def fit_regression(
    features: Features,
    matrix: np.ndarray,
    event: np.ndarray,
    time: np.ndarray | None,
    seed: int,
    groups: np.ndarray,
) -> Regression:
    """Cox regression if there is a `time`, already cut at the horizon, and otherwise logistic.

    The penalty is the one with the best cross-validated likelihood among these rows.
    """
    bent, knots = spline_knots(features)
    terms = Regression.terms(matrix, bent, knots)
    centre, spread = terms.mean(axis=0), np.maximum(terms.std(axis=0), 1e-9)
    design, penalised = (terms - centre) / spread, np.ones(len(centre))
    if time is None:
        design, penalised = np.column_stack([design, np.ones(len(design))]), np.append(penalised, 0)

    def likelihood(rows: np.ndarray | slice) -> Logistic | Cox:
        if time is None:
            return Logistic(design[rows], event[rows])
        return Cox(design[rows], event[rows], time[rows])

    everyone, held_out = likelihood(slice(None)), np.zeros(len(PENALTIES))
    for fold in each_fold(make_splits(event, INNER_FOLDS, 1, seed, groups)):
        training, fitted = likelihood(fold.train), np.zeros(len(penalised))
        for at, penalty in enumerate(PENALTIES):
            fitted = minimise(training, penalty * penalised, fitted)
            # The difference is the held-out rows' share, even of a partial likelihood.
            held_out[at] += everyone.loss(fitted) - training.loss(fitted)
    fitted = minimise(everyone, PENALTIES[held_out.argmin()] * penalised, np.zeros(len(penalised)))
    level = np.log(everyone.hazard(fitted)) if isinstance(everyone, Cox) else fitted[-1]
    weights = fitted[: len(centre)] / spread
    return Regression(weights, float(level - weights @ centre), bent, knots, cox=time is not None)
