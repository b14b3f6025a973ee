"""The calculator page, derived from a condition's declaration."""

from collections.abc import Callable

import streamlit as st

from prognostica.components.account import Account
from prognostica.components.form import current_answers, draw_form
from prognostica.components.frame import evidence_badge, heading, plain
from prognostica.components.loading import active_model
from prognostica.components.navigation import tool
from prognostica.components.summary import take_away
from prognostica.components.what_if import what_if
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.core.scoring import Patient, score_patient

Extra = Callable[[Patient | None], object]


def calculator_page(condition: Condition, extra: Extra | None = None) -> None:
    """Inputs beside their result. `extra` draws more, given the patient if there is a result."""
    calculator_heading(condition)
    _calculator(condition, extra)
    evidence_section(condition)


def calculator_heading(condition: Condition) -> None:
    """The title, and who the calculator is for."""
    heading(condition.title, f"**Who it is for.** {condition.audience}")


def evidence_section(condition: Condition, more: str = "") -> None:
    """What the active model rests on, and the way to its performance."""
    st.subheader("The evidence", anchor=False)
    st.markdown(f"{plain(active_model(condition).evidence.detail)} {more}")
    st.caption(condition.citation)
    st.page_link(
        tool("performance"),
        label="How well does the built-in model perform?",
        icon=":material/monitoring:",
        query_params={"condition": condition.name},
    )


@st.fragment
def _calculator(condition: Condition, extra: Extra | None) -> None:
    model = active_model(condition)
    inputs, outputs = st.columns([9, 11], gap="medium")
    patient = score_patient(condition, current_answers(condition), model)
    account = Account(condition, model, patient) if patient.prediction else None
    with inputs:
        draw_form(condition, model.inputs)
    with outputs.container(border=True):
        if account:
            st.html(account.card_html())
        else:
            _no_result(condition, model, patient)
    if account:
        with outputs:
            what_if(condition, model, patient)
    # The container keeps what follows in place whether or not there is a result.
    with st.container():
        if account:
            take_away(condition, account.note_line(), account.printout_html, account.subject)
    if extra:
        extra(patient if account else None)


def _no_result(condition: Condition, model: RiskModel, patient: Patient) -> None:
    evidence_badge(model.evidence)
    for name, cause in patient.problems.items():
        label = f"{condition.input(name).label}: " if name else ""
        st.warning(f"**No result.** {plain(label + cause.rstrip('.'))}.", icon=":material/block:")
    if not patient.problems:
        needed = " and ".join(f"**{condition.input(name).label}**" for name in patient.missing)
        st.markdown(f"{condition.question}\n\nEnter {needed} to see a result, or try an example.")
