"""Fitting a model to a centre's outcomes."""

from typing import TYPE_CHECKING, Unpack

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, TableOptions, read_cohort

if TYPE_CHECKING:
    from prognostica.api.results import TrainingResult


def train(
    condition: ConditionLike,
    table: TableLike,
    *,
    repeats: int | None = None,
    method: str | None = None,
    retrain: bool = True,
    processes: int = 1,
    **options: Unpack[TableOptions],
) -> "TrainingResult":
    """Compare the ways of fitting a model to a centre's outcomes, and fit the recommended one.

    The comparison is by 5-fold cross-validation with `repeats` repeats: by default 3, or 1 from
    1,000 patients. `method` names another to fit. With `retrain` off, only recalibrations are
    tried. The results do not depend on the number of `processes`.

    >>> train("ssc", frame).model.save("centre.json")
    """
    from prognostica.api.results import TrainingResult
    from prognostica.models.training.trained import train_cohort

    condition = find_condition(condition)
    cohort, notes = read_cohort(condition, table, options)
    trained = train_cohort(cohort, repeats, method, retrain=retrain, processes=processes)
    return TrainingResult(trained, notes)
