"""The pages, their addresses and their titles."""

from pathlib import Path

import streamlit as st

SCRIPTS = Path(__file__).parents[1] / "pages"
_TITLES_AND_ICONS = {
    "home": ("Home", "home"),
    "structure": ("Factors in 3D", "deployed_code"),
    "performance": ("Performance", "monitoring"),
    "methods": ("Methods", "science"),
    "cohort": ("Your patients", "table_chart"),
    "typed": ("Type in a model", "function"),
    "develop": ("Develop a model", "model_training"),
}


def tool(name: str) -> st.Page:
    """A page that is not a calculator."""
    title, icon = _TITLES_AND_ICONS[name]
    script = SCRIPTS / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == "home")
