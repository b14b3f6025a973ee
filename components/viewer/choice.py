"""Which protein the structure page shows."""

from collections.abc import Sequence

import streamlit as st

from prognostica.components import address
from prognostica.models.variants.gene import Gene

KEY = "condition"


def chosen_gene(genes: Sequence[Gene]) -> Gene:
    """The one that the address names, or else the first. It can be asked before its control."""
    return next((gene for gene in genes if gene.prefix in address.read(KEY)), genes[0])


def protein_control(genes: Sequence[Gene]) -> None:
    """Another protein has other domains, so only the style is kept."""
    titles = {gene.prefix: gene.protein_title for gene in genes}
    address.one_of(
        st.segmented_control,
        "Protein",
        titles,
        KEY,
        keeps=("style",),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
