"""The rs numbers that UniProt gives for a protein's variants. They need its fetched file."""

import gzip
import json
import re
from functools import cache
from pathlib import Path

from prognostica.data.sources import has_source, source_path
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.consequence import base_change, residue_change
from prognostica.models.variants.names.variant import Variant
from prognostica.models.variants.reference import AMINO_ACIDS

_Listed = dict[str, list[tuple[int, str]]]


def is_fetched(gene: Gene) -> bool:
    """Whether rs numbers can be read."""
    return bool(gene.uniprot_file) and has_source(gene.uniprot_file)


def variants_of(gene: Gene, number: str) -> list[Variant]:
    """Those that UniProt lists under "rs...", each with its base where only one can give it."""
    variants = []
    for position, mutant in _listed(gene).get(number, []):
        changes = _single_base_changes(residue_change(gene, position, mutant))
        variants.append(changes[0] if len(changes) == 1 else residue_change(gene, position, mutant))
    return variants


def rs_numbers_of(variant: Variant) -> list[str]:
    """Those under which UniProt lists the change. Of two ways to a residue, it names neither."""
    if not variant.mutant or (variant.cdna and single_base_names(variant) != [variant.cdna]):
        return []
    change = variant.position, variant.mutant
    return [number for number, changes in _listed(variant.gene).items() if change in changes]


def single_base_names(variant: Variant) -> list[str]:
    """The cDNA name of each change of one base that gives the variant's protein change."""
    return [change.cdna for change in _single_base_changes(variant)]


def _single_base_changes(variant: Variant) -> list[Variant]:
    gene, coding = variant.gene, variant.gene.reference.coding
    if not (variant.mutant or variant.change == "Ter"):
        return []
    changes = (
        base_change(gene, base, new, f"c.{base}{coding[base - 1]}>{new}")
        for base, new, _ in gene.reference.single_base_changes(variant.position)
    )
    return [change for change in changes if change.change == variant.change]


def _listed(gene: Gene) -> _Listed:
    return _read(source_path(gene.uniprot_file)) if is_fetched(gene) else {}


@cache
def _read(path: Path) -> _Listed:
    listed: _Listed = {}
    for feature in json.loads(gzip.decompress(path.read_bytes()))["features"]:
        mutant = feature.get("alternativeSequence")
        if feature["begin"] == feature["end"] and mutant in set(AMINO_ACIDS):
            for number in re.findall(r"dbSNP:(rs[0-9]+)", feature.get("description", "")):
                listed.setdefault(number, []).append((int(feature["begin"]), mutant))
    return listed
