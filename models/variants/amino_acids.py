"""Properties of the 20 amino acids from AAindex (Kawashima et al. 2008), in AMINO_ACIDS order."""

import numpy as np
from aaindex import aaindex1
from scipy.spatial.distance import pdist, squareform

from prognostica.models.variants.reference import AMINO_ACIDS

HYDROPATHY = "KYTJ820101"
COMPONENTS = 19


def scale(code: str) -> np.ndarray:
    """One AAindex property, by its accession."""
    values = aaindex1[code]["values"]
    return np.array([values[amino_acid] for amino_acid in AMINO_ACIDS], dtype=float)


def principal_components() -> np.ndarray:
    """Each amino acid's scores on the components of all complete, standardised properties."""
    properties = np.column_stack([scale(code) for code in aaindex1.record_codes()])
    properties = properties[:, ~np.isnan(properties).any(axis=0)]
    standard = (properties - properties.mean(axis=0)) / properties.std(axis=0)
    axes = np.linalg.svd(standard, full_matrices=False)
    return (axes.U * axes.S)[:, :COMPONENTS] / np.sqrt(standard.shape[1])


def distances() -> np.ndarray:
    """The 20 x 20 distance index: Euclidean distance over the principal components."""
    return squareform(pdist(principal_components()))
