"""Winsorising, imputing, scaling and oversampling, all learned from training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

Oversampling = Literal["smote", "adasyn"] | None


class Prepared(NamedTuple):
    """Rows ready to train on, any synthetic ones last, and how to treat new rows alike."""

    features: np.ndarray
    outcome: np.ndarray
    transform: Callable[[np.ndarray], np.ndarray]


Prepare = Callable[[np.ndarray, np.ndarray, int], Prepared]
"""Any function of training features, their outcomes and a seed can stand in for the default."""


@dataclass(frozen=True)
class Transform:
    """Per column: fill blanks, clip to `low` and `high`, subtract `centre`, divide by `spread`."""

    fill: np.ndarray
    low: np.ndarray
    high: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        filled = np.where(np.isnan(features), self.fill, features)
        return (np.clip(filled, self.low, self.high) - self.centre) / self.spread


@dataclass(frozen=True)
class Preprocessing:
    """The default preparation. Blanks take their column's median."""

    winsorise: bool = False
    """Clip at the 1st and 99th percentiles. Columns with only two values are left alone."""
    scale: bool = True
    oversampling: Oversampling = None
    neighbours: int = 5

    def __call__(self, features: np.ndarray, outcome: np.ndarray, seed: int) -> Prepared:
        transform = Transform(*np.array([self._learn(column) for column in features.T]).T)
        rows = oversample(transform(features), outcome, self.oversampling, seed, self.neighbours)
        return Prepared(*rows, transform)

    def _learn(self, column: np.ndarray) -> tuple[float, float, float, float, float]:
        known = column[~np.isnan(column)]
        if not len(known):
            return 0, 0, 0, 0, 1
        first, median, last = np.quantile(known, [0.01, 0.5, 0.99])
        clip = self.winsorise and len(np.unique(known)) > 2
        low, high = (first, last) if clip else (-np.inf, np.inf)
        if not self.scale:
            return median, low, high, 0, 1
        ready = np.clip(np.where(np.isnan(column), median, column), low, high)
        return median, low, high, ready.mean(), ready.std() if np.ptp(ready) else 1


def oversample(
    features: np.ndarray, outcome: np.ndarray, method: Oversampling, seed: int, neighbours: int = 5
) -> tuple[np.ndarray, np.ndarray]:
    """The rows followed by synthetic ones that balance the classes, where any can be made."""
    if method is None:
        return features, outcome
    from imblearn.over_sampling import ADASYN, SMOTE

    sizes = np.unique_counts(outcome).counts
    neighbours = min(neighbours, int(sizes.min()) - 1)
    if neighbours < 1 or len(sizes) < 2:
        return features, outcome
    if method == "smote":
        return SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(features, outcome)
    try:
        return ADASYN(n_neighbors=neighbours, random_state=seed).fit_resample(features, outcome)
    except ValueError, RuntimeError:
        # ADASYN has nothing to add when the classes are nearly balanced or lie wholly apart.
        return features, outcome
