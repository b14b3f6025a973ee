"""The database's own entries for a variant and its residue. These need the source."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Effect, Variant, read_variant


class Entry(NamedTuple):
    """One row of the database."""

    variant: Variant
    severity: str
    inhibitor: str
    comments: str
    year: str


class Reports(NamedTuple):
    """What the database lists."""

    same: list[Entry]
    """The same change to the protein or, where that is unknown, to the DNA."""
    nearby: list[Entry]
    """Other changes at the same residue, or at the same base of an intron."""


class Catalogue:
    """The database's entries, by the place that they change."""

    def __init__(self, entries: list[Entry]) -> None:
        self._by_place: dict[int | str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_place[_place(entry.variant)].append(entry)

    def reports(self, variant: Variant) -> Reports:
        """The entries for a variant, any with its very cDNA name first."""
        here = self._by_place.get(_place(variant), []) if _place(variant) else []
        same = [entry for entry in here if _is_same(variant, entry.variant)]
        same.sort(key=lambda entry: entry.variant.cdna != variant.cdna)
        return Reports(same, [entry for entry in here if entry not in same])


@cache
def load_catalogue(gene: Gene) -> Catalogue:
    """Every entry whose name can be read."""
    listed = gene.reported_in.read_entries()
    listed["year"] = listed["year"].map("{:.0f}".format).replace("nan", "")
    columns = ["cdna", "protein", "severity", "inhibitor", "comments", "year"]
    entries = []
    for cdna, protein, *report in zip(*(listed[name].tolist() for name in columns), strict=True):
        if (
            variant := read_variant(gene, cdna).variant
            or read_variant(gene, protein, "hgvs").variant
        ):
            entries.append(Entry(variant, *report))
    return Catalogue(entries)


def _place(variant: Variant) -> int | str:
    if variant.effect is Effect.INVERSION:
        return variant.class_name
    return variant.position or variant.cdna.rstrip("ACGT>")


def _is_same(asked: Variant, listed: Variant) -> bool:
    if asked.class_name != listed.class_name:
        return False
    if asked.effect in (Effect.SYNONYMOUS, Effect.START_CODON) or not asked.change:
        # These protein names cover several changes that need not behave alike.
        if asked.effect is Effect.INVERSION:
            return True
        return bool(asked.cdna) and _without_stated_bases(asked) == _without_stated_bases(listed)
    if asked.effect is Effect.FRAMESHIFT and asked.change.endswith("fs"):
        return asked.change in listed.change
    return (asked.change, asked.last) == (listed.change, listed.last)


def _without_stated_bases(variant: Variant) -> str:
    trimmed = variant.cdna.rstrip("ACGT")
    return trimmed if trimmed.endswith(("del", "dup")) else variant.cdna
