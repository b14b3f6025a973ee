"""The groups that a variant is counted in: its class, and then finer ones."""

import re

from prognostica.models.variants.names import Effect, Variant
from prognostica.models.variants.names.structural import Kind

SHORTEST_RUN = 6
"""Adenines in a row at which a slip of the polymerase can restore the reading frame."""
_WITHIN_INTRON = {2: "1 or 2", 5: "3 to 5"}


def groups(variant: Variant) -> dict[str, str]:
    """Each group's name, and its members in words. Every group lies within the one before."""
    found = {variant.class_name: f"{variant.noun}s"}
    match variant.effect:
        case Effect.MISSENSE:
            domain = variant.gene.domain_of(variant.position)
            found[f"missense in {domain.name}"] = f"missense variants in the {domain.in_words}"
        case Effect.IN_FRAME:
            found[variant.class_name] = "in-frame deletions and insertions"
        case Effect.FRAMESHIFT if variant.bases:
            run = f"one base in a run of {SHORTEST_RUN} or more adenines"
            if _in_adenine_run(variant):
                found["adenine run"] = f"frameshifts that add or remove {run}"
            else:
                found["other frameshift"] = "frameshifts other than slips in an adenine run"
        case Effect.SPLICE if ">" in variant.cdna:
            reach = (words for most, words in _WITHIN_INTRON.items() if variant.offset <= most)
            bases = next(reach, "6 or more")
            found[f"splice {bases}"] = f"substitutions {bases} bases into an intron"
        case Effect.LARGE if variant.structural:
            kind, in_frame = variant.structural.kind, variant.structural.in_frame
            # Figures for deletions and duplications do not describe one that spares every exon.
            if kind in (Kind.DELETION, Kind.DUPLICATION) and not variant.structural.exons:
                return found | {"spares exons": "large changes that take in no coding base"}
            found[f"large {kind}"] = f"large {kind}s"
            if in_frame is not None:
                frame = "keep" if in_frame else "shift"
                found[f"{kind}, {frame}"] = f"large {kind}s that {frame} the reading frame"
    return found


def is_multi_domain_deletion(variant: Variant) -> bool:
    """Whether several whole exons are lost, and with them much of more than one folded domain."""
    change, gene = variant.structural, variant.gene
    if not (change and change.kind is Kind.DELETION and change.whole_exons and change.exons[1:]):
        return False
    limits = gene.reference.exon_limits()
    first, last = limits[change.exons[0] - 1][0] // 3, limits[change.exons[-1] - 1][1] // 3
    halved = [
        domain
        for domain in gene.domains
        if domain.name in gene.structure.folded
        and 2 * (min(last, domain.last) - max(first, domain.first)) > domain.last - domain.first
    ]
    return len(halved) > 1


def _in_adenine_run(variant: Variant) -> bool:
    assert variant.bases
    (first, last), coding = variant.bases, variant.gene.reference.coding
    is_one_adenine = first == last and coding[first - 1] == "A"
    if not re.search(r"\d(del|dup)A?$" if is_one_adenine else r"\dinsA$", variant.cdna):
        return False
    before, after = coding[:first], coding[first:]
    run = len(before) - len(before.rstrip("A")) + len(after) - len(after.lstrip("A"))
    return run >= SHORTEST_RUN
