"""What a large change is, whatever its spelling: its kind, its exons and its reading frame."""

import re
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from prognostica.models.variants.gene import Gene

_POINT = re.compile(r"(\*?)(-?[0-9]+)(?:([+-])(?:[0-9]+|\?))?")


class Kind(StrEnum):
    """What happens to the sequence."""

    DELETION = "deletion"
    DUPLICATION = "duplication"
    INSERTION = "insertion"
    DELETION_INSERTION = "deletion-insertion"
    INVERSION = "inversion"
    COMPLEX = "complex rearrangement"


class Structural(NamedTuple):
    """Two spellings of one change to whole exons give equal values."""

    kind: Kind
    exons: tuple[int, ...] = ()
    """Those whose coding bases it takes in. None, if it spares them all or its name is silent."""
    whole_exons: bool = False
    """Whether each of them is taken in from its first coding base to its last."""
    in_frame: bool | None = None
    """None where the name cannot tell, as when a splice site or either end of the gene is lost.

    A duplication is taken to be in tandem.
    """
    intron: int = 0
    """The intron that holds all of it, if one does."""

    @property
    def place(self) -> str:
        """As "exons 2 to 4" or "intron 18"; "" if neither is known."""
        exons = self.exons
        if len(exons) > 2 and exons[-1] - exons[0] == len(exons) - 1:
            return f"exons {exons[0]} to {exons[-1]}"
        if len(exons) > 1:
            return f"exons {', '.join(map(str, exons[:-1]))} and {exons[-1]}"
        return f"exon {exons[0]}" if exons else f"intron {self.intron}" * bool(self.intron)

    @property
    def in_words(self) -> str:
        """As "deletion of exons 2 to 4" or "insertion in exon 14"."""
        link = "of" if self.whole_exons else "involving" if len(self.exons) > 1 else "in"
        return f"{self.kind} {link} {self.place}" if self.place else f"large {self.kind}"


def kind_of(edit: str | None, *, inserts: bool = False) -> Kind:
    """The kind that "del", "dup", "inv" or none of them names, with or without an "ins"."""
    if inserts:
        return {"del": Kind.DELETION_INSERTION, None: Kind.INSERTION}.get(edit, Kind.COMPLEX)
    return {"del": Kind.DELETION, "dup": Kind.DUPLICATION, "inv": Kind.INVERSION}[edit or ""]


def of_exons(gene: Gene, kind: Kind, exons: Collection[int]) -> Structural:
    """A change to whole exons."""
    limits, in_frame = gene.reference.exon_limits(), None
    is_inner = exons and min(exons) > 1 and max(exons) < len(limits)
    if is_inner and kind in (Kind.DELETION, Kind.DUPLICATION):
        in_frame = sum(limits[exon - 1][1] - limits[exon - 1][0] + 1 for exon in exons) % 3 == 0
    return Structural(kind, tuple(sorted(exons)), bool(exons), in_frame)


def between(gene: Gene, kind: Kind, limits: Sequence[str], inserted: int | None = 0) -> Structural:
    """A change between one or two cDNA limits. Of an uncertain limit, the inner end counts.

    `inserted` is the number of new bases, or None if that is unknown.
    """
    inner = limits[0].strip("()").split("_")[-1], limits[-1].strip("()").split("_")[0]
    points = [point for text in inner if (point := _point(gene, text))]
    if len(points) < 2:
        return Structural(kind)
    (first, first_side), (last, last_side) = sorted(points)
    reference, length = gene.reference, len(gene.reference.coding)
    if last < 1 or first > length:
        return Structural(kind)
    junctions = reference.exon_ends[:-1]
    start = max(first + (first_side > 0 and first in junctions), 1)
    end = min(last - (last_side < 0 and last - 1 in junctions), length)
    if start > end or (first == last and first_side and last_side and first in junctions):
        return Structural(kind, intron=reference.exon(end))
    if len(limits) == 1 and "(" in limits[0] and kind is not Kind.INSERTION:
        return Structural(kind)
    exons = range(reference.exon(start), reference.exon(end) + 1)
    is_whole = start - 1 in (0, *junctions) and end in (*junctions, length)
    if is_whole and kind is not Kind.INSERTION:
        return of_exons(gene, kind, exons)
    is_exact = all(limit.isdigit() for limit in limits) and first > 3 and last <= length - 3
    is_sized = len(limits) == 2 or kind is Kind.INSERTION
    in_frame = None
    if is_exact and is_sized and len(exons) == 1 and inserted is not None:
        size = last - first + 1
        change = {Kind.DELETION: -size, Kind.DELETION_INSERTION: -size, Kind.INSERTION: 0}
        if kind in (*change, Kind.DUPLICATION):
            in_frame = (change.get(kind, size) + inserted) % 3 == 0
    return Structural(kind, tuple(exons), False, in_frame)


def combined(parts: Sequence[Structural]) -> Structural:
    """Several large changes to one allele."""
    kinds = {part.kind for part in parts}
    exons = tuple(sorted({exon for part in parts for exon in part.exons}))
    whole = all(part.whole_exons for part in parts)
    return Structural(Kind.DELETION if kinds == {Kind.DELETION} else Kind.COMPLEX, exons, whole)


def _point(gene: Gene, text: str) -> tuple[int, int] | None:
    """The base from which a position counts, and the side on which it lies: -1, 0 or 1."""
    found = _POINT.fullmatch(text)
    if found is None:
        return None
    base = int(found[2]) + len(gene.reference.coding) * bool(found[1])
    return base, {"+": 1, "-": -1, None: 0}[found[3]]
