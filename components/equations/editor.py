"""The page on which a published model is typed in or opened, and this tab's models are listed."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from prognostica.components.calculator import page_of
from prognostica.components.cohort.files import download, upload
from prognostica.components.equations.answers import OWN_UNIT, input_names, to_answers, to_entries
from prognostica.components.equations.take_away import equation_downloads
from prognostica.components.frame import evidence_badge, plain, plain_label
from prognostica.components.loading import (
    active_model,
    add_condition,
    own_conditions,
    remove_condition,
)
from prognostica.components.navigation import tool
from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition
from prognostica.models.core.equations.typed import read_entries, typed_condition
from prognostica.models.core.follow_up import DAYS_IN
from prognostica.models.core.saved import model_file

_KINDS = {"logistic": "Logistic", "cox": "Cox", "points": "Points"}
_RULES = {
    "logistic": "Risk = 1 / (1 + exp(−equation)). Include the intercept.",
    "cox": "Risk = 1 − baseline survival ^ exp(equation). Centre it as the paper does.",
    "points": "The equation is the total of points.",
}
_SYNTAX = (
    "Use `+ - * / ^`, `log`, `exp`, `sqrt`, `min`, `max` and `rcs(x, knot, knot, knot)`. "
    'A comparison such as `(20 < size <= 50)` or `(sex == "male")` counts 1 when true.'
)
_BOX, _REFUSAL, _ADDED = "typed.", "typed_refusal", "typed_added"


def draw() -> None:
    """This tab's models, the uploader, then the form."""
    for condition in own_conditions().values():
        with st.container(border=True, gap="xsmall"):
            _card(condition)
    label = "Open a model: a TOML file, or a model file that was saved earlier"
    upload(label, "typed_file", None, model_file.MAX_BYTES, _open)
    st.header("Or type one in", anchor=False)
    _form()


def _card(condition: Condition) -> None:
    model = active_model(condition)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(condition.title)}**", width="content")
        evidence_badge(model.evidence)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(page_of(condition), label="Open the calculator")
        if st.button("Use on your patients", key=f"use {condition.name}"):
            st.session_state["cohort_condition"] = condition.name
            st.switch_page(tool("cohort"))
        equation_downloads(condition, model)
        if isinstance(condition, model_file.SavedModel):
            content = condition.content
            download("Model file", lambda: content, f"{condition.name}-model.json")
        key = f"remove {condition.name}"
        st.button("Remove", key, on_click=remove_condition, args=(condition.name,))


def _form() -> None:
    with st.grid(2, min_column_width=300):
        _box("Title", "title", placeholder="Recurrence after breast cancer surgery")
        _box("Outcome", "outcome", placeholder="Recurrence or death within five years")
        _box("Source", "citation", placeholder="Authors, journal and year")
        _box("Who it is for", "audience", placeholder="Optional")
    st.session_state.setdefault(f"{_BOX}kind", "logistic")
    with st.grid(4, min_column_width=160):
        shown = _KINDS.__getitem__
        kind = st.selectbox("Kind", _KINDS, format_func=shown, **_kept("kind"))
        _box("Horizon", "horizon", placeholder="5" if kind == "cox" else "Optional")
        st.selectbox("Horizon in", [*DAYS_IN, OWN_UNIT], **_kept("horizon_unit"))
        if kind == "cox":
            _box("Baseline survival", "baseline_survival", placeholder="At the horizon, 0 to 1")
    example = "0.34 * (size > 20) + 0.3 * log(nodes + 1)"
    equation = st.text_area("Equation", placeholder=example, **_kept("equation"))
    st.caption(f"{_RULES[kind]} {_SYNTAX}")
    _inputs(equation or "")
    if kind == "points":
        st.text_area(
            "Risk at each total",
            placeholder="0 = 0.02\n1 to 2 = 0.09\n3 or more = 0.31",
            help="With a 95% interval, write 0 = 0.02, 0.01, 0.04.",
            **_kept("risks"),
        )
    _further(kind)
    if refusal := st.session_state.pop(_REFUSAL, ""):
        st.error(plain(refusal))
    added = own_conditions().get(st.session_state.get(_ADDED, ""))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Make the calculator", type="primary", on_click=_add)
        st.button("Clear the form", on_click=_fill, args=({},))
        if added:
            st.page_link(page_of(added), label=f"Ready: open {plain(added.short_title)}")
    st.caption("Check it against a worked example in its source before you rely on it.")


def _inputs(equation: str) -> None:
    try:
        names = input_names(equation)
    except InputError as error:
        st.warning(plain(str(error)))
        return
    if not names:
        st.caption("Each input that the equation names will be listed here.")
    for name in names:
        with st.grid(4, min_column_width=160):
            of = plain_label(name)
            _box(f"Values of {of}", f"values.{name}", placeholder="0 to 60, or: no, yes")
            _box(f"Label of {of}", f"label.{name}", placeholder="Optional")
            _box(f"Unit of {of}", f"unit.{name}", placeholder="Optional")
            _box(f"If {of} is blank", f"if_blank.{name}", placeholder="Give no risk")


def _further(kind: str) -> None:
    with st.expander("Optional: the average risk, an interval, and your table's columns"):
        with st.grid(4, min_column_width=160):
            _box("Average risk in the study", "average_risk", placeholder="0 to 1")
            _box("Outcome column", "outcome_column", placeholder="outcome")
            _box("Time column", "time_column", placeholder="follow_up_years")
            st.selectbox("Time column in", ["", *DAYS_IN], **_kept("time_unit"))
        if kind != "points":
            st.text_area(
                "Covariance of the constant and each term in order, a row to a line",
                help="For a Cox model the constant is the log of the baseline cumulative hazard. "
                "Without a covariance, no interval is shown.",
                **_kept("covariance"),
            )


def _box(label: str, name: str, placeholder: str) -> None:
    st.text_input(label, placeholder=placeholder, autocomplete="off", **_kept(name))


def _kept(name: str) -> dict[str, Any]:
    return {"key": _BOX + name, "persist_state": "session"}


def _answers() -> dict[str, str]:
    keys = [str(key) for key in st.session_state if str(key).startswith(_BOX)]
    return {key.removeprefix(_BOX): st.session_state[key] for key in keys}


def _fill(answers: Mapping[str, str]) -> None:
    blank = dict.fromkeys(_answers(), "") | {"kind": "logistic", "horizon_unit": "years"}
    st.session_state.update({_BOX + name: text for name, text in {**blank, **answers}.items()})
    st.session_state[_ADDED] = ""


def _add() -> None:
    try:
        condition = typed_condition(to_entries(_answers()))
    except InputError as error:
        st.session_state[_REFUSAL] = str(error)
        return
    # Correcting a slip must not leave the wrong calculator beside the right one.
    earlier = own_conditions().get(st.session_state.get(_ADDED, ""))
    if earlier and earlier.title == condition.title and earlier.name != condition.name:
        remove_condition(earlier.name)
    _keep(condition)


def _keep(condition: Condition) -> None:
    if condition.name not in own_conditions():
        add_condition(condition)
    st.session_state[_ADDED] = condition.name


def _open(content: bytes, filename: str) -> None:
    if not content.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
        entries = read_entries(content)
        condition = typed_condition(entries)
        _fill(to_answers(entries))
        _keep(condition)
    elif isinstance(found := model_file.condition_in(content), Condition):
        add_condition(model_file.SavedModel.of(content, found))
    else:
        raise InputError(f"This model file is for {found}. Load it under Your patients, at Use.")
