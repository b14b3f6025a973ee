"""The pages, their addresses and their titles."""

from functools import partial
from pathlib import Path

import streamlit as st

from prognostica.models.core.condition import Condition

_SCRIPTS = Path(__file__).parents[1] / "pages"
_TITLES_AND_ICONS = {
    "home": ("Home", "home"),
    "structure": ("Factor VIII in 3D", "deployed_code"),
    "performance": ("Performance", "monitoring"),
    "methods": ("Methods", "science"),
    "cohort": ("Your patients", "table_chart"),
}


def tool(name: str) -> st.Page:
    """A page that is not a calculator."""
    title, icon = _TITLES_AND_ICONS[name]
    script = _SCRIPTS / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == "home")


def calculator(condition: Condition) -> st.Page:
    """A condition's own script if it has one, else the page derived from its declaration."""
    script = _SCRIPTS / f"{condition.name.replace('-', '_')}.py"
    return st.Page(
        script if script.exists() else partial(_derived_page, condition),
        title=condition.short_title,
        icon=f":material/{condition.icon}:",
        url_path=condition.name,
    )


def _derived_page(condition: Condition) -> None:
    from prognostica.components.calculator import calculator_page

    calculator_page(condition)
