"""Step 4: compare the ways of updating the model, in the background."""

from functools import partial

import plotly.graph_objects as go
import streamlit as st

from prognostica.components.cohort import tables
from prognostica.components.cohort.added import choose_added
from prognostica.components.cohort.steps import go_to, ready
from prognostica.components.cohort.workspace import Workspace, callback
from prognostica.components.frame import plain
from prognostica.components.performance import charts
from prognostica.components.plotting import show
from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition
from prognostica.models.training import wording
from prognostica.models.training.added import checked
from prognostica.models.training.jobs import Job
from prognostica.models.training.methods import BUILT_IN, available_methods
from prognostica.models.training.update import (
    FOLDS,
    Settings,
    Update,
    usual_repeats,
    usual_threshold,
)
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.disclosure import for_charts

_MAX_REPEATS = 10
EXPECTED = (
    "The winner of a comparison is flattered by having won. These figures are not: each fold was "
    "scored by the method that the other folds chose, so they can fall below the winner's own. "
    "Ranges are 95% intervals."
)


def draw(condition: Condition) -> None:
    """The button that starts a comparison, its progress, or its result."""
    workspace = ready(condition)
    if not workspace:
        return
    try:
        available_methods(workspace.cohort)
    except InputError as error:
        st.warning(plain(str(error)))
        if not workspace.cohort.refusal:
            go_to("report", "Go to the report", primary=False)
        return
    job = workspace.job
    if job and not job.status.ended.is_set():
        progress(workspace)
    elif workspace.update:
        _result(workspace, workspace.update)
    else:
        if job and job.status.error:
            st.error(plain(job.status.error))
        _offer(workspace)


def update_charts(
    cohort: Cohort, update: Update, *, to_share: bool = False
) -> dict[str, go.Figure]:
    """Calibration and net benefit before and after, from the first repeat's held-out risks."""
    found = update.assessment(cohort)
    found = for_charts(cohort, found) if to_share else found
    sample = found.outcome, found.risks, found.interval_basis, None, found.groups, found.follow_up
    return {
        "Calibration": charts.calibration_chart(*sample),
        "Decision curve": charts.decision_chart(*sample),
    }


def _offer(workspace: Workspace) -> None:
    cohort = workspace.cohort
    retrained = [method.label for method in available_methods(cohort) if method.retrains]
    st.header("Fit the model to your centre", anchor=False)
    st.markdown(
        f"Each way of updating is tested on rows that it was not fitted to, among your "
        f"{cohort.cases:,} {cohort.noun} ({cohort.events:,} with the outcome). The simplest is "
        "recommended unless another is clearly better.\n\n"
        "1. **New intercept:** moves every risk up or down to your centre's level.\n"
        "2. **New intercept and slope:** also spreads the risks out or draws them in.\n"
        "3. **Retraining:** learns from the calculator's inputs, and any columns that you add. "
        + (
            f"Tried: {'; '.join(retrained)}."
            if retrained
            else "There are too few events here to try it."
        )
    )
    if retrained:
        choose_added(workspace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        repeats = st.selectbox(
            f"Repeats of {FOLDS}-fold cross-validation",
            range(1, _MAX_REPEATS + 1),
            usual_repeats(cohort.cases) - 1,
            key=workspace.key("repeats"),
            help="More repeats give steadier figures, and take longer.",
            width=270,
        )
        retrain = bool(retrained) and st.toggle(
            "Try retraining", True, key=workspace.key("retrain")
        )
    settings = Settings(repeats, usual_threshold(workspace.condition), retrain or not retrained)
    waiting = bool(st.session_state.get(workspace.key("added")))
    if st.button("Compare the updates", type="primary", disabled=waiting):
        workspace.job = Job(cohort, settings)
        st.rerun()


@st.fragment(run_every=1)
def progress(workspace: Workspace) -> None:
    """How far the comparison has come, and the button that cancels it."""
    job = workspace.job
    if not job or job.status.ended.is_set():
        st.rerun()
    done = job.status.progress
    doing = (
        f"Comparing the methods: {done:.0%}"
        if job.status.process
        else "Waiting for another user's comparison to finish"
    )
    st.progress(done, doing)
    st.caption("This carries on while you use other pages. Closing or reloading the tab ends it.")
    if st.button("Cancel"):
        discard(workspace)
        st.rerun()


def discard(workspace: Workspace) -> None:
    """Stop any comparison, and forget its result."""
    if workspace.job:
        workspace.job.cancel()
    workspace.job = None


def _result(workspace: Workspace, update: Update) -> None:
    cohort = workspace.cohort
    st.success(f"**Recommendation.** {wording.recommendation(update)}")
    for caution in wording.cautions(checked(cohort), update):
        st.warning(plain(caution))
    with st.container(horizontal=True):
        if update.recommended == BUILT_IN.name:
            go_to("report", "Next: the report")
        else:
            go_to("use", "Next: use a model")
        st.button("Compare again", on_click=callback(workspace, discard))
    draw_figures(workspace, cohort, update)


def draw_figures(workspace: Workspace, cohort: Cohort, update: Update) -> None:
    """What to expect from the recommendation, and every method's figures."""
    st.header("What to expect from the recommendation", anchor=False)
    st.caption(f"Out of fold, on {cohort.basis}. {EXPECTED}")
    st.html(tables.expected_html(update))
    drawn = workspace.latest("charts", update.settings, partial(update_charts, cohort, update))
    for (title, chart), column in zip(drawn.items(), st.columns(2, gap="medium"), strict=True):
        with column:
            st.subheader(title, anchor=False)
            show(chart, workspace.key(title), f"{title}, out of fold")
    st.header("Every method", anchor=False)
    st.html(tables.comparison_html(cohort, update))
    st.caption(
        "A higher AUC is better; so are a lower Brier score and log loss, which measure the error "
        "of the risks. The ideal slope is 1 and intercept 0. " + wording.design(cohort, update)
    )
