"""The F8 reference (NM_000132.4): residues, codons, exons, domains and the two numberings.

A `position` is always an HGVS residue number, from 1 (the start codon) to 2,351.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from prognostica.data.store import read_json

TRANSCRIPT = "NM_000132.4"
LENGTH = 2351
SIGNAL_LENGTH = 19
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
STOP = "*"
_NAMED = (
    *("Ala alanine", "Cys cysteine", "Asp aspartic acid", "Glu glutamic acid"),
    *("Phe phenylalanine", "Gly glycine", "His histidine", "Ile isoleucine", "Lys lysine"),
    *("Leu leucine", "Met methionine", "Asn asparagine", "Pro proline", "Gln glutamine"),
    *("Arg arginine", "Ser serine", "Thr threonine", "Val valine", "Trp tryptophan"),
    *("Tyr tyrosine", "Ter stop"),
)
THREE_LETTERS = {code: text[:3] for code, text in zip(AMINO_ACIDS + STOP, _NAMED, strict=True)}
FULL_NAMES = {code: text[4:] for code, text in zip(AMINO_ACIDS + STOP, _NAMED, strict=True)}


@dataclass(frozen=True)
class Domain:
    """A stretch of the protein, from `first` to `last` position inclusive."""

    name: str
    first: int
    last: int

    @property
    def label(self) -> str:
        """The name in words."""
        if self.name == "Signal":
            return "signal peptide"
        return f"{self.name} {'acidic region' if self.name.islower() else 'domain'}"


# The limits that CHAMP uses. Where one is a cleavage site, it is as in UniProt P00451.
DOMAINS = (
    Domain("Signal", 1, 19),
    Domain("A1", 20, 355),
    Domain("a1", 356, 391),
    Domain("A2", 392, 729),
    Domain("a2", 730, 759),
    Domain("B", 760, 1667),
    Domain("a3", 1668, 1708),
    Domain("A3", 1709, 2038),
    Domain("C1", 2039, 2191),
    Domain("C2", 2192, 2351),
)
_DOMAIN_ENDS = [domain.last for domain in DOMAINS]


@dataclass(frozen=True)
class Reference:
    """The transcript. A `base` is a cDNA number, where 1 is the A of the start codon."""

    protein: str
    """2,351 one-letter codes, without the stop."""
    coding: str
    """7,056 bases, with the stop codon."""
    exon_ends: tuple[int, ...]
    """The last base of each of the 26 exons."""
    leader_length: int
    """Bases of the 5' untranslated region."""
    genetic_code: dict[str, str]

    def residue(self, position: int) -> str:
        """The one-letter code; "*" for the stop codon and "" outside the protein."""
        if position == LENGTH + 1:
            return STOP
        return self.protein[position - 1] if 1 <= position <= LENGTH else ""

    def codon(self, position: int) -> str:
        """The residue's three bases."""
        return self.coding[3 * position - 3 : 3 * position]

    def exon(self, base: int) -> int:
        """The number of the exon that holds a base."""
        return bisect_left(self.exon_ends, base) + 1

    def exons_of(self, position: int) -> tuple[int, ...]:
        """The exon of a residue's codon, or both where an intron splits it."""
        return tuple(sorted({self.exon(3 * position - 2), self.exon(3 * position)}))

    def exon_limits(self) -> list[tuple[int, int]]:
        """The first and last coding base of each exon."""
        ends = (0, *self.exon_ends[:-1], len(self.coding))
        return [(before + 1, last) for before, last in pairwise(ends)]

    def single_base_changes(self, position: int) -> list[tuple[int, str, str]]:
        """The (base, new nucleotide, resulting amino acid) of a codon's nine point changes."""
        codon = self.codon(position)
        return [
            (3 * position - 2 + at, new, self.genetic_code[codon[:at] + new + codon[at + 1 :]])
            for at in range(3)
            for new in "ACGT"
            if new != codon[at]
        ]


@cache
def load_reference() -> Reference:
    """The built reference."""
    built = read_json("fviii-reference", "reference.json")
    codons, code = built["codons"].split(), built["genetic_code"]
    protein = "".join(code[codon] for codon in codons[:-1])
    ends = tuple(built["exon_ends"])
    return Reference(protein, "".join(codons), ends, built["leader_length"], code)


def domain_of(position: int) -> Domain:
    """The domain that holds a position. The stop codon counts with the last one."""
    return DOMAINS[bisect_left(_DOMAIN_ENDS, min(position, LENGTH))]


def to_legacy(position: int) -> int:
    """The number in the mature protein. The signal peptide runs from -19 to -1, with no 0."""
    return position - SIGNAL_LENGTH - (position <= SIGNAL_LENGTH)


def from_legacy(number: int) -> int:
    """The position of a legacy number; 0 for the number 0, which names no residue."""
    return number + SIGNAL_LENGTH + (number < 0) if number else 0


def hgvs_name(position: int, mutant: str = "") -> str:
    """A substitution as "p.Arg2169His"; with no `mutant`, the residue as "p.Arg2169"."""
    return f"p.{_name(position, position, mutant)}"


def legacy_name(position: int, mutant: str = "") -> str:
    """The same in legacy numbering, as "Arg2150His"."""
    return _name(position, to_legacy(position), mutant)


def _name(position: int, number: int, mutant: str) -> str:
    residue = THREE_LETTERS[load_reference().residue(position)]
    return f"{residue}{number}{THREE_LETTERS[mutant] if mutant else ''}"
