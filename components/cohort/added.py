"""A table's spare columns as further predictors for retraining."""

from dataclasses import replace

import streamlit as st

from prognostica.components.cohort.workspace import Workspace, held_workspace, open_workspace
from prognostica.components.frame import plain
from prognostica.components.loading import added_inputs, as_used
from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition
from prognostica.models.core.saved.added import added_to, with_added


def follow_model(condition: Condition) -> Condition:
    """The condition as its table is read: with the inputs of the model in use, and any added."""
    used = as_used(condition)
    if not (workspace := held_workspace(condition.name)):
        return used
    if set(added_to(used)) <= set(added_to(workspace.condition)):
        return workspace.condition
    open_workspace(_read_as(workspace, used))
    return used


def choose_added(workspace: Workspace) -> None:
    """Add spare columns, each read as the kind that is chosen for it, or take them away."""
    from prognostica.components.develop.plan import correct_kinds
    from prognostica.models.training.added import add_predictors, checked

    condition = workspace.condition
    if condition.retraining:
        return
    if added := added_to(condition):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Added predictors:** {plain('; '.join(f.label for f in added))}.")
            needed = added_inputs().get(condition.name, ())
            if set(added) - set(needed) and st.button("Take them away"):
                open_workspace(_read_as(workspace, with_added(condition, needed)))
                st.rerun()
    if not workspace.spare:
        return
    headers = st.multiselect(
        "More predictors for retraining",
        workspace.spare,
        placeholder="Choose columns that are known when the prediction is made",
        key=workspace.key("added"),
    )
    if not headers:
        return
    kinds = correct_kinds(workspace, headers)
    if st.button("Add these predictors"):
        try:
            wider = add_predictors(condition, workspace.table, workspace.match, headers, kinds)
            checked((reopened := _read_as(workspace, wider)).cohort)
        except InputError as error:
            st.error(plain(str(error)))
        else:
            open_workspace(reopened)
            st.rerun()


def _read_as(workspace: Workspace, condition: Condition) -> Workspace:
    gone = {field.name for field in {*added_to(workspace.condition)} - {*added_to(condition)}}
    sources = {name: one for name, one in workspace.mapping.fields.items() if name not in gone}
    reopened = replace(
        workspace, condition=condition, mapping=replace(workspace.mapping, fields=sources)
    )
    reopened.used = workspace.used
    return reopened
