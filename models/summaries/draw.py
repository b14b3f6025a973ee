"""Drawing simulated patients: the model's inputs and outcome first, then all else about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from prognostica.data import store
from prognostica.data.published.figures import Quartiles
from prognostica.models.summaries.figures import cell_edges
from prognostica.models.summaries.population import outcome_chances

MODEL_FILE = "model.npz"
PARAMETERS_FILE = "parameters.json"
QUARTILE_SCORE = 0.67449

Marginal = Callable[[np.ndarray], np.ndarray]
"""A distribution, as the values at given normal scores."""


@dataclass(frozen=True)
class Trait:
    """A column that the risk does not use, tied to an earlier one by their normal scores."""

    name: str
    marginals: Sequence[Marginal]
    """One for each value of the `by` column, or just one."""
    by: str = ""
    parent: str = ""
    correlation: float = 0.0


def yes_with(share: float) -> Marginal:
    """1 for this share of patients, otherwise 0."""
    return lambda scores: (ndtr(-scores) < share) * 1.0


def normal(mean: float, deviation: float, low: float, high: float) -> Marginal:
    """A normal distribution, kept within limits."""
    return lambda scores: (mean + deviation * scores).clip(low, high)


def with_quartiles(quartiles: Quartiles, low: float, high: float) -> Marginal:
    """A log-normal distribution with its own spread on each side of the median."""
    lower, median, upper = np.log(quartiles)

    def values(scores: np.ndarray) -> np.ndarray:
        spread = np.where(scores < 0, median - lower, upper - median) / QUARTILE_SCORE
        return np.asarray(np.exp(median + spread * scores).clip(low, high))

    return values


def through(shares: Sequence[float], values: Sequence[float]) -> Marginal:
    """The distribution that is even between these cumulative shares."""
    return lambda scores: np.interp(ndtr(scores), shares, values)


def draw_cohort(
    target: str, outcome: str, traits: Sequence[Trait], count: int, seed: int
) -> pd.DataFrame:
    """Patients from a built model's grid, with their outcomes and further traits."""
    generator = np.random.default_rng(seed)
    grid = store.read_arrays(target, MODEL_FILE)
    chances = outcome_chances(grid["log_odds"].astype(float), grid.get("fatal"))
    weight = np.stack([grid["weight"] * chance for chance in chances], axis=-1)
    drawn = generator.choice(weight.size, count, p=(weight / weight.sum()).ravel())
    *places, outcomes = np.unravel_index(drawn, weight.shape)
    columns = {outcome: outcomes * 1.0}
    for name, continuous, place in zip(
        grid["fields"].tolist(), grid["continuous"], places, strict=True
    ):
        edges = cell_edges(grid[name])
        columns[name] = (
            generator.uniform(edges[place], edges[place + 1]) if continuous else grid[name][place]
        )
    for trait in traits:
        columns[trait.name] = _draw_trait(trait, columns, count, generator)
    return pd.DataFrame(columns)


def fitted_parameters(target: str) -> dict[str, tuple[float, float]]:
    """Each parameter's value and standard error."""
    return {name: tuple(pair) for name, pair in store.read_json(target, PARAMETERS_FILE).items()}


def _draw_trait(
    trait: Trait, columns: dict[str, np.ndarray], count: int, generator: np.random.Generator
) -> np.ndarray:
    groups = columns[trait.by] if trait.by else np.zeros(count)
    values = np.empty(count)
    for group, marginal in enumerate(trait.marginals):
        rows = groups == group
        scores = generator.standard_normal(rows.sum())
        if trait.parent:
            inherited = _normal_scores(columns[trait.parent][rows], generator)
            scores = trait.correlation * inherited + np.sqrt(1 - trait.correlation**2) * scores
        values[rows] = marginal(scores)
    return values


def _normal_scores(values: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Scores in the values' order, with ties broken at random."""
    order = np.lexsort((generator.random(len(values)), values))
    return np.sort(generator.standard_normal(len(values)))[order.argsort()]
