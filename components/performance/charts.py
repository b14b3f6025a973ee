"""Performance charts as Plotly figures. Each carries its basis; none draws on a page.

Where there are several models, the first has the heavy line and the 95% band.
"""

from collections.abc import Mapping
from html import escape

import numpy as np
import plotly.graph_objects as go

from prognostica.components import palette
from prognostica.components.performance.traces import (
    Trace,
    band,
    chart,
    guide,
    line,
    stroke_of,
    thinned,
    wrapped,
)
from prognostica.models.metrics.bands import Bands
from prognostica.models.metrics.calibration import calibration_curve
from prognostica.models.metrics.follow_up import FollowUp, weighted_tally
from prognostica.models.metrics.intervals import wilson
from prognostica.models.metrics.tally import ratio
from prognostica.models.metrics.thresholds import Confusion, tallied_confusion
from prognostica.models.metrics.wording import METRICS, threshold_text

Risks = Mapping[str, np.ndarray]

RADAR_AXES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "f1": "F1",
    "mcc": "MCC",
    "kappa": "Kappa",
}
_SHARE = {"range": [-0.01, 1.01], "tickformat": ".0%", "hoverformat": ".0%", "zeroline": False}
_PERCENTS = np.arange(1, 100) / 100


def roc_chart(
    outcome: np.ndarray,
    risks: Risks,
    basis: str,
    study_size: int | None = None,
    groups: np.ndarray | None = None,
    follow_up: FollowUp | None = None,
) -> go.Figure:
    """Sensitivity against the false-positive rate."""
    traces = [guide([0, 1], [0, 1], "Chance")]
    for index, (name, risk) in enumerate(risks.items()):
        if index == 0:
            grid = np.linspace(0, 0.999, 101)
            traces += band(
                grid, *Bands(outcome, risk, study_size, groups, follow_up).sensitivity(grid)
            )
        flagged = _at_every_cut(outcome, risk, follow_up).metrics()
        false, true = (
            np.append(0, y) for y in (1 - flagged["specificity"], flagged["sensitivity"])
        )
        traces.append(line(*thinned(false, true), name, index))
    axes = {"xaxis": _SHARE, "yaxis": _SHARE}
    return chart(traces, basis, "False-positive rate (1 − specificity)", "Sensitivity", **axes)


def precision_recall_chart(
    outcome: np.ndarray,
    risks: Risks,
    basis: str,
    study_size: int | None = None,
    groups: np.ndarray | None = None,
    follow_up: FollowUp | None = None,
) -> go.Figure:
    """Precision against sensitivity, as steps."""
    traces = [
        guide([0, 1], [np.average(outcome, weights=_weights(outcome, follow_up))] * 2, "Chance")
    ]
    for index, (name, risk) in enumerate(risks.items()):
        if index == 0:
            grid = np.linspace(0.01, 1, 100)
            traces += band(
                grid, *Bands(outcome, risk, study_size, groups, follow_up).precision(grid)
            )
        flagged = _at_every_cut(outcome, risk, follow_up).metrics()
        recall, precision = flagged["sensitivity"], flagged["precision"]
        steps = thinned(np.append(0, recall), np.append(precision[0], precision))
        traces.append(line(*steps, name, index, shape="vh"))
    return chart(traces, basis, "Sensitivity (recall)", "Precision", xaxis=_SHARE, yaxis=_SHARE)


def calibration_chart(
    outcome: np.ndarray,
    risks: Risks,
    basis: str,
    study_size: int | None = None,
    groups: np.ndarray | None = None,
    follow_up: FollowUp | None = None,
) -> go.Figure:
    """The smoothed share observed against the risk predicted; for one model, in groups too."""
    traces = [guide([0, 1], [0, 1], "Ideal")]
    weight = _weights(outcome, follow_up)
    for index, (name, risk) in enumerate(risks.items()):
        curve = calibration_curve(outcome, risk, study_size, groups, weight if follow_up else None)
        if curve and index == 0:
            traces += band(curve.predicted, curve.low, curve.high)
        if curve:
            traces.append(line(curve.predicted, curve.observed, name, index))
        if len(risks) == 1 or not curve:
            label = "Groups of like risk" if curve else f"{name}, grouped (no curve can be fitted)"
            traces.append(_grouped(outcome, risk, weight, label, index, study_size, bars=not curve))
    return chart(traces, basis, "Predicted risk", "Observed share", xaxis=_SHARE, yaxis=_SHARE)


def decision_chart(
    outcome: np.ndarray,
    risks: Risks,
    basis: str,
    study_size: int | None = None,
    groups: np.ndarray | None = None,
    follow_up: FollowUp | None = None,
) -> go.Figure:
    """Net benefit at each threshold, beside flagging everyone and no one."""
    share = float(np.average(outcome, weights=_weights(outcome, follow_up)))
    highest = max(share, *(np.quantile(risk, 0.99) for risk in risks.values()))
    grid = np.linspace(0, min(highest * 1.1 + 0.01, 0.95), 96)
    traces = [
        guide(grid, share - (1 - share) * grid / (1 - grid), "Flag everyone"),
        guide(grid[[0, -1]], [0, 0], "Flag no one", dash="solid"),
    ]
    for index, (name, risk) in enumerate(risks.items()):
        if index == 0:
            traces += band(
                grid, *Bands(outcome, risk, study_size, groups, follow_up).net_benefit(grid)
            )
        flagged = tallied_confusion(weighted_tally(outcome, risk, follow_up), grid)
        traces.append(line(grid, flagged.net_benefit(grid), name, index))
    top = 1.25 * max(share, 0.01)
    return chart(
        traces,
        basis,
        "Risk threshold",
        "Net benefit",
        xaxis=_SHARE | {"range": [0, grid[-1]]},
        yaxis={"range": [-0.2 * top, min(top, 1.02)], "hoverformat": ".3f", "zeroline": False},
    )


def distribution_chart(
    outcome: np.ndarray, risk: np.ndarray, basis: str, follow_up: FollowUp | None = None
) -> go.Figure:
    """The risks of those with the outcome above the line, and of those without below it."""
    edges = np.linspace(0, 1 if np.max(risk) > 0.25 else 0.25, 26)
    traces, tallest = [], 0.0
    risk, weight = np.asarray(risk), _weights(outcome, follow_up)
    for event, name, colour in ((1, "With", palette.EVENT), (0, "Without", palette.LOWERS)):
        rows = (np.asarray(outcome) == event) & (weight > 0)
        counts = np.histogram(risk[rows], edges, weights=weight[rows])[0]
        shares = counts / max(counts.sum(), 1)
        tallest = max(tallest, shares.max())
        bars = {"type": "bar", "x": edges[:-1] + edges[1] / 2, "y": shares if event else -shares}
        traces.append(
            bars
            | {
                "name": f"{name} the outcome" + f" ({rows.sum():,})" * (follow_up is None),
                "marker": {"color": colour},
                "customdata": shares,
                "hovertemplate": "%{customdata:.1%} have a risk near %{x:.0%}<extra></extra>",
            }
        )
    ticks = np.arange(-10, 11) * (0.05 if tallest < 0.15 else 0.1 if tallest < 0.4 else 0.25)
    return chart(
        traces,
        basis,
        "Predicted risk",
        "Share of each group",
        xaxis=_SHARE | {"range": [0, edges[-1]]},
        yaxis={"tickvals": ticks, "ticktext": [f"{abs(tick):.0%}" for tick in ticks]},
        barmode="relative",
        bargap=0.08,
    )


def threshold_chart(
    outcome: np.ndarray,
    risk: np.ndarray,
    basis: str,
    study_size: int | None = None,
    follow_up: FollowUp | None = None,
) -> go.Figure:
    """Sensitivity and specificity at every threshold, with Wilson bands."""
    shares = tallied_confusion(weighted_tally(outcome, risk, follow_up), _PERCENTS).shares()
    scale = (study_size or len(outcome)) / len(outcome)
    traces = []
    for index, metric in enumerate(("sensitivity", "specificity")):
        count, total = shares[metric]
        if total.all():
            traces += band(_PERCENTS, *wilson(count * scale, total * scale), index)
            traces.append(line(_PERCENTS, count / total, METRICS[metric].label, index))
    return chart(traces, basis, "Risk threshold", xaxis=_SHARE, yaxis=_SHARE, hovermode="x")


def radar_chart(
    metrics: Mapping[str, Mapping[str, float]], basis: str, threshold: float | None
) -> go.Figure:
    """Each model's metrics, keyed as in `RADAR_AXES`, on axes fixed from 0 to 1."""
    axes = [axis for axis in RADAR_AXES if all(axis in values for values in metrics.values())]
    axes += axes[:1]
    traces = []
    for index, (name, values) in enumerate(metrics.items()):
        exact = np.array([values[axis] for axis in axes])
        traces.append(
            {
                "type": "scatterpolar",
                "r": exact.clip(0, 1),
                "theta": [RADAR_AXES[axis] for axis in axes],
                "customdata": exact,
                "hovertemplate": "%{theta}: %{customdata:.2f}",
                "mode": "lines",
                "name": escape(name, quote=False),
                "line": stroke_of(index),
            }
        )
    faint = palette.translucent(palette.NEUTRAL, 0.35)
    grid = {"gridcolor": faint, "linecolor": faint, "ticks": ""}
    rings = {"tickvals": [0.25, 0.5, 0.75, 1], "ticktext": ["", "0.5", "", "1"], "showline": False}
    polar = {
        "bgcolor": "rgba(0,0,0,0)",
        "radialaxis": grid | {"range": [0, 1], "angle": 67.5, "tickangle": 67.5} | rings,
        "angularaxis": grid | {"rotation": 90, "direction": "clockwise", "showline": True},
    }
    stated = "" if threshold is None else f"; threshold {threshold_text(threshold)}"
    legend = 19 * len(metrics)
    radar = chart(traces, basis + stated, polar=polar, height=360 + legend)
    return radar.update_layout(
        margin={"l": 62, "r": 62, "t": radar.layout.margin.t + 30, "b": 34 + legend}
    )


def importance_chart(importance: Mapping[str, float], basis: str) -> go.Figure:
    """Mean absolute SHAP values on the risk scale, largest first."""
    names = sorted(importance, key=lambda name: importance[name])
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [wrapped(name, 26) for name in names],
        "x": [100 * importance[name] for name in names],
        "marker": {"color": palette.PRIMARY},
        "texttemplate": "%{x:.1f}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return chart(
        [bars],
        basis,
        "Average shift in risk<br>(percentage points)",
        height=120 + 42 * len(names),
        xaxis={"range": [0, 115 * max(importance.values(), default=0) or 1]},
        showlegend=False,
    )


def confusion_chart(matrix: Confusion, basis: str) -> go.Figure:
    """Counts of flags against outcomes, shaded by their share of each outcome."""
    tp, fp, fn, tn = matrix
    counts = np.array([[tp, fn], [fp, tn]])
    cells = {
        "type": "heatmap",
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "x": ["Flagged", "Not flagged"],
        "y": ["With the<br>outcome", "Without"],
        "text": [[f"{count:,.0f}" for count in row] for row in counts],
        "texttemplate": "%{text}",
        "textfont": {"size": 18, "color": "#1C2A31"},
        "colorscale": [[0, "#EEF4F5"], [1, "#6CB8C2"]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
        "hoverinfo": "skip",
    }
    return chart([cells], basis, height=240, yaxis={"autorange": "reversed"}, showlegend=False)


def _weights(outcome: np.ndarray, follow_up: FollowUp | None) -> np.ndarray:
    return follow_up.weights(outcome) if follow_up else np.ones(len(outcome))


def _at_every_cut(outcome: np.ndarray, risk: np.ndarray, follow_up: FollowUp | None) -> Confusion:
    """From the highest threshold down."""
    counts = weighted_tally(outcome, risk, follow_up)
    return tallied_confusion(counts, counts.risk[::-1])


def _grouped(
    outcome: np.ndarray,
    risk: np.ndarray,
    weight: np.ndarray,
    name: str,
    index: int,
    study_size: int | None,
    bars: bool,
) -> Trace:
    parts = int(np.clip(len(risk) // 25, 2, 10))
    cuts = np.quantile(risk, np.arange(1, parts) / parts)
    _, group, sizes = np.unique(
        np.searchsorted(cuts, risk), return_inverse=True, return_counts=True
    )
    weighed = np.bincount(group, weight)
    observed = ratio(np.bincount(group, weight * outcome), weighed)
    real_sizes = (
        ratio(weighed**2, np.bincount(group, weight**2)) * (study_size or len(risk)) / len(risk)
    )
    low, high = wilson(observed * real_sizes, real_sizes)
    return {
        "x": np.bincount(group, risk) / sizes,
        "y": observed,
        "name": escape(name, quote=False),
        "mode": "markers",
        "marker": {"color": stroke_of(index)["color"], "size": 7, "symbol": "circle-open"},
        "error_y": {"array": high - observed, "arrayminus": observed - low, "visible": bars},
    }
