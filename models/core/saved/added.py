"""Predictors that a centre added to a condition's own. Its model's file declares them."""

from collections.abc import Sequence
from dataclasses import replace

from prognostica.data.fields import Field
from prognostica.models.core.condition import Condition
from prognostica.models.core.outcomes import table_fields
from prognostica.models.core.saved.case_mix import MAX_FIELDS
from prognostica.models.core.saved.declaration import field_from_data
from prognostica.models.core.stored import Data, require

GROUP = "Added at your centre"


def added_to(condition: Condition) -> tuple[Field, ...]:
    """Those of its fields that are not its own."""
    return tuple(field for field in condition.fields if field.group == GROUP)


def with_added(condition: Condition, added: Sequence[Field]) -> Condition:
    """The condition with its own fields, and these in place of any others."""
    if added_to(condition) == tuple(added):
        return condition
    own = replace(condition, fields=tuple(f for f in condition.fields if f.group != GROUP))
    names = [field.name for field in (*table_fields(own), *added)]
    require(len(set(names)) == len(names), "an added predictor has a name that is taken")
    return replace(own, fields=(*own.fields, *added))


def read_added(saved: Data) -> tuple[Field, ...]:
    """The predictors that a file's content adds."""
    listed = saved.get("added", ())
    require(len(listed) <= MAX_FIELDS, "too many added predictors")
    return tuple(replace(field_from_data(data), group=GROUP) for data in listed)
