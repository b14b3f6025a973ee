"""What a page offers for a model that has an equation."""

from functools import partial

import streamlit as st

from prognostica.components.cohort.files import download
from prognostica.components.equations.in_full import in_full_html, typed_text
from prognostica.components.equations.offline import offline_calculator
from prognostica.components.performance.tables import STYLES
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel


def equation_downloads(condition: Condition, model: RiskModel) -> None:
    """The offline calculator and the TOML file, if the model has an equation."""
    if statement := model.in_full(condition.fields):
        page = partial(offline_calculator, condition, model)
        download("Offline calculator (HTML)", page, f"{condition.name}-calculator.html")
        text = partial(typed_text, condition, statement)
        download("Equation (TOML)", text, f"{condition.name}.toml")


def equation_section(condition: Condition, model: RiskModel) -> None:
    """The model in full, folded away, and its downloads."""
    with st.expander("The model in full"):
        st.html(f"<style>{STYLES}</style>{in_full_html(condition, model)}")
    with st.container(horizontal=True):
        equation_downloads(condition, model)
