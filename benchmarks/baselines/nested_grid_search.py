"""The baseline for `prognostica train joint-damage`: nested GridSearchCV over imblearn pipelines.

It takes the same algorithms, grids, splits and features, uses every core, and prints each
algorithm's AUC within the outer folds as JSON. Run it as a module, from the project's folder.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imblearn.pipeline import Pipeline
from scipy.special import expit
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from prognostica.data.columns import match_columns
from prognostica.data.tables import read_file
from prognostica.models.conditions import get_condition
from prognostica.models.core.saved.features import Features
from prognostica.models.core.scoring import read_rows
from prognostica.models.training.algorithms import ALGORITHMS, Algorithm
from prognostica.models.training.fitting import local_algorithm
from prognostica.models.training.methods import available_methods
from prognostica.models.training.splits import each_fold, make_splits
from prognostica.models.training.update import FOLDS, SEED, usual_repeats
from prognostica.models.validation.cohort import cohort_fields, select_cohort

CONDITION = "joint-damage"


class Prepare(TransformerMixin, BaseEstimator):
    """The same filling of blanks and scaling as `train`, so that both compute the same thing."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, values: pd.DataFrame, event: np.ndarray) -> Prepare:
        """Learn from the training rows."""
        self.features_ = Features.fit(values, get_condition(CONDITION).fields, self.seed)
        return self

    def transform(self, values: pd.DataFrame) -> np.ndarray:
        """Complete, standardised features."""
        return self.features_.matrix(values)


def score(pipeline: Any, values: pd.DataFrame) -> np.ndarray:
    """Each row's score, averaged over its blanks."""
    model = pipeline["model"]

    def of(features: np.ndarray) -> np.ndarray:
        if hasattr(model, "predict_proba"):
            return model.predict_proba(features)[:, 1]
        return expit(model.decision_function(features))

    return pipeline["prepare"].features_.average(of, values)


def search(algorithm: Algorithm, inner: np.ndarray, seed: int) -> Any:
    """The usual tuned pipeline, with scikit-learn's own forest."""
    candidates = [algorithm.fixed(**settings) for settings in algorithm.candidates()]
    models = [
        RandomForestClassifier(**one.settings, random_state=seed)
        if one.bagged
        else one.factory(seed)
        for one in candidates
    ]
    steps, grid = [("prepare", Prepare(seed)), ("model", models[0])], {"model": models}
    return GridSearchCV(
        Pipeline(steps), grid, scoring="roc_auc", cv=PredefinedSplit(inner), n_jobs=-1
    )


def main() -> None:
    """Print the AUCs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--repeats", type=int)
    options = parser.parse_args()

    condition = get_condition(CONDITION)
    table = read_file(options.file, cohort_fields(condition))
    match = match_columns(list(table.cells.columns), cohort_fields(condition))
    cohort = select_cohort(condition, table, match, read_rows(condition, table, match))
    values = cohort.values[[field.name for field in condition.fields]]
    event, group = cohort.event, cohort.group
    names = [method.name for method in available_methods(cohort) if method.name in ALGORITHMS]

    splits = make_splits(event, FOLDS, options.repeats or usual_repeats(cohort.cases), SEED, group)
    tests = [fold.test for fold in each_fold(splits)]
    aucs: dict[str, list[float]] = {name: [] for name in names}
    for seed, test in enumerate(tests, SEED):
        inner = make_splits(event[~test], FOLDS, 1, seed, group[~test])[0]
        for name in names:
            tuned = search(local_algorithm(name, len(inner)), inner, seed)
            best = tuned.fit(values[~test], event[~test]).best_estimator_
            aucs[name].append(roc_auc_score(event[test], score(best, values[test])))
    print(json.dumps({name: float(np.mean(found)) for name, found in aucs.items()}, indent=1))


if __name__ == "__main__":
    main()
