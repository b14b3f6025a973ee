"""Patients counted by distinct risk: the form that every metric works on.

A bootstrap resample is the same risks with other counts, so each metric is written once, over
counts whose last axis follows the risks, and serves one cohort or thousands of resamples.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Tally:
    """How many patients at each risk, in ascending order, had the outcome and did not."""

    risk: np.ndarray
    events: np.ndarray
    others: np.ndarray

    @property
    def patients(self) -> np.ndarray:
        """The number of patients at each risk."""
        return self.events + self.others


def checked(
    outcome: ArrayLike, risk: ArrayLike, probabilities: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Both as float arrays. Metrics that only rank patients accept any finite score."""
    outcome, risk = np.asarray(outcome, dtype=float), np.asarray(risk, dtype=float)
    if outcome.ndim != 1 or outcome.shape != risk.shape or not len(outcome):
        raise ValueError("Outcomes and risks must be flat, equally long and not empty.")
    if not ((outcome == 0) | (outcome == 1)).all():
        raise ValueError("Each outcome must be 0 or 1.")
    if not np.isfinite(risk).all():
        raise ValueError("Each risk must be a finite number.")
    if probabilities and (risk.min() < 0 or risk.max() > 1):
        raise ValueError("Each risk must lie from 0 to 1.")
    return outcome, risk


def tally(outcome: ArrayLike, risk: ArrayLike, probabilities: bool = True) -> Tally:
    """Count a cohort by distinct risk."""
    outcome, risk = checked(outcome, risk, probabilities)
    distinct, position = np.unique(risk, return_inverse=True)
    return Tally(distinct, np.bincount(position, outcome), np.bincount(position, 1 - outcome))


def ratio(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """`top / bottom`, and NaN where that is not a finite number."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        quotient = np.divide(top, bottom, dtype=float)  # type: ignore[type-var, arg-type]
    return np.where(np.isfinite(quotient), quotient, np.nan)
