"""The paper's comparisons between groups of patients, and its correlations."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import stats

from prognostica.data.published.figures import Quartiles
from prognostica.models.conditions.joint_damage.assays import MODERATE_UP_TO


def groupings(study: pd.DataFrame) -> dict[str, pd.Series]:
    """Who has damage, who has had a target joint, and who is moderate by the chromogenic assay."""
    return {
        "damage": study["joint_damage"] == 1,
        "target_joint": study["target_joint"] == 1,
        "severity": study["fviii_chromogenic"] <= MODERATE_UP_TO,
    }


def compare(values: pd.Series, member: pd.Series) -> tuple[tuple[Quartiles, ...], float]:
    """The quartiles without and with membership, and the Mann-Whitney test's two-sided p."""
    groups = values[~member], values[member]
    quartiles = tuple(Quartiles(*np.quantile(group, [0.25, 0.5, 0.75])) for group in groups)
    return quartiles, stats.mannwhitneyu(*groups).pvalue


def correlate(
    study: pd.DataFrame, pairs: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], tuple[float, float]]:
    """Spearman's r and its p for each pair. The paper does not name its coefficient."""
    return {(x, y): tuple(stats.spearmanr(study[x], study[y])) for x, y in pairs}
