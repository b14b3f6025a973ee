"""Between the genome and the cDNA, on either strand.

A `place` is a genomic position times the strand, so places rise in the order of reading.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.variant import Unreadable
from prognostica.models.variants.reference.locus import read_exons

PROMOTER = 2000
"""The bases before the transcript that count as the gene's."""
POINT = r"[-*]?[0-9]+(?:[-+][0-9]+)?"

_PARTS = re.compile(r"(\*?)(-?[0-9]+)([-+][0-9]+)?")
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


class Edit(NamedTuple):
    """The bases from `first` on, and those that replace them. "N" is a base that is not known."""

    first: int
    old: str
    new: str

    def trimmed(self) -> Edit:
        """Without the bases that both alleles share."""
        first, old, new = self
        while old and new and old[0] == new[0]:
            first, old, new = first + 1, old[1:], new[1:]
        while old and new and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
        return Edit(first, old, new)

    def flipped(self) -> Edit:
        """The same change as the other strand reads it."""
        return Edit(1 - self.first - len(self.old), reverse(self.old), reverse(self.new))

    def spelt(self, base_at: Callable[[int], str], name_of: Callable[[int], str]) -> str:
        """The HGVS name with no prefix. An indel is moved as far along as the known bases allow."""
        first, old, new = self.trimmed()
        if not (old and new):
            unit = old or new
            while unit[0] == base_at(first + len(old)) != "N":
                first, unit = first + 1, unit[1:] + unit[0]
            old, new = (unit, "") if old else ("", unit)

        def span(start: int, length: int) -> str:
            return name_of(start) + f"_{name_of(start + length - 1)}" * (length > 1)

        if not old:
            before = "".join(map(base_at, range(first - len(new), first)))
            is_copy = before == new and "N" not in new
            return (
                f"{span(first - len(new), len(new))}dup"
                if is_copy
                else f"{span(first - 1, 2)}ins{new}"
            )
        if len(old) == len(new) == 1 and old != "N":
            return f"{name_of(first)}{old}>{new}"
        if new == reverse(old) and "N" not in new:
            return f"{span(first, len(old))}inv"
        return f"{span(first, len(old))}del" + f"ins{new}" * bool(new)


def reverse(bases: str) -> str:
    """The reverse complement."""
    return bases.translate(_COMPLEMENT)[::-1]


class Alignment:
    """A gene's transcript laid on one build."""

    def __init__(self, gene: Gene, build: str) -> None:
        assert gene.locus
        self.gene, self.build = gene, build
        self.chromosome = gene.locus.chromosome
        self.accession = self.chromosome.accessions[build]
        self.strand, exons = read_exons(gene.symbol, build)
        places = [sorted((self.strand * low, self.strand * high)) for low, high in exons]
        self._starts, self._ends = map(list, zip(*places, strict=True))
        self.extent = sorted(self.strand * at for at in (places[0][0] - PROMOTER, places[-1][1]))
        """The lowest and the highest position that count as the gene's."""
        self._starts[0] = self.strand * gene.locus.start_codon[build]
        self._first_bases = [first for first, _ in gene.reference.exon_limits()]
        self._coding = gene.reference.coding

    def overlaps(self, low: int, high: int) -> bool:
        """Whether any of these genomic positions is in the gene."""
        return low <= self.extent[1] and high >= self.extent[0]

    def oriented(self, edit: Edit) -> Edit:
        """A change on the plus strand as the transcript reads it, or the reverse."""
        return edit if self.strand > 0 else edit.flipped()

    def place(self, point: str) -> int:
        """The place of a cDNA position such as "6506", "670+5", "-12" or "*30"."""
        parts = _PARTS.fullmatch(point)
        assert parts
        base = int(parts[2]) + len(self._coding) * bool(parts[1])
        exon = max(bisect_right(self._first_bases, base) - 1, 0)
        return self._starts[exon] + base + (base < 0) - self._first_bases[exon] + int(parts[3] or 0)

    def point(self, place: int) -> str:
        """The cDNA position of a place."""
        base, offset = self._locate(place)
        if base < 1:
            return str(base - 1)
        if base > len(self._coding):
            return f"*{base - len(self._coding)}"
        return f"{base}{offset:+d}" if offset else str(base)

    def coding_base(self, place: int) -> int:
        """The cDNA number of a place in the coding sequence; 0 for any other."""
        base, offset = self._locate(place)
        return base if not offset and 1 <= base <= len(self._coding) else 0

    def base_at(self, place: int) -> str:
        """The transcript's base. Of an intron, only the GT and AG at its ends are known."""
        base, offset = self._locate(place)
        if offset:
            return {1: "G", 2: "T", -2: "A", -1: "G"}.get(offset, "N")
        return self._coding[base - 1] if 1 <= base <= len(self._coding) else "N"

    def to_cdna(self, edit: Edit) -> str:
        """The cDNA name of a change on the plus strand, whose stated bases must be the gene's."""
        first, old, new = self.oriented(edit)
        stated = {at: base for at, base in enumerate(old, first) if base != "N"}
        for place, base in stated.items():
            if self.coding_base(place) and base != (actual := self.base_at(place)):
                given, actual = (b if self.strand > 0 else reverse(b) for b in (base, actual))
                raise Unreadable(
                    f"{self.build} has {actual} at {self.chromosome.name}:{abs(place)} "
                    f"(c.{self.point(place)}), not {given}. Check the build and the strand"
                )
        base_at = self._with(stated)
        old = "".join(map(base_at, range(first, first + len(old))))
        if old == new:
            raise Unreadable("the genomic name gives no change")
        return f"c.{Edit(first, old, new).spelt(base_at, self.point)}"

    def to_genome(self, edit: Edit) -> str:
        """The genomic name of a change as the transcript reads it."""
        stated = self._with({at: b for at, b in enumerate(edit.old, edit.first) if b != "N"})
        on_plus = stated if self.strand > 0 else lambda position: reverse(stated(-position))
        return f"{self.accession}:g.{self.oriented(edit).spelt(on_plus, str)}"

    def _with(self, stated: Mapping[int, str]) -> Callable[[int], str]:
        return lambda place: stated.get(place) or self.base_at(place)

    def _locate(self, place: int) -> tuple[int, int]:
        """The nearest exonic base, counted on through both ends, and the distance from it."""
        exon = max(bisect_right(self._starts, place) - 1, 0)
        if place <= self._ends[exon] or exon == len(self._starts) - 1:
            return self._first_bases[exon] + place - self._starts[exon], 0
        after, before = place - self._ends[exon], self._starts[exon + 1] - place
        following = self._first_bases[exon + 1]
        return (following - 1, after) if after <= before else (following, -before)


@cache
def alignment(gene: Gene, build: str) -> Alignment:
    """The gene on "GRCh37" or "GRCh38"."""
    return Alignment(gene, build)
