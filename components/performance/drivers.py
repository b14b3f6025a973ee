"""What moves a model's risk across a cohort: importance, beeswarm and dependence plots."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.performance.charts import importance_chart
from prognostica.components.performance.traces import Trace, chart, wrapped
from prognostica.components.plotting import show
from prognostica.models.training.drivers import Drivers

_SHIFT = "Shift in risk<br>(percentage points)"
_LOW_TO_HIGH = (palette.LOWERS, palette.SERIES[2], palette.RAISES)
_SWARM_BINS = 80


def drivers_view(
    drivers: Drivers,
    key: str,
    importance: Mapping[str, float] | None = None,
    in_address: bool = False,
) -> None:
    """The three plots. `importance` is given where it was measured on more rows than are drawn."""
    sizes = importance or drivers.importance
    ranked = sorted(sizes, key=lambda name: -sizes[name])
    basis = drivers.basis.partition(" (")[0] if importance else drivers.basis
    left, right = st.columns(2, gap="medium")
    with left:
        st.header("What moves the risk", anchor=False)
        st.caption(
            "How far each input shifts a risk from the average, up or down (its mean absolute "
            "SHAP value). This describes the model, not what causes the outcome."
        )
        alt = f"Bar chart of what moves the risk, most first: {', '.join(ranked)}"
        show(importance_chart(sizes, basis), f"{key}-importance", alt)
    with right:
        st.header("In which direction", anchor=False)
        st.caption(
            "Each dot is one case. Orange marks a high value or a yes, blue a low value or a no, "
            "and grey no value. The plot below names what each colour measures."
        )
        alt = "Beeswarm plot of how far each input shifts each case's risk"
        show(beeswarm_chart(drivers, ranked), f"{key}-beeswarm", alt)
    with st.container(width=760):
        _dependence(drivers, [name for name in ranked if name in drivers.values], key, in_address)


def beeswarm_chart(drivers: Drivers, ranked: list[str]) -> go.Figure:
    """Every row's SHAP values, a line for each driver, coloured by the driver's value."""
    effects = 100 * drivers.effects[ranked].astype(float)
    step = np.ptp(effects.to_numpy()) / _SWARM_BINS or 1
    x = effects.to_numpy().T.ravel()
    y = np.concatenate([row + _swarm(effects[name], step) for row, name in enumerate(ranked)])
    values = drivers.values.reindex(columns=ranked).astype(float)
    # Ranks, unlike the values, keep a few extreme cases from taking the whole colour scale.
    ranks = values.rank() - values.rank().min()
    shade = (ranks / ranks.max().clip(lower=1)).to_numpy().T.ravel()
    known = ~np.isnan(shade)
    bar = {"tickvals": [0, 1], "ticktext": ["Low", "High"], "thickness": 8, "outlinewidth": 0}
    scale = {"colorscale": _LOW_TO_HIGH, "cmin": 0, "cmax": 1, "colorbar": bar}
    traces = [
        _dots(x[~known], y[~known], color=palette.NEUTRAL),
        _dots(x[known], y[known], color=shade[known].round(2), **scale),
    ]
    rows = {
        "tickvals": list(range(len(ranked))),
        "ticktext": [wrapped(name, 20) for name in ranked],
        "range": [len(ranked) - 0.5, -0.5],
        "zeroline": False,
    }
    height = 120 + 42 * len(ranked)
    return chart(traces, drivers.basis, _SHIFT, height=height, yaxis=rows, showlegend=False)


def dependence_chart(drivers: Drivers, name: str) -> go.Figure:
    """One driver's SHAP values against its own value. Rows where it is blank are not drawn."""
    field, x = drivers.fields[name], drivers.values[name].dropna()
    y, axis = 100 * drivers.effects[name][drivers.values[name].notna()], {"zeroline": False}
    levels = {}
    if field.choices:
        # Steps of the golden ratio spread each answer's dots evenly.
        x = x + (np.arange(len(x)) * 0.618034 % 1 - 0.5) / 2
        labels = [wrapped(level.label, 14) for level in field.choices]
        levels = {"tickvals": list(range(len(labels))), "ticktext": labels}
    title = wrapped(field.label + f" ({field.unit})" * bool(field.unit), 40)
    dots = _dots(x.to_numpy(), y.to_numpy(), color=palette.PRIMARY, size=6)
    return chart([dots], drivers.basis, title, _SHIFT, xaxis=axis | levels, showlegend=False)


@st.fragment
def _dependence(drivers: Drivers, names: list[str], key: str, in_address: bool) -> None:
    if not names:
        return
    st.header("One input at a time", anchor=False)
    st.caption(
        "The shift in risk at each value. Cases with the same value differ through their other "
        "inputs. Those with no value are not drawn."
    )
    if in_address:
        name = address.one_of(st.selectbox, "Driver", names, "driver")
    else:
        name = st.selectbox("Driver", names, key=f"{key}-driver")
    alt = f"Dependence plot of the shift in risk against {drivers.fields[name].label}"
    show(dependence_chart(drivers, name), f"{key}-dependence", alt)


def _swarm(effects: pd.Series, step: float) -> np.ndarray:
    """Offsets from a driver's line that spread its dots widest where they are most crowded."""
    place = effects.groupby((effects / step).round().to_numpy()).cumcount().to_numpy()
    layer = np.ceil(place / 2) * (-1) ** place
    return 0.4 * layer / max(np.abs(layer).max(), 4)


def _dots(x: np.ndarray, y: np.ndarray, **marker: object) -> Trace:
    return {
        "x": x.astype(np.float32),
        "y": y.astype(np.float32),
        "mode": "markers",
        "marker": {"size": 4, "opacity": 0.6} | marker,
        "hoverinfo": "skip",
    }
