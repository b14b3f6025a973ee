"""Reading any column of outcomes: yes or no, a condition's own words, or values the user names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from prognostica.data.columns import header_score, match_columns, words
from prognostica.data.errors import InputError
from prognostica.data.fields import YES_NO_LEVELS, Field, Kind, Level
from prognostica.data.judging import meanings
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.data.values import parse_answers
from prognostica.models.core.condition import Condition, Outcome
from prognostica.models.core.outcomes import BLANK, UNREADABLE, are_stray, read_outcomes

_NO, _YES = YES_NO_LEVELS
_USUAL = Field(
    "outcome",
    "Outcome",
    Kind.CHOICE,
    levels=(
        Level("no", "No", (*_NO.aliases, "no event", "non-event", "alive", "survived")),
        Level("yes", "Yes", (*_YES.aliases, "event", "died", "dead", "death", "deceased")),
    ),
)


def read_outcome_column(
    table: Table,
    header: str,
    known: Sequence[Condition],
    events: Sequence[str] = (),
    non_events: Sequence[str] = (),
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's outcome (1, 0 or NaN), and why it is left out or "".

    A stray unreadable cell is left out. Many mean a coding that is not understood, and raise
    InputError, since leaving out a whole category would bias every figure.
    """
    cells = table.cells[header]
    claimants = [one for one in known if match_columns([header], [one.outcome.field])]
    if events or non_events:
        readings = [_read(table, header, _named(table, header, events, non_events))]
    else:
        readings = [*_as_conditions(table, header, claimants), _read(table, header, _USUAL)]
    outcome, left_out = min(readings, key=lambda reading: (reading[1] == UNREADABLE).sum())
    stray = left_out == UNREADABLE
    many = not are_stray(stray.sum(), int((~np.isnan(outcome)).sum()))
    if many or (stray.any() and not _has_both(outcome)):
        raise InputError(
            f'The column "{header}" holds {listed(cells[stray | ~np.isnan(outcome)])}, and it is '
            "not clear which mean that the outcome occurred. Name those with --event and the "
            "others with --non-event."
        )
    return np.where(left_out == "", outcome, np.nan), left_out


def listed(cells: pd.Series, most: int = 6) -> str:
    """A column's commonest spellings, quoted."""
    spellings = cells.str.strip().value_counts().index
    shown = ", ".join(f'"{" ".join(text.split())[:30]}"' for text in spellings[:most])
    return shown + (" and others" if len(spellings) > most else "")


def _read(table: Table, header: str, field: Field) -> tuple[np.ndarray, np.ndarray]:
    outcome, causes = parse_column(table, header, field)
    reasons = [UNREADABLE, BLANK]
    return outcome, np.select([causes != "", np.isnan(outcome)], reasons, "")


def _named(table: Table, header: str, events: Sequence[str], non_events: Sequence[str]) -> Field:
    """A field of the values that the user named. The other side may be left to be implied."""
    mapped = table.codings[header].values if header in table.codings else {}
    legend = {k: v for k, v in {**meanings(table, header, _USUAL), **mapped}.items() if v}
    events = [legend.get(text, text) for text in events]
    non_events = [legend.get(text, text) for text in non_events]

    def field(*sides: Sequence[str]) -> Field:
        levels = tuple(Level(side[0], side[0], tuple(side)) for side in sides)
        return Field("outcome", "Outcome", Kind.CHOICE, levels=levels)

    if events and non_events:
        if any(
            parse_answers({"outcome": text}, [field(non_events)])[0]["outcome"] == 0
            for text in events
        ):
            raise InputError("A value is named by both --event and --non-event.")
        return field(non_events, events)
    cells = table.cells[header]
    named, causes = parse_column(table, header, field(events or non_events))
    if np.isnan(named).all():
        raise InputError(
            f'No row of "{header}" holds {listed(pd.Series(events or non_events))}. '
            f"It holds {listed(cells)}."
        )
    # Only the commonest other value is implied: a slip of the pen is never taken as "no".
    commonest = cells[causes != ""].mode().tolist()[:1]
    rest = [legend.get(text.strip(), text) for text in commonest] or ["(no other value)"]
    return field(non_events or rest, events or rest)


def _as_conditions(
    table: Table, header: str, claimants: list[Condition]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The column as read by each condition whose outcome it could be."""
    readings = []
    for condition in claimants:
        read = read_outcomes(condition, table, {condition.outcome.field.name: header})
        outcome = read["event"].to_numpy()
        # In another study's table, the condition's words can be trusted but its codes cannot.
        if _is_table_of(condition, table) or (
            _has_both(outcome) and not table.cells[header].str.contains(r"\d").any()
        ):
            readings.append((outcome, read["left_out"].to_numpy()))
    return readings


def timed_outcome(table: Table, header: str, known: Sequence[Condition]) -> Outcome | None:
    """The outcome with a horizon, among those of the `known` conditions, that this column is."""
    for one in known:
        claims = one.outcome.horizon and match_columns([header], [one.outcome.field])
        if claims and (not words(header).startswith("outcome") or _is_table_of(one, table)):
            return one.outcome
    return None


def _is_table_of(condition: Condition, table: Table) -> bool:
    required = [field for field in condition.inputs if field.required]
    has_inputs = bool(header_score(list(table.cells), required))
    # A table with these shares was scored by this condition, whatever its input was called.
    return set(condition.shares) <= set(table.cells) if condition.shares else has_inputs


def _has_both(outcome: np.ndarray) -> bool:
    return bool((outcome == 0).any() and (outcome == 1).any())
