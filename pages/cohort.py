"""A centre's own patients: load, score, validate, update, use and report."""

from prognostica.components.cohort.steps import choose_condition, draw_steps
from prognostica.components.frame import heading

heading(
    "Your patients",
    "Score a table of your own patients, test the model on their outcomes, and fit it to your "
    "centre. The table stays in this server's memory, for this browser tab alone.",
)
draw_steps(choose_condition())
