"""The sclerosis figures that the simulation is held to, and the simulation of its algorithms."""

from pathlib import Path

from prognostica.data.published import ssc as registry
from prognostica.models.conditions.ssc.condition import CONDITION
from prognostica.models.conditions.ssc.specification import SPECIFICATION, YES_NO
from prognostica.models.summaries.figures import PublishedFigure
from prognostica.models.summaries.simulation import write_simulation


def checks() -> list[PublishedFigure]:
    """The fitted figures."""
    return list(SPECIFICATION.summaries)


def build(out: Path) -> None:
    """Give the paper's algorithms the same findings as the built-in model."""
    findings = ["mrss", "who_fc", "age_at_onset", "sex", *YES_NO]
    write_simulation(CONDITION, registry.PAPER.size, findings, checks(), out)
