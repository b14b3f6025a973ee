"""Imputation by predictive mean matching, learnt from training patients alone."""

from dataclasses import dataclass

import numpy as np

DONORS = 5
SWEEPS = 3
_RIDGE = 1e-5


@dataclass(frozen=True)
class _Step:
    """One column's regression on the others, and the training patients who can lend a value."""

    column: int
    coefficients: np.ndarray
    predicted: np.ndarray
    observed: np.ndarray

    def fill(self, values: np.ndarray, blank: np.ndarray, random: np.random.Generator) -> None:
        rows = np.flatnonzero(blank[:, self.column])
        if not len(rows):
            return
        wanted = _predictors(values[rows], self.column) @ self.coefficients
        nearest = np.argsort(np.abs(wanted[:, None] - self.predicted), axis=1)[:, :DONORS]
        picks = random.integers(nearest.shape[1], size=len(rows))
        values[rows, self.column] = self.observed[nearest[np.arange(len(rows)), picks]]


@dataclass(frozen=True)
class Imputation:
    """One completed copy of the training rows. Called on new rows, it completes those."""

    completed: np.ndarray
    medians: np.ndarray
    steps: tuple[_Step, ...]
    seed: int

    def __call__(self, features: np.ndarray) -> np.ndarray:
        blank, random = np.isnan(features), np.random.default_rng([self.seed, 1])
        values = np.where(blank, self.medians, features)
        for step in self.steps:
            step.fill(values, blank, random)
        return values


def impute(training: np.ndarray, seed: int) -> Imputation:
    """One imputation by chained equations. Each seed gives another.

    A blank takes the value of one of the five training patients whose predicted values are
    nearest to its own. Coefficients are drawn from their posterior, so that imputations differ
    as much as the evidence allows. The outcome is never used.
    """
    blank, random = np.isnan(training), np.random.default_rng(seed)
    medians = np.nanmedian(training, axis=0)
    values = np.where(blank, medians, training)
    steps = []
    for _ in range(SWEEPS):
        for column in range(values.shape[1]):
            steps.append(_regress(values[~blank[:, column]], column, random))
            steps[-1].fill(values, blank, random)
    return Imputation(values, medians, tuple(steps), seed)


def _regress(donors: np.ndarray, column: int, random: np.random.Generator) -> _Step:
    predictors, observed = _predictors(donors, column), donors[:, column]
    count, width = predictors.shape
    products = predictors.T @ predictors
    # The ridge allows a column that never varies, as a rare target joint may not in a fold.
    inverse = np.linalg.inv(products + _RIDGE * np.diag(np.diag(products) + 1))
    estimate = inverse @ (observed @ predictors)
    predicted = predictors @ estimate
    spread = np.sqrt(np.sum((observed - predicted) ** 2) / random.chisquare(max(count - width, 1)))
    noise = np.linalg.cholesky(inverse) @ random.normal(size=width) * predictors.any(axis=0)
    return _Step(column, estimate + spread * noise, predicted, observed)


def _predictors(values: np.ndarray, column: int) -> np.ndarray:
    """The other columns, with the intercept in this one's place."""
    predictors = values.copy()
    predictors[:, column] = 1
    return predictors
