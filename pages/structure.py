"""A clotting factor in 3D, coloured by the severity of changes to each residue."""

from typing import cast

import streamlit as st

from prognostica.components import address
from prognostica.components.calculator import page_of
from prognostica.components.frame import heading
from prognostica.components.loading import active_model
from prognostica.components.viewer.choice import chosen_gene, protein_control
from prognostica.components.viewer.explorer import explorer, offer_sources
from prognostica.components.viewer.heat_map import heat_map
from prognostica.models.conditions import genes, get_condition
from prognostica.models.variants.ranking import offered
from prognostica.models.variants.score_table import ScoreTable

address.begin()
gene = chosen_gene(genes())
condition = get_condition(gene.prefix)
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    with st.container(width="content"):
        heading(
            f"{gene.protein_title} in 3D",
            "Where a missense change is likely to be severe, "
            f"given that it causes {gene.disease_name}.",
        )
    protein_control(genes())
table = offered(cast(ScoreTable, active_model(condition)))
offer_sources(gene)
explorer(table, page_of(condition))
heat_map(table)
