"""The paper's metrics, from the built scores of the test patients."""

import pandas as pd

from prognostica.data import store
from prognostica.data.published import ssc as figures
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.thresholds import Confusion, confusion, youden_cut_off
from prognostica.models.papers.ssc.design import AUTOENCODER

THRESHOLD = 0.5


def load_scores() -> dict[tuple[int, bool, str, str], pd.DataFrame]:
    """`died` and `score` by model, encoding, algorithm and part ("test" or "training")."""
    scores = store.read_frame("methods-ssc-models", "scores.parquet")
    return dict(iter(scores.groupby(["model", "encoded", "algorithm", "part"], sort=False)))


def error_threshold(scores: dict[tuple[int, bool, str, str], pd.DataFrame], model: int) -> float:
    """The reconstruction error that best tells the training patients' outcomes apart."""
    training = scores[model, True, AUTOENCODER, "training"]
    return youden_cut_off(training["died"], training["score"])


def measure(test: pd.DataFrame, threshold: float = THRESHOLD) -> dict[str, Estimate]:
    """The metrics of Tables 3 and 4."""
    matrix = confusion(test["died"], test["score"], threshold)
    f1 = Estimate(float(matrix.metrics()["f1"]))
    return matrix.intervals() | {"auc": auc_interval(test["died"], test["score"]), "f1": f1}


def published_confusion() -> Confusion:
    """The one matrix of 105 patients that gives Table 4's percentages."""
    (found, died), (cleared, survived) = figures.SENSITIVITY, figures.SPECIFICITY
    return confusion(
        [1] * int(died) + [0] * int(survived),
        [rank < found for rank in range(int(died))]
        + [rank >= cleared for rank in range(int(survived))],
        THRESHOLD,
    )


def mean_f1(matrix: Confusion) -> float:
    """F1 averaged over deaths and survivors."""
    both = matrix, Confusion(*reversed(matrix))
    return sum(float(side.metrics()["f1"]) for side in both) / 2
