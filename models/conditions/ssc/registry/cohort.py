"""Simulated patients like the sclerosis registry's."""

import pandas as pd

from prognostica.data.published import ssc as figures
from prognostica.models.summaries.draw import Trait, draw_cohort, normal, yes_with

# Assumed, within each outcome: the paper gives no figure on how its findings go together.
ASSUMED_LINKS = {
    "subset": ("mrss", 0.5),
    "tendon_friction_rub": ("mrss", 0.3),
    "renal_crisis": ("mrss", 0.3),
    "oesophageal_involvement": ("mrss", 0.2),
    "intestinal_involvement": ("oesophageal_involvement", 0.3),
    "pulmonary_fibrosis": ("who_fc", 0.4),
    "pah": ("who_fc", 0.4),
    "cardiac_involvement": ("who_fc", 0.3),
    "anaemia": ("who_fc", 0.2),
}

TRAITS = (
    Trait("sex", [yes_with(1 - count.share) for count in figures.FEMALE], "died_5y"),
    Trait("age_at_onset", [normal(*group, 18, 90) for group in figures.AGE_AT_ONSET], "died_5y"),
    *(
        Trait(name, [yes_with(count.share) for count in figures.FINDINGS[name]], "died_5y", *link)
        for name, link in ASSUMED_LINKS.items()
    ),
)


def simulate(count: int, seed: int) -> pd.DataFrame:
    """Parsed values of every predictor and of `died_5y`."""
    return draw_cohort("ssc-registry", "died_5y", TRAITS, count, seed).round()
