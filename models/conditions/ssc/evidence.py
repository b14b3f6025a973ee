"""Where each part of the sclerosis model comes from."""

import numpy as np
import pandas as pd

from prognostica.data.published import ssc_cohorts as cohorts
from prognostica.models.conditions.ssc.assumptions import LINK_ERROR, LINKS, TYPICAL_HETEROGENEITY
from prognostica.models.conditions.ssc.specification import (
    AGES_AT_ONSET,
    INPUT_OF,
    LEVEL,
    LEVEL_VARIANCE,
)
from prognostica.models.core.condition import Panel
from prognostica.models.summaries.parameters import EFFECT, assumptions_panel, odds_ratio

_EFFECTS = {
    "mrss": "Skin score, per 10 points",
    "who_fc": "Functional class, per step",
    "age_at_onset": "Age at onset, per 10 years",
    "sex": "Male",
    "subset": "Diffuse subset",
    "pulmonary_fibrosis": "Pulmonary fibrosis",
    "pah": "Pulmonary arterial hypertension",
    "cardiac_involvement": "Cardiac involvement",
    "renal_crisis": "Renal crisis",
}


def effects() -> Panel:
    """Each input's published hazard ratios, and the effect that the model gives it."""
    published: dict[str, list[str]] = {name: [] for name in _EFFECTS}
    for study, ratios in cohorts.ADJUSTED.items():
        for label, ratio in ratios.items():
            name = INPUT_OF[label][0].replace("class_iii", "who_fc")
            published[name].append(f"{study.name}, {label}: {ratio}, adjusted")
    for label, pooled in cohorts.UNADJUSTED.items():
        source = f"{cohorts.POKEERBUX.name}, {pooled.cohorts} cohorts"
        published[INPUT_OF[label][0]].append(f"{source}, {label}: {pooled.ratio}, unadjusted")
    rows = [
        (label, ". ".join(published[name]), odds_ratio("ssc", name))
        for name, label in _EFFECTS.items()
    ]
    return Panel(
        "Where each effect comes from",
        "The last column is for death within five years, with the other inputs held fixed. The "
        "paper's counts for age, sex, subset, class, heart and kidney are fitted too.",
        pd.DataFrame(rows, columns=["Input", "Published hazard ratios", f"Used here: {EFFECT}"]),
    )


def assumptions() -> Panel:
    """What else had to be assumed."""
    shares, links = cohorts.DEAD_AT_FIVE_YEARS.values(), [value for _, value in LINKS.values()]
    rows = {
        "Overall level": (
            f"{LEVEL:.1%} dead at five years, pooled from the paper's 18% and four other sources "
            f"with {min(shares):.0%} to {max(shares):.0%}, not all of which count from onset. "
            f"Every interval allows the odds to be {np.exp(2 * np.sqrt(LEVEL_VARIANCE)):.1f} "
            "times higher or lower."
        ),
        "Studies that disagree": (
            "Each ratio counts with the interval in which a further cohort's would lie. A pooled "
            "one has its own I², and a single study is given their median of "
            f"{TYPICAL_HETEROGENEITY:.0%}."
        ),
        "No finding counts twice": (
            "Each published ratio is matched by the same ratio among the model's patients, "
            "adjusted for only what its study adjusted for. Those patients have the registry's "
            f"case mix, with assumed correlations of {min(links)} to {max(links)} between "
            f"findings, give or take {2 * LINK_ERROR}."
        ),
        "Time since onset": (
            "Each patient's hazard is constant over the five years, and the risk covers the part "
            "that remains. The interval allows for a hazard that rises or falls."
        ),
        "The skin score": (
            "It follows Tyndall's 5,860 patients, and we take that ratio to hold within a subset. "
            "The registry's far larger effect is set aside: its survivors were on average 11 "
            "years from onset and those who died 2.5, so survivors were probably scored after "
            "their skin had softened. Wangkaew's ratio, from 11 deaths, states no unit."
        ),
        "Like findings": (
            "Proteinuria and renal involvement stand for renal crisis, and a low vital capacity "
            "and pulmonary involvement for fibrosis. The registry's counts of fibrosis and "
            "pulmonary hypertension are not used, since survivors had longer to develop them."
        ),
        "Shape": (
            "The findings multiply the odds, which no study has tested for several organs at "
            "once. Each step in class counts alike. The risk stays level for an onset before "
            f"{AGES_AT_ONSET[0]:g} or after {AGES_AT_ONSET[-1]:g}."
        ),
        "Findings that do not move the risk": (
            "For a tendon friction rub, the gut and anaemia, only the registry's unadjusted "
            "counts are in hand. A model trained on a centre's patients can use them."
        ),
    }
    return assumptions_panel(rows)
