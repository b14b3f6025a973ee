"""The four charts that sum up a set of risks, for the report and for Python."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from prognostica.components.performance import charts

TITLES = {
    "roc": "ROC curve",
    "calibration": "Calibration",
    "decision": "Decision curve",
    "distribution": "Risks by outcome",
}
_CURVES = {
    "roc": charts.roc_chart,
    "calibration": charts.calibration_chart,
    "decision": charts.decision_chart,
}


def overview_charts(
    outcome: np.ndarray, risks: Mapping[str, np.ndarray], basis: str, groups: np.ndarray | None
) -> dict[str, go.Figure]:
    """By the names in TITLES. The curves need patients both with and without the outcome."""
    curves = _CURVES if np.ptp(outcome) else {}
    drawn = {name: draw(outcome, risks, basis, None, groups) for name, draw in curves.items()}
    first = next(iter(risks.values()))
    return drawn | {"distribution": charts.distribution_chart(outcome, first, basis)}
