"""From an estimate for every cell to the arrays of a score table."""

import numpy as np

from prognostica.models.variants.score_table import SHAPE
from prognostica.models.variants.severity.features import reference_residues
from prognostica.models.variants.severity.link import Link

BATCHES = np.array_split(np.arange(SHAPE[0] * SHAPE[1]), 100)
"""Every cell, in lots small enough for the processor's cache."""


def probabilities(link: Link, mean: np.ndarray, variance: np.ndarray) -> dict[str, np.ndarray]:
    """A table's `risk`, `low`, `high` and `p_mild`."""
    low, high = link.interval(mean, variance)
    flat = {
        "risk": link.risk(mean, variance),
        "low": low,
        "high": high,
        "p_mild": link.mild(mean, variance),
    }
    return {name: on_grid(values) for name, values in flat.items()}


def on_grid(values: np.ndarray) -> np.ndarray:
    """One value per cell as a table's array, blank where there is no missense change."""
    grid = values.astype(float).reshape(SHAPE)
    grid[0] = grid[np.arange(SHAPE[0]), reference_residues()] = np.nan
    return grid
