"""The results that the systemic sclerosis paper reports."""

from prognostica.data.published import reported
from prognostica.models.metrics.intervals import Estimate

METRICS, TABLE_3 = reported.SSC_METRICS, reported.SSC_TABLE_3
TABLE_4 = {
    model: {name: Estimate(*result) for name, result in results.items()}
    for model, results in reported.SSC_TABLE_4.items()
}

# Table 2's percentages of (survivors, the dead), as printed. Three are 0.1 off their counts.
PERCENTAGES = {
    "sex": (69.3, 45.3),
    "subset": (68.8, 80.0),
    "class_ii": (54.2, 83.0),
    "class_iii": (12.6, 25.5),
    "tendon_friction_rub": (10.9, 22.0),
    "pulmonary_fibrosis": (46.9, 41.5),
    "pah": (16.0, 8.5),
    "cardiac_involvement": (8.7, 22.2),
    "renal_crisis": (0.9, 7.37),
    "oesophageal_involvement": (37.0, 63.1),
    "intestinal_involvement": (15.2, 17.6),
    "anaemia": (52.8, 68.4),
}

# Table 2's p values, as printed.
P_VALUES = {
    "sex": "<0.001",
    "age_at_onset": "<0.001",
    "subset": "0.030",
    "mrss": "<0.001",
    "class_ii": "<0.001",
    "class_iii": "0.001",
    "tendon_friction_rub": "0.004",
    "pulmonary_fibrosis": "0.343",
    "pah": "0.063",
    "cardiac_involvement": "0.23",
    "renal_crisis": "<0.001",
    "oesophageal_involvement": "<0.001",
    "intestinal_involvement": "0.56",
    "anaemia": "0.01",
}

SCREENED, LOST, RECENT_ONSET, INCOMPLETE = 839, 181, 130, 4
SETTLED_BY_EPOCH = 50
ERROR_THRESHOLD = 0.55
ERROR_THRESHOLDS_TRIED = (0.45, 2)
DEATHS_IN_OTHERS_TEST = 18
"""Model 1's six other algorithms have sensitivities of 5 and 4 in 18, in a test set of 105."""
