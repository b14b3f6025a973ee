"""The editor of one input: its codes, its unit, or the dates that give it."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components.cohort.opening import remap
from prognostica.components.cohort.workspace import Workspace, callback
from prognostica.components.frame import plain
from prognostica.data.codings import ASK
from prognostica.data.dates import is_duration
from prognostica.data.fields import Field
from prognostica.data.judging import distinct_cells, meanings
from prognostica.data.mapping import DATE_ORDERS, Source
from prognostica.data.values import cell_key, other_units, parse_answers

_MOST_CELLS = 24
_UNDECIDED = "\0"
_COLUMN, _SPAN, _DATED = "A column", "The time between two dates", "Yes if there is a date"
_MARKS = {"": "As the column shows", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def in_words(workspace: Workspace) -> dict[str | None, str]:
    """Each header, with its title if a dictionary gives one."""
    titles = {header: coding.title for header, coding in workspace.table.codings.items()}
    return {
        header: f"{header}: {titles[header]}" if titles.get(header) else header
        for header in workspace.written.cells
    }


def draw_coding(workspace: Workspace, field: Field, place: str) -> None:
    """`place` tells apart two editors of one input."""
    source = workspace.mapped.sources.get(field.name, Source())
    stem = workspace.key(f"{place}:{field.name}:")
    ways = [_COLUMN] + [_SPAN] * is_duration(field) + [_DATED] * field.is_yes_no
    way = _SPAN if source.start else _DATED if source.has_date else _COLUMN
    # A problem with a column's cells is not put right by taking another.
    if len(ways) > 1 and place == "adjust":
        way = st.radio("Read from", ways, ways.index(way), key=stem + "way", horizontal=True)
    if way == _COLUMN and not source.column:
        st.caption("Choose its column above first.")
        return
    with st.form(stem + "form", border=False):
        if way == _COLUMN:
            _cells(workspace, field, source, stem)
        else:
            _dates(workspace, source, stem, span=way == _SPAN)
        with st.container(horizontal=True):
            apply = callback(workspace, _apply, field.name, stem, way)
            st.form_submit_button("Apply", type="primary", on_click=apply, key=stem + "apply")
            if not field.required:
                drop = callback(workspace, _leave_out, field.name)
                st.form_submit_button("Leave this input out", on_click=drop, key=stem + "drop")


def _cells(workspace: Workspace, field: Field, source: Source, stem: str) -> None:
    labels = meanings(workspace.table, source.column, field)
    listed = _listed(workspace, field)
    with st.grid(3, min_column_width=200):
        if not field.choices:
            if field.unit:
                units = ["", field.unit, *other_units(field)]
                units += [source.unit] * (source.unit not in units)
                st.selectbox(
                    "The column is in",
                    units,
                    units.index(source.unit),
                    format_func=lambda unit: unit or "Not stated",
                    key=stem + "unit",
                    help=field.range_hint or None,
                )
            at = list(_MARKS).index(source.decimal_mark)
            st.selectbox("Decimal mark", _MARKS, at, _MARKS.__getitem__, key=stem + "mark")
        for number, (cell, count, now) in enumerate(listed.itertuples(index=False)):
            options = {_UNDECIDED: "Not decided"} if now == _UNDECIDED else {}
            options |= {level.name: level.label for level in field.choices}
            if not field.choices and not parse_answers({field.name: cell}, [field])[1]:
                options[cell] = f"Really {cell}"
            options |= {"": "Unknown"}
            options.setdefault(now, now)
            label = f" ({labels[cell_key(cell)]})" if labels.get(cell_key(cell)) else ""
            name = f'"{cell[:40]}"{label}' if cell.strip() else "Blank"
            st.selectbox(
                plain(f"{name}, in {count:,} row{'s' * (count > 1)}"),
                options,
                list(options).index(now),
                format_func=options.__getitem__,
                key=f"{stem}cell{number}",
            )


def _listed(workspace: Workspace, field: Field) -> pd.DataFrame:
    """The cells that can be given a meaning: each with its `count`, and what it means `now`."""
    return workspace.latest(f"cells:{field.name}", (), partial(_list_cells, workspace, field))


def _list_cells(workspace: Workspace, field: Field) -> pd.DataFrame:
    source = workspace.mapped.sources[field.name]
    cells = distinct_cells(workspace.table, source.column, replace(field, required=False))
    faulty = cells["cause"] != ""
    if not field.choices:
        # A doubt about the unit or the decimal mark is no matter of single cells.
        whole = cells["cause"].str.contains(f"its unit {ASK}|^the column is in |the mark could")
        cells = cells[(faulty & ~whole) | cells["cell"].isin(source.values)]
    cells = cells.assign(faulty=faulty).sort_values(["faulty", "count"], ascending=False)
    cells = cells.head(_MOST_CELLS).sort_values("cell")
    now = [
        _UNDECIDED
        if cause
        else field.choices[int(value)].name
        if field.choices and pd.notna(value)
        else source.values.get(cell, "")
        for cell, value, cause in zip(cells["cell"], cells["value"], cells["cause"], strict=True)
    ]
    return cells[["cell", "count"]].assign(now=now)


def _dates(workspace: Workspace, source: Source, stem: str, *, span: bool) -> None:
    names = in_words(workspace)
    start = source.start if span else source.has_date
    with st.grid(3, min_column_width=200):
        st.selectbox(
            "From the date in" if span else "The date is in",
            names,
            list(names).index(start) if start else None,
            format_func=names.__getitem__,
            key=stem + "start",
            help=None if span else "A date means yes and a blank no, as with a date of death.",
        )
        if span:
            st.multiselect(
                "To the date in",
                names,
                source.end,
                format_func=names.__getitem__,
                key=stem + "end",
                help="The first that is filled counts: choose death, then last contact.",
            )
            orders = {"": "As the dates show"} | DATE_ORDERS
            at = list(orders).index(workspace.mapping.date_order)
            st.selectbox("Day and month", orders, at, orders.__getitem__, key=stem + "order")


def _apply(workspace: Workspace, name: str, stem: str, way: str) -> None:
    state, mapping = st.session_state, workspace.mapping
    start, end = state.get(stem + "start"), tuple(state.get(stem + "end", ()))
    if way == _COLUMN:
        source = _recoded(workspace, name, stem)
    elif way == _DATED and start:
        source = Source(has_date=start)
    elif start and end:
        source = Source(start=start, end=end)
        mapping = replace(mapping, date_order=state[stem + "order"])
    else:
        st.toast("Choose the columns that hold the dates.")
        return
    remap(workspace, mapping.with_source(name, source))


def _recoded(workspace: Workspace, name: str, stem: str) -> Source:
    state, source = st.session_state, workspace.mapped.sources[name]
    field = next(field for field in workspace.mapped.fields if field.name == name)
    values = dict(source.values)
    for number, (cell, _, now) in enumerate(_listed(workspace, field).itertuples(index=False)):
        chosen = state.get(f"{stem}cell{number}", now)
        # A column's codes are settled together. Of its words, only those changed are kept.
        if chosen != _UNDECIDED and (chosen != now or cell_key(cell).isdigit()):
            values[cell] = chosen
    unit, mark = state.get(stem + "unit", ""), state.get(stem + "mark", "")
    return replace(source, values=values, unit=unit, decimal_mark=mark)


def _leave_out(workspace: Workspace, name: str) -> None:
    remap(workspace, workspace.mapping.with_source(name, Source()))
