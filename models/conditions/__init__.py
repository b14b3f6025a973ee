"""The list of conditions. Each is a package whose `condition` module declares CONDITION."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prognostica.models.core.condition import Condition
    from prognostica.models.variants.gene import Gene

_PACKAGES = {
    "fviii": "f8",
    "f9": "f9",
    "joint-damage": "joint_damage",
    "ssc": "ssc",
    "ibd-covid": "ibd_covid",
}
NAMES = tuple(_PACKAGES)
COMMAND_NAMES = (*NAMES, "haemophilia")
"""With those that only hand each row to another condition, and so have no page."""


def get_condition(name: str) -> Condition:
    """One condition, without importing the others."""
    condition: Condition = import_module(
        f"{__name__}.{_PACKAGES.get(name, name)}.condition"
    ).CONDITION
    return condition


def genes() -> list[Gene]:
    """The genes whose variants are scored. Each one's `prefix` names its condition."""
    return [
        getattr(import_module(f"{__name__}.{name.lower()}.gene"), name) for name in ("F8", "F9")
    ]


def all_conditions() -> list[Condition]:
    """Every condition, in the order of the navigation."""
    return [get_condition(name) for name in NAMES]
