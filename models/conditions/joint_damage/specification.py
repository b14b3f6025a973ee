"""The joint-damage model: its assumptions, and the published figures that it is fitted to."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from prognostica.data.published import joint_damage as figures
from prognostica.models.conditions.joint_damage import assumptions
from prognostica.models.summaries.figures import (
    PublishedFigure,
    Quantile,
    RankTest,
    Share,
    cell_edges,
    quartile_summaries,
)
from prognostica.models.summaries.fit import Parameter, Specification, write_model
from prognostica.models.summaries.population import Population, Predictor, binary, grid_values

AGES = np.r_[12.5, 13.5, np.arange(15, 21, 2), np.arange(23, 81, 3)]
TIMES_TO_PEAK = np.arange(0.9, 2.55, 0.1).round(1)
VELOCITIES = np.array([4, 6, 8, 10, 12.5, 15, 18, 22, 27, 33, 40, 49, 60, 75, 95, 120])
LABELS = {"time_to_peak": "Time to peak", "velocity_index": "Velocity index"}
PRINTED_TO = 0.1

PARAMETERS = {
    "intercept": Parameter(-0.5),
    "age": Parameter.of_ratio(assumptions.AGE_EFFECT),
    "target_joint": Parameter.of_ratio(assumptions.TARGET_JOINT_EFFECT),
    "time_to_peak": Parameter(0.2, low=0),
    "velocity_index": Parameter(0.2, low=0),
    "time_centre": Parameter(np.log(1.55)),
    "time_spread": Parameter(0.15, low=0.01),
    "velocity_centre": Parameter(np.log(24)),
    "velocity_spread": Parameter(0.6, low=0.01),
    "time_with_velocity": Parameter.correlation(assumptions.TIME_WITH_VELOCITY, 0.15),
    "velocity_with_target_joint": Parameter.correlation(0, 0.4),
}


def population(p: Mapping[str, float]) -> Population:
    """Log-odds that rise with age, a target joint, a later peak and a lower velocity."""
    age_shares = np.interp(cell_edges(AGES), assumptions.AGE_POINTS, assumptions.AGE_SHARES)
    predictors = (
        Predictor("age", AGES, np.diff(age_shares), continuous=True),
        Predictor(
            "time_to_peak",
            TIMES_TO_PEAK,
            _log_normal(TIMES_TO_PEAK, p["time_centre"], p["time_spread"]),
            continuous=True,
        ),
        Predictor(
            "velocity_index",
            VELOCITIES,
            _log_normal(VELOCITIES, p["velocity_centre"], p["velocity_spread"]),
            "time_to_peak",
            p["time_with_velocity"],
            continuous=True,
        ),
        binary(
            "target_joint",
            figures.TARGET_JOINT.share,
            "velocity_index",
            p["velocity_with_target_joint"],
        ),
    )
    x = grid_values(predictors)
    held = {name: x[name].clip(*limits) for name, limits in assumptions.LEVEL_BEYOND.items()}
    log_odds = (
        p["intercept"]
        + p["age"] * (held["age"] - figures.AGE.median)
        + p["target_joint"] * x["target_joint"]
        + p["time_to_peak"] * np.log(held["time_to_peak"] / 1.5) / np.log(1.1)
        - p["velocity_index"] * np.log2(held["velocity_index"] / 25)
    )
    return Population(predictors, "joint_damage", log_odds)


def summaries() -> list[PublishedFigure]:
    """The paper's figures on the model's own inputs."""
    paper, damage = figures.PAPER, figures.DAMAGE
    found: list[PublishedFigure] = [Share("Joint damage", paper, {"joint_damage": 1}, damage)]
    sizes = {"without": damage.total - damage.events, "with": damage.events}
    for name, groups in figures.BY_DAMAGE.items():
        for code, (word, size) in enumerate(sizes.items()):
            label, among = f"{LABELS[name]} {word} damage", {"joint_damage": code}
            found += quartile_summaries(label, paper, name, groups[code], size, PRINTED_TO, among)
        p_value, direction = figures.P_BY_DAMAGE[name], np.sign(groups[1].median - groups[0].median)
        label = f"{LABELS[name]} by damage, z of the p-value"
        found.append(RankTest(label, paper, name, "joint_damage", damage, p_value, direction))
    return [*found, *target_joint_medians("velocity_index", LABELS["velocity_index"])]


def target_joint_medians(name: str, label: str) -> list[PublishedFigure]:
    """Medians without and with a target joint. Four patients' other quartiles say too little."""
    count = figures.TARGET_JOINT
    sizes = {"without": count.total - count.events, "with": count.events}
    return [
        Quantile(
            f"{label} {word} a target joint, median",
            figures.PAPER,
            name,
            0.5,
            figures.BY_TARGET_JOINT[name][code].median,
            size,
            PRINTED_TO,
            among={"target_joint": code},
        )
        for code, (word, size) in enumerate(sizes.items())
    ]


def _log_normal(knots: np.ndarray, centre: float, spread: float) -> np.ndarray:
    return np.diff(np.r_[0, ndtr((np.log(cell_edges(knots)[1:-1]) - centre) / spread), 1])


SPECIFICATION = Specification(PARAMETERS, population, summaries(), figures.DAMAGE.share)


def build(out: Path) -> None:
    """Fit and write the model."""
    write_model(SPECIFICATION, out)
