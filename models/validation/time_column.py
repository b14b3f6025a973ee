"""Reading follow-up: what each row's outcome is at the horizon, and for how long it was seen."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from prognostica.data.tables import Table
from prognostica.data.values import parse_column
from prognostica.models.core.condition import Outcome
from prognostica.models.core.follow_up import DAYS_IN, time_fields
from prognostica.models.core.outcomes import are_stray

FAULT = "follow-up time "
"""Every reason for which its follow-up leaves a row out begins so."""


def with_follow_up(
    outcomes: pd.DataFrame, outcome: Outcome, table: Table, match: Mapping[str, str]
) -> pd.DataFrame:
    """What `read_outcomes` gave, at the horizon, with `time` and `entry` if the table has them."""
    fields = [field for field in time_fields(outcome) if field.name in match]
    if not (fields and outcome.time and outcome.horizon):
        return outcomes
    time, causes = np.full(len(outcomes), np.nan), np.full(len(outcomes), "", dtype=object)
    for field in fields:
        values, problems = parse_column(table, match[field.name], field)
        if field.unit != outcome.time.unit:
            values = values * DAYS_IN[field.unit] / DAYS_IN[outcome.time.unit]
            # Five years are 1,826 days and a quarter, which no table of whole days can reach.
            near = np.abs(values - outcome.horizon) * DAYS_IN[outcome.time.unit] < 1
            values = np.where(near, outcome.horizon, values)
        causes = np.where(np.isnan(time) & (causes == ""), problems, causes)
        time = np.where(np.isnan(time), values, time)
    entry, unread_entry = np.zeros(len(time)), np.zeros(len(time), dtype=bool)
    if outcome.entry and outcome.entry.name in match:
        entry, problems = parse_column(table, match[outcome.entry.name], outcome.entry)
        entry, unread_entry = np.nan_to_num(entry), problems != ""

    event, earlier = outcomes["event"].to_numpy(), outcomes["left_out"].to_numpy(dtype=object)
    usable, unreadable = earlier == "", np.isnan(time) & (causes != "")
    blank, late = np.isnan(time) & ~unreadable, (event == 1) & (time > outcome.horizon)
    # Where no one is known to be lost, a table with many blanks is one of plain outcomes.
    lost = usable & (event == 0) & (time < outcome.horizon)
    timed = lost.any() or (are_stray((blank & usable).sum(), usable.sum()) and not blank.all())
    # A column in another unit has one cause, which the reader needs; slips have many.
    many = not are_stray(unreadable.sum(), len(time))
    cause = f" ({causes[unreadable][0]})" if many else ""
    by_horizon = _names_horizon(match[outcome.field.name], outcome.horizon)
    faults = {
        f"{FAULT}could not be read{cause}": unreadable,
        f"{FAULT}blank": blank & timed,
        f"{FAULT}has a start that could not be read": unread_entry,
        "first seen at or after the horizon": entry >= outcome.horizon,
        f"{FAULT}ends before the patient was first seen": time < entry,
        f"{FAULT}past the horizon, for an outcome recorded as within it": late & by_horizon,
    }
    left_out = np.where(usable, np.select(list(faults.values()), list(faults), ""), earlier)
    found = outcomes.assign(
        event=np.where(left_out == "", np.where(late, 0, event), np.nan), left_out=left_out
    )
    return found.assign(time=np.minimum(time, outcome.horizon), entry=entry) if timed else found


def _names_horizon(header: str, horizon: float) -> bool:
    """Whether the outcome's header, such as "died_5y", says that it ends at the horizon."""
    return f"{horizon:g}" in re.findall(r"(\d+)[ _-]?(?:y|m|d)", header.lower())
