"""Build step: the model of the 2020 list, frozen, on the variants that the 2022 list added.

Its features, kernel and calibration were all settled before that list was in hand. Only the
statistics are written, since a row's score would say which variant its outcome belongs to.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.store import write_json
from prognostica.models.conditions.f8.champ import OF_2020, OF_2022
from prognostica.models.conditions.f8.comparisons import with_rivals
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.conditions.f8.paper_data import read_consurf, read_predictions
from prognostica.models.metrics.calibration import brier, calibration_slope
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.variants.severity import process
from prognostica.models.variants.severity.features import load_features
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.severity.validation import paired
from prognostica.models.variants.structure import read_confidence


def added_variants() -> pd.DataFrame:
    """The labels of 2022, severe or not, of changes that had none in 2020."""
    later = read_labels(OF_2022).dropna(subset="severe")
    return later[~np.isin(cell_of(later), cell_of(read_labels(OF_2020)))]


def build(out: Path) -> None:
    """Write `forward.json`."""
    labels, added = read_labels(OF_2020), added_variants()
    kernel = Kernel(F8, load_features(F8, read_consurf(), read_confidence(F8)))
    training, cell = cell_of(labels), cell_of(added)
    model = process.fit(kernel.stack(training, training), labels)
    risk = model.link.risk(*model.estimate(kernel.stack(cell, training), kernel.diagonal(cell)))
    added = with_rivals(added.assign(risk=risk), read_predictions())
    results = {
        "trained_on": len(labels),
        "all": _measures(added),
        "given_a_risk": _measures(added[F8.ranked[added["position"] - 1]]),
        "rivals": paired(added.dropna(subset="hemaclass"), "severe", ["hemaclass", "esm"]),
    }
    write_json(out / "forward.json", results)


def _measures(rows: pd.DataFrame) -> dict[str, object]:
    outcome, risk = rows["severe"], rows["risk"]
    return {
        "count": len(rows),
        "severe": int(outcome.sum()),
        "mean_risk": float(risk.mean()),
        "auc": auc_interval(outcome, risk),
        "brier": brier(outcome, risk),
        "slope": calibration_slope(outcome, risk),
    }
