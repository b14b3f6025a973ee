"""Scoring, validating, training and developing from Python. The command calls the same functions.

Each takes a DataFrame or the path of a file, and raises InputError for what the user can put right.
"""

from prognostica.api.conditions import load_model
from prognostica.api.development import develop
from prognostica.api.scoring import score
from prognostica.api.training import train
from prognostica.api.validation import validate
from prognostica.data.errors import InputError

__all__ = ["InputError", "develop", "load_model", "score", "train", "validate"]
