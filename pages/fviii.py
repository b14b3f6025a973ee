"""The F8 calculator."""

from prognostica.components.variants.calculator import variant_calculator
from prognostica.models.conditions.f8.condition import CONDITION
from prognostica.models.conditions.f8.gene import F8

variant_calculator(CONDITION, F8)
