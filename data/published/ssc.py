"""Figures on early death in systemic sclerosis.

Foocharoen et al., Scientific Reports 2022, doi:10.1038/s41598-022-22161-9, Tables 1, 2 and 4.
Pairs are (survived, died). Totals under 433 and 95 are those that give the printed percentages.
"""

from prognostica.data.published.figures import Count, Quartiles, Study

PAPER = Study("The paper", 524)

DIED = Count(95, 528)
MRSS = Quartiles(0, 2, 8)
MRSS_BY_OUTCOME = (Quartiles(0, 2, 4), Quartiles(4, 15, 29))
CLASS_II_OR_MORE = (Count(233, 430), Count(78, 94))
CLASS_III_OR_MORE = (Count(54, 430), Count(24, 94))

# Mean and standard deviation.
AGE_AT_ONSET = ((48.1, 11.4), (57.2, 11.5))
AGE_AT_ONSET_IN_ALL = (49.7, 11.9)
LATEST_AGE = ((59.3, 10.5), (59.7, 11.3))

FEMALE = (Count(300, 433), Count(43, 95))
FINDINGS = {
    "subset": (Count(298, 433), Count(76, 95)),
    "tendon_friction_rub": (Count(47, 431), Count(20, 91)),
    "pulmonary_fibrosis": (Count(202, 431), Count(39, 94)),
    "pah": (Count(69, 431), Count(8, 94)),
    "cardiac_involvement": (Count(4, 46), Count(2, 9)),
    "renal_crisis": (Count(4, 433), Count(7, 95)),
    "oesophageal_involvement": (Count(160, 433), Count(60, 95)),
    "intestinal_involvement": (Count(65, 430), Count(16, 91)),
    "anaemia": (Count(229, 433), Count(65, 95)),
}

# Table 4, the same for Models 1 and 2: 34.8% and 98.8% of 105 test patients.
SENSITIVITY = Count(8, 23)
SPECIFICITY = Count(81, 82)
