"""The plain facts behind the drivers of a score."""

import numpy as np

from prognostica.models.variants.names import Variant
from prognostica.models.variants.reference import THREE_LETTERS
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import DRIVER_LABELS


def driver_details(variant: Variant) -> dict[str, str]:
    """A few words by driver label."""
    exposure = load_residues(variant.gene)["exposure"].to_numpy()[variant.position - 1]
    original = variant.gene.reference.residue(variant.position)
    details = {
        "burial": "not in the structure" if np.isnan(exposure) else f"{exposure:.0%} exposed",
        "change": f"{THREE_LETTERS[original]} to {THREE_LETTERS[variant.mutant]}",
    }
    return {DRIVER_LABELS[driver]: text for driver, text in details.items()}
