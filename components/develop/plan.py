"""Choosing a table's outcome and predictors, and correcting how each is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from prognostica.components.cohort.workspace import Workspace
from prognostica.components.frame import plain
from prognostica.data.columns import header_score
from prognostica.data.errors import InputError
from prognostica.models.core.follow_up import DAYS_IN
from prognostica.models.training.predictors import KINDS, MAX_LEVELS, declare_predictors
from prognostica.models.training.study import Plan, unit_named_in
from prognostica.models.validation.cohort import PATIENT_ID
from prognostica.models.validation.outcome_column import read_outcome_column


def choose_plan(workspace: Workspace) -> Plan | None:
    """The plan, once it has an outcome, any horizon, and a predictor."""
    headers = list(workspace.table.cells.columns)

    def column(label: str, advice: str, blank: str = "None", usual: str | None = None) -> Any:
        start = headers.index(usual) if usual else None
        return st.selectbox(
            label, headers, start, placeholder=blank, help=advice, **_kept(workspace, label)
        )

    st.header("1. Outcome and predictors", anchor=False)
    with st.grid(4, min_column_width=200):
        outcome = column("Outcome", "Whether each patient had it.", "Choose a column")
        events, non_events = _meanings(workspace, outcome) if outcome else ([], [])
        time = column(
            "Follow-up time",
            "To the outcome or last contact. Without it, every outcome is taken to be final.",
        )
        horizon, unit = _horizon(workspace, time) if time else (None, None)
    predictors = st.multiselect(
        "Predictors",
        headers,
        placeholder="Choose what is known when the prediction is made",
        **_kept(workspace, "predictors"),
    )
    with st.grid(4, min_column_width=200):
        centre = column("Centre", "Each centre is also left out in turn, to test the model there.")
        usual = next((header for header in headers if header_score([header], [PATIENT_ID])), None)
        patient = column("Patient ID", "Rows with the same ID count as one patient.", usual=usual)
        title = st.text_input(
            "Calculator's title", max_chars=100, placeholder="Optional", **_kept(workspace, "title")
        )
    if not (outcome and predictors) or (time and not (horizon and unit)):
        lacking = (
            "the horizon and its unit" if outcome and predictors else "an outcome and predictors"
        )
        st.info(f"Choose {lacking} to go on.")
        return None
    plan = Plan(outcome, predictors, time, horizon, unit, centre, patient, events, non_events)
    return replace(plan, kinds=correct_kinds(workspace, predictors), title=title)


def correct_kinds(workspace: Workspace, headers: list[str]) -> dict[str, str]:
    """Each predictor's kind, as its cells suggest until the user says otherwise."""
    st.subheader("How each predictor is read", anchor=False)
    kinds = {}
    with st.grid(4, min_column_width=200):
        for header in headers:
            if not (readings := _readings(workspace, header)):
                continue
            with st.container(gap=None):
                kinds[header] = st.selectbox(
                    plain(header),
                    list(readings),
                    format_func=KINDS.__getitem__,
                    filter_mode=None,
                    **_kept(workspace, f"kind {header}"),
                )
                st.caption(plain(readings[kinds[header]]))
    return kinds


def _readings(workspace: Workspace, header: str) -> dict[str, str]:
    """The values that a column takes as each kind that it could be, the likeliest first."""

    def find() -> dict[str, str]:
        readings = {}
        for kinds in ({}, *({header: kind} for kind in KINDS)):
            try:
                (one,) = declare_predictors(workspace.table, [header], kinds, ())
            except InputError:
                continue
            readings[one.kind] = one.reading
        return readings

    return workspace.latest(f"readings {header}", (), find)


def _meanings(workspace: Workspace, header: str) -> tuple[list[str], list[str]]:
    """The values that mean the outcome and those that do not, asked for only if in doubt."""

    def doubtful() -> list[str]:
        try:
            read_outcome_column(workspace.table, header, [])
        except InputError:
            values = workspace.table.cells[header].str.strip().value_counts().index
            return [text for text in values[:MAX_LEVELS] if text]
        return []

    if not (values := workspace.latest("outcomes", header, doubtful)):
        return [], []
    events, others = (
        st.multiselect(label, values, **_kept(workspace, f"{label} {header}"))
        for label in ("Values that mean the outcome", "Values that mean no outcome")
    )
    return events, others


def _horizon(workspace: Workspace, header: str) -> tuple[float | None, str | None]:
    units, named = list(DAYS_IN), unit_named_in(header)
    unit = st.selectbox(
        "Unit of time",
        units,
        units.index(named) if named else None,
        placeholder="Choose the column's unit",
        filter_mode=None,
        **_kept(workspace, f"unit {header}"),
    )
    horizon = st.number_input(
        "Horizon, in that unit",
        min_value=0.0,
        value=None,
        step=1.0,
        format="%g",
        help="The model gives the risk of the outcome by this time.",
        **_kept(workspace, "horizon"),
    )
    return horizon, unit


def _kept(workspace: Workspace, name: str) -> dict[str, Any]:
    """A choice outlasts a visit to another page, and ends with its table."""
    return {"key": workspace.key(name), "persist_state": "session"}
