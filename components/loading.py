"""The one cached loading layer. Shared caches hold built results only, never a user's data."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel

T = TypeVar("T")


def shared(load: Callable[..., T], *arguments: str | float) -> T:
    """Call a module-level loader once per process. Treat the result as read-only."""
    result: T = _shared(f"{load.__module__}.{load.__qualname__}", arguments, load)
    return result


def active_model(condition: Condition) -> RiskModel:
    """This user's local model if they chose one, else the built-in model."""
    return local_models().get(condition.name) or built_in_model(condition)


def built_in_model(condition: Condition) -> RiskModel:
    """The model that ships with the product."""
    model: RiskModel = _shared("model", (condition.name,), lambda _: condition.load_model())
    return model


def local_models() -> dict[str, RiskModel]:
    """This user's own models by condition name. They live in the session alone."""
    models: dict[str, RiskModel] = st.session_state.setdefault("local_models", {})
    return models


@st.cache_resource(show_spinner=False, max_entries=256)
def _shared(name: str, arguments: tuple[str | float, ...], _load: Callable[..., Any]) -> Any:
    return _load(*arguments)
