"""The Hema-Class section of the methods page."""

from prognostica.components.methods.navigation import choose_topic
from prognostica.data.published.hemaclass import CITATION

TOPICS = {
    "Cleaning reports": "cleaning:topic",
    "Residue network": "structure:network",
    "Amino-acid distance": "structure:distance",
    "Ramachandran plot": "structure:ramachandran",
    "Features by severity": "features:by_severity",
    "Connected residues": "features:connectivity",
    "Six classifiers": "classifiers:topic",
    "Ensemble": "ensemble:members",
    "Alanine scans": "ensemble:alanine_scans",
    "Grey zone": "validation:grey_zone",
    "Validation on CHAMP": "validation:champ",
    "Every substitution": "substitutions:topic",
}


def section() -> None:
    """Draw the chosen topic."""
    choose_topic(__name__, TOPICS, CITATION)
