"""The molecule to draw: the crystal structure if it was fetched, or else our schematic of it."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from prognostica.data.sources import has_source, source_path
from prognostica.data.store import read_arrays
from prognostica.models.variants.reference import (
    THREE_LETTERS,
    from_legacy,
    hgvs_name,
    load_reference,
    to_legacy,
)
from prognostica.models.variants.residues import load_contacts
from prognostica.models.variants.viewer.orientation import upright

CRYSTAL = "2R7E.pdb"
NO_SCORE = -1.0
ENGINEERED_POSITION = 1857
ENGINEERED = (
    "2R7E has an engineered serine at legacy 1838. Its scores are those of the normal Phe1857."
)
Kind = Literal["crystal", "schematic"]
_B_DOMAIN_START = 760


@dataclass(frozen=True)
class Molecule:
    """Protein atoms as PDB records, in legacy numbering.

    Records are edited by column rather than parsed and rewritten, so that an export keeps the
    deposited atoms and secondary structure exactly, and a page imports no structure library.
    """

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


def available_kind() -> Kind:
    """The best molecule that can be drawn now."""
    return "crystal" if has_source(CRYSTAL) else "schematic"


@cache
def load_molecule(kind: Kind) -> Molecule:
    """The crystal structure or the schematic."""
    return _crystal() if kind == "crystal" else _schematic()


@cache
def neighbours() -> dict[int, list[int]]:
    """For each position in the structure, the positions that it touches."""
    touching: dict[int, list[int]] = {}
    for first, second in load_contacts().tolist():
        touching.setdefault(first, []).append(second)
        touching.setdefault(second, []).append(first)
    return {position: sorted(others) for position, others in touching.items()}


def residue_name(position: int) -> str:
    """A residue in HGVS numbering, as "Arg2169"."""
    return hgvs_name(position).removeprefix("p.")


def _crystal() -> Molecule:
    records = source_path(CRYSTAL).read_text(encoding="ascii").splitlines()
    preamble = tuple(line for line in records if line.startswith(("HELIX", "SHEET", "SSBOND")))
    atoms = tuple(line for line in records if line.startswith("ATOM"))
    positions = np.array([from_legacy(int(atom[22:26])) for atom in atoms])
    points = np.array([(atom[30:38], atom[38:46], atom[46:54]) for atom in atoms], dtype=float)
    return Molecule("crystal", preamble, atoms, positions, upright(positions, points))


def _schematic() -> Molecule:
    layout = read_arrays("fviii-schematic", "layout.npz")
    positions, points = layout["positions"].astype(int), layout["points"].astype(float)
    atoms = []
    for serial, (position, point) in enumerate(zip(positions, points, strict=True), 1):
        name = THREE_LETTERS[load_reference().residue(position)].upper()
        chain = "A" if position < _B_DOMAIN_START else "B"
        label = f"ATOM  {serial:5d}  CA  {name} {chain}{to_legacy(position):4d}"
        atoms.append(f"{label}    {_columns(point)}  1.00  0.00           C")
    return Molecule("schematic", (), tuple(atoms), positions, points)


def _columns(point: list[float]) -> str:
    return "".join(f"{value:8.3f}" for value in point)
