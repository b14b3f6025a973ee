"""Step 5: put a local model behind this user's calculator, save it, or load one."""

from functools import partial

import streamlit as st

from prognostica.components import navigation
from prognostica.components.calculator import page_of
from prognostica.components.cohort.files import download, upload
from prognostica.components.cohort.steps import go_to
from prognostica.components.cohort.workspace import (
    Workspace,
    current_workspace,
    model_file,
    use_built_in,
    use_model,
)
from prognostica.components.equations.take_away import equation_downloads
from prognostica.components.frame import evidence_badge, plain
from prognostica.components.loading import active_model
from prognostica.components.studies.sections import section
from prognostica.models.core.condition import Condition
from prognostica.models.core.saved.model_file import MAX_BYTES
from prognostica.models.metrics.wording import METRICS
from prognostica.models.training.update import Update, estimate


def draw(condition: Condition) -> None:
    """The models on offer, beside the one in use."""
    workspace = current_workspace(condition)
    offered, in_use = st.columns(2, gap="large")
    with offered:
        st.header("Choose a model", anchor=False)
        if workspace and workspace.update:
            _choose(workspace, workspace.update)
        else:
            st.markdown("The models fitted to your table appear here once you have compared them.")
            go_to("update", "Go to Update", primary=False)
        label = "Or load a model file that was saved earlier"
        upload(label, "cohort_model", None, MAX_BYTES, lambda file, _: use_model(condition, file))
    with in_use:
        st.header("In use now", anchor=False)
        with st.container(border=True):
            _in_use(condition)
        if workspace and workspace.has_outcome:
            go_to("report", "Next: the report", primary=False)
    if workspace and not workspace.unmatched and workspace.rows.usable.any():
        section("What moves this model's risks in your table", partial(_drivers, workspace))


def _drivers(workspace: Workspace) -> None:
    from prognostica.components.performance.drivers import drivers_view
    from prognostica.models.conditions.drivers import cohort_drivers

    condition, rows = workspace.condition, workspace.rows
    whose = "Simulated rows" if workspace.simulated else "Your patients"
    explain = partial(
        cohort_drivers, condition, active_model(condition), rows.values[rows.usable], whose
    )
    with st.spinner("Explaining"):
        drivers = workspace.latest("drivers", model_file(condition), explain)
    drivers_view(drivers, workspace.key("drivers"))


def _choose(workspace: Workspace, update: Update) -> None:
    def describe(name: str) -> str:
        candidate = update.candidates[name]
        auc = estimate(candidate.figures, "auc").value
        advice = ", **recommended**" * (name == update.recommended)
        return f"{candidate.method.label} (AUC {auc:{METRICS['auc'].form}}){advice}"

    names = list(update.files)
    name = st.radio(
        "Fitted to all of your table",
        names,
        names.index(update.recommended),
        {name: describe(name) for name in names}.__getitem__,
        key=workspace.key(f"method {update.settings}"),
    )
    if name != update.recommended:
        st.caption("A model picked for the best figure in a list usually does worse on new rows.")
    content = update.files[name].encode()
    active = content == model_file(workspace.condition)
    st.button(
        "Use this model",
        type="primary",
        on_click=use_model,
        args=(workspace.condition, content),
        disabled=active,
    )


def _in_use(condition: Condition) -> None:
    model, content = active_model(condition), model_file(condition)
    original = plain(condition.model_name)
    evidence_badge(model.evidence)
    st.markdown(("" if content else f"The {original}. ") + plain(model.evidence.detail))
    if content:
        inputs = "; ".join(condition.input(name).label for name in model.inputs)
        st.markdown(f"Inputs that move the risk: {plain(inputs)}.")
        st.caption(
            "It drives your calculator and scores in this browser tab, and nobody else's. Save it "
            "to keep it: the file holds no patient rows."
        )
        with st.container(horizontal=True):
            download("Save the model", lambda: content, f"{condition.name}-model.json", True)
            st.button(f"Return to the {original}", on_click=use_built_in, args=(condition,))
    with st.container(horizontal=True):
        equation_downloads(condition, model)
    st.page_link(page_of(condition), label="Open the calculator")
    for page, label in condition.related_pages.items():
        st.page_link(navigation.tool(page), label=label, query_params={"condition": condition.name})
