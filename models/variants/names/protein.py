"""Protein names, such as p.Arg2169His and R2150H, and the numberings that each fits."""

import re
from functools import lru_cache
from typing import NamedTuple

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.consequence import residue_change, spell
from prognostica.models.variants.names.variant import Effect, Unreadable, Variant
from prognostica.models.variants.reference import AMINO_ACIDS, FULL_NAMES, STOP, THREE_LETTERS

CODES = {
    **{name: code for code, name in FULL_NAMES.items()},
    **{"aspartate": "D", "glutamate": "E", "term": STOP},
    **{name.lower(): code for code, name in THREE_LETTERS.items()},
    **{code.lower(): code for code in AMINO_ACIDS},
    **{"x": STOP, STOP: STOP},
}
_THREE = "|".join(name.lower() for name in THREE_LETTERS.values())
_RESIDUE = "|".join(map(re.escape, sorted(CODES, key=len, reverse=True)))
_NUMBER = r"-?[0-9]{1,9}"
_NEW_STOP = r"(?: ?(?:ter|stop|[*x]) ?(?:[0-9]{1,4}|\?)?)"
PATTERN = (
    rf"(?P<prefix>p ?[.,]? ?[\[(]{{0,2}})??(?P<residue>{_RESIDUE}) ?(?P<number>{_NUMBER})"
    rf"(?: ?_ ?(?P<residue2>{_RESIDUE}) ?(?P<number2>{_NUMBER}))? ?"
    r"(?:(?P<edit>delins|del|dup|ins)(?P<added>[a-z*]+|[0-9]{1,4})?"
    rf"|(?P<before>{_RESIDUE}|\?)? ?(?P<shift>fs|ext)(?P<stop>{_NEW_STOP})?"
    rf"|(?:> ?)?(?P<mutant>{_RESIDUE}|[=?]))"
)


class ProteinName(NamedTuple):
    """A protein name before its numbering is settled."""

    gene: Gene
    residues: tuple[tuple[str, int], ...]
    """Each reference residue that it states, with the number as written."""
    prefixed: bool
    """Whether it begins with "p."."""
    mutant: str
    """For a substitution: the new residue."""
    effect: Effect | None = None
    change: str = ""

    def fits(self) -> dict[str, Variant]:
        """The variant that it names in each numbering where the reference has its residues."""
        found = {}
        for numbering, first, last in _places(self.gene, self.residues):
            found[numbering] = self._at(first, last)
        return found

    def __str__(self) -> str:
        place = "_".join(f"{THREE_LETTERS[code]}{number}" for code, number in self.residues)
        return f"{'p.' * self.prefixed}{place}{self.change or spell(self.mutant)}"

    def mismatch(self, what: str = "the reference") -> str:
        """Why it does not fit, with the right residue in each numbering."""
        gene = self.gene
        residue = gene.reference.residue
        _, number = next(
            (item for item in self.residues if residue(item[1]) != item[0]), self.residues[0]
        )
        found = [
            f"{THREE_LETTERS[residue(position)]} in {numbering} numbering"
            for numbering, position in (("HGVS", number), ("legacy", gene.from_legacy(number)))
            if residue(position)
        ]
        if not found:
            return f"{gene.protein_name} has no residue {number}: it has {gene.length:,} residues"
        return f"{self} does not fit {what}: residue {number} is {' and '.join(found)}"

    def _at(self, first: int, last: int) -> Variant:
        gene = self.gene
        if self.effect is None:
            return residue_change(gene, first, self.mutant)
        effect = {1: Effect.START_CODON, gene.length + 1: Effect.STOP_LOSS}.get(first, self.effect)
        return Variant(gene, effect, first, self.change, last=last if last > first else 0)


@lru_cache(maxsize=10_000)
def _places(gene: Gene, residues: tuple[tuple[str, int], ...]) -> list[tuple[str, int, int]]:
    """The first and last position, in each numbering that has these residues there."""
    residue = gene.reference.residue
    (code, number), (last_code, last_number) = residues[0], residues[-1]
    places = {
        "hgvs": (number, last_number),
        "legacy": (gene.from_legacy(number), gene.from_legacy(last_number)),
    }
    return [
        (numbering, first, last)
        for numbering, (first, last) in places.items()
        if residue(first) == code and residue(last) == last_code
    ]


def read_protein(gene: Gene, found: re.Match[str]) -> ProteinName:
    """The name that a match of PATTERN holds."""
    residues = [(CODES[found["residue"]], int(found["number"]))]
    if found["residue2"]:
        residues.append((CODES[found["residue2"]], int(found["number2"])))
        if residues[1][1] <= residues[0][1] or not found["edit"]:
            raise Unreadable("a range of residues must run forwards and end in del, dup or ins")
    name = ProteinName(gene, tuple(residues), bool(found["prefix"]), "")
    if found["edit"]:
        return _with_edit(name, found["edit"], found["added"] or "", len(found["residue"]) > 1)
    if found["shift"]:
        return _with_shift(name, found)
    return _with_mutant(name, found["residue"], found["mutant"])


def _with_mutant(name: ProteinName, written: str, mutant: str) -> ProteinName:
    if mutant == "?":
        if name.residues[0] in (("M", 1), ("M", -name.gene.legacy_offset)):
            return name._replace(effect=Effect.START_CODON, change="?")
        if name.residues[0][0] == STOP:
            return name._replace(effect=Effect.STOP_LOSS, change="?")
        raise Unreadable(f"{name}? does not say what the residue becomes")
    if len(written) > 1 and len(mutant) == 1 and mutant not in "x*=":
        # "Arg2169A" could as well be a clipped Asn or Asp as alanine.
        raise Unreadable(
            f"{name}{mutant.upper()} mixes three-letter and one-letter codes, so may be cut short"
        )
    return name._replace(mutant=name.residues[0][0] if mutant == "=" else CODES[mutant])


def _with_shift(name: ProteinName, found: re.Match[str]) -> ProteinName:
    if found["shift"] == "ext" and name.residues[0][0] != STOP:
        raise Unreadable(f"only the stop codon can be extended, not {name}")
    first = spell(CODES.get(found["before"], ""))
    length = re.sub(r"[^0-9?]", "", found["stop"] or "")
    change = f"{first}{found['shift']}{'Ter' * bool(length)}{length}"
    return name._replace(effect=Effect.FRAMESHIFT, change=change)


def _with_edit(name: ProteinName, edit: str, added: str, three_letters: bool) -> ProteinName:
    residues = ""
    if added and not added.isdigit():
        codes = re.findall(rf"{_THREE}|[*x]" if three_letters else ".", added)
        if "".join(codes) != added or not CODES.keys() >= set(codes):
            raise Unreadable(f'in {name}{edit}, "{added[:30]}" is not a run of amino acids')
        residues = "".join(CODES[code] for code in codes)
    if edit == "delins" and len(name.residues) == len(residues) == 1:
        return name._replace(mutant=residues)
    if not three_letters and re.search("fs|ins", added):
        raise Unreadable(f'in {name}{edit}, "{added[:30]}" needs three-letter codes')
    effect = Effect.NONSENSE if STOP in residues else Effect.IN_FRAME
    return name._replace(effect=effect, change=f"{edit}{spell(residues) or added}")
