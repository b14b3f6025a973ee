"""How the skin score moves the risk in our model, the paper's registry and its two networks."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import palette, plotting
from prognostica.components.loading import built_in_model
from prognostica.models.conditions.ssc.condition import CONDITION
from prognostica.models.conditions.ssc.registry.estimates import risks_by_score
from prognostica.models.core.scoring import Patient
from prognostica.models.core.what_if import vary

_CLASS, _SCORE = CONDITION.input("who_fc"), CONDITION.input("mrss")
_STYLES = (
    (palette.EVENT, "solid"),
    (palette.NEUTRAL, "solid"),
    (palette.PRIMARY, "dash"),
    (palette.SERIES[2], "dot"),
)


def paper_models(patient: Patient | None) -> None:
    """The four curves over the skin score, for this patient's other findings."""
    st.markdown(
        "The paper chose two small neural networks and did not publish their weights. These are "
        "**our rebuilds, trained on patients simulated from its registry**, and are not "
        "independent opinions. Model 1 asks whether the class is II or more, and Model 2 whether "
        "it is III or more."
    )
    if not patient:
        st.caption("Enter a skin score to see the curves.")
        return
    known_class = patient.row[_CLASS.name]
    chosen = _choose_class() if np.isnan(known_class) else int(known_class)
    at_onset = patient.values.assign(who_fc=chosen, years_since_onset=0)
    ours = vary(CONDITION, built_in_model(CONDITION), at_onset, _SCORE)["risk"].to_numpy()
    chart = _chart({"Built-in model": ours} | risks_by_score(chosen), chosen, patient.row["mrss"])
    with st.container(width=760):
        alt = "Risk by skin score under the built-in model, the registry and the paper's two models"
        plotting.show(chart, "ssc.paper_models", alt)


def _choose_class() -> int:
    return st.segmented_control(
        "Functional class to compare",
        range(len(_CLASS.levels)),
        format_func=_CLASS.describe,
        default=0,
        required=True,
        key="ssc.compared_class",
    )


def _chart(curves: dict[str, np.ndarray], chosen: int, score: float) -> go.Figure:
    traces = [
        {"y": risks, "name": name, "mode": "lines", "line": {"color": colour, "dash": dash}}
        for (name, risks), (colour, dash) in zip(curves.items(), _STYLES, strict=True)
    ]
    chart = plotting.figure(
        traces,
        x=_SCORE.title,
        y=f"Risk from onset, in class {_CLASS.describe(chosen)}",
        basis="From published summaries and simulated patients",
        hovermode="x unified",
        yaxis={"range": [0, 1], "tickformat": ".0%"},
    )
    line = {"color": palette.NEUTRAL, "width": 1}
    chart.add_shape(type="line", x0=score, x1=score, y0=0, y1=1, line=line)
    side = "right" if score > _SCORE.maximum / 2 else "left"
    chart.add_annotation(x=score, y=0.96, text="This patient", showarrow=False, xanchor=side)
    return chart
