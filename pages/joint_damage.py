"""The joint-damage calculator."""

from prognostica.components.calculator import calculator_page
from prognostica.components.studies.sections import tables_section
from prognostica.models.conditions.joint_damage.condition import CONDITION

calculator_page(CONDITION)
tables_section(
    "The built-in model's sources and assumptions",
    "prognostica.models.conditions.joint_damage.evidence",
    *("effects", "assumptions"),
)
