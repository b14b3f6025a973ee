"""Echoing what was understood."""

from prognostica.models.variants.names import Effect, Variant
from prognostica.models.variants.names.equivalents import other_names
from prognostica.models.variants.reference import FULL_NAMES


def identity(variant: Variant) -> list[tuple[str, str]]:
    """The variant's names, class and place, as labelled values."""
    place = [variant.gene.domain_of(variant.position).in_words] if variant.position else []
    if variant.structural:
        place += filter(None, [variant.structural.place])
    elif variant.exons:
        numbers = " and ".join(map(str, variant.exons))
        place.append(f"exon{'s' * (len(variant.exons) > 1)} {numbers}")
    if variant.intron:
        place.append(f"intron {variant.intron}")
    facts = [
        ("HGVS", ", ".join(dict.fromkeys(filter(None, (variant.hgvs, variant.cdna))))),
        ("Legacy", variant.legacy),
        *other_names(variant),
        ("Class", _class(variant)),
        ("Place", ", ".join(place)),
    ]
    return [(label, text) for label, text in facts if text]


def other_names_line(variant: Variant) -> str:
    """The genomic names and rs numbers as a sentence for the notes, or "" if there are none."""
    names = "; ".join(f"{label}: {name}" for label, name in other_names(variant))
    return names and f"{names}."


def _class(variant: Variant) -> str:
    name = variant.class_name[0].upper() + variant.class_name[1:]
    if variant.structural:
        return f"{name}, {variant.structural.kind}"
    if variant.effect is not Effect.MISSENSE:
        return name
    original = variant.gene.reference.residue(variant.position)
    return f"{name}, {FULL_NAMES[original]} to {FULL_NAMES[variant.mutant]}"
