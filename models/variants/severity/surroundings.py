"""Build step: each residue's surroundings in the AlphaFold model, and which residues are close."""

from pathlib import Path

import biotite.structure as struc
import numpy as np
import pandas as pd
from biotite.sequence import ProteinSequence, align
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import expit

from prognostica.models.variants import amino_acids
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.structure import (
    accessible_area,
    describe_residues,
    read_atoms,
    read_confidence,
)

SCALES = {
    "hydrophobicity": "FAUJ830101",
    "volume": "GOLD730102",
    "charge": "KLEP840101",
    "helix": "ONEK900102",
    "strand": "CHOP780202",
}
_BACKBONE = ("N", "C", "O", "OXT")
# Distances are in angstroms.
_RESIDUE_STEP = 3.8
_HYDROGEN_BOND = 3.5
_APART = 1e4
_UNFOLDED_BELOW = 50
"""On AlphaFold's scale of confidence, pLDDT."""


def build(gene: Gene, out: Path) -> None:
    """Write `residues.parquet`, `closeness.npz` and `amino_acids.npz`."""
    atoms = read_atoms(gene, gene.structure.predicted_file)
    side_chains = atoms[~np.isin(atoms.atom_name, _BACKBONE)]
    centres = struc.apply_residue_wise(side_chains, side_chains.coord, np.mean, axis=0)
    distance = _distances(gene, centres)
    scales = {name: amino_acids.scale(code) for name, code in SCALES.items()}

    residues = _atomic_features(gene, atoms[~gene.shed[atoms.res_id - 1]]).reindex(gene.positions)
    for radius in (8, 14):
        residues[f"within_{radius}"] = expit(radius - distance).sum(axis=1)
    other_domain = np.where(gene.domain_index[:, None] != gene.domain_index, distance, np.inf).min(
        axis=1
    )
    residues["to_other_domain"] = np.where(gene.shed, np.nan, other_domain)
    confidence = read_confidence(gene)
    residues["unfolded"] = confidence < _UNFOLDED_BELOW
    residues["expected_confidence"] = _fitted(residues, confidence)
    residues.astype(np.float32).to_parquet(out / "residues.parquet", index=False)

    closeness = {
        "region": _closeness(distance, 24),
        "neighbour": _closeness(distance, 16),
        "homologue": _closeness(_superposed_distances(gene, atoms, centres), 10),
    }
    np.savez_compressed(out / "closeness.npz", allow_pickle=False, **closeness)
    matrix = align.SubstitutionMatrix.std_protein_matrix()
    blosum = np.array([[matrix.get_score(a, b) for b in AMINO_ACIDS] for a in AMINO_ACIDS])
    scales |= {"blosum": blosum, "distance": amino_acids.distances()}
    np.savez_compressed(out / "amino_acids.npz", allow_pickle=False, **scales)


def _fitted(measures: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    """The least-squares estimate of the values from our measures, which adds nothing to those."""
    known = measures.astype(float)
    terms = np.column_stack([np.ones(len(known)), known.fillna(0), known.isna().any(axis=1)])
    return np.asarray(terms @ np.linalg.lstsq(terms, values)[0])


def _atomic_features(gene: Gene, atoms: struc.AtomArray) -> pd.DataFrame:
    residues = describe_residues(atoms)
    side = ~np.isin(atoms.atom_name, _BACKBONE)
    area = accessible_area(atoms)
    depth = KDTree(atoms.coord[area > 5]).query(atoms.coord)[0]
    by_atom = pd.DataFrame({"side_chain_area": area, "depth": depth}, index=atoms.res_id)
    residues = residues[["exposure", "phi"]].join(by_atom[side].groupby(level=0).mean())

    pairs = KDTree(atoms.coord).query_pairs(4.5, output_type="ndarray")
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    bonded = struc.distance(atoms.coord[own], atoms.coord[other]) < _HYDROGEN_BOND
    apart = np.abs(atoms.res_id[own] - atoms.res_id[other])
    polar, sulphur = np.isin(atoms.element, ["N", "O"]), atoms.atom_name == "SG"
    domain = gene.domain_index[atoms.res_id - 1]
    contacts = {
        "side_chain_bonds": bonded & polar[own] & polar[other] & side[own] & (apart > 0),
        "backbone_bonds": bonded & polar[own] & polar[other] & ~side[own] & (apart > 1),
        "disulphide": bonded & sulphur[own] & sulphur[other],
        "domain_contacts": domain[own] != domain[other],
    }
    return residues.join(pd.DataFrame(contacts, index=atoms.res_id[own]).groupby(level=0).sum())


def _distances(gene: Gene, centres: np.ndarray) -> np.ndarray:
    """In space for the folded protein; along the chain where the model has no fold to trust."""
    along_chain = _RESIDUE_STEP * np.abs(gene.positions[:, None] - gene.positions)
    distance = np.where(gene.shed[:, None], along_chain, cdist(centres, centres))
    return np.where(gene.shed[:, None] == gene.shed, distance, _APART)


def _superposed_distances(gene: Gene, atoms: struc.AtomArray, centres: np.ndarray) -> np.ndarray:
    """Distances once each folded domain is laid on its homologue."""
    backbone = atoms.coord[atoms.atom_name == "CA"]
    spans = {domain.name: slice(domain.first - 1, domain.last) for domain in gene.domains}
    moved, family = centres.copy(), np.full(len(centres), "", dtype=object)
    for name, target in gene.structure.homologues.items():
        own, fixed = spans[name], spans[target]
        sequences = [ProteinSequence(gene.reference.protein[span]) for span in (own, fixed)]
        matrix = align.SubstitutionMatrix.std_protein_matrix()
        trace = align.align_optimal(*sequences, matrix, (-10, -1), terminal_penalty=False)[0].trace  # type: ignore[call-overload]
        paired = trace[(trace >= 0).all(axis=1)]
        *_, transform, _ = struc.superimpose_without_outliers(
            backbone[fixed][paired[:, 1]], backbone[own][paired[:, 0]]
        )
        moved[own], family[own] = transform.apply(centres[own]), target
    related = (family[:, None] == family) & (family != "")
    return np.where(related | np.eye(len(centres), dtype=bool), cdist(moved, moved), _APART)


def _closeness(distance: np.ndarray, radius: float) -> np.ndarray:
    """Askey's kernel, which is zero beyond the radius, in 255ths."""
    return np.rint(255 * np.maximum(1 - distance / radius, 0) ** 2).astype(np.uint8)
