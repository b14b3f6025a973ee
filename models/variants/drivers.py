"""What moves a score table's risks, beside the features behind each driver."""

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.models.training.drivers import Drivers
from prognostica.models.variants.score_table import DRIVER_LABELS, ScoreTable, cells
from prognostica.models.variants.severity.features import load_features

_SCORE = "standardised"
# Each of these drivers of a variant's risk sums several features. One of them stands for it.
_FEATURES = {
    "conservation": Field("masked log-odds", "ESM-2's log-odds of the change", Kind.NUMBER, _SCORE),
    "burial": Field("exposure", "Exposure to solvent", Kind.NUMBER, _SCORE),
    "change": Field("amino-acid distance", "Amino-acid distance", Kind.NUMBER, _SCORE),
    "exon_edge": Field("last base of an exon", "Share of its DNA changes there", Kind.NUMBER),
    "uncertainty": Field("unfolded", "In an unfolded region", Kind.YES_NO),
}


def table_drivers(table: ScoreTable, variants: pd.DataFrame | None, basis: str) -> Drivers:
    """A score table was explained when it was made, so its values are looked up.

    With no `variants`, they are those that it was trained on.
    """
    if variants is None:
        row, mutant = np.nonzero(table.in_training)
        variants = pd.DataFrame({"position": row + 1, "mutant": mutant})
        basis = f"Real variants ({len(row):,}, used in training)"
    effects = table.explain(variants).contributions
    features = load_features(table.gene)
    grids = {one.name: np.broadcast_to(one.values, table.risk.shape) for one in features}
    fields = {DRIVER_LABELS[k]: one for k, one in _FEATURES.items() if DRIVER_LABELS[k] in effects}
    values = {label: grids[field.name][cells(variants)] for label, field in fields.items()}
    return Drivers(effects, pd.DataFrame(values, effects.index), fields, basis)
