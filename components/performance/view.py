"""The performance of any risks on any patients: the built-in models' and a centre's alike."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from prognostica.components import address
from prognostica.components.frame import plain
from prognostica.components.performance import charts
from prognostica.components.performance.kaplan_meier import kaplan_meier_chart
from prognostica.components.performance.tables import (
    STYLES,
    Cell,
    confusion_html,
    metric_cell,
    models_html,
    table_html,
    tiles_html,
)
from prognostica.components.plotting import show
from prognostica.models.metrics import wording
from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.metrics.thresholds import tallied_confusion
from prognostica.models.metrics.wording import METRICS, threshold_text
from prognostica.models.validation.assessment import Assessment

_HEADLINE = (
    "auc",
    "c_index",
    "calibration_slope",
    "calibration_intercept",
    "observed_expected",
    "brier",
)
_OF_RANKS = ("ROC curve", "Precision and recall")
_SHARES = ("sensitivity", "specificity", "precision", "npv", "accuracy")
_CURVES = {
    "ROC curve": (
        charts.roc_chart,
        "Do those with the outcome get higher risks? The nearer the top left, the better.",
    ),
    "Calibration": (
        charts.calibration_chart,
        "Does a risk of 30% mean 30 in 100? It does where the curve is on the diagonal.",
    ),
    "Decision curve": (
        charts.decision_chart,
        "Would acting on the risk help? It would where the curve is above both grey lines.",
    ),
    "Precision and recall": (
        charts.precision_recall_chart,
        "As more of those with the outcome are caught, what share of the flags is right?",
    ),
}


def performance_view(
    assessment: Assessment,
    key: str,
    extra: Mapping[str, Callable[[], None]] | None = None,
    in_address: bool = False,
    on_threshold: Callable[[float], None] | None = None,
) -> None:
    """Tabs of charts and metrics, then any `extra` ones. Only the open tab is drawn.

    With `in_address`, the address keeps the open tab, under `key`, and the threshold. Otherwise
    `on_threshold` is told of each move of the slider.
    """
    st.html(f"<style>{STYLES}</style>")
    # A reservation holds for every tab, so it stands above them.
    for text in assessment.reserved:
        st.warning(text)
    views: dict[str, Callable[[], None]] = {
        "Overview": partial(_overview, assessment, key),
        "Comparison": partial(_comparison, assessment, key),
        "Threshold": partial(_threshold, assessment, key, on_threshold, in_address),
        **(extra or {}),
    }
    if assessment.first in assessment.scores:
        del views["Threshold"]
    titles = list(views)
    tabs = address.tabs(titles, key) if in_address else st.tabs(titles, key=key, on_change="rerun")
    for tab, draw in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def _overview(assessment: Assessment, key: str) -> None:
    summary, name = assessment.summary(), assessment.first
    st.markdown(
        f"**{plain(name)}**, on {summary.n:,} {'simulated ' if assessment.study_size else ''}"
        f"{assessment.unit}, {summary.events:,} with the outcome. "
        "Ranges and shaded bands are 95% intervals."
    )
    st.html(
        tiles_html({metric: summary[metric] for metric in wording.measured(summary, _HEADLINE)})
    )
    if follow_up := assessment.follow_up:
        st.caption(
            f"{summary.lost:,} were last seen before the horizon. "
            f"{wording.follow_up_method(follow_up)}"
        )
    if assessment.conclusions:
        st.markdown(" ".join(assessment.conclusions))
    for caution in assessment.cautions[len(assessment.reserved) :]:
        st.warning(caution)
    titles = ["ROC curve", "Calibration", "Decision curve"] if _has_both(assessment) else []
    panels = [
        partial(_curve, assessment, title, [name], key)
        for title in titles
        if summary.probabilities or title in _OF_RANKS
    ]
    if follow_up:
        panels.insert(2, partial(_kaplan_meier, assessment, follow_up, key))
    if summary.probabilities:
        panels.append(partial(_distribution, assessment, key))
    for draw, cell in zip(panels, _grid(len(panels)), strict=False):
        with cell:
            draw()
    with st.expander("Every measure, and what it means"):
        at = f"Flagging a risk of {threshold_text(summary.threshold)} or more"
        for caption, metrics in (("Overall", wording.OVERALL), (at, wording.AT_THRESHOLD)):
            rows: list[list[Cell]] = [
                [METRICS[m].label, (summary[m], METRICS[m].form), METRICS[m].meaning]
                for m in wording.measured(summary, metrics)
            ]
            headers = ["Measure", "Result", "Meaning"]
            if rows:
                st.html(table_html(headers, rows, f"{caption}. {assessment.interval_basis}"))


def _distribution(assessment: Assessment, key: str) -> None:
    _introduce("Risks by outcome", "The less the two groups overlap, the better.")
    risk = assessment.risks[assessment.first]
    spread = partial(
        charts.distribution_chart, assessment.outcome, risk, assessment.basis, assessment.follow_up
    )
    alt = "Histograms of predicted risk for those with and without the outcome"
    show(assessment.once("distribution", spread), f"{key}-distribution", alt)


def _kaplan_meier(assessment: Assessment, follow_up: FollowUp, key: str) -> None:
    _introduce(
        "Kaplan-Meier curves",
        "Patients in thirds of risk. The further apart the curves, the better.",
    )
    chart = assessment.once("kaplan-meier", partial(kaplan_meier_chart, assessment, follow_up))
    show(chart, f"{key}-kaplan-meier", "Kaplan-Meier curves by risk group, with numbers at risk")


def _comparison(assessment: Assessment, key: str) -> None:
    if not _has_both(assessment):
        st.info(wording.cautions(assessment.summary())[0])
        return
    names = list(assessment.risks)
    if len(names) > 1:
        _side_by_side(assessment)
    # One model's other curves are on the overview already.
    titles = list(_CURVES) if len(names) > 1 else ["Precision and recall"]
    risks = list(assessment.probabilities)
    titles = [title for title in titles if risks or title in _OF_RANKS]
    for title, cell in zip(titles, _grid(len(titles)), strict=False):
        with cell:
            _curve(assessment, title, names if title in _OF_RANKS else risks, key)
    if not risks:
        return
    threshold = threshold_text(assessment.threshold)
    _introduce(
        f"At a threshold of {threshold}",
        "Every axis runs from 0 at the centre to 1. The shape changes with the threshold, so go "
        "by the table. F1 combines sensitivity and precision; MCC (Matthews correlation) and "
        "kappa measure agreement with the outcome, where 0 is chance.",
    )
    summaries = {name: assessment.summary(name) for name in risks}
    values = {
        name: {metric: summary[metric].value for metric in charts.RADAR_AXES}
        for name, summary in summaries.items()
    }
    radar = partial(charts.radar_chart, values, assessment.basis, assessment.threshold)
    left, right = st.columns([4, 7], gap="medium")
    with left:
        alt = f"Radar chart of each model's measures at {threshold}; the table has the same figures"
        show(assessment.once("radar", radar), f"{key}-radar", alt)
    right.html(
        models_html(
            summaries, charts.RADAR_AXES, f"Measures at {threshold}. {assessment.interval_basis}"
        )
    )


def _side_by_side(assessment: Assessment) -> None:
    test = "a paired bootstrap test" if assessment.follow_up else "DeLong's paired test"
    _introduce(
        "Models side by side",
        f"All are scored on the same {assessment.unit}. Each difference is from the first "
        f"model, with {test}. Ranges are 95% intervals.",
    )
    metrics = ("brier", "calibration_slope", "calibration_intercept", "average_precision")
    ranking = wording.measured(assessment.summary(), ("auc", "c_index"))
    rows: list[list[Cell]] = []
    for name, summary in assessment.summaries().items():
        row: list[Cell] = [name]
        for metric in ranking:
            row.append((summary[metric], METRICS[metric].form))
            if name == assessment.first:
                row += ["–", "–"]
            else:
                difference, _, p = assessment.comparisons(name)[metric]
                row += [(difference, "+.3f"), wording.p_value(p)]
        rows.append(row + [metric_cell(summary, metric) for metric in metrics])
    headers = ["Model"]
    for label in (METRICS[metric].label for metric in ranking):
        headers += [label, f"{label} difference", "p"]
    headers += [METRICS[metric].label for metric in metrics]
    st.html(table_html(headers, rows, f"Models compared. {assessment.interval_basis}"))


def _threshold(
    assessment: Assessment, key: str, chosen: Callable[[float], None] | None, in_address: bool
) -> None:
    left, right = st.columns([5, 4], gap="medium")
    with left:
        _live_matrix(assessment, key, chosen, in_address)
        meanings = (f"**{METRICS[m].label}.** {METRICS[m].meaning}" for m in _SHARES)
        st.caption(" ".join(meanings))
    with right:
        _introduce(
            "The trade-off", "A higher threshold misses more, and raises fewer false alarms."
        )
        trade_off = partial(
            charts.threshold_chart,
            assessment.outcome,
            assessment.risks[assessment.first],
            assessment.interval_basis,
            assessment.interval_size,
            assessment.follow_up,
        )
        alt = "Sensitivity and specificity at every threshold"
        show(assessment.once("trade-off", trade_off), f"{key}-trade-off", alt)


@st.fragment
def _live_matrix(
    assessment: Assessment, key: str, chosen: Callable[[float], None] | None, in_address: bool
) -> None:
    start = int(np.clip(round(100 * assessment.threshold), 1, 99))
    key = f"{key}-threshold-{start}"
    label = "Threshold: flag a risk at or above"
    if in_address:
        percent = address.number(st.slider, label, 1, 99, start, "threshold", format="%d%%")
    else:
        tell = partial(_tell, chosen, key) if chosen else None
        percent = st.slider(label, 1, 99, start, format="%d%%", key=key, on_change=tell)
    matrix = tallied_confusion(assessment.summary().counts, percent / 100)
    shares = matrix.intervals(assessment.interval_size)
    caption = f"{assessment.first}, at {percent}%. {assessment.interval_basis}"
    caption += ". Counts are estimates that allow for those lost" * bool(assessment.summary().lost)
    st.html(confusion_html(matrix, caption) + tiles_html({m: shares[m] for m in _SHARES}))


def _tell(chosen: Callable[[float], None], key: str) -> None:
    if key in st.session_state:
        chosen(st.session_state[key] / 100)


def _curve(assessment: Assessment, title: str, names: Sequence[str], key: str) -> None:
    build, question = _CURVES[title]
    _introduce(title, question)
    risks = {name: assessment.risks[name] for name in names}
    sample = (
        assessment.interval_basis,
        assessment.study_size,
        assessment.groups,
        assessment.follow_up,
    )
    chart = assessment.once((title, *names), partial(build, assessment.outcome, risks, *sample))
    show(chart, f"{key}-{title}-{len(names)}", f"{title} of {', '.join(names)}. {question}")


def _grid(count: int) -> list[DeltaGenerator]:
    """At least this many cells, two to a row."""
    return [cell for _ in range(0, count, 2) for cell in st.columns(2, gap="medium")]


def _introduce(title: str, text: str) -> None:
    with st.container(gap=None):
        st.header(title, anchor=False)
        st.caption(text)


def _has_both(assessment: Assessment) -> bool:
    return bool(np.ptp(assessment.outcome))
