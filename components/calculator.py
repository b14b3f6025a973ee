"""The frame that every calculator shares, and the one derived from a condition's fields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components.account import Account
from prognostica.components.form import current_answers, draw_form
from prognostica.components.frame import evidence_badge, heading, plain, plain_label
from prognostica.components.loading import active_model, as_used
from prognostica.components.navigation import SCRIPTS, tool
from prognostica.components.summary import Result, take_away
from prognostica.components.what_if import what_if
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.core.scoring import Patient, score_patient

Extra = Callable[[Patient | None], object]


@dataclass(frozen=True)
class Answer:
    """What a calculator's inputs lead to, and what to draw around it."""

    result: Result | None
    instead: Callable[[], object]
    """Fills the result's card when there is none."""
    under_card: Callable[[], object] | None = None
    under_note: Callable[[], object] | None = None


Ask = Callable[[Condition, RiskModel], Answer]
"""Draws the inputs, and works out their answer."""


def page_of(condition: Condition) -> st.Page:
    """A condition's own script if it has one, else the page derived from its declaration."""
    script = SCRIPTS / f"{condition.name.replace('-', '_')}.py"
    return st.Page(
        script if script.exists() else partial(calculator_page, condition),
        title=plain_label(condition.short_title) if condition.declared else condition.short_title,
        icon=f":material/{condition.icon}:",
        url_path=condition.name,
    )


def calculator_page(condition: Condition, extra: Extra | None = None) -> None:
    """A form of the declared fields. `extra` draws more, given the patient if there is a result."""
    calculator_frame(condition, partial(_ask_fields, extra))


def calculator_frame(condition: Condition, ask: Ask, more: str = "") -> None:
    """The heading, inputs beside their result, the note, and the evidence followed by `more`."""
    audience = f"**Who it is for.** {plain(condition.audience)}"
    lead = audience if condition.audience else plain(condition.question)
    heading(plain(condition.title) if condition.declared else condition.title, lead)
    condition = as_used(condition)
    _calculator(condition, ask)
    st.subheader("The evidence", anchor=False)
    st.markdown(f"{plain(active_model(condition).evidence.detail)} {more}")
    st.caption(plain(condition.citation) if condition.declared else condition.citation)
    if (model := active_model(condition)).in_full(condition.fields):
        from prognostica.components.equations.take_away import equation_section

        equation_section(condition, model)
    if condition.declared:
        return
    st.page_link(
        tool("performance"),
        label="How well does the built-in model perform?",
        icon=":material/monitoring:",
        query_params={"condition": condition.name},
    )


@st.fragment
def _calculator(condition: Condition, ask: Ask) -> None:
    inputs, outputs = st.columns([9, 11], gap="medium")
    with inputs:
        answer = ask(condition, active_model(condition))
    with outputs.container(border=True):
        if answer.result:
            st.html(answer.result.card_html())
        else:
            answer.instead()
    if answer.under_card:
        with outputs:
            answer.under_card()
    # The container keeps what follows in place whether or not there is a result.
    with st.container():
        if answer.result:
            take_away(answer.result)
    if answer.under_note:
        answer.under_note()


def _ask_fields(extra: Extra | None, condition: Condition, model: RiskModel) -> Answer:
    patient = score_patient(condition, current_answers(condition), model)
    if (
        condition.declared
        and patient.prediction
        and not any(
            pd.notna(patient.row[name]) and name not in patient.assumed for name in model.inputs
        )
    ):
        # Where every blank can be filled, an empty form would otherwise have a risk.
        patient = replace(patient, missing=tuple(model.inputs)[:1], prediction={})
    account = Account(condition, model, patient) if patient.prediction else None
    draw_form(condition, model.inputs)
    return Answer(
        account,
        instead=partial(_no_result, condition, model, patient),
        under_card=partial(what_if, condition, model, patient) if account else None,
        under_note=partial(extra, patient if account else None) if extra else None,
    )


def _no_result(condition: Condition, model: RiskModel, patient: Patient) -> None:
    evidence_badge(model.evidence)
    for name, cause in patient.problems.items():
        label = f"{condition.input(name).label}: " if name else ""
        st.warning(f"**No result.** {plain(label + cause.rstrip('.'))}.", icon=":material/block:")
    if not patient.problems:
        *others, last = (f"**{plain(condition.input(name).label)}**" for name in patient.missing)
        needed = f"{', '.join(others)} and {last}" if others else last
        example = ", or try an example" * bool(condition.examples)
        question = plain(condition.question) if condition.audience else ""
        st.markdown(f"{question}\n\nEnter {needed} to see a result{example}.")
