"""Figures on joint damage in non-severe haemophilia A.

PAPER: "Joint damage prediction in non-severe hemophilia A with artificial intelligence", its text.
COMPANION: J Blood Med 2025;16:251, doi:10.2147/JBM.S517596, apparently the same 84 patients.
AGE_COHORT: De la Corte-Rodriguez et al., Thromb Res 2022, PMID 35063801.
Pairs are (without, with) the feature named.
"""

from prognostica.data.published.figures import Count, Quartiles, Study

PAPER = Study("The paper", 84)
COMPANION = Study("J Blood Med 2025", 84)
AGE_COHORT = Study("De la Corte-Rodriguez 2022", 85)

DAMAGE = Count(35, 84)
TARGET_JOINT = Count(4, 84)
DAMAGE_IN_MODERATE = Count(3, 10)
DAMAGE_IN_MILD = Count(32, 74)

BY_DAMAGE = {
    "time_to_peak": (Quartiles(1.3, 1.5, 1.6), Quartiles(1.5, 1.7, 1.8)),
    "velocity_index": (Quartiles(18.4, 26.8, 41.2), Quartiles(12.3, 19.1, 29.3)),
}
P_BY_DAMAGE = {"time_to_peak": 0.022, "velocity_index": 0.03}
BY_TARGET_JOINT = {
    "velocity_index": (Quartiles(14.5, 25.2, 39.4), Quartiles(11.7, 12.5, 16.6)),
    "peak": (Quartiles(30.9, 46.9, 59.2), Quartiles(21.8, 30.9, 37.8)),
    "start_tail": (Quartiles(1.3, 1.4, 1.6), Quartiles(1.7, 1.7, 2.0)),
}
CORRELATIONS = {
    ("fviii_chromogenic", "velocity_index"): 0.251,
    ("fviii_chromogenic", "lag_time"): -0.258,
    ("fviii_chromogenic", "time_to_peak"): -0.412,
    ("fviii_one_stage", "lag_time"): -0.255,
    ("fviii_one_stage", "time_to_peak"): -0.462,
    ("head_us", "velocity_index"): -0.253,
    ("head_us", "time_to_peak"): 0.356,
}

# From COMPANION, whose abstract does not say that these ranges are quartiles.
AGE = Quartiles(18.3, 38.4, 48.5)
FVIII_IN_MODERATE = Quartiles(2.6, 4.0, 4.6)
FVIII_IN_MILD = Quartiles(10.4, 14.8, 19.9)
HEAD_US_IN_MILD_WITH_DAMAGE = Quartiles(2.0, 3.0, 6.5)

# From AGE_COHORT: "7.9% per year", read as an odds ratio. No interval is in hand.
ODDS_RATIO_PER_YEAR = 1.079
