"""What a reader must be told beside a variant's result, on the page and in a file alike."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from prognostica.data.values import first_true
from prognostica.models.variants import ranking
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.labels import NOT_REPORTED
from prognostica.models.variants.names.variant import Effect, Variant
from prognostica.models.variants.residues import load_residues

EXON_EDGE = "At the edge of an exon, so it may affect splicing"
OUTSIDE_STRUCTURE = "Outside the crystal structure, so the score is weaker"


def withheld(variant: Variant) -> str:
    """Why a missense change gets no risk, or "" if it gets one or is of another class."""
    return (
        ranking.withheld(variant.gene, variant.position)
        if variant.effect is Effect.MISSENSE
        else ""
    )


def is_scored(variant: Variant) -> bool:
    """Whether any model gives the variant a risk."""
    return variant.effect is Effect.MISSENSE and not withheld(variant)


def cautions(variant: Variant) -> list[str]:
    """The reasons to read the result with care."""
    notes = [EXON_EDGE] if variant.at_exon_edge else []
    if variant.position not in _in_structure(variant.gene) and is_scored(variant):
        notes.append(OUTSIDE_STRUCTURE)
    return notes


def verdicts(risks: np.ndarray, grey_zone: tuple[float, float]) -> pd.api.extensions.ExtensionArray:
    """For each risk, one of "Severe", "Not severe" and "Uncertain"."""
    cases = {"Severe": risks >= grey_zone[1], "Uncertain": risks > grey_zone[0]}
    return first_true(cases, "Not severe")


def against_reports(gene: Gene, called: str, reported: Sequence[str]) -> list[str]:
    """A caution where the severities reported for this very variant do not bear its verdict out."""
    known = [severity for severity in dict.fromkeys(reported) if severity != NOT_REPORTED]
    borne_out = {"Severe": {"severe"}, "Not severe": {"mild", "moderate", "mild/moderate"}}
    if set(known) <= borne_out.get(called, set()):
        return []
    return [
        f"{gene.reported_in.acronym} reports this variant as {' and as '.join(known)}. "
        "Weigh that before the score"
    ]


@cache
def _in_structure(gene: Gene) -> frozenset[int]:
    residues = load_residues(gene)
    return frozenset(residues.index[residues["in_structure"]].tolist())
