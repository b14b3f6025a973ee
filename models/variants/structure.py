"""Build step: what the structure that is drawn says about each residue."""

import warnings
from pathlib import Path

import biotite.structure as struc
import networkx as nx
import numpy as np
import pandas as pd
from biotite.structure.io.pdb import PDBFile

from prognostica.data.sources import source_path
from prognostica.models.variants import amino_acids
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.network import centralities, find_contacts
from prognostica.models.variants.reference import AMINO_ACIDS

_SURFACE_POINTS = 300


def build(gene: Gene, out: Path) -> None:
    """Write `residues.parquet` and `contacts.parquet`."""
    atoms = read_atoms(gene, gene.structure.drawn_file)
    contacts = find_contacts(atoms)
    measured = describe_residues(atoms).join(centralities(nx.Graph(contacts.tolist())))
    residues = measured.reindex(pd.RangeIndex(1, gene.length + 1, name="position"))
    hydropathy = dict(zip(AMINO_ACIDS, amino_acids.scale(amino_acids.HYDROPATHY), strict=True))
    residues["hydrophobicity"] = [hydropathy[code] for code in gene.reference.protein]
    # The eigenvector solver starts at random; rounding makes every build write the same bytes.
    residues = residues.round(9).astype(np.float32)
    residues.insert(0, "in_structure", residues.index.isin(measured.index))
    residues.reset_index().to_parquet(out / "residues.parquet", compression="zstd")
    pairs = pd.DataFrame(contacts.astype(np.int16), columns=["first", "second"])
    pairs.to_parquet(out / "contacts.parquet", compression="zstd")


def read_atoms(gene: Gene, file: str) -> struc.AtomArray:
    """The protein's heavy atoms, with HGVS positions as residue numbers."""
    with warnings.catch_warnings():
        # The AlphaFold file leaves its element column blank.
        warnings.filterwarnings("ignore", ".*elements were guessed")
        atoms = PDBFile.read(source_path(file)).get_structure(model=1, extra_fields=["b_factor"])
    atoms = atoms[struc.filter_amino_acids(atoms) & (atoms.element != "H")]
    if file == gene.structure.crystal_file:
        atoms.res_id += gene.legacy_offset
    return atoms


def read_confidence(gene: Gene) -> np.ndarray:
    """AlphaFold's confidence in each residue, from 0 to 100."""
    atoms = read_atoms(gene, gene.structure.predicted_file)
    return np.asarray(atoms.b_factor[atoms.atom_name == "CA"], dtype=np.float32)


def describe_residues(atoms: struc.AtomArray) -> pd.DataFrame:
    """Exposure and torsions by position.

    `area` is solvent-accessible, in square angstroms. `exposure` is its share of the area that
    the residue would have with only its two chain neighbours present. Torsions are in degrees.
    """
    positions: np.ndarray = struc.get_residues(atoms)[0]
    area = struc.apply_residue_wise(atoms, accessible_area(atoms), np.nansum)
    phi, psi, _ = np.degrees(struc.dihedral_backbone(atoms))
    gap = np.diff(positions) > 1
    phi[1:][gap] = psi[:-1][gap] = np.nan
    unfolded = [
        np.nansum(accessible_area(near, near.res_id == position))
        for position in positions
        for near in [atoms[np.abs(atoms.res_id - position) <= 1]]
    ]
    columns = {"area": area, "exposure": area / unfolded, "phi": phi, "psi": psi}
    return pd.DataFrame(columns, index=positions)


def accessible_area(atoms: struc.AtomArray, wanted: np.ndarray | None = None) -> np.ndarray:
    """Each atom's solvent-accessible area, by Shrake and Rupley's method."""
    return struc.sasa(atoms, atom_filter=wanted, point_number=_SURFACE_POINTS, vdw_radii="ProtOr")
