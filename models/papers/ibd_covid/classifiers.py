"""The paper's six classifiers, cross-validated with SMOTE inside the folds."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from prognostica.models.papers.ibd_covid.registry import PRIMARY, SIZE, registry_summary
from prognostica.models.papers.ibd_covid.sampler import collapse, draw, ranks
from prognostica.models.training.algorithms import Algorithm, paper_algorithms
from prognostica.models.training.preprocessing import Prepared, Preprocessing
from prognostica.models.training.splits import each_fold, make_splits

FOLDS = 5
BASELINE = "always_outpatient"
# For these, one weighted row is exactly its duplicates, and the fit is many times quicker.
_WEIGHTED = ("svm_radial", "neural_network")


def predict(algorithm: Algorithm, rows: Prepared, test: np.ndarray, seed: int) -> np.ndarray:
    """The outcome that the algorithm, with the catalogue's settings, names for each test row."""
    estimator = algorithm.factory(seed)
    if "gamma" in estimator.get_params():
        # The library's default, which it would otherwise take from the distinct rows.
        estimator.gamma = 1 / (rows.features.shape[1] * rows.features.var())
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if algorithm.name in _WEIGHTED:
            estimator.fit(*collapse(rows.features, rows.outcome))
        else:
            estimator.fit(rows.features, rows.outcome)
    distinct, position = np.unique(rows.transform(test), axis=0, return_inverse=True)
    return estimator.predict(distinct)[position]


def compare(patients: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Out-of-fold scores on these features. All but accuracy are means over the outcomes."""
    features, outcome = ranks(patients)
    values = features[list(names)].to_numpy(dtype=float)
    algorithms, split = paper_algorithms("ibd-covid"), make_splits(outcome, FOLDS)[0]
    predicted = {name: np.zeros_like(outcome) for name in (*(a.name for a in algorithms), BASELINE)}
    for seed, _, train, test in each_fold(split):
        rows = Preprocessing(oversampling="smote")(values[train], outcome[train], seed)
        for algorithm in algorithms:
            predicted[algorithm.name][test] = predict(algorithm, rows, values[test], seed)
    return pd.DataFrame([{"algorithm": k} | _scores(outcome, v) for k, v in predicted.items()])


def build(out: Path) -> None:
    """Compare the classifiers on the three primary features and on all of them."""
    summary = registry_summary()
    patients = draw(summary, SIZE, 0)
    sets = {"primary": PRIMARY, "all": summary.features}
    tables = [compare(patients, names).assign(features=title) for title, names in sets.items()]
    pd.concat(tables, ignore_index=True).to_parquet(out / "scores.parquet")


def _scores(outcome: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    precision, recall, f_score, _ = precision_recall_fscore_support(
        outcome, predicted, zero_division=0
    )
    return {
        "accuracy": accuracy_score(outcome, predicted),
        "balanced_accuracy": recall.mean(),
        "precision": precision.mean(),
        "f_score": f_score.mean(),
        "deaths_found": recall[-1],
        "deaths_right": precision[-1],
    }
