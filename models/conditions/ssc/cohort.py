"""Simulated patients at the onset of systemic sclerosis, drawn from the built-in model."""

import pandas as pd

from prognostica.models.conditions.ssc.fields import ADULT, HIGHEST_LIMITED_SCORE, HIGHEST_SCORE
from prognostica.models.conditions.ssc.registry.cohort import TRAITS
from prognostica.models.conditions.ssc.specification import SPECIFICATION
from prognostica.models.summaries.draw import draw_cohort


def simulate(count: int, seed: int) -> pd.DataFrame:
    """Parsed values of every predictor and of `died_5y`."""
    unmodelled = [trait for trait in TRAITS if trait.name not in SPECIFICATION.parameters]
    patients = draw_cohort("ssc", "died_5y", unmodelled, count, seed).round()
    highest = patients["subset"].map({0: HIGHEST_LIMITED_SCORE, 1: HIGHEST_SCORE})
    return patients.assign(
        mrss=patients["mrss"].clip(0, highest) + 0.0,
        age_at_onset=patients["age_at_onset"].clip(ADULT),
        years_since_onset=0.0,
    )
