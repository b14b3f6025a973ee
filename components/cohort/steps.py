"""The page's frame: the condition, the six steps, and what each needs first."""

from importlib import import_module

import streamlit as st

from prognostica.components.cohort.added import follow_model
from prognostica.components.cohort.workspace import (
    Workspace,
    clear_tables,
    current_workspace,
    has_tables,
)
from prognostica.components.frame import plain
from prognostica.components.loading import available_conditions
from prognostica.components.performance.tables import STYLES
from prognostica.components.server.internals import forget_downloads
from prognostica.models.core.condition import Condition

STEPS = ("load", "score", "validate", "update", "use", "report")
_STEP = "cohort_step"


def choose_condition() -> Condition:
    """The condition to work on, beside the button that clears every table."""
    conditions = available_conditions()
    titles = {name: condition.title for name, condition in conditions.items()}
    # A list tells its options apart by their text, and a user's titles can repeat.
    shown = list(titles.values())
    titles |= {n: f"{t} ({n[-6:]})" for n, t in titles.items() if shown.count(t) > 1}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Condition",
            titles,
            format_func=titles.__getitem__,
            key="cohort_condition",
            persist_state="session",
            width=380,
            filter_mode=None,
        )
        clear_button()
    return conditions[name]


def clear_button() -> None:
    """The button that clears every table, if there is any."""
    if has_tables():
        st.button(
            "Clear my data",
            icon=":material/delete:",
            on_click=_clear,
            help="Forgets your tables and their results, for every condition. "
            "A model in use holds no patient rows, and stays.",
        )


def draw_steps(condition: Condition) -> None:
    """The row of steps, then the open one."""
    st.html(f"<style>{STYLES}</style>")
    st.session_state.setdefault(_STEP, STEPS[0])
    step = st.segmented_control(
        "Step",
        STEPS,
        format_func=lambda name: f"{STEPS.index(name) + 1}\u00a0{name.capitalize()}",
        required=True,
        key=_STEP,
        persist_state="session",
        label_visibility="collapsed",
        width="stretch",
        size="large",
        wrap=True,
    )
    import_module(f"prognostica.components.cohort.{step}").draw(follow_model(condition))


def go_to(step: str, label: str, primary: bool = True) -> None:
    """A button that opens another step."""
    st.button(
        label,
        on_click=st.session_state.update,
        args=({_STEP: step},),
        type="primary" if primary else "secondary",
        icon=":material/arrow_back:" if step == "load" else ":material/arrow_forward:",
        icon_position="left" if step == "load" else "right",
    )


def ready(condition: Condition, inputs: bool = True, outcome: bool = True) -> Workspace | None:
    """The workspace if it has the columns that a step needs. Otherwise, say what is missing."""
    workspace = current_workspace(condition)
    if not workspace:
        lack = "This step needs a table. Load your own, or try the simulated example."
    elif inputs and workspace.unmatched:
        lack = (
            f"This step needs a column matched to **{plain(' and '.join(workspace.unmatched))}**."
        )
    elif outcome and not workspace.has_outcome:
        label = plain(condition.outcome.field.label)
        lack = f"This step needs each row's outcome, in a column matched to **{label}**."
    else:
        return workspace
    st.info(lack)
    go_to("load", "Back to Load", primary=False)
    return None


def _clear() -> None:
    clear_tables()
    forget_downloads()
    st.session_state[_STEP] = STEPS[0]
