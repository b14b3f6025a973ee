"""Whether the names and words of one text all describe the same variant."""

import re

from prognostica.models.variants.names.scanning import Mentions
from prognostica.models.variants.names.variant import Choice, Effect, Unreadable, Variant

_STRUCTURAL = {Effect.LARGE, Effect.INVERSION}
_SLACK = 10
"""Residues by which laboratories' names for one deletion or insertion differ, within a repeat."""
_ALSO_CALLED = {
    Effect.FRAMESHIFT: {Effect.NONSENSE},
    Effect.SPLICE: {Effect.FRAMESHIFT, Effect.SYNONYMOUS},
    Effect.DEEP_INTRONIC: {Effect.SPLICE, Effect.SYNONYMOUS},
    Effect.SYNONYMOUS: {Effect.SPLICE},
    Effect.UPSTREAM: {Effect.SYNONYMOUS},
    Effect.DOWNSTREAM: {Effect.SYNONYMOUS},
    Effect.LARGE: {Effect.FRAMESHIFT},
}
"""The other classes that a report may fairly name beside each, "p.=" among them."""
_ANCHOR = re.compile(r"(?<=[._(])([-*]?)([0-9]+)")


def agree(variant: Variant, named: Variant) -> bool:
    """Whether a protein name can be the consequence of a cDNA name."""
    if Effect.MISSENSE in (variant.effect, named.effect):
        return (variant.position, variant.mutant) == (named.position, named.mutant)
    if variant.position and ">" in variant.cdna:
        return (variant.position, variant.effect) == (named.position, named.effect)
    return is_near(variant, named)


def is_near(variant: Variant, named: Variant) -> bool:
    """Whether a protein name begins where the variant could first change the protein."""
    if variant.intron and named.effect in (Effect.FRAMESHIFT, Effect.IN_FRAME):
        # A skipped exon or a cryptic splice site can begin anywhere in the exons on either side.
        return not _exons(variant).isdisjoint(named.exons) or _is_beside(variant, named)
    return _is_beside(variant, named)


def check_description(variant: Variant, mentions: Mentions) -> None:
    """Refuse a text whose words contradict its variant, or add another."""
    name = variant.hgvs or f"the {variant.noun}"
    fair = {variant.class_name, *_ALSO_CALLED.get(variant.effect, ())}
    if variant.effect is Effect.NONSENSE and variant.cdna and ">" not in variant.cdna:
        fair.add(Effect.FRAMESHIFT)
    if variant.effect is not Effect.MISSENSE and variant.at_exon_edge:
        fair.add(Effect.SPLICE)
    for described in mentions.described:
        if described.class_name in fair:
            continue
        if _STRUCTURAL & {variant.effect, described.effect}:
            raise several()
        raise Unreadable(
            f"the text says {described.class_name}, but {name} is of class {variant.class_name}"
        )
    if mentions.no_product and variant.effect is Effect.MISSENSE:
        raise Unreadable(
            f"the text says that no protein is made ({mentions.no_product}), "
            f"so {name} cannot be scored as a missense change"
        )
    edits = mentions.large_edits | set(re.findall("del|dup", variant.cdna))
    if mentions.large_edits and (len(edits) > 1 or len(mentions.large_extents) > 1):
        raise several()
    exons = _exons(variant)
    if exons and (stray := mentions.exons.union(*mentions.large_extents) - exons):
        place = f"exon {min(exons)}" if len(variant.exons) == 1 else "another part of the gene"
        raise Unreadable(f"{name} is in {place}, not exon {min(stray)}")
    large = variant.structural
    if large and large.whole_exons and mentions.large_extents - {frozenset(exons)}:
        raise Unreadable(f"{name} takes in {large.place}, but the text names fewer exons")


def several(*choices: Choice) -> Unreadable:
    """The refusal of a text with two variants."""
    return Unreadable("the text names more than one variant. Give one at a time", *choices[:4])


def _is_beside(variant: Variant, named: Variant) -> bool:
    places = [variant.position] if variant.position else [(b + 2) // 3 for b in _anchors(variant)]
    return any(abs(place - named.position) <= _SLACK for place in places)


def _anchors(variant: Variant) -> list[int]:
    """The coding bases from which the cDNA name counts."""
    ends = {"-": 1, "*": len(variant.gene.reference.coding)}
    return [ends.get(side, int(base)) for side, base in _ANCHOR.findall(variant.cdna)]


def _exons(variant: Variant) -> set[int]:
    """The exons that the variant lies in or beside; none where its name leaves that open."""
    if variant.exons:
        return set(variant.exons)
    if variant.intron:
        return {variant.intron, variant.intron + 1}
    exons = [variant.gene.reference.exon(base) for base in _anchors(variant)]
    if not exons or re.search(r"(?<![+-])\?", variant.cdna):
        return set()
    return set(range(min(exons), max(exons) + 1))
