"""Developing a new model from any table."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from prognostica.api.inputs import TableLike, TableOptions, read_input
from prognostica.api.validation import texts

if TYPE_CHECKING:
    from prognostica.api.developed import DevelopmentResult


def develop(
    table: TableLike,
    *,
    outcome: str,
    predictors: str | Sequence[str],
    time: str | None = None,
    horizon: float | None = None,
    time_unit: str | None = None,
    centre: str | None = None,
    id: str | None = None,
    event: str | Sequence[str] = (),
    non_event: str | Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    title: str = "",
    repeats: int | None = None,
    method: str | None = None,
    processes: int = 1,
    **options: Unpack[TableOptions],
) -> DevelopmentResult:
    """Compare penalised regression, XGBoost and a forest out of fold, and fit the recommended one.

    The risk is that of `outcome`, by the `horizon` if a `time` column gives follow-up. Its
    `time_unit` is "days", "months" or "years". With a `centre` column, each centre is also left out
    in turn. `id` names the column of IDs, and `event` and `non_event` the outcome's values,
    where these are not plain. `kinds` corrects how a predictor is read: as "number", "score",
    "bands", "category" or "yes-no". The other arguments are those of `train`.

    >>> develop(frame, outcome="died", predictors=["age", "stage"]).model.save("model.json")
    """
    from prognostica.api.developed import DevelopmentResult
    from prognostica.models.training.study import Plan, Study
    from prognostica.models.training.trained import train_cohort

    plan = Plan(
        outcome,
        texts(predictors),
        time,
        horizon,
        time_unit,
        centre,
        id,
        texts(event),
        texts(non_event),
        kinds or {},
        title,
    )
    read = read_input(table, plan.fields, None, options)
    study = Study.of(read.table, plan)
    trained = train_cohort(study.cohort, repeats, method, retrain=True, processes=processes)
    return DevelopmentResult(trained, [*read.table.notes, *study.notes], study)
