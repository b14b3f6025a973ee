"""Reading the built description of each residue. This needs no sources and no heavy imports."""

import numpy as np
import pandas as pd

from prognostica.data.store import read_frame


def load_residues() -> pd.DataFrame:
    """One row per HGVS position, which is the index.

    `in_structure` and `hydrophobicity` (Kyte-Doolittle) are always present. Inside 2R7E there are
    also `area`, `exposure` (0 buried to 1), `phi`, `psi`, and the centralities `degree`,
    `betweenness`, `closeness`, `constraint`, `pagerank`, `authority` and `core`.
    """
    return read_frame("fviii-structure", "residues.parquet").set_index("position")


def load_contacts() -> np.ndarray:
    """The pairs of positions that touch in 2R7E, lower first, chain neighbours included."""
    return read_frame("fviii-structure", "contacts.parquet").to_numpy(dtype=int)
