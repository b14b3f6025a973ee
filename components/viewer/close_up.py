"""One residue in 3D, for the calculator."""

import streamlit as st

from prognostica.components.navigation import tool
from prognostica.components.viewer import stage
from prognostica.components.viewer.colourings import by_severity
from prognostica.models.variants.reference import domain_of
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.molecule import neighbours, residue_name
from prognostica.models.variants.viewer.scores import mean_scores

POSITION = "structure_position"


def close_up(position: int, table: ScoreTable, key: str) -> None:
    """The residue among its neighbours; the whole molecule if the structure lacks it."""
    note = "" if position in neighbours() else absence(position)
    colouring = by_severity("Mean severity score of each residue", mean_scores(table))
    view = stage.View(colouring, table.evidence, selected=position, zoom=position, note=note)
    stage.draw(view, key)
    if st.button("Explore in 3D", key=f"{key}_explore", icon=":material/deployed_code:"):
        st.session_state[POSITION] = position
        st.switch_page(tool("structure"))


def absence(position: int) -> str:
    """Why a residue is not drawn."""
    return (
        f"{residue_name(position)} is not drawn: the crystal structure lacks this part of the "
        f"{domain_of(position).label}."
    )
