"""CHAMP's own entries for a variant and its residue. These need the source."""

from collections import defaultdict
from typing import NamedTuple

from prognostica.models.conditions.f8.champ import read_champ
from prognostica.models.variants.names import Effect, Variant, read_variant


class Entry(NamedTuple):
    """One row of CHAMP."""

    variant: Variant
    severity: str
    inhibitor: str
    comments: str
    year: str


class Reports(NamedTuple):
    """What CHAMP lists."""

    same: list[Entry]
    """The same change to the protein or, where that is unknown, to the DNA."""
    nearby: list[Entry]
    """Other changes at the same residue, or at the same base of an intron."""


class Catalogue:
    """CHAMP's entries, by the place that they change."""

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


def load_catalogue() -> Catalogue:
    """Every entry whose name can be read."""
    champ = read_champ()
    champ["year"] = champ["year"].map("{:.0f}".format).replace("nan", "")
    columns = ["cdna", "protein", "severity", "inhibitor", "comments", "year"]
    entries = []
    for cdna, protein, *report in zip(*(champ[name].tolist() for name in columns), strict=True):
        if variant := read_variant(cdna).variant or read_variant(protein, "hgvs").variant:
            entries.append(Entry(variant, *report))
    return Catalogue(entries)


def _place(variant: Variant) -> int | str:
    if variant.effect in (Effect.INVERSION_22, Effect.INVERSION_1):
        return variant.effect
    return variant.position or variant.cdna.rstrip("ACGT>")


def _is_same(asked: Variant, listed: Variant) -> bool:
    if asked.effect is not listed.effect:
        return False
    if asked.effect in (Effect.SYNONYMOUS, Effect.START_CODON) or not asked.change:
        # These protein names cover several changes that need not behave alike.
        if asked.effect in (Effect.INVERSION_22, Effect.INVERSION_1):
            return True
        return bool(asked.cdna) and _without_stated_bases(asked) == _without_stated_bases(listed)
    if asked.effect is Effect.FRAMESHIFT and asked.change.endswith("fs"):
        return asked.change in listed.change
    return (asked.change, asked.last) == (listed.change, listed.last)


def _without_stated_bases(variant: Variant) -> str:
    trimmed = variant.cdna.rstrip("ACGT")
    return trimmed if trimmed.endswith(("del", "dup")) else variant.cdna
