"""Step 3: how the built-in model, a local one or any column of risks does on these outcomes."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from prognostica.components.cohort import tables
from prognostica.components.cohort.steps import go_to, ready
from prognostica.components.cohort.workspace import Workspace, callback, model_file
from prognostica.components.frame import cite, plain
from prognostica.components.loading import built_in_model, own_conditions
from prognostica.components.performance.view import performance_view
from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition
from prognostica.models.training.update import usual_threshold
from prognostica.models.validation.origin import read_origin
from prognostica.models.validation.other_models import columns_for, other_model
from prognostica.models.validation.provenance import Tested
from prognostica.models.validation.subgroups import groupings
from prognostica.models.validation.validate import (
    Part,
    Validation,
    built_in,
    column,
    local_model,
    validate,
)

BUILT_IN = "Built-in model"
LOCAL = "Local model"
_MODEL = "Model: "
_COLUMN = "Column: "


def draw(condition: Condition) -> None:
    """The choice of models, then the performance views."""
    workspace = ready(condition, inputs=False)
    if not workspace:
        return
    key = workspace.key("assessed")
    st.session_state[key] = _assessed(workspace)
    st.multiselect(
        "Models to test. Add another model, or a column of risks or scores, to compare them.",
        _options(workspace),
        key=key,
        on_change=callback(workspace, _remember, key),
        help="The first is shown in full. A column holds risks from 0 to 1, or percentages "
        "with % in its header or after each value. Any other numbers are taken as a score.",
        select_all=False,
    )
    for title, reason in _others(workspace)[1].items():
        st.caption(plain(f"“{title}” is not offered: {reason}."))
    if _is_own_model(workspace):
        st.caption(
            "Your local model is not offered: it was fitted to these rows, which would flatter "
            "it. Its fair figures are under Update."
        )
    if not _assessed(workspace):
        st.info("Choose a model or a column of risks.")
        return
    with st.spinner("Measuring"):
        validation = current_validation(workspace)
    if validation.refusal:
        st.warning(plain(validation.refusal))
        _flow(validation)
        return
    for note in validation.cohort.notes:
        st.warning(plain(note))
    part = _choose_part(workspace, validation)
    extra: dict[str, Callable[[], None]] = {
        "Subgroups": partial(_subgroups, workspace, part),
        "Case mix": partial(_case_mix, condition, part),
        "Rows used": partial(_flow, validation),
    }
    if left_out := sum(validation.cohort.left_out.values()):
        st.caption(f"{left_out:,} of the table's rows are left out: see Rows used.")
    chosen = callback(workspace, _set_threshold)
    performance_view(part.assessment, workspace.key("view"), extra, on_threshold=chosen)
    go_to("update", "Next: update the model")


def current_validation(workspace: Workspace) -> Validation:
    """The validation of the models last chosen, or else of the built-in one."""
    names = _assessed(workspace) or _options(workspace)[:1]
    threshold = workspace.threshold or usual_threshold(workspace.condition)

    def compute() -> Validation:
        models = {name: _tested(workspace, name) for name in names}
        return validate(workspace.cohort, models, threshold)

    compared = (condition.name for condition in tested_conditions(workspace).values())
    inputs = (*names, *compared, threshold, model_file(workspace.condition))
    return workspace.latest("validation", inputs, compute)


def tested_conditions(workspace: Workspace) -> dict[str, Condition]:
    """The condition of each chosen model that has one, by the name under which it is shown."""
    offered = {_own_name(workspace): workspace.condition} | _others(workspace)[0]
    names = _assessed(workspace) or _options(workspace)[:1]
    return {name: offered[name] for name in names if name in offered}


def part_groupings(workspace: Workspace, part: Part) -> dict[str, pd.Series]:
    """The ways to divide these rows."""
    find = partial(groupings, part.cohort, workspace.table, workspace.spare)
    return part.assessment.once("groupings", find)


def subgroups_html(part: Part, label: str, groups: pd.Series) -> str:
    """The first model's metrics in these groups."""
    assessment = part.assessment
    key = ("subgroups", label, *groups.cat.categories)
    summaries = assessment.once(key, partial(part.by_subgroup, groups))
    return tables.subgroups_html(label, summaries, f"{assessment.first}, on {assessment.basis}")


def _set_threshold(workspace: Workspace, threshold: float) -> None:
    workspace.threshold = threshold


def _remember(workspace: Workspace, key: str) -> None:
    workspace.assessed = st.session_state.get(key)


def _own_name(workspace: Workspace) -> str:
    condition = workspace.condition
    return _MODEL + condition.title if condition.declared else BUILT_IN


def _others(workspace: Workspace) -> tuple[dict[str, Condition], dict[str, str]]:
    """This tab's other models that can read the table, and why each of the rest cannot."""
    offered: dict[str, Condition] = {}
    reasons = {}
    for other in own_conditions().values():
        if other.name == workspace.condition.name:
            continue
        try:
            columns_for(other, workspace.condition, workspace.table, workspace.match)
        except InputError as error:
            reasons[other.title] = str(error).removesuffix(".")
            continue
        name = _MODEL + other.title
        taken = name in (_own_name(workspace), *offered)
        offered[f"{name} ({other.name[-6:]})" if taken else name] = other
    return offered, reasons


def _options(workspace: Workspace) -> list[str]:
    ours = [] if workspace.unmatched else [_own_name(workspace)]
    if ours and model_file(workspace.condition) and not _is_own_model(workspace):
        ours.append(LOCAL)
    return ours + list(_others(workspace)[0]) + [_COLUMN + header for header in workspace.spare]


def _assessed(workspace: Workspace) -> list[str]:
    chosen = [_own_name(workspace)] if workspace.assessed is None else workspace.assessed
    options = _options(workspace)
    return [name for name in chosen if name in options]


def _is_own_model(workspace: Workspace) -> bool:
    content = model_file(workspace.condition)
    if not content:
        return False
    return workspace.latest(
        "own model", content, lambda: read_origin(content).is_from(workspace.cohort)
    )


def _tested(workspace: Workspace, name: str) -> Tested:
    if other := _others(workspace)[0].get(name):
        return other_model(workspace.cohort, other, workspace.table, workspace.match)
    if name == _own_name(workspace):
        return built_in(workspace.cohort)
    if name == LOCAL and (content := model_file(workspace.condition)):
        return local_model(workspace.cohort, content)
    return column(workspace.cohort, workspace.table, name.removeprefix(_COLUMN))


def _choose_part(workspace: Workspace, validation: Validation) -> Part:
    parts = {f"{part.title} ({len(part.cohort):,})": part for part in validation.parts}
    part = validation.parts[0]
    if len(parts) > 1:
        key = workspace.key(f"part {list(parts)}")
        part = parts[st.radio("Variants", parts, key=key, horizontal=True)]
    if part.explanation:
        st.markdown(f"**{part.title}.** {plain(part.explanation)}")
    return part


def _subgroups(workspace: Workspace, part: Part) -> None:
    labels = list(part_groupings(workspace, part))
    if not labels:
        st.markdown("No column divides these rows into a few groups.")
        return
    label = st.selectbox("Divide by", labels, key=workspace.key("subgroup"), width=380)
    st.html(subgroups_html(part, label, part_groupings(workspace, part)[label]))
    st.caption(
        "Ranges are 95% intervals. Observed / expected above 1 means that the risks are too low. "
        "The AUC falls within groups of a strong predictor, since their members are more alike, "
        "and among many subgroups some will differ by chance."
    )


def _flow(validation: Validation) -> None:
    with st.container(width=640):
        st.html(tables.flow_html(validation.cohort))


def _case_mix(condition: Condition, part: Part) -> None:
    st.markdown("A model often needs updating where patients differ from those of its study.")
    st.html(tables.case_mix_html(part.cohort, built_in_model(condition).average))
    cite(condition.citation)
