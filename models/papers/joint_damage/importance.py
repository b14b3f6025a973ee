"""How much the forest leans on each predictor, by two measures."""

from pathlib import Path

import numpy as np

from prognostica.data import store
from prognostica.models.metrics.discrimination import auc
from prognostica.models.papers.joint_damage.protocol import (
    FOLDS,
    FOREST,
    IMPUTATIONS,
    prepare,
    study_arrays,
)
from prognostica.models.training.splits import each_fold, make_splits
from prognostica.models.training.tuning import Recipe, fit

REPEATS = 10
_RECIPE = Recipe(prepare, tune=False, calibrate=False)


def impurity_shares(features: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """Each predictor's share of the impurity that the whole study's forest removes."""
    forests = (fit(features, outcome, FOREST, _RECIPE, seed) for seed in range(IMPUTATIONS))
    return np.mean([forest.estimator.feature_importances_ for forest in forests], axis=0)


def permutation_losses(
    features: np.ndarray, outcome: np.ndarray, repeats: int = REPEATS
) -> np.ndarray:
    """The held-out AUC that is lost when each predictor is shuffled among patients."""
    random, losses = np.random.default_rng(0), []
    for _, repeat, train, test in each_fold(make_splits(outcome, FOLDS, repeats)):
        forest = fit(features[train], outcome[train], FOREST, _RECIPE, repeat)
        rows = forest.transform(features[test])
        versions = np.repeat(rows[None], rows.shape[1] + 1, axis=0)
        for column, version in enumerate(versions[1:]):
            random.shuffle(version[:, column])
        risks = forest.estimator.predict_proba(np.concatenate(versions))[:, 1]
        intact, *shuffled = (auc(outcome[test], risk) for risk in np.split(risks, len(versions)))
        losses.append(intact - np.array(shuffled))
    return np.mean(losses, axis=0)


def build(out: Path) -> None:
    """Write both measures, in the order of the study's predictors."""
    study = study_arrays()
    measures = {"impurity": impurity_shares(*study), "permutation": permutation_losses(*study)}
    store.write_json(out / "importance.json", measures)
