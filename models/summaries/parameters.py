"""A built model's parameters and assumptions, in the form that a reader expects."""

from collections.abc import Mapping

import pandas as pd

from prognostica.data.published.figures import Ratio
from prognostica.models.core.condition import Panel
from prognostica.models.summaries.draw import fitted_parameters

EFFECT = "Odds ratio (95% interval)"


def odds_ratio(name: str, parameter: str, units: float = 1) -> str:
    """The fitted odds ratio for so many units of a parameter, with its interval."""
    value, error = fitted_parameters(name)[parameter]
    ratio = Ratio.from_log(value * units, error * units)
    return str(Ratio(*(float(f"{number:.2g}") for number in ratio)))


def fitted(name: str, parameter: str) -> str:
    """A fitted value that is no odds ratio, such as a correlation."""
    return f"{fitted_parameters(name)[parameter][0]:.2f}".replace("-", "−")


def assumptions_panel(assumptions: Mapping[str, str]) -> Panel:
    """A table of assumptions, by what each is about."""
    table = pd.DataFrame(list(assumptions.items()), columns=["About", "Assumption"])
    return Panel("Other assumptions", "These are ours, where no figure is published.", table)
