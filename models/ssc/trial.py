"""The sclerosis figures that the simulation is held to, and the trial of its algorithms."""

from pathlib import Path

from data.published import ssc as registry
from models.published.trial import write_trial
from models.simulation.summaries import Summary
from models.ssc.blueprint import BLUEPRINT, YES_NO


def checks() -> list[Summary]:
    """The fitted figures."""
    return list(BLUEPRINT.summaries)


def build(out: Path) -> None:
    """Give the paper's algorithms the same findings as the built-in model."""
    findings = ["mrss", "who_fc", "age_at_onset", "sex", *YES_NO]
    write_trial("ssc", registry.PAPER.size, findings, checks(), out)
