"""Templates and example files, derived from a condition's declaration."""

import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.data.values import format_values
from prognostica.models.core.condition import Condition
from prognostica.models.core.follow_up import time_fields
from prognostica.models.validation.cohort import PATIENT_ID, SIMULATED_ID, cohort_fields

EXAMPLE_ROWS = 400


def template(condition: Condition) -> pd.DataFrame:
    """The headers of a table to fill in."""
    other_units = time_fields(condition.outcome)[1:]
    names = [field.name for field in cohort_fields(condition) if field not in other_units]
    return pd.DataFrame(columns=names, dtype="str")


def example_table(condition: Condition, count: int = EXAMPLE_ROWS, seed: int = 0) -> pd.DataFrame:
    """Simulated rows as a file's text. Each ID says that its row is simulated."""
    rows = format_values(condition.example_rows(count, seed), cohort_fields(condition))
    rows.insert(0, PATIENT_ID.name, [f"{SIMULATED_ID}{row + 1:03}" for row in range(len(rows))])
    return rows


def column_guide(condition: Condition) -> pd.DataFrame:
    """What each column of the template holds."""
    outcome = condition.outcome.field

    def need(field: Field) -> str:
        return (
            "Required"
            if field.required
            else "To validate or update"
            if field == outcome
            else "Optional"
        )

    rows = [(f.name, f.label, _allowed(f), need(f)) for f in cohort_fields(condition)]
    return pd.DataFrame(rows, columns=["Header", "Meaning", "Values", "Needed"])


def _allowed(field: Field) -> str:
    if field.choices:
        return ", ".join(level.name for level in field.choices)
    if field.kind is Kind.TEXT:
        return field.help or "Text"
    return f"{field.minimum:g} to {field.maximum:g} {field.unit}".strip()
