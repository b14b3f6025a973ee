"""Reading follow-up: what each row's outcome is at the horizon, and for how long it was seen."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from prognostica.data.columns import words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.models.core.condition import Outcome
from prognostica.models.core.follow_up import DAYS_IN, time_fields
from prognostica.models.core.outcomes import are_stray

_STATED = re.compile(
    r"(?<![\d.])([1-9]\d*(?:\.\d+)?)[ _-]?(y|yrs?|years?|m|mo|months?|d|days?)(?![a-z])"
)
_A_TIME = re.compile(
    r"(r|d|s|[rdpe]fs|os|fu|surv|survival|event|follow ?up)? ?time( days| months| years)?"
    r"|([rdpe]fs|os) (days|months|years)|follow ?up"
)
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
    stated = _horizon_in(match[outcome.field.name], outcome.time.unit)
    by_horizon = stated is not None and stated <= outcome.horizon * 1.002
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


def overlooked_time(outcome: Outcome, table: Table, match: Mapping[str, str]) -> str:
    """An unused header that names a follow-up time, where the outcome needs one and has none."""
    if not outcome.horizon or any(field.name in match for field in time_fields(outcome)):
        return ""
    unused = (header for header in table.cells if header not in match.values())
    return next((header for header in unused if _A_TIME.fullmatch(words(header))), "")


def stated_horizon(header: str) -> tuple[float, str] | None:
    """The time and unit at which an outcome's header, such as "died_5y", says that it ends."""
    if not (found := _STATED.search(header.lower())):
        return None
    return float(found[1]), next(unit for unit in DAYS_IN if unit[0] == found[2][0])


def timed_by(
    outcome: Outcome, match: Mapping[str, str], header: str, horizon: float | None
) -> tuple[Outcome, dict[str, str]]:
    """The outcome and its columns, once the user has named the time. `horizon` is in its unit."""
    unit = next((one for one in DAYS_IN if re.search(rf"\b{one}?\b", words(header))), "")
    own_unit = outcome.time.unit if outcome.time else ""
    if horizon is None:
        if not (outcome.horizon and unit and own_unit):
            raise InputError(
                f'Give the time by which the risks apply with --horizon, in the unit of "{header}".'
            )
        return outcome, {**match, f"follow_up_{unit}": header}
    if (stated := _horizon_in(outcome.field.name, unit)) and horizon > stated * 1.002:
        raise InputError(
            f'"{outcome.field.name}" records nothing after {stated:g} {unit}, so it cannot support '
            f"a horizon of {horizon:g}."
        )
    entered = {one.name: match[one.name] for one in [outcome.entry] if one and one.name in match}
    if entered and outcome.entry and unit != own_unit:
        if not np.isclose(horizon, outcome.horizon or 0):
            raise InputError(
                f'Patients enter at "{match[outcome.entry.name]}", in {own_unit}. Give the time in '
                f"{own_unit} too, with that word in its header."
            )
        unit = own_unit
    time = Field("time", "Follow-up", Kind.NUMBER, unit, 0)
    return replace(outcome, time=time, horizon=horizon), entered | {time.name: header}


def _horizon_in(header: str, unit: str) -> float | None:
    stated = stated_horizon(header)
    return stated[0] * DAYS_IN[stated[1]] / DAYS_IN[unit] if stated and unit in DAYS_IN else None
