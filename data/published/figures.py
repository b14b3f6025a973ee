"""The kinds of figure that studies publish."""

from math import exp, log
from typing import NamedTuple

Z_95 = 1.959964


class Study(NamedTuple):
    """A source of figures and the number of patients behind it."""

    name: str
    size: int


class Count(NamedTuple):
    """So many of so many."""

    events: float
    total: float

    @property
    def share(self) -> float:
        """The count as a fraction."""
        return self.events / self.total


class Quartiles(NamedTuple):
    """A distribution's quartiles, lowest first."""

    lower: float
    median: float
    upper: float


class Ratio(NamedTuple):
    """An odds ratio or risk ratio with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def from_log(cls, mean: float, error: float) -> Ratio:
        """A ratio from its logarithm and that logarithm's standard error."""
        return cls(exp(mean), exp(mean - Z_95 * error), exp(mean + Z_95 * error))

    @property
    def log_error(self) -> float:
        """The standard error of the ratio's logarithm."""
        return log(self.high / self.low) / (2 * Z_95)

    def __str__(self) -> str:
        value, low, high = (round(number, 2) for number in self)
        return f"{value:g} ({low:g}\u00a0to\u00a0{high:g})"
