"""A calculator's inputs, derived from its fields. Answers are text, read as a file's would be."""

from collections.abc import Container, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Any

import pandas as pd
import streamlit as st

from prognostica.components.frame import plain, plain_label
from prognostica.components.tab import browser_key
from prognostica.data.fields import Field, Kind
from prognostica.data.values import parse_answers
from prognostica.models.core.condition import Condition

UNKNOWN = "unknown"
_LONGEST_ROW_OF_BUTTONS = 14
_MOST_QUESTIONS_UNFOLDED = 2
_FEWEST_FOR_NONE = 3


def current_answers(condition: Condition) -> dict[str, str]:
    """What the form holds, by field name, whether or not each control is on screen."""
    state = st.session_state
    return {
        field.name: state.get(control_key(condition, field)) or "" for field in condition.inputs
    }


def typed_answers(condition: Condition) -> dict[str, str]:
    """What the server has received of each text box, by the box's key as the browser spells it."""
    keys = (control_key(condition, field) for field in condition.inputs if not field.choices)
    return {browser_key(key): st.session_state.get(key) or "" for key in keys}


def draw_form(condition: Condition, moving: Container[str]) -> None:
    """Draw every input. `moving` names those that the model uses."""
    _toolbar(condition)
    screening = condition.screening
    if len(screening) > _MOST_QUESTIONS_UNFOLDED:
        _folded(condition, f"Check eligibility ({len(screening)} questions)", screening)
    elif screening:
        _unfolded(condition, "Eligibility", screening, [])
    groups: dict[str, list[Field]] = {}
    for field in condition.fields:
        groups.setdefault(field.group or "Findings", []).append(field)
    for title, fields in groups.items():
        unused = [field for field in fields if field.name not in moving]
        if unused == fields:
            _folded(condition, f"{title} (not in the risk)", fields)
        else:
            _unfolded(condition, title, fields, unused)


def _unfolded(
    condition: Condition, title: str, fields: Sequence[Field], unused: Sequence[Field]
) -> None:
    st.html(f'<h2 class="pg-group">{escape(title)}</h2>')
    if len(fields) >= _FEWEST_FOR_NONE and all(field.kind is Kind.YES_NO for field in fields):
        keys = [control_key(condition, field) for field in fields]
        st.button(
            "None of these",
            key=f"pg-none.{keys[0]}",
            type="tertiary",
            on_click=lambda: st.session_state.update(dict.fromkeys(keys, "no")),
        )
    _grid(condition, fields, unused)


def _folded(condition: Condition, title: str, fields: Sequence[Field]) -> None:
    fold = st.expander(
        plain(title) if condition.declared else title,
        key=f"{condition.name}.{title}",
        on_change="rerun",
    )
    if fold.open:
        with fold:
            _grid(condition, fields, [])


def _toolbar(condition: Condition) -> None:
    key = f"{condition.name}.example"
    with st.container(horizontal=True):
        if condition.examples:
            st.menu_button(
                "Example patients",
                list(condition.examples),
                key=key,
                icon=":material/school:",
                on_click=lambda: _fill(condition, condition.examples[st.session_state[key]]),
            )
        st.button("Clear", icon=":material/backspace:", on_click=_fill, args=(condition, {}))


def _fill(condition: Condition, answers: Mapping[str, str]) -> None:
    values, _ = parse_answers(answers, condition.inputs)
    for field in condition.inputs:
        text, value = answers.get(field.name, ""), values[field.name]
        if field.choices:
            text = UNKNOWN if pd.isna(value) else field.choices[int(value)].name
        st.session_state[control_key(condition, field)] = text
        _clear_parts(condition, field)


def _grid(condition: Condition, fields: Sequence[Field], unused: Sequence[Field]) -> None:
    for wide, run in groupby(fields, key=_is_wide):
        together = list(run)
        with st.container(key=None if wide else f"grid.{control_key(condition, together[0])}"):
            for field in together:
                _control(condition, field, field in unused)


def _is_wide(field: Field) -> bool:
    return bool(field.parts) or any(level.help for level in field.levels)


def _control(condition: Condition, field: Field, unused: bool) -> None:
    shown = plain_label if condition.declared else str
    label = shown(field.title) + (" :small[· not in the risk]" if unused else "")
    shared: dict[str, Any] = {
        "key": control_key(condition, field),
        "help": shown(field.help) or None,
        "persist_state": "session",
    }
    if not field.choices:
        _number_box(condition, field, label, shared)
        return
    names = {level.name: level.label for level in field.choices} | {UNKNOWN: "Unknown"}
    st.session_state.setdefault(control_key(condition, field), UNKNOWN)
    if _is_wide(field):
        captions = [*(level.help for level in field.levels), ""]
        st.radio(label, names, format_func=names.__getitem__, captions=captions, **shared)
    elif sum(len(level.label) for level in field.choices) < _LONGEST_ROW_OF_BUTTONS:
        st.segmented_control(
            label,
            names,
            format_func=lambda name: shown(names[name]),
            required=True,
            width="stretch",
            **shared,
        )
    else:
        st.selectbox(label, names, format_func=names.__getitem__, **shared)


def _number_box(condition: Condition, field: Field, label: str, shared: dict[str, Any]) -> None:
    # A number_input keeps computing with the last valid value while it shows an invalid one.
    st.text_input(
        label,
        placeholder=f"{field.minimum:g} to {field.maximum:g}, required"
        if field.required
        else "Unknown",
        autocomplete="off",
        live="600ms",
        on_change=_clear_parts,
        args=(condition, field),
        **shared,
    )
    if field.parts and field.kind is Kind.INTEGER:
        _scoring_aid(condition, field)


def _scoring_aid(condition: Condition, field: Field) -> None:
    keys = _part_keys(condition, field)
    aid = st.expander(
        f"Score the {len(keys)} sites instead", key=f"{keys[0]}.aid", on_change="rerun"
    )
    if not aid.open:
        return

    state, total, summed = (
        st.session_state,
        control_key(condition, field),
        _summed_key(condition, field),
    )

    def add_up() -> None:
        scores = [state.get(key) for key in keys]
        # A site left blank is not a site scored 0, and a typed total stands until all are scored.
        if None not in scores:
            state[total], state[summed] = str(sum(score or 0 for score in scores)), True
        elif state.pop(summed, False):
            state[total] = ""

    def rest_are_zero() -> None:
        st.session_state.update({key: st.session_state.get(key) or 0 for key in keys})
        add_up()

    with aid:
        blank = sum(st.session_state.get(key) is None for key in keys)
        until = "The typed total stands until" if state.get(total) else "The total appears once"
        st.caption(field.help + f" {until} every site is scored; {blank} remain." * bool(blank))
        with st.container(key=f"grid.parts.{field.name}"):
            for part, key in zip(field.parts, keys, strict=True):
                st.segmented_control(
                    part,
                    range(int(field.maximum) // len(keys) + 1),
                    key=key,
                    on_change=add_up,
                    persist_state="session",
                    width="stretch",
                )
        st.button("Score the remaining sites 0", on_click=rest_are_zero, disabled=not blank)


def _clear_parts(condition: Condition, field: Field) -> None:
    st.session_state.update(dict.fromkeys(_part_keys(condition, field)))
    st.session_state.pop(_summed_key(condition, field), None)


def _summed_key(condition: Condition, field: Field) -> str:
    return f"{control_key(condition, field)}.summed"


def _part_keys(condition: Condition, field: Field) -> list[str]:
    return [f"{control_key(condition, field)}.{part}" for part in field.parts]


def control_key(condition: Condition, field: Field) -> str:
    """The key of a field's control."""
    return f"{condition.name}.{field.name}"
