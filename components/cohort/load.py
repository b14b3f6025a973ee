"""Step 1: load a table, match its columns, and see how it was read."""

import io
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components.cohort.files import download_table, upload
from prognostica.components.cohort.steps import go_to
from prognostica.components.cohort.workspace import (
    Workspace,
    callback,
    current_workspace,
    open_workspace,
)
from prognostica.components.frame import plain
from prognostica.components.performance.tables import table_html
from prognostica.data import tables
from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.values import parse_table
from prognostica.models.core.condition import Condition
from prognostica.models.core.outcomes import outcome_fields
from prognostica.models.validation.cohort import PATIENT_ID, cohort_fields
from prognostica.models.validation.examples import (
    EXAMPLE_ROWS,
    column_guide,
    example_table,
    template,
)

_PREVIEW_ROWS = 200
_LISTED_PROBLEMS = 20_000


def draw(condition: Condition) -> None:
    """The uploader, then what was understood."""
    workspace = current_workspace(condition)
    if workspace:
        _account(workspace)
    with st.expander("Load another table") if workspace else st.container():
        _sources(condition)
    if not workspace:
        guide = column_guide(condition)
        caption = "The columns. Other usual headers and spellings are understood too."
        st.html(table_html(list(guide.columns), guide.to_numpy().tolist(), caption))


def _sources(condition: Condition) -> None:
    own, samples = st.columns(2, gap="large")
    with own:
        types = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls"]
        label = f"Your table, with up to {tables.MAX_ROWS:,} rows"
        upload(label, "cohort_table", types, tables.MAX_BYTES, partial(_open_file, condition))
    with samples:
        st.markdown(f"No table yet? Fill in the template, or try {EXAMPLE_ROWS} simulated rows.")
        st.button("Try the simulated example", on_click=_open_example, args=(condition,))
        with st.container(horizontal=True):
            download_table("Template", partial(template, condition), f"{condition.name}-template")
        with st.container(horizontal=True):
            stem = f"{condition.name}-simulated-example"
            download_table("Example", partial(example_table, condition), stem)


def _open_file(condition: Condition, content: bytes, filename: str) -> None:
    own = condition.read_file and condition.read_file(io.BytesIO(content), {})
    _open(
        condition, filename, own or tables.read_table(content, filename, cohort_fields(condition))
    )


def _open_example(condition: Condition) -> None:
    _open(condition, "Simulated example", tables.Table.from_rows(example_table(condition)))


def _open(condition: Condition, filename: str, table: tables.Table) -> None:
    """A field that two columns could be is left for the user to match."""
    headers, doubts = list(table.cells.columns), []
    clear: list[Field] = []
    for field in cohort_fields(condition):
        try:
            match_columns(headers, [*clear, field])
            clear.append(field)
        except InputError:
            doubts.append(f"More than one column could be {field.label}, so none was chosen.")
    match = match_columns(headers, clear)
    open_workspace(Workspace(condition, filename, table, match, doubt=" ".join(doubts)))


def _account(workspace: Workspace) -> None:
    count = len(workspace.table.cells)
    st.header(plain(workspace.filename), anchor=False)
    if workspace.unmatched:
        needed = " and ".join(workspace.unmatched)
        st.warning(f"No row can be scored until a column is matched to **{needed}**, below.")
    else:
        usable = int(workspace.rows.usable.sum())
        outcomes = (
            f"{len(workspace.cohort):,} of those have a known outcome."
            if workspace.has_outcome
            else "No column holds the outcome, which only validating and updating need."
        )
        notes = " ".join(map(plain, workspace.table.notes))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{usable:,} of {count:,} rows can be scored.** {outcomes} {notes}")
            go_to("score", "Next: score every row")
    if workspace.doubt:
        st.warning(workspace.doubt)
    if workspace.has_outcome and not workspace.unmatched:
        for note in filter(None, [workspace.cohort.refusal, *workspace.cohort.notes]):
            st.warning(plain(note))
    _matching(workspace)
    if not workspace.unmatched:
        problems, preview = workspace.latest("reading", (), partial(_reading, workspace))
        if len(problems):
            st.subheader(f"Problems ({len(problems):,})", anchor=False)
            if len(problems) > _LISTED_PROBLEMS:
                st.caption(f"The first {_LISTED_PROBLEMS:,} are listed.")
            st.dataframe(
                problems.head(_LISTED_PROBLEMS),
                hide_index=True,
                height="content" if len(problems) < 7 else 250,
                column_config={
                    "Row": st.column_config.Column(width=50),
                    "Problem": st.column_config.Column(width=760),
                },
                alt="Each problem, by row and column",
            )
        st.subheader("As understood", anchor=False)
        if count > _PREVIEW_ROWS:
            st.caption(f"The first {_PREVIEW_ROWS} rows. Row numbers are those of your file.")
        st.dataframe(preview, hide_index=True, height=250, alt="The table as it was understood")


def _matching(workspace: Workspace) -> None:
    fields, headers = cohort_fields(workspace.condition), list(workspace.table.cells.columns)
    used = len(headers) - len(workspace.spare)
    title = f"Column match: {used} of your {len(headers)} columns are used"
    opened = bool(
        workspace.unmatched or workspace.doubt or st.session_state.pop("cohort_rematched", False)
    )
    with st.expander(title, expanded=opened), st.grid(4, min_column_width=220):
        for field in fields:
            matched = workspace.match.get(field.name)
            st.selectbox(
                field.label + " (required)" * field.required,
                [None, *headers],
                0 if matched is None else headers.index(matched) + 1,
                format_func=lambda header: header or "(not in the table)",
                key=workspace.key(field.name),
                help=field.help or None,
                on_change=callback(workspace, _rematch, field.name),
            )
        for field in workspace.condition.conventions:
            labels = {"": "Not stated"} | {level.name: level.label for level in field.levels}
            st.selectbox(
                field.label,
                labels,
                list(labels).index(workspace.conventions.get(field.name, "")),
                format_func=labels.__getitem__,
                key=workspace.key(field.name),
                help=field.help,
                on_change=callback(workspace, _set_convention, field.name),
            )
    if workspace.spare:
        names = ", ".join(workspace.spare[:12]) + ", and more" * (len(workspace.spare) > 12)
        st.caption(f"Not used by the model, but kept for downloads and subgroups: {plain(names)}.")


def _rematch(workspace: Workspace, name: str) -> None:
    header = st.session_state.get(workspace.key(name), workspace.match.get(name))
    match = {other: h for other, h in workspace.match.items() if other != name and h != header}
    st.session_state["cohort_rematched"] = True
    open_workspace(replace(workspace, match=match | ({name: header} if header else {}), doubt=""))


def _set_convention(workspace: Workspace, name: str) -> None:
    st.session_state["cohort_rematched"] = True
    chosen = {**workspace.conventions, name: st.session_state.get(workspace.key(name), "")}
    open_workspace(replace(workspace, conventions={k: v for k, v in chosen.items() if v}))


def _reading(workspace: Workspace) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every problem, and the first rows in words."""
    condition, table, match = workspace.condition, workspace.table, workspace.match
    further = [f for f in outcome_fields(condition) if f.name not in workspace.rows.values]
    parsed = parse_table(table, further, match)
    found = pd.concat([workspace.rows.problems, parsed.problems]).drop_duplicates()
    found = found.sort_values("row", kind="stable", ignore_index=True).astype({"cause": "str"})
    faulty = set(zip(found["row"], found["field"], strict=True))
    for name in match:
        # A problem that is found later than parsing names its field in the text.
        named = found["cause"].str.startswith(f"{name}: ")
        found["field"] = found["field"].mask(named, name)
        found["cause"] = found["cause"].str.removeprefix(f"{name}: ")
    problems = pd.DataFrame(
        {
            "Row": table.lines[found["row"].to_numpy()],
            "Column": [match.get(name, "Whole row") for name in found["field"]],
            "Problem": found["cause"].to_numpy(),
        }
    )
    values = workspace.rows.values.head(_PREVIEW_ROWS).join(parsed.values)
    if PATIENT_ID.name in match:
        values[PATIENT_ID.name] = table.cells[match[PATIENT_ID.name]]

    def in_words(field: Field) -> list[str]:
        cells = values[field.name].items()
        return [
            "See problems" if (row, field.name) in faulty else field.describe(v) for row, v in cells
        ]

    preview = pd.DataFrame({"Row": table.lines[:_PREVIEW_ROWS]})
    for field in cohort_fields(condition):
        if field.name in match:
            preview[field.label] = in_words(field)
    findings = values[list(condition.findings)].rename(columns=condition.findings)
    return problems, preview.join(findings)
