"""How well each built-in model performs."""

from prognostica.components.frame import heading
from prognostica.components.performance.built_in import built_in_performance, choose_condition

heading("Performance", "How well each calculator's risks match outcomes, and how we know.")
built_in_performance(choose_condition())
