"""Scoring a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, TableOptions, read_input
from prognostica.data.tables import Table
from prognostica.models.core.scoring import not_counted, read_rows, score_batches


@dataclass(frozen=True)
class Scoring:
    """A table that has been read, and its scored rows to come."""

    table: Table
    batches: Iterator[pd.DataFrame]
    notes: list[str]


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
    scoring = start_scoring(condition, table, explain=explain, **options)
    scored = pd.concat(scoring.batches)
    scored.attrs = {"notes": scoring.notes}
    return scored


def start_scoring(
    condition: ConditionLike, table: TableLike, *, explain: bool, **options: Unpack[TableOptions]
) -> Scoring:
    """Read the whole table, and score it only as its batches are asked for."""
    condition = find_condition(condition)
    model, read = condition.load_model(), read_input(table, condition.inputs, condition, options)
    match = read.match
    rows = read_rows(condition, read.table, match, read.conventions, model.inputs)
    notes = [f"Scored {rows.usable.sum():,} of {len(rows.values):,} rows.", *read.notes]
    notes += read.questions(rows)
    if absent := [name for name in model.inputs if name not in match]:
        notes.append(f"No column, so taken as unknown: {', '.join(absent)}.")
    if ignored := [field.name for field in not_counted(condition, model, match)]:
        notes.append(f"Read, but not counted in the risk: {', '.join(ignored)}.")
    frame = table if isinstance(table, pd.DataFrame) else None
    batches = (
        scores.beside(read.written, frame)
        for scores in score_batches(condition, rows, model, explain)
    )
    return Scoring(read.written, batches, [*notes, f"{model.evidence.label}."])
