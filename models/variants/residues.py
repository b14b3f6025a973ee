"""Reading the built description of each residue. This needs no sources and no heavy imports."""

from functools import cache

import numpy as np
import pandas as pd

from prognostica.data.store import read_frame
from prognostica.models.variants.gene import Gene


@cache
def load_residues(gene: Gene) -> pd.DataFrame:
    """One row per HGVS position, which is the index. It is shared: do not change it.

    `in_structure` and `hydrophobicity` (Kyte-Doolittle) are always present. In the crystal there
    are also `area`, `exposure` (0 buried to 1), `phi`, `psi`, and the centralities `degree`,
    `betweenness`, `closeness`, `constraint`, `pagerank`, `authority` and `core`.
    """
    return read_frame(gene.target("structure"), "residues.parquet").set_index("position")


def load_contacts(gene: Gene) -> np.ndarray:
    """The pairs of positions that touch in the crystal, lower first, chain neighbours included."""
    return read_frame(gene.target("structure"), "contacts.parquet").to_numpy(dtype=int)
