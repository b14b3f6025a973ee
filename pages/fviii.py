"""The F8 calculator."""

import streamlit as st

from prognostica.components.calculator import calculator_heading, evidence_section
from prognostica.components.variants.calculator import STYLE, variant_calculator
from prognostica.components.variants.reports import read_ahead
from prognostica.models.conditions.f8.condition import CONDITION

st.html(STYLE)
calculator_heading(CONDITION)
variant_calculator()
evidence_section(
    CONDITION,
    "CHAMP, the CDC Hemophilia A Mutation Project, lists published F8 variants "
    "with their severity.",
)
read_ahead()
