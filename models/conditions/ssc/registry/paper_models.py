"""The paper's Models 1 and 2, rebuilt on simulated patients: its weights are not published."""

from pathlib import Path

import numpy as np

from prognostica.data import store
from prognostica.models.training.algorithms import ALGORITHMS

TARGET = "ssc-paper-models"
FILE = "risks.json"
LOWEST_CLASS = {"Model 1": 1, "Model 2": 2}
"""The code of the lowest functional class that each model's flag counts: II, then III."""
PATIENTS = 20_000
_HIDDEN_UNITS = 3
_STARTS = 5
_TOP_SCORE = 51


def load_paper_models() -> dict[str, np.ndarray]:
    """Each model's risk, by functional class and then by skin score."""
    return {name: np.array(risks) for name, risks in store.read_json(TARGET, FILE).items()}


def build(out: Path) -> None:
    """Train each network from several starts, since so few units often die, and keep the best."""
    from prognostica.models.conditions.ssc.registry.cohort import simulate

    patients = simulate(PATIENTS, 0)
    classes, scores = (axis.ravel() for axis in np.indices((3, _TOP_SCORE + 1)))
    network = ALGORITHMS["neural_network"].fixed(
        hidden_layer_sizes=(_HIDDEN_UNITS,), alpha=1e-4, max_iter=1000
    )
    tables = {}
    for name, lowest in LOWEST_CLASS.items():
        features = np.column_stack([patients["mrss"] / _TOP_SCORE, patients["who_fc"] >= lowest])
        fits = (network.factory(seed).fit(features, patients["died_5y"]) for seed in range(_STARTS))
        best = min(fits, key=lambda fitted: fitted.loss_)
        risks = best.predict_proba(np.column_stack([scores / _TOP_SCORE, classes >= lowest]))[:, 1]
        tables[name] = risks.reshape(3, -1).round(4)
    store.write_json(out / FILE, tables)
