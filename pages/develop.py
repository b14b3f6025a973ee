"""A new model from any table."""

from prognostica.components.develop.page import draw
from prognostica.components.frame import heading

heading(
    "Develop a model",
    "Choose an outcome and predictors from any table, and get a calculator for your own disease. "
    "The table stays in this server's memory, for this browser tab alone.",
)
draw()
