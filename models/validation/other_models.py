"""Testing another condition's model on a cohort's table, beside the cohort's own."""

from collections.abc import Mapping

import numpy as np

from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition, Outcome
from prognostica.models.core.follow_up import DAYS_IN
from prognostica.models.core.scoring import read_rows
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.provenance import Reservation, Tested, about_developed


def columns_for(
    other: Condition, own: Condition, table: Table, match: Mapping[str, str]
) -> dict[str, str]:
    """The headers that the other model would read. InputError says why it cannot be compared."""
    days = [_days(condition.outcome) for condition in (other, own)]
    if abs(days[0] / days[1] - 1) > 0.01:
        raise InputError("its risks are for another length of time")
    # What the user matched by hand holds for an input of the same name and unit.
    units = {field.name: field.unit for field in own.inputs if field.name in match}
    chosen = {
        field.name: match[field.name]
        for field in other.inputs
        if field.name in units and len({units[field.name], field.unit} - {""}) < 2
    }
    found = match_columns(list(table.cells), other.inputs) | chosen
    if absent := [one.label for one in other.inputs if one.required and one.name not in found]:
        raise InputError(f"the table has no column for {', '.join(absent)}")
    if not found:
        raise InputError("the table has none of its inputs")
    return found


def other_model(cohort: Cohort, other: Condition, table: Table, match: Mapping[str, str]) -> Tested:
    """Its risks for the cohort's rows, and NaN where it gives none."""
    found, model = columns_for(other, cohort.condition, table, match), other.load_model()
    rows = read_rows(other, table, found, used=model.inputs)
    risk = np.full(len(table.cells), np.nan)
    if rows.usable.any():
        risk[rows.usable] = model.predict(rows.values[rows.usable])["risk"]
    reservations = list(about_developed(other, cohort.cases))
    if absent := [label for name, label in model.inputs.items() if name not in found]:
        text = f"“{other.title}” was scored without {', '.join(absent)}, which the table lacks."
        reservations.append(Reservation(text))
    if other.outcome.label != cohort.condition.outcome.label:
        text = (
            f"“{other.title}” predicts “{other.outcome.label}”. It is tested here against "
            f"“{cohort.condition.outcome.label}”, which is fair only if they are the same."
        )
        reservations.append(Reservation(text))
    return Tested(risk[cohort.values.index], np.zeros(len(cohort), dtype=bool), tuple(reservations))


def _days(outcome: Outcome) -> float:
    """The horizon in days, or NaN if it or its unit is not known."""
    unit = outcome.time.unit if outcome.time else ""
    return (outcome.horizon or np.nan) * DAYS_IN.get(unit, np.nan)
