"""A published model, typed in or opened from a file."""

from prognostica.components.equations.editor import draw
from prognostica.components.frame import heading

heading(
    "Type in a model",
    "Turn a published logistic, Cox or points model into a calculator, then test it on your own "
    "patients. It lasts as long as this browser tab, so download its file to keep it.",
)
draw()
