"""Finding the condition that a name or a file stands for."""

from pathlib import Path
from typing import TYPE_CHECKING

from prognostica.data.errors import InputError
from prognostica.data.files import read_up_to
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.core.condition import Condition

if TYPE_CHECKING:
    from prognostica.models.core.saved.model_file import SavedModel

ConditionLike = Condition | str | Path
"""A condition, the name of a built-in one, or the path of a model file."""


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
    return model_file.SavedModel.of(content, find_condition(condition))


def find_condition(condition: ConditionLike) -> Condition:
    """The condition itself, the built-in one of this name, or the model in this file."""
    if isinstance(condition, Condition):
        return condition
    if condition in NAMES:
        return get_condition(str(condition))
    if not Path(condition).exists():
        raise InputError(f'"{condition}" is no model file, and not one of {", ".join(NAMES)}.')
    return load_model(condition)
