"""What each tool answers, for whom, and on what evidence."""

from prognostica.components.frame import heading
from prognostica.components.home import calculator_cards, other_tools

heading(
    "Prognostica",
    "Clinical risk calculators that show how sure they are, what they rest on, "
    "and how well they fit your own patients.",
)
calculator_cards()
other_tools()
