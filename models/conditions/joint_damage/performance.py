"""The joint-damage model's performance and model card."""

import pandas as pd

from prognostica.data.published.reported import JOINT_DAMAGE_FOREST
from prognostica.models.conditions.joint_damage import evidence
from prognostica.models.conditions.joint_damage.condition import CONDITION
from prognostica.models.core.condition import Performance
from prognostica.models.summaries.performance import assemble, reported_column

_CARD = {
    "Data and participants": (
        "Published summaries of 84 males at Spanish centres in 2022–23, 10 with moderate and 74 "
        "with mild disease, each assessed once. The paper's tables are not in hand. Ages come "
        "from a companion paper (J Blood Med 2025), and the effect of age from a cohort of 85 "
        "(De la Corte-Rodriguez et al., Thromb Res 2022)."
    ),
    "Outcome": (
        "A HEAD-US ultrasound score above 0, over both elbows, knees and ankles: 35 of 84. "
        "Agreement between assessors was not measured."
    ),
    "Predictors": (
        "Age, target joint, time to peak and velocity index. The FVIII assays give the severity "
        "class and any discrepancy, and do not move the risk."
    ),
    "Model": (
        "A logistic model, fitted so that its population gives the paper's counts, quartiles and "
        "p-values. It is not the paper's random forest, which was not released."
    ),
    "Fairness": (
        "Women, children under 12 and anyone on prophylaxis were not studied and get no result. "
        "No figure by ethnicity or income is in hand."
    ),
    "Limitations": (
        "The study is small, and the two largest effects are borrowed or assumed. Damage is far "
        "commoner in some cohorts: 61 of 85 in one from Argentina (Haemophilia 2023;29:530). A "
        "low risk does not rule damage out."
    ),
}


def load_performance() -> Performance:
    """All that the performance page shows."""
    results = list(reported_column(JOINT_DAMAGE_FOREST).items())
    reported = pd.DataFrame(
        results, columns=["Measure", "Random forest, cross-validated on 84 patients"]
    )
    return assemble(CONDITION, reported, _CARD, (evidence.effects(), evidence.assumptions()))
