"""Finding the condition that a name or a file stands for."""

from pathlib import Path

from prognostica.data.errors import InputError
from prognostica.data.files import read_up_to
from prognostica.models.conditions import COMMAND_NAMES, NAMES, get_condition
from prognostica.models.core.condition import Condition

ConditionLike = Condition | str | Path
"""A condition, the name of a built-in one, or the path of a model file."""


def load_model(path: str | Path, condition: Condition | str | None = None) -> Condition:
    """The model in a file that `train` or `develop` saved, or that was typed in as TOML.

    It can be used wherever a condition is.

    Only a file for a condition that you wrote in Python needs that `condition`.

    >>> score(load_model("centre.json"), frame)
    """
    from prognostica.models.core.saved import model_file

    content = read_up_to(Path(path), model_file.MAX_BYTES)
    if Path(path).suffix.lower() == ".toml":
        from prognostica.models.core.equations.typed import read_typed

        if condition is not None:
            raise InputError("A typed-in model is a condition of its own. Give its path alone.")
        return read_typed(content)
    if condition is None:
        condition = model_file.condition_in(content)
        if isinstance(condition, str) and condition not in NAMES:
            raise InputError(f"This model file is for {condition}, which is not built in.")
    return model_file.SavedModel.of(content, find_condition(condition))


def find_condition(condition: ConditionLike) -> Condition:
    """The condition itself, the built-in one of this name, or the model in this file."""
    if isinstance(condition, Condition):
        return condition
    if condition in COMMAND_NAMES:
        return get_condition(str(condition))
    if not Path(condition).exists():
        names = ", ".join(COMMAND_NAMES)
        raise InputError(f'"{condition}" is no model file, and not one of {names}.')
    return load_model(condition)
