"""How alike two substitutions are: a weighted sum of terms, each a product of simple factors.

A substitution is named by its `cell`, the flat index into a (positions, amino acids) array.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce

import numpy as np
import pandas as pd

from prognostica.data.store import read_arrays
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import cells
from prognostica.models.variants.severity.features import Feature

TERMS = {
    # What burial and conservation mean in the fold says nothing about the parts that are shed.
    "features": ("conservation", "burial", "change", "same_part", "measured"),
    "assays": ("assays",),
    "unfolded": ("unfolded",),
    "exon_edge": ("exon_edge",),
    "residue": ("same_residue",),
    "region": ("region", "tolerance"),
    "neighbour": ("neighbour", "new_residue"),
    "homologue": ("homologue", "new_residue"),
    "embedding": ("embedding", "tolerance"),
}
NEIGHBOUR_FACTORS = ("same_residue", "region", "neighbour", "homologue", "embedding")
# The features of each group share one length scale, their typical distance.
_RADIAL_GROUPS = (
    ("conservation", "burial", "change", "measured"),
    *(("tolerance",), ("new_residue",), ("assays",)),
)
SCAN_FACTORS = ("measured", "assays")
"""These exist only where a laboratory has measured the substitutions."""
_LINEAR = ("unfolded", "exon_edge")
_EMBEDDINGS = ("embedding", "middle_embedding", "masked_embedding")


class Kernel:
    """The factors of every term, for any pairs of substitutions."""

    def __init__(
        self, gene: Gene, features: Sequence[Feature], without: Collection[str] = ()
    ) -> None:
        """`without` names families of features to leave out, or "neighbours"."""
        self.gene = gene
        kept = [feature for feature in features if feature.family not in without]
        absent = set(SCAN_FACTORS) - {feature.factor for feature in kept}
        self._points = {factor: _points(gene, kept, factor) for factor in _LINEAR}
        for group in _RADIAL_GROUPS:
            spread = 2 * sum(feature.weight**2 for feature in kept if feature.factor in group)
            self._points |= {
                factor: _points(gene, kept, factor) / (spread or 1) ** 0.5
                for factor in group
                if factor not in absent
            }
        closeness = read_arrays(gene.target("surroundings"), "closeness.npz")
        self._by_position = {name: array / np.float32(255) for name, array in closeness.items()}
        self._by_position |= {
            "same_part": (gene.shed[:, None] == gene.shed).astype(np.float32),
            "same_residue": np.eye(len(gene.shed), dtype=np.float32),
            "embedding": _embedding_similarity(gene),
        }
        dropped = set(NEIGHBOUR_FACTORS if "neighbours" in without else ())
        dropped |= {"embedding"} if "language_model" in without else set()
        self.terms = {
            name: tuple(factor for factor in term if factor not in absent)
            for name, term in TERMS.items()
            if dropped.isdisjoint(term) and not absent.issuperset(term)
        }

    def factors(self, first: np.ndarray, second: np.ndarray) -> dict[str, np.ndarray]:
        """Each factor's matrix between two lists of cells."""
        rows, repeat = np.unique_inverse(first // len(AMINO_ACIDS))
        columns = second // len(AMINO_ACIDS)
        found = {name: matrix[rows][:, columns] for name, matrix in self._by_position.items()}
        found = {name: np.ascontiguousarray(matrix)[repeat] for name, matrix in found.items()}
        for name, points in self._points.items():
            own, other = points[first], points[second]
            found[name] = own @ other.T if name in _LINEAR else _radial(own, other)
        return found

    def stack(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Each term's matrix, along the first axis."""
        factors = self.factors(first, second)
        return np.stack([product(factors, term) for term in self.terms.values()])

    def diagonal(self, cell: np.ndarray) -> np.ndarray:
        """Each term's value between a substitution and itself."""
        own = {name: (self._points[name][cell] ** 2).sum(axis=1) for name in _LINEAR}
        return np.array([own.get(term[0], np.ones(len(cell))) for term in self.terms.values()])


def cell_of(variants: pd.DataFrame) -> np.ndarray:
    """The cell of each row's `position` and `mutant`."""
    rows, mutants = cells(variants)
    return rows * len(AMINO_ACIDS) + mutants


def product(factors: Mapping[str, np.ndarray], names: Iterable[str]) -> np.ndarray:
    """The named factors multiplied together. There must be at least one."""
    return reduce(np.multiply, (factors[name] for name in names))


def _points(gene: Gene, features: Sequence[Feature], factor: str) -> np.ndarray:
    own = [feature for feature in features if feature.factor == factor]
    points = np.zeros((*gene.shape, len(own)), dtype=np.float32)
    for column, feature in enumerate(own):
        points[..., column] = feature.weight * feature.values
    return points.reshape(gene.shape[0] * gene.shape[1], len(own))


def _radial(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    exponent = 2 * first @ second.T
    exponent -= (first**2).sum(axis=1)[:, None]
    exponent -= (second**2).sum(axis=1)
    return np.exp(exponent, out=exponent)


def _embedding_similarity(gene: Gene) -> np.ndarray:
    esm = read_arrays(gene.target("esm"), "esm2.npz")
    points = np.hstack([esm[name] for name in _EMBEDDINGS]).astype(np.float32)
    points /= np.sqrt(points[~gene.shed].var(axis=0).sum())
    return _radial(points, points)
