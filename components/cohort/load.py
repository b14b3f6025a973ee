"""Step 1: load a table, map its columns, and see how it was read."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components.cohort.coding import draw_coding
from prognostica.components.cohort.files import download_table, upload
from prognostica.components.cohort.mapping import ask_dictionary, draw_mapping
from prognostica.components.cohort.opening import draw_refusal, open_file
from prognostica.components.cohort.steps import go_to
from prognostica.components.cohort.workspace import Workspace, current_workspace, open_workspace
from prognostica.components.frame import plain
from prognostica.components.performance.tables import table_html
from prognostica.data import redcap, tables
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_table
from prognostica.data.problems import Problem, by_field, group_problems, lending_rows
from prognostica.models.core.condition import Condition
from prognostica.models.core.outcomes import outcome_fields
from prognostica.models.core.scoring import idle_fields
from prognostica.models.validation.cohort import PATIENT_ID
from prognostica.models.validation.examples import (
    EXAMPLE_ROWS,
    column_guide,
    example_table,
    template,
)

_PREVIEW_ROWS = 200
_CAUSES_SHOWN = 4


@dataclass(frozen=True)
class _Reading:
    """What is shown of how a table was read."""

    problems: list[Problem]
    distributions: list[list[str]]
    preview: pd.DataFrame


def draw(condition: Condition) -> None:
    """The uploader, then what was understood."""
    workspace = current_workspace(condition)
    draw_refusal(condition)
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
        types = list(tables.SUFFIXES) + ["vcf", "gz"] * bool(condition.read_file)
        label = f"Your table, with up to {tables.MAX_ROWS:,} rows"
        upload(label, "cohort_table", types, tables.MAX_BYTES, partial(open_file, condition))
    with samples:
        example = f", or try {EXAMPLE_ROWS} simulated rows" * condition.has_examples
        st.markdown(f"No table yet? Fill in the template{example}.")
        if condition.has_examples:
            st.button("Try the simulated example", on_click=_open_example, args=(condition,))
        with st.container(horizontal=True):
            download_table("Template", partial(template, condition), f"{condition.name}-template")
        if condition.has_examples:
            with st.container(horizontal=True):
                stem = f"{condition.name}-simulated-example"
                download_table("Example", partial(example_table, condition), stem)


def _open_example(condition: Condition) -> None:
    table = tables.Table.from_rows(example_table(condition))
    open_workspace(Workspace(condition, "Simulated example", table))


def _account(workspace: Workspace) -> None:
    count = len(workspace.table.cells) - len(lending_rows(workspace.table))
    st.header(plain(workspace.filename), anchor=False)
    if workspace.unmatched:
        needed = " and ".join(map(plain, workspace.unmatched))
        st.warning(f"No row can be scored until a column is matched to **{needed}**, below.")
    else:
        usable = int(workspace.rows.usable.sum())
        if not usable:
            outcomes = "The problems below say why."
        elif workspace.has_outcome:
            outcomes = f"{len(workspace.cohort):,} of those have a known outcome."
        else:
            outcomes = "No column holds the outcome, which only validating and updating need."
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{usable:,} of {count:,} rows can be scored.** {outcomes}")
            if usable:
                go_to("score", "Next: score every row")
    if notes := [note for note in workspace.table.notes if note != redcap.RAW_EXPORT]:
        st.caption(" ".join(map(plain, notes)))
    if redcap.needs_dictionary(workspace.table):
        with st.container(border=True):
            st.markdown(f"**{redcap.RAW_EXPORT}** Add it here, or say below what each means.")
            ask_dictionary(workspace)
    for doubt in workspace.mapped.doubts.values():
        st.warning(plain(doubt))
    if workspace.unmatched:
        draw_mapping(workspace)
        return
    if workspace.has_outcome and workspace.rows.usable.any():
        for note in filter(None, [workspace.cohort.refusal, *workspace.cohort.notes]):
            st.warning(plain(note))
    reading = workspace.latest("reading", workspace.used, partial(_reading, workspace))
    _problems(workspace, reading.problems)
    draw_mapping(workspace)
    if reading.distributions:
        st.subheader("Your columns", anchor=False)
        headers = ["Input", "Your column", "Your rows", "Unknown", "The study"]
        caption = "Each column beside the study's. A large gap may mean another unit or coding."
        st.html(table_html(headers, reading.distributions, caption))
    st.subheader("As understood", anchor=False)
    if count > _PREVIEW_ROWS:
        st.caption(f"The first {_PREVIEW_ROWS} rows. Row numbers are those of your file.")
    st.dataframe(reading.preview, hide_index=True, height=250, alt="The table as it was understood")


def _problems(workspace: Workspace, problems: list[Problem]) -> None:
    """A card for each column, with its editor behind one button."""
    if problems:
        st.subheader("Problems", anchor=False)
    idle = idle_fields(workspace.condition, workspace.used or ())
    fields = {field.name: field for field in workspace.mapped.fields}
    for name in sorted(dict.fromkeys(one.field for one in problems), key=idle.__contains__):
        found, field = [one for one in problems if one.field == name], fields.get(name)
        title = f"**{plain(found[0].column or (field.label if field else 'Whole rows'))}**"
        if field and found[0].column:
            title += f", read as {plain(field.label)}"
        if name in idle:
            title += " :gray-badge[Blocks no row: the model does not use it]"
        lines = [f"- {plain(one.summary)}" for one in found[:_CAUSES_SHOWN]]
        if rest := sum(one.count for one in found[_CAUSES_SHOWN:]):
            lines.append(f"- Other causes in {rest:,} rows. The Score step gives each row's.")
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown("\n".join([title, *lines]), width="stretch")
            if field and found[0].column and field.kind is not Kind.TEXT:
                with st.popover("Fix", icon=":material/tune:", key=workspace.key(f"fix:{name}")):
                    draw_coding(workspace, field, "fix")


def _reading(workspace: Workspace) -> _Reading:
    condition, table, rows = workspace.condition, workspace.table, workspace.rows
    further = [f for f in outcome_fields(condition) if f.name not in rows.values]
    parsed = parse_table(table, further, workspace.match)
    outcomes = parsed.problems[parsed.problems["field"] != ""]
    found = by_field(pd.concat([rows.problems, rows.overlooked, outcomes]), workspace.mapped)
    values = rows.values.join(parsed.values).drop(index=lending_rows(table))
    fields = [field for field in workspace.mapped.fields if field.name in workspace.match]
    read = workspace.mapped.read
    distributions = [
        [
            field.title,
            ", ".join(read[field.name]),
            _distribution(field, values[field.name].dropna()),
            f"{values[field.name].isna().mean():.0%}",
            condition.case_mix.get(field.name, ""),
        ]
        for field in fields
        if field.kind is not Kind.TEXT
    ]
    first = values.head(_PREVIEW_ROWS)
    if PATIENT_ID.name in workspace.match:
        first[PATIENT_ID.name] = table.cells[workspace.match[PATIENT_ID.name]]
    shown = found[found["row"].isin(first.index)]
    faulty = set(zip(shown["row"], shown["field"], strict=True))
    preview = pd.DataFrame({"Row": table.lines[first.index]}, index=first.index)
    for field in fields:
        preview[field.label] = [
            "See problems" if (row, field.name) in faulty else field.describe(value)
            for row, value in first[field.name].items()
        ]
    findings = first[list(condition.findings)].rename(columns=condition.findings)
    problems = group_problems(found, workspace.mapped)
    return _Reading(problems, distributions, preview.join(findings))


def _distribution(field: Field, known: pd.Series) -> str:
    if known.empty:
        return "None read"
    if field.is_yes_no:
        return f"{known.mean():.0%} yes"
    if field.choices:
        shares = known.value_counts(normalize=True).sort_index()
        return ", ".join(f"{field.describe(code)} {share:.0%}" for code, share in shares.items())
    low, median, high = known.quantile([0.25, 0.5, 0.75])
    return f"Median {median:.4g} (quartiles {low:.4g} to {high:.4g})"
