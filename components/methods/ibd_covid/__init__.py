"""The section of the methods page on COVID-19 in IBD."""

from prognostica.components.methods.navigation import choose_topic
from prognostica.models.conditions.ibd_covid.condition import CONDITION

TOPICS = {
    "The sampler": "sampler:topic",
    "Odds ratios": "odds:kendall",
    "Importance and correlation": "features:importance",
    "Regression": "features:regression",
    "Medication similarity": "features:similarity",
    "Principal components": "subgroups:topic",
    "Six classifiers": "classifiers:topic",
    "The 5-ASA effect": "odds:asa",
    "US states": "states:topic",
}


def section() -> None:
    """Draw the chosen topic."""
    choose_topic(__name__, TOPICS, CONDITION.citation, shared=("patients", "seed"))
