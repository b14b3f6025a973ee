"""Reading recorded outcomes. What is not known is left out, never taken as "no"."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from prognostica.data.fields import Field
from prognostica.data.parsing import parse_table
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition
from prognostica.models.core.follow_up import time_fields

UNREADABLE = "outcome could not be read"
BLANK = "outcome blank or not reported"
_STRAY_SHARE = 0.05


def are_stray(unreadable: int, read: int) -> bool:
    """Whether so few outcomes are slips. More are a category, whose loss biases every figure."""
    return unreadable <= max(_STRAY_SHARE * read, 1)


def outcome_fields(condition: Condition) -> tuple[Field, ...]:
    """The outcome's column and those that support it."""
    outcome = condition.outcome
    return (outcome.field, *time_fields(outcome), *filter(None, [outcome.entry]))


def table_fields(condition: Condition) -> tuple[Field, ...]:
    """Every column that a table for this condition may hold."""
    return tuple({f.name: f for f in (*condition.inputs, *outcome_fields(condition))}.values())


def read_outcomes(condition: Condition, table: Table, match: Mapping[str, str]) -> pd.DataFrame:
    """Per row: `event` (1, 0 or NaN), the recorded `level`'s code, and why it is `left_out`."""
    outcome = condition.outcome
    parsed = parse_table(table, [replace(outcome.field, required=False)], match)
    level = parsed.values[outcome.field.name].to_numpy()
    event = np.isin(level, [outcome.field.code(name) for name in outcome.events])
    non_event = np.isin(level, [outcome.field.code(name) for name in outcome.non_events])
    reasons = {
        UNREADABLE: np.isin(np.arange(len(level)), parsed.problems["row"]),
        BLANK: np.isnan(level),
        "outcome mixed or not classifiable": ~(event | non_event),
    }
    left_out = np.select(list(reasons.values()), list(reasons), "")
    return pd.DataFrame(
        {"event": np.where(left_out == "", event, np.nan), "level": level, "left_out": left_out}
    )
