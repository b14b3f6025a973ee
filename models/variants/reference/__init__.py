"""Amino acids, and a transcript's codons and exons."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from prognostica.data.store import read_json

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
class Reference:
    """The transcript. A `base` is a cDNA number, where 1 is the A of the start codon."""

    protein: str
    """One-letter codes, without the stop."""
    coding: str
    """The bases, with the stop codon."""
    exon_ends: tuple[int, ...]
    """The last base of each exon."""
    leader_length: int
    """Bases of the 5' untranslated region."""
    genetic_code: dict[str, str]

    def residue(self, position: int) -> str:
        """The one-letter code; "*" for the stop codon and "" outside the protein."""
        if position == len(self.protein) + 1:
            return STOP
        return self.protein[position - 1 : position] if position > 0 else ""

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


def read_reference(target: str) -> Reference:
    """The reference that a build target holds."""
    built = read_json(target, "reference.json")
    codons, code = built["codons"].split(), built["genetic_code"]
    protein = "".join(code[codon] for codon in codons[:-1])
    ends = tuple(built["exon_ends"])
    return Reference(protein, "".join(codons), ends, built["leader_length"], code)
