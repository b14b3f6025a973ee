"""The molecule to draw: the atomic structure if it was fetched, or else our schematic of it."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from prognostica.data.sources import has_source, source_path
from prognostica.data.store import read_arrays
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import THREE_LETTERS
from prognostica.models.variants.residues import load_contacts
from prognostica.models.variants.viewer.orientation import upright

NO_SCORE = -1.0
Kind = Literal["crystal", "schematic"]
"""A predicted model stands as "crystal" for a protein that has none."""


@dataclass(frozen=True)
class Molecule:
    """Protein atoms as PDB records, in legacy numbering.

    Records are edited by column rather than parsed and rewritten, so that an export keeps the
    deposited atoms and secondary structure exactly, and a page imports no structure library.
    """

    gene: Gene
    kind: Kind
    preamble: tuple[str, ...]
    atoms: tuple[str, ...]
    positions: np.ndarray
    """Each atom's HGVS position."""
    points: np.ndarray
    """Each atom's place once the molecule is upright."""

    def centres(self) -> dict[int, np.ndarray]:
        """The alpha carbon of each residue, by position."""
        rows = zip(self.atoms, self.positions.tolist(), self.points, strict=True)
        return {position: point for atom, position, point in rows if atom[12:16] == " CA "}

    def upright_pdb(self) -> str:
        """The molecule as it is drawn."""
        rows = zip(self.atoms, self.points.tolist(), strict=True)
        return self._pdb([f"{atom[:30]}{_columns(point)}{atom[54:]}" for atom, point in rows])

    def scored_pdb(self, scores: np.ndarray, remarks: list[str]) -> str:
        """The molecule with each residue's score, in percent, in the B-factor column."""
        percent = np.nan_to_num(100 * scores, nan=NO_SCORE)[self.positions - 1]
        rows = zip(self.atoms, percent, strict=True)
        atoms = [f"{atom[:60]}{value:6.2f}{atom[66:]}" for atom, value in rows]
        return "".join(f"REMARK 999 {remark}\n" for remark in remarks) + self._pdb(atoms)

    def _pdb(self, atoms: list[str]) -> str:
        return "\n".join([*self.preamble, *atoms, "END", ""])


def available_kind(gene: Gene) -> Kind:
    """The best molecule that can be drawn now."""
    return "crystal" if has_source(gene.structure.drawn_file) else "schematic"


@cache
def load_molecule(gene: Gene, kind: Kind) -> Molecule:
    """The crystal structure or the schematic."""
    return _crystal(gene) if kind == "crystal" else _schematic(gene)


@cache
def neighbours(gene: Gene) -> dict[int, list[int]]:
    """For each position in the structure, the positions that it touches."""
    touching: dict[int, list[int]] = {}
    for first, second in load_contacts(gene).tolist():
        touching.setdefault(first, []).append(second)
        touching.setdefault(second, []).append(first)
    return {position: sorted(others) for position, others in touching.items()}


def _crystal(gene: Gene) -> Molecule:
    records = source_path(gene.structure.drawn_file).read_text(encoding="ascii").splitlines()
    preamble = tuple(line for line in records if line.startswith(("HELIX", "SHEET", "SSBOND")))
    atoms = tuple(line for line in records if line.startswith("ATOM"))
    if not gene.structure.crystal_file:
        # A predicted model comes in HGVS numbering.
        atoms = tuple(f"{a[:22]}{gene.to_legacy(int(a[22:26])):4d}{a[26:]}" for a in atoms)
    positions = np.array([gene.from_legacy(int(atom[22:26])) for atom in atoms])
    points = np.array([(atom[30:38], atom[38:46], atom[46:54]) for atom in atoms], dtype=float)
    return Molecule(gene, "crystal", preamble, atoms, positions, upright(gene, positions, points))


def _schematic(gene: Gene) -> Molecule:
    layout = read_arrays(gene.target("schematic"), "layout.npz")
    positions, points = layout["positions"].astype(int), layout["points"].astype(float)
    ends = {domain.name: domain.last for domain in gene.domains}
    first_chain_ends = ends.get(gene.structure.second_chain_after, gene.length)
    atoms = []
    for serial, (position, point) in enumerate(zip(positions, points, strict=True), 1):
        name = THREE_LETTERS[gene.reference.residue(position)].upper()
        chain = "A" if position <= first_chain_ends else "B"
        label = f"ATOM  {serial:5d}  CA  {name} {chain}{gene.to_legacy(position):4d}"
        atoms.append(f"{label}    {_columns(point)}  1.00  0.00           C")
    return Molecule(gene, "schematic", (), tuple(atoms), positions, points)


def _columns(point: list[float]) -> str:
    return "".join(f"{value:8.3f}" for value in point)
