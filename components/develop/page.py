"""From a table to a calculator: load, plan, count the patients, compare, and use."""

from functools import partial

import streamlit as st

from prognostica.components.cohort import tables, update
from prognostica.components.cohort.files import upload
from prognostica.components.cohort.mapping import file_choices
from prognostica.components.cohort.opening import draw_refusal, open_file
from prognostica.components.cohort.steps import clear_button
from prognostica.components.cohort.workspace import Workspace, held_workspace
from prognostica.components.develop.plan import choose_plan
from prognostica.components.develop.result import draw_result
from prognostica.components.frame import plain
from prognostica.components.performance.tables import STYLES, table_html
from prognostica.data.errors import InputError
from prognostica.data.tables import MAX_BYTES, SUFFIXES
from prognostica.models.training.jobs import Job
from prognostica.models.training.methods import MAX_ROWS
from prognostica.models.training.study import UNPLANNED, Plan, Study
from prognostica.models.training.update import Settings, threshold_for, usual_repeats


def draw() -> None:
    """Each part appears once those above it are settled."""
    st.html(f"<style>{STYLES}</style>")
    workspace = held_workspace(UNPLANNED.name)
    if workspace:
        with st.container(horizontal=True, vertical_alignment="center"):
            rows, columns = workspace.table.cells.shape
            name, notes = plain(workspace.filename), plain(" ".join(workspace.table.notes))
            st.markdown(f"**{name}**: {rows:,} rows, {columns:,} columns. {notes}")
            clear_button()
    draw_refusal(UNPLANNED)
    with st.expander("Load another table, or another part of it") if workspace else st.container():
        label = f"Your table, with a row for each patient and up to {MAX_ROWS:,} rows"
        upload(label, "develop_table", SUFFIXES, MAX_BYTES, partial(open_file, UNPLANNED))
        if workspace:
            file_choices(workspace)
    if not workspace:
        return
    plan = choose_plan(workspace)
    study = workspace.latest("study", repr(plan), partial(_study, workspace, plan))
    if isinstance(study, Study):
        _enough(study)
        _compare(workspace, study)
    elif study:
        st.error(plain(study))


def _study(workspace: Workspace, plan: Plan | None) -> Study | str:
    """The study, or why there is none. Results from an earlier plan must not stand beside it."""
    update.discard(workspace)
    try:
        return Study.of(workspace.table, plan) if plan else ""
    except InputError as error:
        return str(error)


def _enough(study: Study) -> None:
    size = study.sample_size
    st.header("2. Are there enough patients?", anchor=False)
    (st.success if size.enough else st.warning)(f"{size.verdict} {size.validation_verdict}")
    for note in study.cohort.notes:
        st.warning(plain(note))
    with st.grid(3, min_column_width=260):
        st.html(tables.flow_html(study.cohort))
        for title, needed in (("To develop", size.development), ("To validate", size.validation)):
            rows = [(criterion, f"{count:,}") for criterion, count in needed.items()]
            st.html(table_html(["Criterion", "Patients"], rows, title))
    st.caption(f"{size.assumptions} {plain(' '.join(study.notes))}")


def _compare(workspace: Workspace, study: Study) -> None:
    st.header("3. Compare the models", anchor=False)
    cohort, job = study.cohort, workspace.job
    if job and not job.status.ended.is_set():
        update.progress(workspace)
    elif workspace.update:
        draw_result(workspace, study, workspace.update)
    else:
        if job and job.status.error:
            st.error(plain(job.status.error))
        st.markdown(
            "Penalised regression with splines, XGBoost and a random forest are each tested on "
            "patients that they were not fitted to. Regression is recommended unless another is "
            "clearly better."
        )
        if st.button("Develop the model", type="primary"):
            workspace.job = Job(
                cohort, Settings(usual_repeats(cohort.cases), threshold_for(cohort))
            )
            st.rerun()
