"""The what-if curve. It is HTML, since redrawing a Plotly chart would double the response time."""

from html import escape
from urllib.parse import quote

import numpy as np
import pandas as pd
import streamlit as st

from prognostica.components import palette
from prognostica.components.result import interval_text, percent, scale_html
from prognostica.data.fields import Field
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.core.scoring import Patient
from prognostica.models.core.what_if import vary

_TICK_STEPS = np.outer(10.0 ** np.arange(-12, 14), [1, 2, 5]).ravel()
_MOST_TICKS = 7


def what_if(condition: Condition, model: RiskModel, patient: Patient) -> None:
    """The risk and its interval as one chosen input varies."""
    labels = {field.name: field.label for field in condition.fields if field.name in model.inputs}
    name = st.selectbox(
        "What if this were different?",
        labels,
        format_func=labels.__getitem__,
        key=f"{condition.name}.what_if",
        help="Compares patients who differ in one finding. It is not the effect of a treatment.",
    )
    field, own = condition.input(name), patient.row[name]
    curve = vary(condition, model, patient.values, field)
    if len(curve) < 2:
        return
    drawing = (_levels_html if field.choices else _curve_html)(field, curve, own)
    st.html(
        '<figure class="pg-what-if"><figcaption>'
        f"Risk{' and its 95% interval' * model.has_interval}. "
        f"{escape(model.evidence.label)}.</figcaption>{drawing}</figure>"
    )


def _levels_html(field: Field, curve: pd.DataFrame, own: float) -> str:
    rows = "".join(
        f'<tr><th scope="row">{escape(field.describe(row["value"]))}'
        f"{' <b>(this patient)</b>' if row['value'] == own else ''}</th><td>{scale_html(row)}</td>"
        f"<td><b>{escape(percent(row['risk']))}</b> "
        f"{escape(interval_text(row) and f'({interval_text(row)})')}</td></tr>"
        for row in curve.to_dict("records")
    )
    return f"<table>{rows}</table>"


def _curve_html(field: Field, curve: pd.DataFrame, own: float) -> str:
    risk, low, high, grid = curve.to_numpy().T
    first, span = grid[0], grid[-1] - grid[0]
    across = 100 * (grid - first) / span
    band = (
        f'<polygon points="{_points(across, low)} {_points(across[::-1], high[::-1])}" '
        f'fill="{palette.EVENT}" opacity="0.2"/>'
    )
    picture = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" preserveAspectRatio="none">'
        f'{"" if np.isnan(low).any() else band}<polyline points="{_points(across, risk)}" '
        f'fill="none" stroke="{palette.EVENT}" stroke-width="2.5" '
        'vector-effect="non-scaling-stroke"/></svg>'
    )
    step = _TICK_STEPS[span / _TICK_STEPS < _MOST_TICKS][0]
    ticks = step * np.arange(np.ceil(first / step - 1e-9), grid[-1] / step + 1e-9)
    marks = [f'<span class="pg-y" style="bottom:{y}%">{y}%</span>' for y in range(0, 101, 25)]
    marks += [
        f'<span class="pg-x" style="left:{100 * (x - first) / span:.1f}%">{x:zg}</span>'
        for x in ticks
    ]
    for at in np.flatnonzero(grid == own):
        side = "pg-before" * bool(across[at] > 70) + " pg-above" * bool(risk[at] < 0.2)
        marks.append(
            f'<span class="pg-own {side}" style="left:{across[at]:.1f}%;bottom:{risk[at]:.1%}">'
            "<b>This patient</b></span>"
        )
    told = ", ".join(f"{percent(np.interp(x, grid, risk))} at {x:zg}" for x in ticks)
    return (
        f'<div class="pg-plot"><img alt="{escape(f"Risk by {field.title}: {told}")}" '
        f'src="data:image/svg+xml,{quote(picture)}"><div aria-hidden="true">{"".join(marks)}</div>'
        f'</div><div class="pg-axis">{escape(field.title)}</div>'
    )


def _points(across: np.ndarray, risks: np.ndarray) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, 100 - 100 * risks, strict=True))
