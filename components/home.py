"""The cards of the home page."""

from itertools import zip_longest

import streamlit as st

from prognostica.components import navigation
from prognostica.components.calculator import page_of
from prognostica.components.frame import evidence_badge
from prognostica.models.conditions import all_conditions

_TOOLS = {
    "structure": "See where on the protein a change does most harm, residue by residue.",
    "performance": "Check each model's accuracy and limits before you rely on it.",
    "methods": "For teachers and researchers: each paper's methods, rebuilt beside its results.",
    "cohort": "Score, validate, recalibrate and retrain on your centre's own spreadsheet.",
    "typed": "Turn any published logistic, Cox or points model into a calculator, and test it.",
    "develop": "Build and check a model for any outcome, from a table of your own patients.",
}


def calculator_cards() -> None:
    """One card for each condition, two to a row."""
    conditions = all_conditions()
    for pair in zip_longest(conditions[::2], conditions[1::2]):
        for column, condition in zip(st.columns(2), filter(None, pair), strict=False):
            with column, st.container(border=True, height="stretch", gap="xsmall"):
                st.page_link(page_of(condition), label=f"**{condition.title}**")
                st.markdown(condition.question)
                st.caption(f"**Who it is for.** {condition.audience}")
                evidence_badge(condition.evidence)


def other_tools() -> None:
    """What the remaining pages are for."""
    with st.grid(3, min_column_width=240):
        for name, purpose in _TOOLS.items():
            with st.container(gap="xxsmall"):
                st.page_link(navigation.tool(name))
                st.caption(purpose)
