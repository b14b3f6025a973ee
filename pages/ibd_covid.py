"""The calculator for COVID-19 in IBD."""

from prognostica.components.calculator import calculator_page
from prognostica.components.studies.sections import section, tables_section
from prognostica.models.conditions.ibd_covid.condition import CONDITION
from prognostica.models.core.deferred import Deferred

EVIDENCE = "prognostica.models.conditions.ibd_covid.evidence"

calculator_page(CONDITION)
tables_section(
    "Each input's source, outcome and reference group", EVIDENCE, "effects", "without_effect"
)
section(
    "How the 5-ASA estimate changed", Deferred("prognostica.components.studies.asa:asa_estimates")
)
tables_section("The built-in model's assumptions", EVIDENCE, "assumptions")
