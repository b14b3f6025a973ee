"""The list of conditions. Each is a package whose `condition` module declares CONDITION."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prognostica.models.core.condition import Condition

_PACKAGES = {"fviii": "f8", "joint-damage": "joint_damage", "ssc": "ssc", "ibd-covid": "ibd_covid"}
NAMES = tuple(_PACKAGES)


def get_condition(name: str) -> "Condition":
    """One condition, without importing the others."""
    condition: Condition = import_module(f"{__name__}.{_PACKAGES[name]}.condition").CONDITION
    return condition


def all_conditions() -> list["Condition"]:
    """Every condition, in the order of the navigation."""
    return [get_condition(name) for name in NAMES]
