"""Declining to classify the scores between two cut-offs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.tally import ratio
from prognostica.models.metrics.thresholds import Confusion, confusion


class Zone(NamedTuple):
    """The confusion matrix of the variants that were classified, and the share that were not."""

    classified: Confusion
    unknown: np.ndarray


def apply_zone(outcome: ArrayLike, score: ArrayLike, low: ArrayLike, high: ArrayLike) -> Zone:
    """Scores from `low` up to, but not including, `high` are unknown. Cut-offs broadcast."""
    below, above = confusion(outcome, score, low), confusion(outcome, score, high)
    classified = Confusion(
        above.true_positive, above.false_positive, below.false_negative, below.true_negative
    )
    return Zone(classified, 1 - ratio(sum(classified), sum(below)))


def landscape(outcome: ArrayLike, score: ArrayLike, cuts: np.ndarray) -> dict[str, np.ndarray]:
    """Each metric for every pair of cut-offs: rows are the upper, NaN where it is the lower."""
    low, high = np.meshgrid(cuts, cuts)
    zone = apply_zone(outcome, score, low, high)
    shares = {name: ratio(*parts) for name, parts in zone.classified.shares().items()}
    metrics = shares | {"unknown": zone.unknown}
    return {name: np.where(low <= high, values, np.nan) for name, values in metrics.items()}
