"""Part of the validation build: our model against Hema-Class, ESM-2 and the paper's algorithms.

Only the statistics are written. A row that held another's score, or the score of a scanned
mutant, would say which variant its outcome belongs to.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prognostica.data.published import hemaclass as paper
from prognostica.data.store import read_arrays, write_json
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.paper_data import read_alanine_scans, read_predictions
from prognostica.models.metrics.calibration import brier
from prognostica.models.metrics.discrimination import auc
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.variants.severity import design, process
from prognostica.models.variants.severity.features import log_odds
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.severity.validation import (
    Tested,
    other_algorithms,
    paired,
    rounded,
)


def compare(tested: Tested, out: Path) -> pd.DataFrame:
    """Write `comparisons.json`, and give the out-of-fold risks of the paper's algorithms."""
    published = read_predictions()
    variants = with_rivals(tested.labels.assign(risk=tested.risk), published)
    scans = with_rivals(_alanine_scans(tested.kernel, tested.labels), published)
    results = {
        "champ": _on_champ(variants.dropna(subset=["severe", "hemaclass"])),
        "alanine": paired(scans.dropna(subset="hemaclass"), "impaired", ["hemaclass", "esm"]),
        "alanine_auc": auc(scans["impaired"], scans["risk"]),
    }
    write_json(out / "comparisons.json", results)
    return other_algorithms(tested, paper_algorithms("fviii"))


def with_rivals(variants: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Adds Hema-Class's published score, where it has one, and ESM-2's with no training."""
    hemaclass = np.full(F8.shape, np.nan).ravel()
    hemaclass[cell_of(published)] = published["score"]
    esm = -log_odds(F8, read_arrays(F8.target("esm"), "esm2.npz")["masked"].astype(float)).ravel()
    cell = cell_of(variants)
    return rounded(variants.assign(hemaclass=hemaclass[cell], esm=esm[cell]))


def _alanine_scans(kernel: Kernel, labels: pd.DataFrame) -> pd.DataFrame:
    training, scans = cell_of(labels), read_alanine_scans().dropna(subset="activity")
    scans = scans[(scans["residue"] != "A") & ~np.isin(cell_of(scans), training)]
    model, cell = process.fit(kernel.stack(training, training), labels), cell_of(scans)
    estimate = model.estimate(kernel.stack(cell, training), kernel.diagonal(cell))
    impaired = scans["activity"] < design.IMPAIRED_BELOW
    return scans.assign(impaired=impaired, risk=model.link.risk(*estimate))


def _on_champ(shared: pd.DataFrame) -> dict[str, Any]:
    outcome, (low, high) = shared["severe"], paper.GREY_ZONE
    shared = shared.assign(prevalence=outcome.mean())
    called = shared[~shared["hemaclass"].between(low, high, inclusive="left")]
    return paired(shared, "severe", ["hemaclass", "esm", "prevalence"]) | {
        "brier": [brier(outcome, shared[name]) for name in ("risk", "hemaclass", "prevalence")],
        "hemaclass_correct": ((called["hemaclass"] >= high) == called["severe"]).mean(),
    }
