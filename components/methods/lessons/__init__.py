"""The two live lessons of the methods page."""

from prognostica.components.methods.navigation import choose_topic

TOPICS = {"Leakage": "leakage:topic", "Resampling and calibration": "resampling:topic"}


def section() -> None:
    """Draw the chosen lesson."""
    choose_topic(__name__, TOPICS)
