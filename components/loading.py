"""The one cached loading layer. Shared caches hold built results only, never a user's data."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from prognostica.data.fields import Field
from prognostica.models.conditions import all_conditions
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel


def shared[T](load: Callable[..., T], *arguments: str | float) -> T:
    """Call a module-level loader once per process. Treat the result as read-only."""
    result: T = _shared(f"{load.__module__}.{load.__qualname__}", arguments, load)
    return result


def active_model(condition: Condition) -> RiskModel:
    """This user's local model if they chose one, else the built-in model."""
    return local_models().get(condition.name) or built_in_model(condition)


def built_in_model(condition: Condition) -> RiskModel:
    """The model that comes with the condition."""
    if condition.declared:
        return condition.load_model()
    model: RiskModel = _shared("model", (condition.name,), lambda _: condition.load_model())
    return model


def local_models() -> dict[str, RiskModel]:
    """This user's own models by condition name. They live in the session alone."""
    models: dict[str, RiskModel] = st.session_state.setdefault("local_models", {})
    return models


def added_inputs() -> dict[str, tuple[Field, ...]]:
    """The predictors that each of those models adds to its condition's own."""
    added: dict[str, tuple[Field, ...]] = st.session_state.setdefault("added_inputs", {})
    return added


def as_used(condition: Condition) -> Condition:
    """The condition with any predictors that the model in use adds."""
    if added := added_inputs().get(condition.name):
        from prognostica.models.core.saved.added import with_added

        return with_added(condition, added)
    return condition


def available_conditions() -> dict[str, Condition]:
    """Every condition that this tab can use, by name: those built in, then its own."""
    return {condition.name: condition for condition in all_conditions()} | own_conditions()


def own_conditions() -> dict[str, Condition]:
    """The conditions that this tab typed in, developed or opened. No other tab sees them."""
    conditions: dict[str, Condition] = st.session_state.setdefault("own_conditions", {})
    return conditions


def add_condition(condition: Condition) -> None:
    """Give a declared condition a calculator. The sidebar is drawn first, so rerun after this."""
    assert condition.declared
    remove_condition(condition.name)
    own_conditions()[condition.name] = condition


def remove_condition(name: str) -> None:
    """Forget one of this tab's conditions, with its table, its local model and its answers."""
    if condition := own_conditions().pop(name, None):
        from prognostica.components.cohort.workspace import forget_condition

        forget_condition(condition)
        for key in [key for key in st.session_state if str(key).startswith(f"{name}.")]:
            del st.session_state[key]
        if st.session_state.get("cohort_condition") == name:
            del st.session_state["cohort_condition"]


@st.cache_resource(show_spinner=False, max_entries=256)
def _shared(name: str, arguments: tuple[str | float, ...], _load: Callable[..., Any]) -> Any:
    return _load(*arguments)
