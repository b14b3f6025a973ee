"""Scoring a table."""

from typing import Unpack

import pandas as pd

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, TableOptions, read_input
from prognostica.models.core.scoring import not_counted, score_table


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
    condition = find_condition(condition)
    model, read = condition.load_model(), read_input(table, condition.inputs, condition, options)
    match = read.match
    scores = score_table(condition, read.table, model, match, read.conventions, explain)
    scored = scores.beside(read.table, table if isinstance(table, pd.DataFrame) else None)
    notes = [f"Scored {scores.rows.usable.sum():,} of {len(scored):,} rows.", *read.notes]
    if absent := [name for name in model.inputs if name not in match]:
        notes.append(f"No column, so taken as unknown: {', '.join(absent)}.")
    if ignored := [field.name for field in not_counted(condition, model, match)]:
        notes.append(f"Read, but not counted in the risk: {', '.join(ignored)}.")
    scored.attrs["notes"] = [*notes, f"{model.evidence.label}."]
    return scored
