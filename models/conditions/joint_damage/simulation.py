"""The joint-damage figures that the simulation is held to, and the simulation of its algorithms."""

from pathlib import Path

import numpy as np

from prognostica.data.published import joint_damage as figures
from prognostica.models.conditions.joint_damage import assumptions
from prognostica.models.conditions.joint_damage.condition import CONDITION
from prognostica.models.conditions.joint_damage.fields import FIELDS
from prognostica.models.conditions.joint_damage.specification import (
    PRINTED_TO,
    SPECIFICATION,
    target_joint_medians,
)
from prognostica.models.summaries.figures import (
    AdjustedRatio,
    Correlation,
    PublishedFigure,
    Share,
    quartile_summaries,
)
from prognostica.models.summaries.simulation import write_simulation

_MODERATE, _MILD = {"fviii_chromogenic": (0, 5.05)}, {"fviii_chromogenic": (5.05, np.inf)}
_LABELS = {field.name: field.label for field in FIELDS} | {
    "head_us": "HEAD-US score",
    "fviii_one_stage": "One-stage FVIII",
    "fviii_chromogenic": "Chromogenic FVIII",
}


def checks() -> list[PublishedFigure]:
    """The fitted figures, then those on the other columns."""
    paper, companion, damage = figures.PAPER, figures.COMPANION, {"joint_damage": 1}
    moderate, mild = figures.DAMAGE_IN_MODERATE, figures.DAMAGE_IN_MILD
    found = [
        *SPECIFICATION.summaries,
        Share("Target joint", paper, {"target_joint": 1}, figures.TARGET_JOINT),
        *target_joint_medians("peak", _LABELS["peak"]),
        *target_joint_medians("start_tail", _LABELS["start_tail"]),
        Share("Joint damage in moderate disease", paper, damage, moderate, among=_MODERATE),
        Share("Joint damage in mild disease", paper, damage, mild, among=_MILD),
    ]
    found += [
        Correlation(f"{_LABELS[a]} with {_LABELS[b].lower()}, correlation", paper, (a, b), value)
        for (a, b), value in figures.CORRELATIONS.items()
    ]
    for label, column, quartiles, size, among in (
        ("Age", "age", figures.AGE, companion.size, {}),
        (
            "FVIII in moderate disease",
            "fviii_chromogenic",
            figures.FVIII_IN_MODERATE,
            moderate.total,
            _MODERATE,
        ),
        ("FVIII in mild disease", "fviii_chromogenic", figures.FVIII_IN_MILD, mild.total, _MILD),
    ):
        found += quartile_summaries(label, companion, column, quartiles, size, PRINTED_TO, among)
    age_effect = AdjustedRatio(
        "Adjusted odds ratio per year of age, under 65",
        figures.AGE_COHORT,
        damage,
        "age",
        ("target_joint", "time_to_peak", "velocity_index"),
        assumptions.AGE_EFFECT,
        among={"age": assumptions.LEVEL_BEYOND["age"]},
    )
    return [*found, age_effect]


def build(out: Path) -> None:
    """Like the paper, give the algorithms every predictor."""
    write_simulation(CONDITION, figures.PAPER.size, [field.name for field in FIELDS], checks(), out)
