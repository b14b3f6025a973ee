"""What the literature says of a gene's variants, as a value that the gene declares.

Groups are named as in `reported.groups`, and single variants by their HGVS protein name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import exp, hypot, log, sqrt
from typing import NamedTuple

from prognostica.data.published.figures import Z_95, Count, Ratio
from prognostica.models.metrics.intervals import proportion


class InhibitorRisk(NamedTuple):
    """The share of patients who have an inhibitor, with its 95% interval."""

    value: float
    low: float
    high: float
    population: str
    """As it follows the figure: "in severe disease with a nonsense variant"."""
    source: str
    decimals: int = 0
    """Of a percentage. A published one keeps its own."""

    @classmethod
    def counted(cls, count: Count, population: str, source: str) -> InhibitorRisk:
        """A published count, with Wilson's interval."""
        counts = f"{count.events:g} of {count.total:g} patients; {source}; our interval"
        return cls(*proportion(*count), population, counts)

    @classmethod
    def converted(cls, odds: Ratio, anchor: Count, population: str, source: str) -> InhibitorRisk:
        """An odds ratio applied to its reference group's count, with the errors of both."""
        spared = anchor.total - anchor.events
        centre = log(odds.value * anchor.events / spared)
        reach = Z_95 * hypot(odds.log_error, sqrt(1 / anchor.events + 1 / spared))
        value, low, high = (1 / (1 + exp(-centre - step)) for step in (0, -reach, reach))
        return cls(value, low, high, population, f"our conversion of {source}")

    @property
    def figure(self) -> str:
        """The risk as a percentage."""
        return f"{self.value:.{self.decimals}%}"

    @property
    def interval(self) -> str:
        """The limits in words."""
        return f"95% interval {self.low:.{self.decimals}%} to {self.high:.{self.decimals}%}"

    def __str__(self) -> str:
        return f"{self.figure} ({self.interval}) {self.population} ({self.source})"


Risks = Mapping[str, tuple[InhibitorRisk, ...]]


@dataclass(frozen=True)
class Clinical:
    """Whatever is left out is said not to be in hand."""

    if_severe: Risks = field(default_factory=dict)
    """By group. The class's first figure leads, and those of finer groups follow it."""
    if_not_severe: Risks = field(default_factory=dict)
    by_variant: Risks = field(default_factory=dict)
    """These lead wherever there is one."""
    known_severe: Mapping[str, str] = field(default_factory=dict)
    """Groups that are one recurrent, severe variant, and so have no share: what to say instead."""
    class_cautions: Mapping[str, str] = field(default_factory=dict)
    """What must be said of any variant of a class."""
    discrepant: Mapping[str, str] = field(default_factory=dict)
    """How a variant's assays were reported to differ, and by whom."""
    consensus_file: str = ""
    """The source that holds VKGL's classes."""
    links: Mapping[str, str] = field(default_factory=dict)
    """The addresses of the gene's own databases, by name."""
