"""The performance of a condition's built-in model, with its paper's results and its model card."""

from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components import address
from prognostica.components.frame import cite, evidence_badge
from prognostica.components.loading import shared
from prognostica.components.performance.tables import table_html
from prognostica.components.performance.traces import chart, line
from prognostica.components.performance.view import performance_view
from prognostica.components.plotting import show
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.core.condition import Condition, Panel, Performance
from prognostica.models.training.drivers import Drivers
from prognostica.models.validation.assessment import Assessment

_PAPER = "The paper's results"


def choose_condition() -> Condition:
    """The condition that the address names, and the control that changes it."""
    address.begin()
    name = address.one_of(
        st.pills,
        "Condition",
        NAMES,
        "condition",
        keeps=("view",),
        format_func=lambda option: get_condition(option).short_title,
        required=True,
        label_visibility="collapsed",
        wrap=True,
    )
    return get_condition(name)


def built_in_performance(condition: Condition) -> None:
    """Every view of the built-in model's performance."""
    performance, assessment = load_assessed(condition.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):
            evidence_badge(condition.evidence)
        st.markdown(f"Outcome: **{condition.outcome.label}**")
    if performance.study_size:
        st.markdown(
            "**Our figures are a simulation, not a validation.** With no patient data to "
            "test on, they show how the model would do if its assumptions were true."
        )
    extra = {
        "Drivers": partial(_drivers, performance, condition),
        "Further checks": partial(_panels, performance, assessment.basis),
        _PAPER: partial(_reported, performance, condition),
        "Model card": partial(_model_card, performance),
    }
    if not performance.panels:
        del extra["Further checks"]
    performance_view(assessment, "view", extra, in_address=True)
    if st.session_state["view"] not in (_PAPER, "Drivers"):
        st.caption(f"How our figures were measured: {performance.method}")


def load_assessed(name: str) -> tuple[Performance, Assessment]:
    """A built-in model's held-out risks, with their measures worked out."""
    performance, assessment = shared(_load, name)
    assessment.summary()
    return performance, assessment


def _load(name: str) -> tuple[Performance, Assessment]:
    performance = get_condition(name).load_performance()
    size = performance.study_size
    unit = performance.unit
    basis = f"Simulated {unit}" if size else f"Real {unit}, held out of training"
    threshold = max(round(performance.threshold, 2), 0.01)
    return performance, Assessment(
        performance.outcome, performance.risks, basis, threshold, size, unit=unit
    )


def _drivers(performance: Performance, condition: Condition) -> None:
    # Imported here, so that the other tabs open without it.
    from prognostica.components.performance.drivers import drivers_view

    drivers = shared(_load_drivers, condition.name)
    drivers_view(drivers, f"drivers-{condition.name}", performance.importance, in_address=True)


def _load_drivers(name: str) -> Drivers:
    from prognostica.models.conditions.drivers import built_in_drivers

    return built_in_drivers(get_condition(name))


def _panels(performance: Performance, basis: str) -> None:
    panels = {panel.title: panel for panel in performance.panels}
    title = address.one_of(
        st.pills,
        "Check",
        panels,
        "check",
        required=True,
        label_visibility="collapsed",
        wrap=True,
    )
    panel = panels[title]
    st.header(title, anchor=False)
    st.markdown(panel.text)
    if panel.x:
        with st.container(width=760):
            _panel_chart(panel, basis)
    st.html(_frame_html(panel.table, title))


def _panel_chart(panel: Panel, basis: str) -> None:
    traces = [
        line(panel.table[panel.x], panel.table[column], column, index) | {"mode": "lines+markers"}
        for index, column in enumerate(panel.lines)
    ]
    y = panel.lines[0] if len(panel.lines) == 1 else ""
    alt = f"{panel.title}; the table has the same figures"
    show(chart(traces, basis, panel.x, y, showlegend=not y), f"panel-{panel.title}", alt)


def _reported(performance: Performance, condition: Condition) -> None:
    st.header("As the paper reported them", anchor=False)
    st.markdown(
        "These are the authors' figures, for their own models and data. We did not compute "
        "them, and they do not describe this calculator."
    )
    st.html(_frame_html(performance.reported, "Published results, not ours"))
    cite(condition.citation)


def _model_card(performance: Performance) -> None:
    st.caption("The headings follow TRIPOD+AI, the guideline for reporting prediction models.")
    with st.container(width=820):
        for heading, text in performance.model_card.items():
            st.header(heading, anchor=False)
            st.markdown(text)


def _frame_html(frame: pd.DataFrame, name: str) -> str:
    def text(value: object) -> str:
        if pd.isna(value):
            return "–"
        return f"{round(value, 3):,g}" if isinstance(value, float) else str(value)

    rows = ([text(value) for value in row] for row in frame.itertuples(index=False))
    return table_html(list(map(str, frame.columns)), rows, name, show_caption=False)
