"""Opening an uploaded file under a mapping, and the choices that apply to a whole file."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from prognostica.components.cohort.workspace import (
    Refused,
    Workspace,
    open_workspace,
    refused_files,
)
from prognostica.components.frame import plain
from prognostica.data.errors import InputError
from prognostica.data.mapped import header_fields
from prognostica.data.mapping import TableMapping
from prognostica.data.tables import Table, read_table
from prognostica.models.core.condition import Condition
from prognostica.models.validation.cohort import cohort_fields


def open_file(
    condition: Condition, content: bytes, filename: str, mapping: TableMapping | None = None
) -> None:
    """Replace the user's table, or else keep it and offer the choices that might open this one."""
    mapping, own_format = mapping or TableMapping(), True
    try:
        table = condition.read_file and condition.read_file(
            io.BytesIO(content), mapping.conventions
        )
        own_format = False
        table = table or read_table(
            content,
            filename,
            header_fields(cohort_fields(condition), mapping),
            sheet=mapping.sheet or None,
            header_row=mapping.header_row or None,
        )
    except InputError as error:
        if not (own_format or "sheet" in str(error) or "header" in str(error)):
            refused_files().pop(condition.name, None)
            if mapping == TableMapping():
                raise
        refused_files()[condition.name] = Refused(
            filename, content, mapping, str(error), own_format
        )
        return
    _open(Workspace(condition, filename, table, mapping, content))


def remap(workspace: Workspace, mapping: TableMapping) -> None:
    """Read the same file under another mapping."""
    before = workspace.mapping
    moved = (mapping.sheet, mapping.header_row) != (before.sheet, before.header_row)
    if workspace.content and (moved or mapping.conventions != before.conventions):
        open_file(workspace.condition, workspace.content, workspace.filename, mapping)
    else:
        _open(replace(workspace, mapping=mapping))


def _open(workspace: Workspace) -> None:
    # A mapping that does not fit raises here, before the table in use is lost.
    _ = workspace.mapped
    open_workspace(workspace)


def draw_refusal(condition: Condition) -> None:
    """Why the last file could not be read, and what can be chosen about it."""
    if not (refused := refused_files().get(condition.name)):
        return
    st.error(plain(refused.reason))
    key = f"cohort_refused_{id(refused)}_{{}}".format
    with st.grid(4, min_column_width=220):
        retry = partial(_retry, condition, key)
        if refused.own_format:
            draw_conventions(condition, refused.mapping, key, retry)
        else:
            st.text_input("Sheet", refused.mapping.sheet, key=key("sheet"), on_change=retry)
            draw_header_row(refused.mapping.header_row or None, key, retry)


def draw_conventions(
    condition: Condition, mapping: TableMapping, key: Callable[[str], str], act: Callable[[], None]
) -> None:
    """A list for each way in which a table may name things."""
    for field in condition.conventions:
        labels = {"": "Not stated"} | {level.name: level.label for level in field.levels}
        chosen = mapping.conventions.get(field.name, "")
        st.selectbox(
            field.label,
            labels,
            list(labels).index(chosen) if chosen in labels else 0,
            format_func=labels.__getitem__,
            key=key(field.name),
            help=field.help,
            on_change=act,
        )


def draw_header_row(row: int | None, key: Callable[[str], str], act: Callable[[], None]) -> None:
    """The row that names the columns."""
    text = "As a spreadsheet numbers it. Leave it blank to have it found."
    st.number_input("Header row", 1, value=row, key=key("header_row"), help=text, on_change=act)


def chosen_options(
    condition: Condition, mapping: TableMapping, key: Callable[[str], str], table: Table | None
) -> TableMapping:
    """The mapping with what the user has changed of the choices for the whole file."""
    state = st.session_state
    conventions = {
        field.name: state.get(key(field.name), mapping.conventions.get(field.name))
        for field in condition.conventions
    }
    mapping = replace(
        mapping,
        conventions={name: value for name, value in conventions.items() if value},
        event=state.get(key("event"), mapping.event),
    )
    sheet, row = (table.sheet, table.header_row) if table else (mapping.sheet, mapping.header_row)
    if state.get(key("sheet"), sheet) != sheet:
        # Another sheet has its own header and columns.
        fields = {} if table else mapping.fields
        return replace(mapping, sheet=state[key("sheet")], header_row=0, fields=fields)
    if state.get(key("header_row"), row) != row:
        return replace(mapping, header_row=state[key("header_row")] or 0)
    return mapping


def _retry(condition: Condition, key: Callable[[str], str]) -> None:
    if refused := refused_files().get(condition.name):
        mapping = chosen_options(condition, refused.mapping, key, None)
        try:
            open_file(condition, refused.content, refused.filename, mapping)
        except InputError as error:
            refused_files()[condition.name] = replace(refused, mapping=mapping, reason=str(error))
