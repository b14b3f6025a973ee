"""How one patient's risk changes as a single input varies, or becomes known."""

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import RISKS, RiskModel

_POINTS = 60


def vary(
    condition: Condition, model: RiskModel, patient: pd.DataFrame, field: Field
) -> pd.DataFrame:
    """`value` and the risks, with the other inputs held.

    A number runs over the eligible values that the model's own patients had, and to this one's.
    """
    if field.choices:
        grid = np.arange(len(field.choices), dtype=float)
    else:
        usual = model.usual_answers(patient, [field.name]).get(field.name)
        own = patient[field.name].dropna()
        ends = [field.minimum, field.maximum] if usual is None else [*usual.index, *own]
        low, high = min(ends), max(ends)
        if field.kind is Kind.INTEGER and high - low <= _POINTS:
            grid = np.arange(np.floor(low), np.ceil(high) + 1)
        else:
            allowed = _eligible(condition, field, np.linspace(low, high, 2001))
            grid = np.union1d(np.linspace(allowed[0], allowed[-1], _POINTS), own)
    grid = _eligible(condition, field, grid)
    rows = _copies(patient, len(grid), {field.name: grid})
    return model.predict(rows)[RISKS].assign(value=grid).dropna(subset="risk")


def widths_if_known(model: RiskModel, patient: pd.DataFrame) -> dict[str, float]:
    """For each blank input, the interval's expected width once it is given."""
    blank = patient.columns[pd.isna(patient.to_numpy(dtype=object)[0])]
    answers = model.usual_answers(patient, blank.tolist())
    if not answers:
        return {}
    asked = np.repeat(list(answers), [len(usual) for usual in answers.values()])
    values = np.concatenate([usual.index for usual in answers.values()])
    shares = np.concatenate([usual.to_numpy() for usual in answers.values()])
    given = {name: np.where(asked == name, values, np.nan) for name in answers}
    risks = model.predict(_copies(patient, len(asked), given))
    weighted = (risks["risk_high"] - risks["risk_low"]).to_numpy() * shares
    return {name: float(weighted[asked == name].sum()) for name in answers}


def _copies(patient: pd.DataFrame, count: int, changed: dict[str, np.ndarray]) -> pd.DataFrame:
    own = dict(zip(patient.columns, patient.to_numpy(dtype=object)[0], strict=True))
    return pd.DataFrame(own | changed, pd.RangeIndex(count))


def _eligible(condition: Condition, field: Field, grid: np.ndarray) -> np.ndarray:
    for criterion in condition.eligibility:
        if criterion.field == field.name:
            grid = grid[criterion.accepts(grid)]
    return grid
