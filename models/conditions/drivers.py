"""The SHAP values that the Drivers plots show, for built-in and local models."""

import numpy as np
import pandas as pd

from prognostica.data import store
from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.summaries.performance import DRIVERS_FILE, simulation_target
from prognostica.models.training.drivers import Drivers, inputs_read, shap_values
from prognostica.models.variants.score_table import DRIVER_LABELS, ScoreTable, cells
from prognostica.models.variants.severity.features import load_features

MOST_ROWS = 200
"""A larger cohort is sampled, so that its plots take seconds."""
_SCORE = "standardised"
# Each of these drivers of a variant's risk sums several features. One of them stands for it.
_FEATURES = {
    "conservation": Field("masked log-odds", "ESM-2's log-odds of the change", Kind.NUMBER, _SCORE),
    "burial": Field("exposure", "Exposure to solvent", Kind.NUMBER, _SCORE),
    "change": Field("amino-acid distance", "Amino-acid distance", Kind.NUMBER, _SCORE),
    "exon_edge": Field("last base of an exon", "Share of its DNA changes there", Kind.NUMBER),
    "uncertainty": Field("unfolded", "In an unfolded region", Kind.YES_NO),
}


def cohort_drivers(
    condition: Condition, model: RiskModel, values: pd.DataFrame, whose: str = "Your patients"
) -> Drivers:
    """What moves any model's risk among these rows, which hold parsed and derived values."""
    rows = values.sample(min(len(values), MOST_ROWS), random_state=0)
    count = f"{len(rows):,}" + f" at random of {len(values):,}" * (len(rows) < len(values))
    basis = f"{whose} ({count} rows). Model: {model.evidence.label}"
    if isinstance(model, ScoreTable):
        return _of_variants(model, rows, basis)
    inputs = inputs_read(model, rows)
    return _of_inputs(condition, model, inputs, shap_values(model, inputs), basis)


def built_in_drivers(condition: Condition) -> Drivers:
    """What moves the built-in model's risk. Values that were built ahead of time are read."""
    model, target = condition.load_model(), simulation_target(condition)
    if isinstance(model, ScoreTable):
        row, mutant = np.nonzero(model.in_training)
        variants = pd.DataFrame({"position": row + 1, "mutant": mutant})
        return _of_variants(model, variants, f"Real variants ({len(row):,}, used in training)")
    if not (store.BUILT / target).is_dir():
        patients = condition.example_rows(MOST_ROWS, 0)
        return cohort_drivers(condition, model, patients, "Simulated patients")
    built = store.read_arrays(target, DRIVERS_FILE)
    inputs = pd.DataFrame(built["inputs"], columns=list(model.inputs))
    effects = pd.DataFrame(built["effects"], columns=list(model.inputs.values()))
    return _of_inputs(condition, model, inputs, effects, f"Simulated patients ({len(inputs):,})")


def _of_inputs(
    condition: Condition, model: RiskModel, inputs: pd.DataFrame, effects: pd.DataFrame, basis: str
) -> Drivers:
    declared = {field.name: field for field in condition.inputs}
    fields = {
        label: declared.get(name, Field(name, label, Kind.NUMBER))
        for name, label in model.inputs.items()
    }
    return Drivers(effects, inputs.rename(columns=dict(model.inputs)), fields, basis)


def _of_variants(table: ScoreTable, variants: pd.DataFrame, basis: str) -> Drivers:
    """A score table was explained when it was made, so its values are looked up."""
    effects = table.explain(variants).contributions
    features = load_features(table.gene)
    grids = {one.name: np.broadcast_to(one.values, table.risk.shape) for one in features}
    fields = {DRIVER_LABELS[k]: one for k, one in _FEATURES.items() if DRIVER_LABELS[k] in effects}
    values = {label: grids[field.name][cells(variants)] for label, field in fields.items()}
    return Drivers(effects, pd.DataFrame(values, effects.index), fields, basis)
