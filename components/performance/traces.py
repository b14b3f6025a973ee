"""The parts that performance charts are made of: lines, bands, guides and the frame."""

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import wrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from prognostica.components import palette
from prognostica.components.plotting import figure

Trace = dict[str, Any]

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
_MAX_POINTS = 400


def chart(
    traces: Sequence[Trace], basis: str, x: str = "", y: str = "", **layout: Any
) -> go.Figure:
    """A figure whose basis is wrapped to fit a phone, and whose legend is given room."""
    title = wrapped(basis, 56)
    entries = sum(trace.get("showlegend", True) for trace in traces)
    defaults = {
        "height": 340 + 14 * max(entries - 3, 0),
        "showlegend": True,
        "margin": {"r": 20, "t": 30 + 16 * title.count("<br>")},
        "title": {"y": 1, "yanchor": "top", "pad": {"t": 14 if "<br>" in title else 6}},
    }
    return figure(traces, x=x, y=y, basis=title).update_layout(defaults | layout)


def line(x: Iterable[Any], y: Iterable[Any], name: str, index: int, **stroke: str) -> Trace:
    """The line of the model in this position, told apart by both colour and dashes."""
    label = escape(name, quote=False)
    return {"x": x, "y": y, "name": label, "mode": "lines", "line": stroke_of(index) | stroke}


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, index: int = 0) -> list[Trace]:
    """A shaded interval, where there is one."""
    known = ~np.isnan(low).ravel()
    x, low, high = x[known], low.ravel()[known], high.ravel()[known]
    outline = {
        "x": np.concatenate([x, x[::-1]]),
        "y": np.concatenate([high, low[::-1]]),
        "mode": "none",
        "fill": "toself",
        "fillcolor": palette.translucent(stroke_of(index)["color"], 0.2),
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [outline] if known.any() else []


def stroke_of(index: int) -> dict[str, Any]:
    """The colour, dashes and weight of the model in this position."""
    colour, dash = palette.SERIES[index % len(palette.SERIES)], _DASHES[index % len(_DASHES)]
    return {"color": colour, "dash": dash, "width": 1.7 if index else 2.6}


def guide(x: Iterable[Any], y: Iterable[Any], name: str, dash: str = "dot") -> Trace:
    """A grey line of reference."""
    stroke = {"color": palette.NEUTRAL, "width": 1.3, "dash": dash}
    return line(x, y, name, 0) | {"line": stroke, "hoverinfo": "skip", "legendrank": 2000}


def thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A curve with no more points than a screen can show, evenly spaced along its length."""
    if len(x) <= _MAX_POINTS or np.isnan(x + y).any():
        return x[:_MAX_POINTS], y[:_MAX_POINTS]
    travelled = np.cumulative_sum(np.hypot(np.diff(x), np.diff(y)), include_initial=True)
    after = np.searchsorted(travelled, np.linspace(0, travelled[-1], _MAX_POINTS))
    # Both ends of a long segment are kept, so that a block of ties keeps its corners.
    kept = np.union1d(np.maximum(after - 1, 0), after)
    return x[kept], y[kept]


def wrapped(text: str, width: int) -> str:
    """Text broken into lines, and safe from being read as markup."""
    return "<br>".join(escape(part, quote=False) for part in wrap(text, width))
