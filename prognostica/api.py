"""Scoring, validating and training from Python. The command calls these same functions.

Each takes a DataFrame or the path of a file, and raises InputError for what the user can put right.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from prognostica.data.columns import match_columns, match_notes, unread_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.files import read_up_to
from prognostica.data.tables import Table, read_file
from prognostica.models.conditions import NAMES, all_conditions, get_condition
from prognostica.models.core.condition import Condition, Numbering
from prognostica.models.core.scoring import not_counted, read_rows, score_table

if TYPE_CHECKING:
    from prognostica.models.core.saved.model_file import SavedModel
    from prognostica.models.validation.cohort import Cohort
    from prognostica.results import TrainingResult, ValidationResult

ConditionLike = Condition | str | Path
"""A condition, the name of a built-in one, or the path of a model file."""
TableLike: TypeAlias = pd.DataFrame | str | Path


def score(
    condition: ConditionLike,
    table: TableLike,
    *,
    explain: bool = False,
    numbering: Numbering = None,
) -> pd.DataFrame:
    """Each row's risk and 95% interval, or else its problem, after the table's own columns.

    `explain` adds what drove each risk. `numbering` is "hgvs" or "legacy", for protein names that
    do not say. The result is on the frame's index, and `attrs["notes"]` says how it was read.

    >>> score("ssc", pd.DataFrame({"mrss": [22], "age": [52]}))[["risk", "problem"]]
    """
    condition = _condition(condition)
    model, read = condition.load_model(), _table(table, condition.inputs)
    headers = list(read.cells.columns)
    match = match_columns(headers, condition.inputs)
    scores = score_table(condition, read, model, match, numbering, explain)
    scored = scores.beside(read, table if isinstance(table, pd.DataFrame) else None)
    notes = [f"Scored {scores.rows.usable.sum():,} of {len(scored):,} rows.", *read.notes]
    notes += match_notes(headers, condition.inputs, match)
    if absent := [name for name in model.inputs if name not in match]:
        notes.append(f"No column, so taken as unknown: {', '.join(absent)}.")
    if ignored := [field.name for field in not_counted(condition, model, match)]:
        notes.append(f"Read, but not counted in the risk: {', '.join(ignored)}.")
    scored.attrs["notes"] = [*notes, f"{model.evidence.label}."]
    return scored


def validate(
    table: TableLike,
    *,
    risk: str,
    outcome: str,
    threshold: float = 0.5,
    resamples: int = 2000,
    percent: bool = False,
    event: Sequence[str | float] | str | float = (),
    non_event: Sequence[str | float] | str | float = (),
    id: str | None = None,
) -> "ValidationResult":
    """How well the column `risk`, from any model, matches the column `outcome`.

    It measures discrimination, calibration, and what follows from flagging a risk of `threshold`
    or more, with intervals from `resamples` bootstrap resamples. `percent` says that risks run to
    100. `event` and `non_event` are the outcome's values, where they are not plain yes and no.
    Rows that agree in the column `id` are one patient's.

    >>> validate(scored, risk="risk", outcome="died_5y").to_dict()["auc"]
    """
    from prognostica.models.validation.named_columns import NamedColumns
    from prognostica.results import ValidationResult

    columns = NamedColumns(risk, outcome, id, percent, _texts(event), _texts(non_event))
    read = _table(table, columns.fields)
    return ValidationResult(columns.validate(read, all_conditions(), threshold, resamples))


def train(
    condition: ConditionLike,
    table: TableLike,
    *,
    repeats: int | None = None,
    method: str | None = None,
    retrain: bool = True,
    numbering: Numbering = None,
    processes: int = 1,
) -> "TrainingResult":
    """Compare the ways of fitting a model to a centre's outcomes, and fit the recommended one.

    The comparison is by 5-fold cross-validation with `repeats` repeats: by default 3, or 1 from
    1,000 patients. `method` names another to fit. With `retrain` off, only recalibrations are
    tried. The results do not depend on the number of `processes`.

    >>> train("ssc", frame).model.save("centre.json")
    """
    from prognostica.models.training.trained import train_cohort
    from prognostica.results import TrainingResult

    cohort, notes = _cohort(_condition(condition), table, numbering)
    trained = train_cohort(cohort, repeats, method, retrain=retrain, processes=processes)
    return TrainingResult(trained, notes)


def load_model(path: str | Path, condition: Condition | str | None = None) -> "SavedModel":
    """The model in a file that `train` saved, to use wherever a condition is.

    A file for a condition that is not built in needs that `condition`.

    >>> score(load_model("centre.json"), frame)
    """
    from prognostica.models.core.saved import model_file

    content = read_up_to(Path(path), model_file.MAX_BYTES)
    if condition is None:
        condition = model_file.condition_named_in(content)
        if condition not in NAMES:
            raise InputError(f"This model file is for {condition}, which is not built in.")
    return model_file.SavedModel.of(content, _condition(condition))


def _condition(condition: ConditionLike) -> Condition:
    if isinstance(condition, Condition):
        return condition
    if condition in NAMES:
        return get_condition(str(condition))
    if not Path(condition).exists():
        raise InputError(f'"{condition}" is no model file, and not one of {", ".join(NAMES)}.')
    return load_model(condition)


def _table(table: TableLike, fields: Sequence[Field]) -> Table:
    if isinstance(table, pd.DataFrame):
        return Table.from_frame(table)
    return read_file(Path(table), fields)


def _cohort(
    condition: Condition, table: TableLike, numbering: Numbering
) -> tuple["Cohort", list[str]]:
    """The rows with an outcome, and notes on how the table was read."""
    from prognostica.models.validation.cohort import cohort_fields, select_cohort

    fields = cohort_fields(condition)
    read = _table(table, fields)
    headers = list(read.cells.columns)
    match = match_columns(headers, fields)
    cohort = select_cohort(condition, read, match, read_rows(condition, read, match, numbering))
    notes = [*read.notes, *match_notes(headers, fields, match)]
    if ignored := unread_columns(headers, fields, match):
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    return cohort, notes


def _texts(values: Sequence[str | float] | str | float) -> tuple[str, ...]:
    return (str(values),) if isinstance(values, str | int | float) else tuple(map(str, values))
