"""Simulated patients like the IBD registry's. The outcome is drawn last, from the predictors."""

import numpy as np
import pandas as pd

from prognostica.data.published import ibd_covid as figures
from prognostica.models.conditions.ibd_covid.assumptions import ASSUMED_USE
from prognostica.models.summaries.draw import Trait, draw_cohort, fitted_parameters, yes_with

# Assumed: no figure on how these go together is in hand.
COLITIS_WITH_ASA = 0.6
BUDESONIDE_WITH_ACTIVITY = 0.4


def simulate(count: int, seed: int) -> pd.DataFrame:
    """Parsed values of every predictor and of `outcome`: 0 outpatient, 1 recovered, 2 died."""
    share, asa_with_age = figures.prevalence, fitted_parameters("ibd-covid")["age_with_asa"][0]
    mild, remission = (share("disease_activity", level) for level in ("Mild", "Remission"))
    shares_and_links = {
        "asa": (share("medication", "Sulfasalazine/mesalamine"), "age", asa_with_age),
        "ibd_type": (share("disease_type", "UC/unspecified"), "asa", COLITIS_WITH_ASA),
        "budesonide": (share("medication", "Budesonide"), "activity", BUDESONIDE_WITH_ACTIVITY),
        "sex": (share("sex", "Male"), "", 0.0),
        "smoker": (share("smoking", "Current smoker"), "", 0.0),
        "methotrexate": (ASSUMED_USE["methotrexate"], "", 0.0),
        "remission": (remission / (remission + mild), "", 0.0),
    }
    traits = [
        Trait(name, [yes_with(chance)], parent=parent, correlation=correlation)
        for name, (chance, parent, correlation) in shares_and_links.items()
    ]
    cohort = draw_cohort("ibd-covid", "outcome", traits, count, seed)
    cohort["activity"] -= cohort.pop("remission") * (cohort["activity"] == 1)
    return cohort.assign(age=np.floor(cohort["age"]))
