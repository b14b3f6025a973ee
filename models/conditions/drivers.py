"""The SHAP values that the Drivers plots show, for built-in and local models."""

from typing import cast

import pandas as pd

from prognostica.data import store
from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RiskModel
from prognostica.models.summaries.performance import DRIVERS_FILE, simulation_target
from prognostica.models.training.drivers import Drivers, inputs_read, shap_values

MOST_ROWS = 200
"""A larger cohort is sampled, so that its plots take seconds."""


def cohort_drivers(
    condition: Condition, model: RiskModel, values: pd.DataFrame, whose: str = "Your patients"
) -> Drivers:
    """What moves any model's risk among these rows, which hold parsed and derived values."""
    rows = values.sample(min(len(values), MOST_ROWS), random_state=0)
    count = f"{len(rows):,}" + f" at random of {len(values):,}" * (len(rows) < len(values))
    basis = f"{whose} ({count} rows). Model: {model.evidence.label}"
    if condition.drivers:
        return cast(Drivers, condition.drivers(model, rows, basis))
    inputs = inputs_read(model, rows)
    return _of_inputs(condition, model, inputs, shap_values(model, inputs), basis)


def built_in_drivers(condition: Condition) -> Drivers:
    """What moves the built-in model's risk. Values that were built ahead of time are read."""
    model, target = condition.load_model(), simulation_target(condition)
    if condition.drivers:
        return cast(Drivers, condition.drivers(model, None, ""))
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
