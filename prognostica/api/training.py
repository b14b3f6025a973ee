"""Fitting a model to a centre's outcomes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, TableOptions, read_cohort, read_input
from prognostica.api.validation import texts
from prognostica.data.errors import InputError

if TYPE_CHECKING:
    from prognostica.api.results import TrainingResult


def train(
    condition: ConditionLike,
    table: TableLike,
    *,
    predictors: str | Sequence[str] = (),
    repeats: int | None = None,
    method: str | None = None,
    retrain: bool = True,
    processes: int = 1,
    **options: Unpack[TableOptions],
) -> TrainingResult:
    """Compare the ways of fitting a model to a centre's outcomes, and fit the recommended one.

    The comparison is by 5-fold cross-validation with `repeats` repeats: by default 3, or 1 from
    1,000 patients. `method` names another to fit. With `retrain` off, only recalibrations are
    tried. Retraining also learns from any columns named as `predictors`, and its model then asks
    for them. The results do not depend on the number of `processes`.

    >>> train("ssc", frame).model.save("centre.json")
    """
    from prognostica.api.results import TrainingResult
    from prognostica.models.training.added import add_predictors, checked
    from prognostica.models.training.trained import train_cohort
    from prognostica.models.validation.cohort import cohort_fields

    condition = find_condition(condition)
    if not condition.saved_forms:
        raise InputError(f"{condition.name} has no model of its own. Train each gene's in turn.")
    if predictors:
        read = read_input(table, cohort_fields(condition), condition, options)
        condition = add_predictors(condition, read.table, read.match, texts(predictors), {})
    cohort, notes = read_cohort(condition, table, options)
    trained = train_cohort(checked(cohort), repeats, method, retrain=retrain, processes=processes)
    return TrainingResult(trained, notes)
