"""The usual bootstrap loop over scikit-learn's metrics: FILE THRESHOLD RESAMPLES."""

import json
import sys

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

# scikit-learn 1.10 replaces C with its inverse.
UNPENALISED = {"alpha": 0} if "alpha" in LogisticRegression().get_params() else {"C": np.inf}


def measure(outcome: np.ndarray, risk: np.ndarray, threshold: float) -> dict[str, float]:
    """Eight of the metrics that `validate` reports."""
    called = risk >= threshold
    line = LogisticRegression(**UNPENALISED, tol=1e-8).fit(logit(risk)[:, None], outcome)
    return {
        "auc": metrics.roc_auc_score(outcome, risk),
        "average_precision": metrics.average_precision_score(outcome, risk),
        "brier": metrics.brier_score_loss(outcome, risk),
        "calibration_slope": line.coef_[0, 0],
        "accuracy": metrics.accuracy_score(outcome, called),
        "f1": metrics.f1_score(outcome, called),
        "mcc": metrics.matthews_corrcoef(outcome, called),
        "kappa": metrics.cohen_kappa_score(outcome, called),
    }


def main(path: str, threshold: float, resamples: int) -> None:
    """Print each metric with its percentile interval."""
    outcome, risk = pd.read_csv(path)[["outcome", "risk"]].to_numpy().T
    draws = np.random.default_rng(0).integers(len(risk), size=(resamples, len(risk)))
    samples = pd.DataFrame([measure(outcome[rows], risk[rows], threshold) for rows in draws])
    result = measure(outcome, risk, threshold)
    result |= samples.quantile(0.025).add_suffix("_low").to_dict()
    result |= samples.quantile(0.975).add_suffix("_high").to_dict()
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]))
