"""What the paper's registry and its two networks give for a skin score and functional class."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from prognostica.models.conditions.ssc.condition import CONDITION
from prognostica.models.conditions.ssc.registry.paper_models import load_paper_models
from prognostica.models.core.condition import OtherEstimates
from prognostica.models.core.grid import load_model

REGISTRY = "The paper's registry"

_WHY_THEY_DIFFER = (
    "These use only the skin score and class, and overstate the score's effect, probably because "
    "the registry's survivors were scored years later, after their skin had softened."
)
_LABELS = {
    REGISTRY: "Its registry, by our estimate",
    "Model 1": "Its Model 1, our rebuild",
    "Model 2": "Its Model 2, our rebuild",
}


@cache
def risks_by_score(functional_class: int | None) -> dict[str, np.ndarray]:
    """Each estimate's risk at every skin score. The networks have none for an unknown class."""
    networks = load_paper_models()
    scores = np.arange(networks["Model 1"].shape[1])
    rows = pd.DataFrame({"mrss": scores, "who_fc": functional_class}, dtype=float)
    risks = {REGISTRY: load_model(CONDITION, "ssc-registry").predict(rows)["risk"].to_numpy()}
    if functional_class is None:
        return risks
    return risks | {name: table[functional_class] for name, table in networks.items()}


def paper_estimates(patient: pd.DataFrame, prediction: Mapping[str, float]) -> OtherEstimates:
    """The estimates that stand beside one patient's result."""
    score, known_class = patient[["mrss", "who_fc"]].to_numpy(dtype=float)[0]
    curves = risks_by_score(None if np.isnan(known_class) else int(known_class))
    return OtherEstimates(
        "The paper's view, for all five years from onset",
        {_LABELS[name]: {"risk": float(risks[int(score)])} for name, risks in curves.items()},
        _WHY_THEY_DIFFER + " Its Models 1 and 2 need the class." * bool(np.isnan(known_class)),
    )
