"""Adding a table's own columns to the predictors that retraining learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from prognostica.data.errors import InputError
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition
from prognostica.models.core.saved.added import GROUP, added_to, with_added
from prognostica.models.core.saved.declaration import field_from_data, field_to_data
from prognostica.models.training.predictors import check_for_leaks
from prognostica.models.training.study import find_predictors
from prognostica.models.validation.cohort import Cohort, cohort_fields
from prognostica.models.validation.named_columns import find_header


def add_predictors(
    condition: Condition,
    table: Table,
    match: Mapping[str, str],
    names: Sequence[str],
    kinds: Mapping[str, str],
) -> Condition:
    """The condition with a field for each named column that is not yet one of its predictors."""
    if condition.retraining:
        raise InputError(
            f"{condition.title} takes no more predictors. Develop a new model instead."
        )
    fields, own = cohort_fields(condition), {match.get(f.name) for f in condition.fields}
    if not (names := [name for name in names if find_header(table, name) not in own]):
        return condition
    roles = {f"column for {f.label}": match[f.name] for f in fields if f.name in match}
    found = find_predictors(table, names, kinds, roles, [field.name for field in fields])
    labels = {field.label for field in fields}
    # An explanation tells its drivers apart by their labels.
    added = (
        replace(f, label=f.label + " (added)" * (f.label in labels), group=GROUP)
        for f in (one.field for one in found)
    )
    try:
        as_saved = [field_from_data(field_to_data(field)) for field in added]
        return with_added(condition, (*added_to(condition), *as_saved))
    except ValueError as error:
        raise InputError(f"These columns cannot be predictors: {error}.") from error


def checked(cohort: Cohort) -> Cohort:
    """The cohort, with a note on any added predictor that may give the outcome away."""
    return replace(cohort, notes=cohort.notes + check_for_leaks(cohort, added_to(cohort.condition)))
