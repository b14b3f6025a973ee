"""Echoing what was understood."""

from prognostica.models.variants.names import Effect, Variant
from prognostica.models.variants.reference import FULL_NAMES


def identity(variant: Variant) -> list[tuple[str, str]]:
    """The variant's names, class and place, as labelled values."""
    place = [variant.gene.domain_of(variant.position).in_words] if variant.position else []
    if variant.exons:
        numbers = " and ".join(map(str, variant.exons))
        place.append(f"exon{'s' * (len(variant.exons) > 1)} {numbers}")
    if variant.intron:
        place.append(f"intron {variant.intron}")
    facts = [
        ("HGVS", ", ".join(dict.fromkeys(filter(None, (variant.hgvs, variant.cdna))))),
        ("Legacy", variant.legacy),
        ("Class", _class(variant)),
        ("Place", ", ".join(place)),
    ]
    return [(label, text) for label, text in facts if text]


def _class(variant: Variant) -> str:
    name = variant.class_name[0].upper() + variant.class_name[1:]
    if variant.effect is not Effect.MISSENSE:
        return name
    original = variant.gene.reference.residue(variant.position)
    return f"{name}, {FULL_NAMES[original]} to {FULL_NAMES[variant.mutant]}"
