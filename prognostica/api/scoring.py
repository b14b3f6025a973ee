"""Scoring a table."""

import pandas as pd

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, conventions_of, read_input
from prognostica.data.columns import match_columns, match_notes
from prognostica.models.core.scoring import not_counted, score_table


def score(
    condition: ConditionLike,
    table: TableLike,
    *,
    explain: bool = False,
    numbering: str | None = None,
    build: str | None = None,
) -> pd.DataFrame:
    """Each row's risk and 95% interval, or else its problem, after the table's own columns.

    `explain` adds what drove each risk. `numbering` is "hgvs" or "legacy", for protein names that
    do not say, and `build` is "GRCh37" or "GRCh38", for genomic positions that do not.
    The result is on the frame's index, and `attrs["notes"]` says how it was read.

    >>> score("ssc", pd.DataFrame({"mrss": [22], "age": [52]}))[["risk", "problem"]]
    """
    condition = find_condition(condition)
    conventions = conventions_of(condition, numbering=numbering, build=build)
    model, read = (
        condition.load_model(),
        read_input(table, condition.inputs, condition, conventions),
    )
    headers = list(read.cells.columns)
    match = match_columns(headers, condition.inputs)
    scores = score_table(condition, read, model, match, conventions, explain)
    scored = scores.beside(read, table if isinstance(table, pd.DataFrame) else None)
    notes = [f"Scored {scores.rows.usable.sum():,} of {len(scored):,} rows.", *read.notes]
    notes += match_notes(headers, condition.inputs, match)
    if absent := [name for name in model.inputs if name not in match]:
        notes.append(f"No column, so taken as unknown: {', '.join(absent)}.")
    if ignored := [field.name for field in not_counted(condition, model, match)]:
        notes.append(f"Read, but not counted in the risk: {', '.join(ignored)}.")
    scored.attrs["notes"] = [*notes, f"{model.evidence.label}."]
    return scored
