"""Part of the validation build: HemB-Class, ESM-2, and the residues that no choice has seen.

Only the statistics are written, since a row with another's score would name its variant.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.store import read_arrays, write_json
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.conditions.f9.paper_data import CLASSIFIERS, read_predictions
from prognostica.models.variants.severity.features import log_odds
from prognostica.models.variants.severity.kernel import cell_of
from prognostica.models.variants.severity.validation import Fits, Tested, paired, rounded

_SET_ASIDE_SEED = 2027


def compare(tested: Tested, out: Path) -> pd.DataFrame:
    """Write `comparisons.json`."""
    esm = -log_odds(F9, read_arrays(F9.target("esm"), "esm2.npz")["masked"].astype(float)).ravel()
    labels = tested.labels.assign(esm=esm[cell_of(tested.labels)])
    shared = labels.assign(risk=tested.risk).join(read_predictions(), on=["position", "mutant"])
    # This fifth of the residues was drawn before the features and the kernel were chosen.
    residues = np.random.default_rng(_SET_ASIDE_SEED).permutation(F9.positions)[: F9.length // 5]
    aside = labels["position"].isin(residues).to_numpy()
    unseen = labels[aside].join(Fits(tested.kernel, labels).predict(~aside, aside)["risk"])
    results = {
        name: paired(rounded(rows.dropna(subset=["severe", *rivals])), "severe", rivals)
        for name, rows, rivals in (
            ("hembclass", shared, [*CLASSIFIERS, "esm"]),
            ("set_aside", unseen, ["esm"]),
        )
    }
    write_json(out / "comparisons.json", results)
    return labels[[]]
