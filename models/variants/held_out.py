"""Risks to judge a model by: none draws on the variant's own reports."""

from functools import cache
from statistics import NormalDist

import numpy as np
import pandas as pd

from prognostica.data.store import read_arrays, read_json
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.score_table import ScoreTable, cells


def held_out_risk(values: pd.DataFrame, model: ScoreTable) -> np.ndarray:
    """Each row's risk; for a training variant, the built-in model's from all the other variants.

    A local model inherits the fitted scores of those variants, so it gives them NaN.
    """
    at = cells(values)
    risk = model.risk.copy()
    risk[model.in_training] = (
        _left_out(model.gene) if model.evidence == model.gene.evidence else np.nan
    )
    return risk[at]


@cache
def _left_out(gene: Gene) -> np.ndarray:
    """`Link.risk` of each training variant, in the table's order, without importing SciPy."""
    posterior = read_arrays(gene.target("scores"), "posterior.npz")
    link = read_json(gene.target("scores"), "posterior.json")["link"]
    mean, variance = (posterior[f"held_out_{name}"].astype(float) for name in ("mean", "variance"))
    spread = np.sqrt(1 + link["slope"] ** 2 * variance)
    probits = (link["slope"] * mean - link["severe_limit"]) / spread
    return np.array(list(map(NormalDist().cdf, probits))).round(4)
