"""From what a user typed to a residue: a number, a residue's name or any variant."""

import re
from typing import NamedTuple

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.names.protein import CODES

_RESIDUE = re.compile(
    r"(?:(?P<numbering>hgvs|legacy):? ?)?(?P<prefix>p\.)?"
    r"\(?(?P<name>[a-z]*) ?(?P<number>-?[0-9]{1,9})\)?"
)


class Found(NamedTuple):
    """The residue if it is certain, and any others that may have been meant."""

    position: int | None
    message: str = ""
    others: tuple[int, ...] = ()


def find_residue(gene: Gene, text: str) -> Found:
    """A bare number is HGVS. A name that fits both numberings is never guessed."""
    typed = " ".join(text.lower().split())
    match = _RESIDUE.fullmatch(typed)
    if match and (not match["name"] or match["name"] in CODES):
        return _named_residue(gene, match)
    reading = read_variant(gene, text)
    offered = (read_variant(gene, choice.text).variant for choice in reading.choices)
    others = tuple(
        dict.fromkeys(v.position for v in offered if v and 1 <= v.position <= gene.length)
    )
    if reading.variant is None:
        return Found(None, f"Not found: {reading.problem.rstrip('.')}.", others)
    if not 1 <= reading.variant.position <= gene.length:
        return Found(None, f"This {reading.variant.noun} changes no single residue.")
    return Found(reading.variant.position, reading.remark and f"{reading.remark}.", others)


def both_names(gene: Gene, position: int) -> str:
    """A residue in both numberings."""
    return f"{gene.residue_name(position)} (legacy {gene.legacy_name(position)})"


def _named_residue(gene: Gene, match: re.Match[str]) -> Found:
    number = int(match["number"])
    readings = {"hgvs": number, "legacy": gene.from_legacy(number)}
    existing = {
        numbering: position
        for numbering, position in readings.items()
        if 1 <= position <= gene.length and match["numbering"] in (None, numbering)
    }
    if not existing:
        return Found(
            None, f"There is no residue {number}: {gene.protein_name} has {gene.length:,} in all."
        )
    fits = {
        numbering: position
        for numbering, position in existing.items()
        if not match["name"] or gene.reference.residue(position) == CODES[match["name"]]
    }
    if not fits:
        return Found(None, f"That is not the residue at {number}. Try:", tuple(existing.values()))
    if match["name"] and not match["prefix"] and len(fits) == 2:
        return Found(None, "This name fits both numberings. Choose one:", tuple(fits.values()))
    if len(fits) == 2:
        return Found(
            fits["hgvs"], "Read as HGVS. If you meant legacy numbering:", (fits["legacy"],)
        )
    ((numbering, position),) = fits.items()
    if numbering == "legacy" and not match["numbering"]:
        if match["prefix"]:
            return Found(None, "This name fits only legacy numbering:", (position,))
        return Found(position, "Read in legacy numbering, the only one that fits.")
    return Found(position)
