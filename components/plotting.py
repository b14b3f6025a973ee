"""The one place for Plotly's layout and configuration."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from prognostica.components import palette
from prognostica.components.downloads import figure_buttons

_CONFIG = {"displaylogo": False, "modeBarButtons": [["resetScale2d"]]}


def figure(
    traces: Sequence[Any] = (),
    *,
    x: str = "",
    y: str = "",
    basis: str = "",
    height: int = 340,
    **layout: Any,
) -> go.Figure:
    """A figure with axis titles, and with what it rests on written above the plot."""
    chart = go.Figure(
        list(traces),
        layout={
            "height": height,
            "margin": {"l": 8, "r": 8, "t": 28 if basis else 8, "b": 8},
            "colorway": palette.SERIES,
            "xaxis": {"title": {"text": x}, "automargin": True},
            "yaxis": {"title": {"text": y}, "automargin": True},
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
            # A title, unlike an annotation, stays clear of the data and survives a download.
            "title": {
                "text": basis,
                "font": {"size": 12, "weight": 400},
                "x": 0,
                "xanchor": "left",
            },
            # The default template is large, and Streamlit's theme replaces it.
            "template": "none",
        },
    )
    return chart.update_layout(**layout) if layout else chart


def show(chart: go.Figure, key: str, alt: str) -> None:
    """Draw a figure at the container's width. Its files are named after `alt`'s first sentence."""
    with st.container(gap=None):
        st.plotly_chart(chart, key=key, alt=alt, config=_CONFIG)
        st.html(figure_buttons(alt))
