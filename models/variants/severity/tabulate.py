"""From an estimate for every cell to the arrays of a score table."""

import numpy as np

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.severity.features import reference_residues
from prognostica.models.variants.severity.link import Link


def batches(gene: Gene) -> list[np.ndarray]:
    """Every cell, in lots small enough for the processor's cache."""
    return np.array_split(np.arange(gene.shape[0] * gene.shape[1]), 100)


def probabilities(
    gene: Gene, link: Link, mean: np.ndarray, variance: np.ndarray
) -> dict[str, np.ndarray]:
    """A table's `risk`, `low`, `high` and `p_mild`."""
    low, high = link.interval(mean, variance)
    flat = {
        "risk": link.risk(mean, variance),
        "low": low,
        "high": high,
        "p_mild": link.mild(mean, variance),
    }
    return {name: on_grid(gene, values) for name, values in flat.items()}


def on_grid(gene: Gene, values: np.ndarray) -> np.ndarray:
    """One value per cell as a table's array, blank where there is no missense change."""
    grid = values.astype(float).reshape(gene.shape)
    grid[0] = grid[np.arange(gene.shape[0]), reference_residues(gene)] = np.nan
    return grid
