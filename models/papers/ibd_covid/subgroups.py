"""The paper's principal components, and its comparison of the groups that the second divides."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

from prognostica.models.papers.ibd_covid.associations import standardise
from prognostica.models.papers.ibd_covid.sampler import DIED, OUTCOME, ranks

# Patients are drawn independently, so the first few hundred of an outcome are a fair sample.
_DISTANCE_SAMPLE = 500


@dataclass(frozen=True)
class Projection:
    """The first two principal components of the standardised features."""

    scores: np.ndarray
    loadings: pd.DataFrame
    explained: np.ndarray


@dataclass(frozen=True)
class LevelTest:
    """Deaths among patients with one level against the rest. NaN where there is no test."""

    died_with: float
    died_without: float
    t_test: float
    z_test: float


def project(patients: pd.DataFrame) -> Projection:
    """Signs are arbitrary: the first rises with the outcome, the second has its tail on top."""
    features, outcome = ranks(patients)
    analysis = PCA(2)
    scores = analysis.fit_transform(standardise(features))
    signs = np.copysign(1, [scores[:, 0] @ outcome, np.sum(scores[:, 1] ** 3)])
    loadings = pd.DataFrame(analysis.components_.T * signs, features.columns)
    return Projection(scores * signs, loadings, analysis.explained_variance_ratio_)


def mean_distances(scores: np.ndarray, outcome: pd.Series) -> pd.DataFrame:
    """The mean Euclidean distance between two patients, by the outcome of each."""
    names = outcome.cat.categories
    points = {name: scores[(outcome == name).to_numpy()][:_DISTANCE_SAMPLE] for name in names}
    table = pd.DataFrame(np.nan, names, names)
    for first, here in points.items():
        for second, there in points.items():
            distances = pdist(here) if first == second else cdist(here, there)
            if distances.size:
                table.loc[first, second] = distances.mean()
    return table


def composition(patients: pd.DataFrame) -> pd.DataFrame:
    """By feature and level: its share of `patients` and of `deaths`, and the share who `died`."""
    died = patients[OUTCOME].cat.codes == DIED
    tables = {}
    for feature in patients.columns.drop(OUTCOME):
        groups = died.groupby(patients[feature], observed=False)
        shares = {"patients": groups.size() / len(died), "deaths": groups.sum() / died.sum()}
        tables[feature] = pd.DataFrame(shares | {"died": groups.mean()})
    return pd.concat(tables)


def compare_level(patients: pd.DataFrame, feature: str, level: str, weight: float = 1) -> LevelTest:
    """Welch's t test of death by level, and a z test of the level's share of the deaths.

    Each patient counts as `weight`, so that p values can be those of the real table's size.
    """
    died = (patients[OUTCOME].cat.codes == DIED).to_numpy()
    has = (patients[feature] == level).to_numpy()
    sizes = np.array([has.sum(), (~has).sum()]) * weight
    rates = np.array([died[side].mean() if side.any() else np.nan for side in (has, ~has)])
    if sizes.min() < 2 or not np.any(rates * (1 - rates)):
        return LevelTest(rates[0], rates[1], np.nan, np.nan)
    spreads = np.sqrt(rates * (1 - rates) * sizes / (sizes - 1))
    t = stats.ttest_ind_from_stats(*np.column_stack([rates, spreads, sizes]).flat, equal_var=False)
    expected = has.mean()
    z = (has[died].mean() - expected) / np.sqrt(expected * (1 - expected) / (died.sum() * weight))
    return LevelTest(rates[0], rates[1], t.pvalue, 2 * stats.norm.sf(abs(z)))
