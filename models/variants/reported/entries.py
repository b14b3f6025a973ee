"""The database's own entries for a variant and its residue. These need the source."""

import os
import re
from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from prognostica.data.errors import InputError
from prognostica.data.sources import has_source, source_path
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Effect, Variant, read_variant

_SUBSTITUTION = re.compile(r"c\.\d+[ACGT]>[ACGT]")


class Entry(NamedTuple):
    """One row of the database."""

    variant: Variant
    severity: str
    inhibitor: str
    comments: str
    year: str
    pubmed: str
    """IDs with a space between them."""
    cases: str = ""
    """The patients behind the entry, in words, where the database lists them."""


class Reports(NamedTuple):
    """What the database lists."""

    same: list[Entry]
    """The same change to the protein or, where that is unknown, to the DNA or to whole exons."""
    nearby: list[Entry]
    """Other changes at the same residue, or at the same base of an intron or the same exons."""
    described_as: str


class Catalogue:
    """One edition's entries, by the place that they change. Names are read only when needed."""

    def __init__(self, gene: Gene, rows: list[tuple[str, ...]], described_as: str) -> None:
        self._gene, self._rows, self.described_as = gene, rows, described_as

    def same(self, variant: Variant) -> list[Entry]:
        """The entries for a variant, any with its very cDNA name first."""
        if variant.mutant:
            here = self.substitutions.get((variant.position, variant.mutant), [])
        else:
            here = self._by_place.get(_place(variant), [])
        same = [entry for entry in here if _is_same(variant, entry.variant)]
        return sorted(same, key=lambda entry: entry.variant.cdna != variant.cdna)

    def reports(self, variant: Variant) -> Reports:
        """Those entries, and the others at the same place."""
        same, here = self.same(variant), self._by_place.get(_place(variant), [])
        return Reports(same, [entry for entry in here if entry not in same], self.described_as)

    @cached_property
    def substitutions(self) -> dict[tuple[int, str], list[Entry]]:
        """Missense entries by position and new residue."""
        found = defaultdict(list)
        for entry in self._may_be_missense:
            if entry.variant.mutant:
                found[entry.variant.position, entry.variant.mutant].append(entry)
        return dict(found)

    @cached_property
    def _may_be_missense(self) -> list[Entry]:
        return self._read([row for row in self._rows if _can_be_missense(row[0])])

    @cached_property
    def _by_place(self) -> dict[object, list[Entry]]:
        found = defaultdict(list)
        others = self._read([row for row in self._rows if not _can_be_missense(row[0])])
        for entry in self._may_be_missense + others:
            if place := _place(entry.variant):
                found[place].append(entry)
        return dict(found)

    def _read(self, rows: list[tuple[str, ...]]) -> list[Entry]:
        named = ((named_variant(self._gene, *row[:2]), row[2:]) for row in rows)
        return [Entry(variant, *report) for variant, report in named if variant]


def load_catalogue(gene: Gene) -> Catalogue | None:
    """The user's own edition if one is named, else the source, or None if it is not fetched."""
    database = gene.reported_in
    variable = f"PROGNOSTICA_{database.acronym.upper()}"
    if own := os.environ.get(variable):
        path = Path(own)
        try:
            described_as = f"your {database.acronym} list, {path.name}"
            return _load(gene, path, described_as, path.stat().st_mtime_ns)
        except OSError as error:
            raise InputError(f"{variable} names {own}: {error.strerror}.") from error
    if not has_source(database.source_file):
        return None
    return _load(
        gene,
        source_path(database.source_file),
        database.described_as,
        has_source(*database.reference_files),
    )


def named_variant(gene: Gene, cdna: str, protein: str) -> Variant | None:
    """An entry's variant: from its cDNA name or, if that cannot be read, its protein name."""
    return read_variant(gene, cdna).variant or read_variant(gene, protein, "hgvs").variant


@lru_cache(maxsize=8)
def _load(gene: Gene, path: Path, described_as: str, _version: int) -> Catalogue:
    listed = gene.reported_in.read_entries(path)
    listed["year"] = listed["year"].map("{:.0f}".format).replace("nan", "")
    listed["cases"] = listed.get("cases", "")
    columns = (listed[name].tolist() for name in ("cdna", "protein", *Entry._fields[1:]))
    return Catalogue(gene, list(zip(*columns, strict=True)), described_as)


def _can_be_missense(cdna: str) -> bool:
    is_plain = cdna.startswith("c.") and not re.search("delins|inv|[ACGT]{2}>", cdna)
    return not is_plain or bool(_SUBSTITUTION.fullmatch(cdna))


def _place(variant: Variant) -> object:
    if variant.effect is Effect.INVERSION:
        return variant.class_name
    if variant.structural and variant.structural.whole_exons:
        return variant.structural.exons
    return variant.position or variant.cdna.rstrip("ACGT>")


def _is_same(asked: Variant, listed: Variant) -> bool:
    if asked.class_name != listed.class_name:
        return False
    if asked.structural and asked.structural.whole_exons:
        return asked.structural == listed.structural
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
