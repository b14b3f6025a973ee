"""Kaplan-Meier curves by risk group. The numbers at risk are part of the figure."""

from html import escape

import numpy as np
import plotly.graph_objects as go

from prognostica.components.performance.traces import band, chart, line, stroke_of
from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.validation.assessment import Assessment
from prognostica.models.validation.risk_groups import risk_groups, ticks

_ROW = 15


def kaplan_meier_chart(
    assessment: Assessment, follow_up: FollowUp, *, to_share: bool = False
) -> go.Figure:
    """The share who have had the outcome over time, in each third of the first model's risks."""
    groups, marks = risk_groups(assessment, follow_up, to_share=to_share), ticks(follow_up.horizon)
    below = {"yref": "paper", "y": 0, "yanchor": "top", "showarrow": False, "font": {"size": 11}}
    heading = "Number at risk" + ", to the nearest five" * to_share
    traces, notes = [], [below | {"text": heading, "xref": "paper", "x": 0, "yshift": -52}]
    for index, group in enumerate(groups):
        time, risk, low, high, _ = group.curve
        if not to_share:
            time = np.repeat(time, 2)[1:]
            risk, low, high = (np.repeat(values, 2)[:-1] for values in (risk, low, high))
        traces += [*band(time, low, high, index), line(time, risk, group.name, index)]
        row = below | {"yshift": -52 - _ROW * (index + 1)}
        named = {"text": group.name, "font": {"size": 11, "color": stroke_of(index)["color"]}}
        notes.append(row | named | {"xref": "paper", "x": 0, "xanchor": "right", "xshift": -6})
        notes += [
            row | {"text": escape(n), "x": x} for x, n in zip(marks, group.at_risk, strict=True)
        ]
    return chart(
        traces,
        assessment.basis,
        f"Time ({follow_up.unit})" if follow_up.unit else "Time",
        "Share with the outcome",
        xaxis={
            "tickvals": marks,
            "tickformat": ",.4~g" if follow_up.horizon < 100 else ",.0f",
            "range": np.array([-0.06, 1.06]) * follow_up.horizon,
            "title": {"standoff": 13},
            "zeroline": False,
        },
        yaxis={"tickformat": ".0%", "rangemode": "tozero"},
        annotations=notes,
        legend={
            "orientation": "v",
            "yref": "paper",
            "x": 0.02,
            "y": 1,
            "yanchor": "top",
            "bgcolor": "rgba(0,0,0,0)",
            "traceorder": "reversed",
        },
    ).update_layout(margin={"l": 58, "b": 74 + _ROW * len(groups)})
