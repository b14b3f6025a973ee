"""The systemic sclerosis calculator."""

from prognostica.components.calculator import calculator_page
from prognostica.components.studies.paper_models import paper_models
from prognostica.components.studies.sections import section, tables_section
from prognostica.models.conditions.ssc.condition import CONDITION

MODELS = "The skin score in the paper's models and in ours"

calculator_page(CONDITION, lambda patient: section(MODELS, lambda: paper_models(patient)))
tables_section(
    "The built-in model's sources and assumptions",
    "prognostica.models.conditions.ssc.evidence",
    "effects",
    "assumptions",
)
