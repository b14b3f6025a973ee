"""Which protein the structure page shows."""

import streamlit as st

from prognostica.components import address
from prognostica.models.conditions import genes
from prognostica.models.variants.gene import Gene

_KEY = "protein"


def chosen_gene() -> Gene:
    """The one that the address names, or else the first. It can be asked before its control."""
    return next((gene for gene in genes() if gene.prefix in address.read(_KEY)), genes()[0])


def protein_control() -> None:
    """Another protein has other domains, so only the style is kept."""
    titles = {gene.prefix: gene.protein_title for gene in genes()}
    address.one_of(
        st.segmented_control,
        "Protein",
        titles,
        _KEY,
        keeps=("style",),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
    )


def shown_by(gene: Gene) -> dict[str, str]:
    """The part of an address that opens this gene's protein."""
    return {} if gene == genes()[0] else {_KEY: gene.prefix}
