"""The F9 calculator."""

from prognostica.components.variants.calculator import variant_calculator
from prognostica.models.conditions.f9.condition import CONDITION
from prognostica.models.conditions.f9.gene import F9

variant_calculator(CONDITION, F9)
