"""The paper's measures of how each feature goes with the outcome."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.models.papers.ibd_covid.sampler import DIED, OUTCOME, collapse, ranks
from prognostica.models.training.algorithms import logistic_regression


def check_varied(patients: pd.DataFrame) -> None:
    """Refuse a sample in which an outcome never occurs or a feature never varies."""
    counts = patients[OUTCOME].value_counts()
    for outcome in counts.index[counts < 2]:
        raise InputError(f'Hardly anyone drawn has the outcome "{outcome}". Draw more patients.')
    for feature in patients.columns[patients.nunique() < 2]:
        raise InputError(f'Everyone drawn has the same level of "{feature}". Draw more patients.')


def tree_importance(patients: pd.DataFrame) -> pd.Series:
    """Each feature's share of the impurity removed by 100 extra trees."""
    from sklearn.ensemble import ExtraTreesClassifier

    features, outcome = ranks(patients)
    forest = ExtraTreesClassifier(100, random_state=0).fit(*collapse(features.to_numpy(), outcome))
    return pd.Series(forest.feature_importances_, features.columns)


def correlations_with_death(patients: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r of each feature's rank with death: over `patients`, and over its `levels`.

    Over levels, a rank is set against the share who died. Two levels always give 1 or -1,
    so they are left blank.
    """
    features, outcome = ranks(patients)
    died = pd.Series(outcome == DIED, dtype=float)
    over_levels = {}
    for name, rank in features.items():
        shares = died.groupby(rank).mean()
        informative = len(shares) > 2 and shares.nunique() > 1
        over_levels[name] = shares.corr(shares.index.to_series()) if informative else np.nan
    return pd.DataFrame({"patients": features.corrwith(died), "levels": over_levels})


def regressions(patients: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Effects of a rise of one standard deviation in each of these features, given the others.

    `linear` is the change in the outcome coded 0, 1, 2. The other columns are multinomial odds
    ratios of each outcome against the first.
    """
    from sklearn.linear_model import LinearRegression

    features, outcome = ranks(patients)
    rows = collapse(standardise(features[list(names)]), outcome)
    # The penalty is negligible beside the data. It keeps the fit finite if a table separates.
    weights = logistic_regression(0.01, solver="newton-cholesky").fit(*rows).coef_
    outcomes = patients[OUTCOME].cat.categories[1:]
    effects = pd.DataFrame(np.exp(weights[1:] - weights[0]).T, list(names), outcomes)
    effects.insert(0, "linear", LinearRegression().fit(*rows).coef_)
    return effects


def cosine_similarity(patients: pd.DataFrame, feature: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The cosine between each level's and each outcome's indicator, and its value by chance."""
    both = pd.crosstab(patients[feature], patients[OUTCOME])
    lengths = np.sqrt(np.outer(both.sum(axis=1), both.sum()))
    return both / lengths, pd.DataFrame(lengths / len(patients), both.index, both.columns)


def standardise(features: pd.DataFrame) -> np.ndarray:
    """Z-scores."""
    return ((features - features.mean()) / features.std(ddof=0)).to_numpy()
