"""The systemic sclerosis calculator."""

from components.calculator import calculator_page
from components.studies.paper_models import paper_models
from components.studies.sections import section, tables_section
from models.ssc.condition import CONDITION

MODELS = "The skin score in the paper's models and in ours"

calculator_page(CONDITION, lambda patient: section(MODELS, lambda: paper_models(patient)))
tables_section(
    "The built-in model's sources and assumptions", "models.ssc.evidence", "effects", "assumptions"
)
