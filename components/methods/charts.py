"""Plain charts that several papers' topics share. Each carries its basis, and escapes names."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from prognostica.components import palette
from prognostica.components.performance.traces import chart, wrapped

Interval = tuple[float, float, float]
_SYMBOLS = ("circle", "diamond", "square")
_LABEL_WIDTH = 24


def bar_chart(table: pd.DataFrame, x: str, basis: str, form: str = ".2f") -> go.Figure:
    """A horizontal bar for each row, from the top down, and a colour for each column."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": values.to_numpy(),
            "y": _labels(table.index),
            "name": wrapped(str(name), 40),
            "marker": {"color": colour},
            "hovertemplate": f"%{{y}}: %{{x:{form}}}",
        }
        for (name, values), colour in zip(table.items(), palette.SERIES, strict=False)
    ]
    height = 130 + len(table) * (16 + 10 * len(traces))
    return _rows(traces, basis, x, height, {"tickformat": form.replace(".1%", ".0%")})


def interval_chart(
    series: Mapping[str, Mapping[str, Interval]], x: str, basis: str, **xaxis: Any
) -> go.Figure:
    """Estimates with their intervals, by series and then by the row that they belong to."""
    rows = list(dict.fromkeys(row for estimates in series.values() for row in estimates))
    traces = []
    for position, (name, estimates) in enumerate(series.items()):
        value, low, high = np.transpose(list(estimates.values()))
        colour = palette.SERIES[position]
        sharing = {row: [key for key in series if row in series[key]] for row in estimates}
        shift = [0.28 * (keys.index(name) - (len(keys) - 1) / 2) for keys in sharing.values()]
        traces.append(
            {
                "x": value,
                "y": np.add([rows.index(row) for row in estimates], shift),
                "error_x": {"array": high - value, "arrayminus": value - low, "color": colour},
                "mode": "markers",
                "marker": {"color": colour, "size": 9, "symbol": _SYMBOLS[position]},
                "name": name,
                "customdata": np.column_stack([low, high]),
                "hovertemplate": "%{x:.3f} (%{customdata[0]:.3f} to %{customdata[1]:.3f})",
            }
        )
    ticks = {"tickvals": list(range(len(rows))), "ticktext": _labels(rows), "zeroline": False}
    return _rows(traces, basis, x, 140 + 52 * len(rows), xaxis).update_yaxes(ticks, type="linear")


def spread_chart(values: Sequence[float], x: str, y: str, basis: str, mark: float) -> go.Figure:
    """A histogram of our results, with the published one marked."""
    bars = {"type": "histogram", "x": values, "nbinsx": 30, "marker": {"color": palette.PRIMARY}}
    return marked(
        chart([bars], basis, x, y, showlegend=False, bargap=0.06), mark, f"Published: {mark:g}"
    )


def marked(figure: go.Figure, x: float, label: str = "") -> go.Figure:
    """The figure with a vertical line, which its axis is widened to show."""
    stroke = {"color": palette.EVENT if label else palette.NEUTRAL, "dash": "dash", "width": 1.5}
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=stroke)
    if label:
        figure.add_annotation(x=x, y=1, yref="paper", text=label, xanchor="right", showarrow=False)
    return figure


def grid_chart(table: pd.DataFrame, basis: str) -> go.Figure:
    """A table of numbers, each shaded by its size."""
    cells = {
        "type": "heatmap",
        "z": table.to_numpy(),
        "x": [wrapped(name, 13) for name in table.columns],
        "y": _labels(table.index),
        "texttemplate": "%{z:.2f}",
        "textfont": {"color": "#1C2A31"},
        "colorscale": [[0, "#EEF4F5"], [1, "#6CB8C2"]],
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
        "hoverinfo": "skip",
    }
    return _rows([cells], basis, "", 110 + 44 * len(table), {}).update_yaxes(showgrid=False)


def _rows(
    traces: list[dict[str, Any]], basis: str, x: str, height: int, xaxis: Mapping[str, Any]
) -> go.Figure:
    yaxis = {"autorange": "reversed", "type": "category", "showgrid": False}
    layout: dict[str, Any] = {
        "height": height,
        "xaxis": dict(xaxis),
        "yaxis": yaxis,
        "showlegend": len(traces) > 1,
    }
    return chart(traces, basis, x, **layout)


def _labels(names: Sequence[str] | pd.Index) -> list[str]:
    return [wrapped(str(name), _LABEL_WIDTH) for name in names]
