"""The results that Roy, Sheikh and Furey (2021) give in their text."""

from prognostica.data.published import reported

CASES = (1739, 1323)
"""With Crohn's disease, and with ulcerative colitis."""
MEDICATIONS = 11
KENDALL_TAU = {"severe": 0.73, "death": 0.55}
LEAST_IMPORTANT = ("IBD type", "Smoking", "Sex")
CORRELATION_ABOVE = 0.35
REGRESSION_BASE = ("Medication", "IBD type", "IBD activity")
"""Each of its two regressions adds either age or comorbidities to these."""
ASA_COSINES = (0.4, 0.3, 0.15)

EXPLAINED = (0.18, 0.14)
DIVIDE_AT = 1.5
UPPER_SHARE = 0.035
UPPER_DIED = 0.03
ASA_SHARE_OF_DEATHS = (0.47, 0.68)
"""It does not say which is the upper group's."""
DIED_WITH_COLITIS, DIED_WITH_CROHNS = 0.037, 0.013

ACCURACY = reported.IBD_ACCURACY
HEALTH_MEASURES = 50
NEGATIVE_SHARE_ABOVE = 0.70
