"""A finished comparison: its recommendation, its calculator and its files."""

from functools import partial

import streamlit as st

from prognostica.components.calculator import page_of
from prognostica.components.cohort.files import download
from prognostica.components.cohort.update import draw_figures
from prognostica.components.cohort.workspace import Workspace
from prognostica.components.equations.take_away import equation_section
from prognostica.components.frame import plain
from prognostica.components.loading import add_condition, own_conditions
from prognostica.components.navigation import tool
from prognostica.components.performance.tables import table_html
from prognostica.models.core.saved.model_file import SavedModel
from prognostica.models.training import wording
from prognostica.models.training.study import Study
from prognostica.models.training.update import Update


def draw_result(workspace: Workspace, study: Study, update: Update) -> None:
    """The recommended model gets a calculator at once. Another can take its place."""
    cohort = study.cohort
    st.success(f"**Recommendation.** {wording.recommendation(update)}")
    for caution in wording.cautions(cohort, update):
        if caution not in cohort.notes:
            st.warning(plain(caution))
    labels = {name: update.candidates[name].method.label for name in update.files}
    method = st.radio(
        "The model behind the calculator, fitted to all of your table",
        labels,
        list(labels).index(update.recommended),
        labels.__getitem__,
        key=workspace.key(f"method {cohort.condition.name}"),
        persist_state="session",
        horizontal=True,
    )
    if method != update.recommended:
        st.caption("A model picked for the best figure in a list usually does worse on new rows.")
    content = update.files[method].encode()
    saved = workspace.latest("saved", content, partial(SavedModel.of, content, cohort.condition))
    if own_conditions().get(saved.name) is not saved:
        add_condition(saved)
        st.rerun()
    _take_away(saved)
    if rows := wording.by_centre(update, method):
        st.header("Leaving each centre out", anchor=False)
        cells = [list(row.values()) for row in rows]
        st.html(table_html(list(rows[0]), cells, f"{labels[method]}. {wording.CENTRES}"))
    draw_figures(workspace, cohort, update)


def _take_away(saved: SavedModel) -> None:
    content, model = saved.content, saved.load_model()
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Save the model", lambda: content, f"{saved.name}.json", primary=True)
        if st.button("Test it on other patients"):
            st.session_state["cohort_condition"] = saved.name
            st.switch_page(tool("cohort"))
        st.page_link(page_of(saved), label="Open the calculator")
    st.caption(
        "The calculator is in the sidebar, for this browser tab alone. Save the model to keep it: "
        "the file holds no patient rows."
    )
    if model.in_full(saved.fields):
        equation_section(saved, model)
