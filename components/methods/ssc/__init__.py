"""The section of the methods page on systemic sclerosis."""

from prognostica.components.methods.navigation import choose_topic
from prognostica.models.conditions.ssc.condition import CONDITION

TOPICS = {
    "Who died (Table 2)": "groups:topic",
    "The network (Table 4)": "networks:classifier",
    "The autoencoder": "networks:autoencoder",
    "All algorithms (Table 3)": "algorithms:table",
    "One split among many": "algorithms:splits",
}


def section() -> None:
    """Draw the chosen topic."""
    choose_topic(__name__, TOPICS, CONDITION.citation, shared=("model",))
