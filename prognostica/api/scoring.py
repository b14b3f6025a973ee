"""Scoring a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, TableOptions, Tally, read_input
from prognostica.data.tables import Table
from prognostica.models.core.scoring import RowReader, not_counted, score_batches


@dataclass(frozen=True)
class Scoring:
    """A table that has been read, and its scored rows to come."""

    table: Table
    batches: Iterator[pd.DataFrame]
    notes: Callable[[], list[str]]
    """How the table was read. They count the rows of the batches that have been taken."""


def score(
    condition: ConditionLike,
    table: TableLike,
    *,
    explain: bool = False,
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """Each row's risk and 95% interval, or else its problem, after the table's own columns.

    `explain` adds what drove each risk. The result is on the frame's index, and its
    `attrs["notes"]` says how the table was read.

    >>> score("ssc", pd.DataFrame({"mrss": [22], "age": [52]}))[["risk", "problem"]]
    """
    scoring = start_scoring(condition, table, explain=explain, compact=False, **options)
    scored = pd.concat(scoring.batches)
    scored.attrs = {"notes": scoring.notes()}
    return scored


def start_scoring(
    condition: ConditionLike,
    table: TableLike,
    *,
    explain: bool,
    compact: bool,
    **options: Unpack[TableOptions],
) -> Scoring:
    """Read the whole table, and score it only as its batches are asked for.

    In `compact` batches, text that repeats comes as categories.
    """
    condition = find_condition(condition)
    model, read = condition.load_model(), read_input(table, condition.inputs, condition, options)
    match, tally = read.match, Tally(read)
    reader = RowReader(condition, read.table, match, read.conventions, model.inputs)
    frame = table if isinstance(table, pd.DataFrame) else None

    def batches() -> Iterator[pd.DataFrame]:
        for scores in score_batches(reader, model, explain):
            tally.add(scores.rows)
            yield scores.beside(read.written, frame, compact=compact)

    def notes() -> list[str]:
        found = [f"Scored {tally.usable:,} of {len(read.table.cells):,} rows.", *read.notes]
        found += tally.notes()
        if absent := [name for name in model.inputs if name not in match]:
            found.append(f"No column, so taken as unknown: {', '.join(absent)}.")
        if ignored := [field.name for field in not_counted(condition, model, match)]:
            found.append(f"Read, but not counted in the risk: {', '.join(ignored)}.")
        return [*found, f"{model.evidence.label}."]

    return Scoring(read.written, batches(), notes)
