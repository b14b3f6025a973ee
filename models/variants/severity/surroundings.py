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
from prognostica.models.variants.reference import AMINO_ACIDS, DOMAINS, load_reference
from prognostica.models.variants.severity.regions import DOMAIN_INDEX, POSITIONS, SHED
from prognostica.models.variants.structure import (
    ALPHAFOLD,
    accessible_area,
    describe_residues,
    read_atoms,
)

SCALES = {
    "hydrophobicity": "FAUJ830101",
    "volume": "GOLD730102",
    "charge": "KLEP840101",
    "helix": "ONEK900102",
    "strand": "CHOP780202",
}
# Each domain, and the homologue on which it is superposed.
HOMOLOGUES = {"A1": "A2", "A2": "A2", "A3": "A2", "C1": "C1", "C2": "C1"}
_BACKBONE = ("N", "C", "O", "OXT")
# Distances are in angstroms.
_RESIDUE_STEP = 3.8
_HYDROGEN_BOND = 3.5
_APART = 1e4


def build(out: Path) -> None:
    """Write `residues.parquet`, `closeness.npz` and `amino_acids.npz`."""
    atoms = read_atoms(ALPHAFOLD)
    side_chains = atoms[~np.isin(atoms.atom_name, _BACKBONE)]
    centres = struc.apply_residue_wise(side_chains, side_chains.coord, np.mean, axis=0)
    distance = _distances(centres)
    scales = {name: amino_acids.scale(code) for name, code in SCALES.items()}

    residues = _atomic_features(atoms[~SHED[atoms.res_id - 1]]).reindex(POSITIONS)
    residues["confidence"] = atoms.b_factor[atoms.atom_name == "CA"]
    for radius in (8, 14):
        residues[f"within_{radius}"] = expit(radius - distance).sum(axis=1)
    other_domain = np.where(DOMAIN_INDEX[:, None] != DOMAIN_INDEX, distance, np.inf).min(axis=1)
    residues["to_other_domain"] = np.where(SHED, np.nan, other_domain)
    residues.astype(np.float32).to_parquet(out / "residues.parquet", index=False)

    closeness = {
        "region": _closeness(distance, 24),
        "neighbour": _closeness(distance, 16),
        "homologue": _closeness(_superposed_distances(atoms, centres), 10),
    }
    np.savez_compressed(out / "closeness.npz", allow_pickle=False, **closeness)
    matrix = align.SubstitutionMatrix.std_protein_matrix()
    blosum = np.array([[matrix.get_score(a, b) for b in AMINO_ACIDS] for a in AMINO_ACIDS])
    scales |= {"blosum": blosum, "distance": amino_acids.distances()}
    np.savez_compressed(out / "amino_acids.npz", allow_pickle=False, **scales)


def _atomic_features(atoms: struc.AtomArray) -> pd.DataFrame:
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
    domain = DOMAIN_INDEX[atoms.res_id - 1]
    contacts = {
        "side_chain_bonds": bonded & polar[own] & polar[other] & side[own] & (apart > 0),
        "backbone_bonds": bonded & polar[own] & polar[other] & ~side[own] & (apart > 1),
        "disulphide": bonded & sulphur[own] & sulphur[other],
        "domain_contacts": domain[own] != domain[other],
    }
    return residues.join(pd.DataFrame(contacts, index=atoms.res_id[own]).groupby(level=0).sum())


def _distances(centres: np.ndarray) -> np.ndarray:
    """In space for the folded protein; along the chain where the model has no fold to trust."""
    along_chain = _RESIDUE_STEP * np.abs(POSITIONS[:, None] - POSITIONS)
    distance = np.where(SHED[:, None], along_chain, cdist(centres, centres))
    return np.where(SHED[:, None] == SHED, distance, _APART)


def _superposed_distances(atoms: struc.AtomArray, centres: np.ndarray) -> np.ndarray:
    """Distances once the three A domains are laid on each other, and the two C domains."""
    backbone = atoms.coord[atoms.atom_name == "CA"]
    spans = {domain.name: slice(domain.first - 1, domain.last) for domain in DOMAINS}
    moved, family = centres.copy(), np.full(len(centres), "", dtype=object)
    for name, target in HOMOLOGUES.items():
        own, fixed = spans[name], spans[target]
        sequences = [ProteinSequence(load_reference().protein[span]) for span in (own, fixed)]
        matrix = align.SubstitutionMatrix.std_protein_matrix()
        trace = align.align_optimal(*sequences, matrix, (-10, -1), terminal_penalty=False)[0].trace
        paired = trace[(trace >= 0).all(axis=1)]
        _, transform, _ = struc.superimpose_without_outliers(
            backbone[fixed][paired[:, 1]], backbone[own][paired[:, 0]]
        )
        moved[own], family[own] = transform.apply(centres[own]), target
    related = (family[:, None] == family) & (family != "")
    return np.where(related | np.eye(len(centres), dtype=bool), cdist(moved, moved), _APART)


def _closeness(distance: np.ndarray, radius: float) -> np.ndarray:
    """Askey's kernel, which is zero beyond the radius, in 255ths."""
    return np.rint(255 * np.maximum(1 - distance / radius, 0) ** 2).astype(np.uint8)
