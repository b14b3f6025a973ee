"""How one patient's risk changes as a single input varies."""

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RISKS, RiskModel

_POINTS = 60


def vary(
    condition: Condition, model: RiskModel, patient: pd.DataFrame, field: Field
) -> pd.DataFrame:
    """`value` and the risks over the field's eligible range, with the other inputs held."""
    if field.choices:
        grid = np.arange(len(field.choices), dtype=float)
    elif field.kind is Kind.INTEGER and field.maximum - field.minimum <= _POINTS:
        grid = np.arange(field.minimum, field.maximum + 1, dtype=float)
    else:
        allowed = _eligible(condition, field, np.linspace(field.minimum, field.maximum, 2001))
        own = patient[field.name].dropna()
        grid = np.union1d(np.linspace(allowed[0], allowed[-1], _POINTS), own)
    grid = _eligible(condition, field, grid)
    rows = patient.take(np.zeros(len(grid), dtype=int)).reset_index(drop=True)
    rows[field.name] = grid
    return model.predict(rows)[RISKS].assign(value=grid).dropna(subset="risk")


def _eligible(condition: Condition, field: Field, grid: np.ndarray) -> np.ndarray:
    for criterion in condition.eligibility:
        if criterion.field == field.name:
            grid = grid[criterion.accepts(grid)]
    return grid
