"""The frame that every calculator shares, and the one derived from a condition's fields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from prognostica.components.account import Account
from prognostica.components.form import control_key, current_answers, draw_form
from prognostica.components.frame import cite, evidence_html, heading, plain, plain_label
from prognostica.components.loading import active_model, as_used
from prognostica.components.navigation import SCRIPTS, tool
from prognostica.components.summary import Result, take_away
from prognostica.components.tab import as_attribute, browser_key
from prognostica.components.what_if import what_if
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.core.scoring import Patient, score_patient

Extra = Callable[[Patient | None], object]


@dataclass(frozen=True)
class NoResult:
    """What stands in place of a result's headline and meaning, as HTML."""

    headline: str
    meaning: str
    at_fault: tuple[str, ...] = ()
    """The keys of the controls that hold a wrong answer, if that is why."""

    @classmethod
    def refusal(cls, causes: Iterable[str], meaning: str, at_fault: Iterable[str]) -> NoResult:
        """The wrong answers' causes, each a sentence."""
        said = " ".join(f"{escape(cause.rstrip('.'))}." for cause in causes)
        return cls(
            f'<div id="pg-fault" role="alert"><b>No result.</b> {said}</div>',
            meaning,
            tuple(at_fault),
        )


@dataclass(frozen=True)
class Answer:
    """What a calculator's inputs lead to, and what to draw around it."""

    result: Result | NoResult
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
    cite(condition.citation)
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
    # The styles set these four side by side, or on a phone put the answer above the inputs.
    with st.container(key="pg-calculator"):
        with st.container(key="pg-inputs"):
            answer = ask(condition, active_model(condition))
        result = answer.result
        st.html(_headline_html(result))
        meaning = result.card.meaning if isinstance(result, Result) else result.meaning
        style = "pg-result " * isinstance(result, Result)
        st.html(f'<div class="{style}pg-meaning">{meaning}</div>')
        with st.container(key="pg-details"):
            if isinstance(result, Result):
                st.html(f'<div class="pg-result">{result.card.details}</div>')
            if answer.under_card:
                answer.under_card()
    # The container keeps what follows in place whether or not there is a result.
    with st.container():
        if isinstance(result, Result):
            take_away(result)
    if answer.under_note:
        answer.under_note()


def _headline_html(result: Result | NoResult) -> str:
    if isinstance(result, Result):
        return (
            f'<div class="pg-headline"><div class="pg-result">{result.card.headline}</div>'
            '<button type="button" title="Copy a line for the notes">Copy</button></div>'
        )
    at_fault = as_attribute([browser_key(key) for key in result.at_fault])
    return f'<div class="pg-headline" data-at-fault="{at_fault}">{result.headline}</div>'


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
        account or _no_result(condition, model, patient),
        under_card=partial(what_if, condition, model, patient) if account else None,
        under_note=partial(extra, patient if account else None) if extra else None,
    )


def _no_result(condition: Condition, model: RiskModel, patient: Patient) -> NoResult:
    question = f"<p>{escape(condition.question)}</p>" * bool(condition.audience)
    meaning = question + evidence_html(model.evidence)
    if problems := patient.problems:
        named = {name: condition.input(name) for name in problems if name}
        causes = (f"{named[n].label}: {cause}" if n else cause for n, cause in problems.items())
        keys = (control_key(condition, field) for field in named.values())
        return NoResult.refusal(causes, meaning, keys)
    *others, last = (f"<b>{escape(condition.input(name).label)}</b>" for name in patient.missing)
    needed = f"{', '.join(others)} and {last}" if others else last
    example = ", or try an example" * bool(condition.examples)
    return NoResult(f"<div>Enter {needed} to see a result{example}.</div>", meaning)
