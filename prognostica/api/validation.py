"""Validating a column of risks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from prognostica.api.inputs import TableLike, TableOptions, read_input
from prognostica.models.conditions import all_conditions

if TYPE_CHECKING:
    from prognostica.api.results import ValidationResult


def validate(
    table: TableLike,
    *,
    risk: Sequence[str] | str,
    outcome: str,
    time: str | None = None,
    horizon: float | None = None,
    entry: str | None = None,
    threshold: float = 0.5,
    resamples: int = 2000,
    percent: bool = False,
    event: Sequence[str | float] | str | float = (),
    non_event: Sequence[str | float] | str | float = (),
    id: str | None = None,
    **options: Unpack[TableOptions],
) -> ValidationResult:
    """How well the column `risk`, from any model, matches the column `outcome`.

    It measures discrimination, calibration, and what follows from flagging a risk of `threshold`
    or more, with intervals from `resamples` bootstrap resamples. `percent` says that risks run to
    100. `event` and `non_event` are the outcome's values, where they are not plain yes and no.
    Rows that agree in the column `id` are one patient's.

    `risk` may be a score that is no probability, or a list of columns to compare with the first.
    `time` is the column of time to the outcome or last contact, and `horizon` the time by which the
    risks apply, in the same unit. `entry` is the column of when each patient was first seen.
    Neither is needed where the headers say it all, as "died_5y" and "follow_up_years" do.

    >>> validate(scored, risk="risk", outcome="died_5y").to_dict()["auc"]
    """
    from prognostica.api.results import ValidationResult
    from prognostica.models.validation.named_columns import NamedColumns

    columns = NamedColumns(
        texts(risk), outcome, id, percent, texts(event), texts(non_event), time, horizon, entry
    )
    read = read_input(table, columns.fields, None, options).table
    return ValidationResult(columns.validate(read, all_conditions(), threshold, resamples))


def texts(values: Sequence[str | float] | str | float) -> tuple[str, ...]:
    """One value or several, as text."""
    return (str(values),) if isinstance(values, str | int | float) else tuple(map(str, values))
