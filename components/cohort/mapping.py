"""The mapping: which column gives each input, and the files that say so."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from prognostica.components.cohort.coding import draw_coding, in_words
from prognostica.components.cohort.files import download, upload
from prognostica.components.cohort.opening import (
    chosen_options,
    draw_conventions,
    draw_header_row,
    remap,
)
from prognostica.components.cohort.workspace import Workspace, callback
from prognostica.components.frame import plain, plain_label
from prognostica.data import redcap
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.mapping import MAX_BYTES, Source, read_mapping

_OPEN = "cohort_mapping_open"
_FROM_DATES = "\0dates"


def draw_mapping(workspace: Workspace) -> None:
    """Every choice, folded away unless one is needed or has just been made."""
    fields, headers = workspace.mapped.fields, list(workspace.written.cells)
    title = (
        f"Mapping: {len(headers) - len(workspace.spare)} of your {len(headers)} columns are used"
    )
    needed = bool(workspace.unmatched or workspace.mapped.doubts)
    if st.session_state.pop(_OPEN, False):
        st.session_state[workspace.key("open")] = True
    with st.expander(title, expanded=needed or workspace.key("open") in st.session_state):
        file_choices(workspace)
        with st.grid(4, min_column_width=220):
            for field in fields:
                _column(workspace, field)
        adjustable = {field.name: field for field in fields if field.kind is not Kind.TEXT}
        name = st.selectbox(
            "Codes, units and dates",
            adjustable,
            index=None,
            format_func=lambda option: adjustable[option].label,
            placeholder="Choose an input to adjust",
            key=workspace.key("adjusted"),
            width=380,
        )
        if name:
            with st.container(border=True):
                draw_coding(workspace, adjustable[name], "adjust")
        saved, dictionary = st.columns(2, gap="large")
        with saved:
            accept = callback(workspace, _use_mapping)
            upload("A saved mapping", "cohort_mapping", ["json"], MAX_BYTES, accept)
        if not redcap.needs_dictionary(workspace.table):
            with dictionary:
                ask_dictionary(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        text = workspace.mapped.to_save().to_json()
        download("Save the mapping", lambda: text, f"{workspace.condition.name}-mapping.json")
        st.caption("For next month's export, here or with `--map`. It holds no patient's row.")
    if workspace.spare:
        names = ", ".join(workspace.spare[:12]) + ", and more" * (len(workspace.spare) > 12)
        st.caption(f"Not used by the model, but kept for downloads and subgroups: {plain(names)}.")


def ask_dictionary(workspace: Workspace) -> None:
    """The uploader of a REDCap data dictionary."""
    accept, limit = callback(workspace, _use_dictionary), redcap.MAX_DICTIONARY_BYTES
    label, kinds = "A REDCap data dictionary, or a SAS catalogue", ["csv", "xlsx", "sas7bcat"]
    upload(label, "cohort_dictionary", kinds, limit, accept)


def file_choices(workspace: Workspace) -> None:
    """The sheet, the header row and whatever else applies to the whole file."""
    table, mapping, key = workspace.written, workspace.mapping, _option_key(workspace)
    act = callback(workspace, _choose_for_file)
    with st.grid(4, min_column_width=220):
        if workspace.content and len(table.sheets) > 1 and table.sheet:
            at = table.sheets.index(table.sheet)
            st.selectbox("Sheet", table.sheets, at, key=key("sheet"), on_change=act)
        if workspace.content and table.header_row:
            draw_header_row(table.header_row, key, act)
        if len(events := ["", *redcap.events(table)]) > 2:
            st.selectbox(
                "REDCap event",
                events,
                events.index(mapping.event),
                format_func=lambda event: event or "Each at which the inputs were assessed",
                key=key("event"),
                on_change=act,
            )
        draw_conventions(workspace.condition, mapping, key, act)


def _option_key(workspace: Workspace) -> Callable[[str], str]:
    return workspace.key("file:{}").format


def _column(workspace: Workspace, field: Field) -> None:
    source = workspace.mapped.sources.get(field.name, Source())
    names: dict[str | None, str] = {None: "(not in the table)"}
    if source.headers and not source.column:
        names[_FROM_DATES] = f"From {' and '.join(source.headers)}"
    names |= in_words(workspace)
    shown = plain_label if workspace.condition.declared else str
    st.selectbox(
        shown(field.label) + " (required)" * field.required,
        names,
        list(names).index(source.column or (_FROM_DATES if source.headers else None)),
        format_func=names.__getitem__,
        key=workspace.key(field.name),
        help=shown(field.help) or None,
        on_change=callback(workspace, _rematch, field.name),
    )


def _rematch(workspace: Workspace, name: str) -> None:
    header = st.session_state.get(workspace.key(name), _FROM_DATES)
    if header != _FROM_DATES:
        st.session_state[_OPEN] = True
        remap(workspace, workspace.mapping.with_source(name, Source(header or "")))


def _choose_for_file(workspace: Workspace) -> None:
    st.session_state[_OPEN] = True
    key, condition = _option_key(workspace), workspace.condition
    try:
        remap(workspace, chosen_options(condition, workspace.mapping, key, workspace.written))
    except InputError as error:
        st.toast(plain(str(error)))


def _use_mapping(workspace: Workspace, content: bytes, filename: str) -> None:
    mapping = read_mapping(content)
    for field in workspace.condition.conventions:
        names = [level.name for level in field.levels]
        if mapping.conventions.get(field.name, names[0]) not in names:
            raise InputError(f"The mapping's {field.name} must be {' or '.join(names)}.")
    dictionary = {**mapping.dictionary, **workspace.mapping.dictionary}
    remap(workspace, replace(mapping, dictionary=dictionary))


def _use_dictionary(workspace: Workspace, content: bytes, filename: str) -> None:
    dictionary = redcap.read_dictionary(content, filename)
    remap(workspace, replace(workspace.mapping, dictionary=dictionary))
