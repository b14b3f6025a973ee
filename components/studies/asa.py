"""How the estimate for 5-ASA changed as the registry grew."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from prognostica.components import palette, plotting
from prognostica.data.published.figures import Ratio, Study
from prognostica.data.published.ibd_covid import META_ANALYSIS
from prognostica.models.conditions.ibd_covid.evidence import asa_history


def asa_estimates() -> None:
    """The three analyses in order, and why the calculator follows the last."""
    history = asa_history()
    first, second, largest = history
    st.markdown(
        "The paper links 5-ASA with death, but its sampler cannot separate a drug from its "
        "users' age. The registry's own adjusted odds ratio for intensive care, ventilation or "
        f"death, against non-use, fell from {history[first]} in {first.size:,} cases to "
        f"{history[second]} in {second.size:,}. In {largest.size:,} cases it reported **no "
        "association**, so 5-ASA does not move the built-in risk."
    )
    with st.container(width=760):
        alt = "The adjusted odds ratio for 5-ASA falls as the registry grows"
        plotting.show(_chart(history), "ibd-covid.asa_history", alt)
    st.caption(
        f"Sources, in order: {'; '.join(study.name for study in history)}, whose estimate is not "
        f"in hand. A meta-analysis (Alrashed et al.) gives a risk ratio of "
        f"{META_ANALYSIS['5-ASA']}, but does not control for confounders."
    )


def _chart(history: dict[Study, Ratio | None]) -> go.Figure:
    traces: list[dict[str, Any]] = []
    for study, ratio in history.items():
        point = {"y": [f"{study.size:,} cases"], "hoverinfo": "skip", "cliponaxis": False}
        if ratio is None:
            # No marker: there is no estimate to place.
            words = {"x": [1], "text": [" No association reported"], "textposition": "middle right"}
            traces.append(point | words | {"mode": "text"})
            continue
        bars = {"array": [ratio.high - ratio.value], "arrayminus": [ratio.value - ratio.low]}
        traces.append(
            point
            | {"x": [ratio.value], "error_x": bars, "text": [str(ratio)], "mode": "markers+text"}
            | {"textposition": "top center", "marker": {"size": 10, "color": palette.PRIMARY}}
        )
    no_effect = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1}
    return plotting.figure(
        traces,
        x="Adjusted odds ratio, 95% interval",
        basis="Published results, real registry patients",
        height=260,
        showlegend=False,
        xaxis={"type": "log", "range": [-0.15, 1], "tickvals": [1, 2, 4, 8]},
        yaxis={"range": [len(history) - 0.5, -0.7], "showgrid": False},
        shapes=[no_effect | {"line": {"color": palette.NEUTRAL, "dash": "dot"}}],
    )
