"""The section of the methods page on joint damage."""

from prognostica.components.methods.navigation import choose_topic
from prognostica.models.conditions.joint_damage.condition import CONDITION

TOPICS = {
    "Flow of the study": "flow:topic",
    "Groups and correlations": "descriptives:topic",
    "Inside one fold": "fold:topic",
    "Five algorithms": "algorithms:comparison",
    "Youden's cut-off": "algorithms:cut_off",
    "Training and test": "algorithms:radars",
    "Variable importance": "importance:topic",
    "An honest interval": "interval:topic",
}


def section() -> None:
    """Draw the chosen topic."""
    choose_topic(__name__, TOPICS, CONDITION.citation)
