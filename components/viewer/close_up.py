"""One residue in 3D, for the calculator."""

import streamlit as st

from prognostica.components.navigation import tool
from prognostica.components.viewer import stage
from prognostica.components.viewer.choice import KEY
from prognostica.components.viewer.colourings import by_severity
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.molecule import neighbours
from prognostica.models.variants.viewer.scores import mean_scores

POSITION = "structure_position"


def close_up(position: int, table: ScoreTable, key: str) -> None:
    """The residue among its neighbours; the whole molecule if the structure lacks it."""
    gene = table.gene
    note = "" if position in neighbours(gene) else absence(gene, position)
    colouring = by_severity("Mean severity score of each residue", mean_scores(table))
    view = stage.View(gene, colouring, table.evidence, selected=position, zoom=position, note=note)
    stage.draw(view, key)
    if st.button("Explore in 3D", key=f"{key}_explore", icon=":material/deployed_code:"):
        st.session_state[POSITION] = position
        st.switch_page(tool("structure"), query_params={KEY: gene.prefix})


def absence(gene: Gene, position: int) -> str:
    """Why a residue is not drawn."""
    return (
        f"{gene.residue_name(position)} is not drawn: the crystal structure lacks this part of the "
        f"{gene.domain_of(position).in_words}."
    )
