"""Fitting a model to a centre's outcomes."""

from typing import TYPE_CHECKING

from prognostica.api.conditions import ConditionLike, find_condition
from prognostica.api.inputs import TableLike, conventions_of, read_cohort

if TYPE_CHECKING:
    from prognostica.api.results import TrainingResult


def train(
    condition: ConditionLike,
    table: TableLike,
    *,
    repeats: int | None = None,
    method: str | None = None,
    retrain: bool = True,
    numbering: str | None = None,
    build: str | None = None,
    processes: int = 1,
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
    conventions = conventions_of(condition, numbering=numbering, build=build)
    cohort, notes = read_cohort(condition, table, conventions)
    trained = train_cohort(cohort, repeats, method, retrain=retrain, processes=processes)
    return TrainingResult(trained, notes)
