"""Testing another condition's model beside a cohort's own, on the same rows."""

from collections.abc import Mapping

import numpy as np

from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition, Outcome
from prognostica.models.core.follow_up import DAYS_IN
from prognostica.models.core.saved.model_file import SavedModel
from prognostica.models.core.scoring import read_rows
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.origin import read_origin
from prognostica.models.validation.provenance import Reservation, Tested, about_local_model


def columns_for(
    other: Condition, condition: Condition, table: Table, match: Mapping[str, str]
) -> dict[str, str] | None:
    """The column of each of its inputs. None if one is lacking, or it is for another horizon."""
    if not _same_horizon(other.outcome, condition.outcome):
        return None
    try:
        found = match_columns(list(table.cells.columns), other.inputs)
    except InputError:
        return None
    # What the user matched by hand serves an input of the same name.
    found = {f.name: match[f.name] for f in other.inputs if f.name in match} | found
    return found if set(other.load_model().inputs) <= set(found) else None


def other_model(cohort: Cohort, other: Condition, table: Table, match: Mapping[str, str]) -> Tested:
    """Its risk for each of the cohort's rows, or NaN where it has none."""
    rows = read_rows(other, table, match)
    risk = np.full(len(rows.values), np.nan)
    if rows.usable.any():
        risk[rows.usable] = other.load_model().predict(rows.values[rows.usable])["risk"]
    reservations: tuple[Reservation, ...] = ()
    if other.outcome.label != (label := cohort.condition.outcome.label):
        differs = f'{other.title} predicts "{other.outcome.label}", and is tested on "{label}".'
        reservations += (Reservation(differs),)
    if isinstance(other, SavedModel) and not (origin := read_origin(other.content)).unchanged:
        # Its file's digest is of other fields, so only the number of cases can be compared.
        same_size = origin.counts[0] in (cohort.cases, int(rows.usable.sum()))
        reservations += about_local_model(simulated=origin.simulated, same_size=same_size)
    return Tested(risk[cohort.values.index], np.zeros(len(cohort), dtype=bool), reservations)


def _same_horizon(one: Outcome, other: Outcome) -> bool:
    """True unless they are known to differ. A time with no stated unit may be in any."""
    if not (one.time and one.horizon and other.time and other.horizon):
        return True
    first, second = (
        np.array([DAYS_IN[unit]] if unit in DAYS_IN else list(DAYS_IN.values()))
        for unit in (one.time.unit, other.time.unit)
    )
    return bool(np.isclose(one.horizon * first[:, None], other.horizon * second, rtol=0.02).any())
