"""Simulated patients like the joint-damage paper's."""

import numpy as np
import pandas as pd

from prognostica.data.published import joint_damage as figures
from prognostica.data.published.figures import Quartiles
from prognostica.models.summaries.draw import Trait, draw_cohort, through, with_quartiles

_MODERATE = figures.DAMAGE_IN_MODERATE.total / figures.DAMAGE.total
_FVIII = through(
    (
        *np.linspace(0, _MODERATE, 5),
        *(_MODERATE + (1 - _MODERATE) * np.r_[0.25, 0.5, 0.75, 0.95, 1]),
    ),
    (1, *figures.FVIII_IN_MODERATE, 5, *figures.FVIII_IN_MILD, 31, 40),
)
# No distribution is published for these two.
ASSUMED_LAG_TIME = Quartiles(1.05, 1.2, 1.4)
ASSUMED_ETP = Quartiles(50, 65, 80)

# Correlations along the chain are chosen so that their products give the published ones.
TRAITS = (
    Trait("fviii_one_stage", [_FVIII], parent="time_to_peak", correlation=-0.49),
    Trait("fviii_chromogenic", [_FVIII], parent="fviii_one_stage", correlation=0.87),
    Trait("lag_time", [with_quartiles(ASSUMED_LAG_TIME, 0.6, 3)], "", "time_to_peak", 0.6),
    Trait(
        "peak",
        [with_quartiles(group, 5, 150) for group in figures.BY_TARGET_JOINT["peak"]],
        *("target_joint", "velocity_index", 0.9),
    ),
    Trait("etp", [with_quartiles(ASSUMED_ETP, 10, 160)], parent="peak", correlation=0.8),
    Trait(
        "start_tail",
        [with_quartiles(group, 0.7, 3.2) for group in figures.BY_TARGET_JOINT["start_tail"]],
        *("target_joint", "time_to_peak", 0.7),
    ),
    Trait(
        "head_us",
        [np.zeros_like, with_quartiles(figures.HEAD_US_IN_MILD_WITH_DAMAGE, 1, 20)],
        *("joint_damage", "time_to_peak", 0.4),
    ),
)
_DECIMALS = {"time_to_peak": 2, "lag_time": 2, "start_tail": 2, "head_us": 0}


def simulate(count: int, seed: int) -> pd.DataFrame:
    """Parsed values of every predictor, `joint_damage` and the `head_us` score behind it."""
    cohort = draw_cohort("joint-damage", "joint_damage", TRAITS, count, seed)
    return cohort.round({name: _DECIMALS.get(name, 1) for name in cohort})
