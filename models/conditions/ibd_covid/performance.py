"""The IBD model's performance and model card."""

import pandas as pd

from prognostica.data.published.reported import (
    IBD_ACCURACY,
    IBD_REGISTRY_AUC,
    IBD_REGISTRY_TEST_PATIENTS,
)
from prognostica.models.conditions.ibd_covid import evidence
from prognostica.models.conditions.ibd_covid.condition import CONDITION
from prognostica.models.core.condition import Performance
from prognostica.models.summaries.performance import assemble

_CARD = {
    "Data and participants": (
        "Published summaries of SECURE-IBD, an international registry of voluntary reports in "
        "2020–21. The age curve is from the paper's snapshot of about 3,062 cases, and the overall "
        "level from one of 2,709. Other snapshots and a meta-analysis give relative effects only."
    ),
    "Outcome": (
        "Hospitalisation or death, split into outpatient, hospitalised and recovered, and died. "
        "The interval is for the first; the share who died is less certain."
    ),
    "Predictors": (
        "Age, comorbidities, IBD activity, systemic corticosteroids, thiopurines, and TNF, "
        "integrin, IL-12/23 and JAK inhibitors. 5-ASA, sex, IBD type, smoking, budesonide and "
        "methotrexate do not move the risk."
    ),
    "Model": (
        "A logistic model of hospitalisation, and another of death in hospital by age. The paper "
        "samples each feature independently given the outcome, which counts age and comorbidity "
        "twice and credits 5-ASA with its users' age. Here the predictors go together, and the "
        "outcome follows from them."
    ),
    "Fairness": (
        "Who was tested, admitted and reported differed by country and by access to care. No "
        "figure by ethnicity is in hand, and no adjusted one by sex. Only 17 cases were under 10."
    ),
    "Limitations": (
        "The model knows nothing of vaccination, earlier infection, antivirals or later variants, "
        "so its risks are not today's. Voluntary reports may favour severe cases. Drug effects are "
        "associations, and no reason to change a drug."
    ),
}


def load_performance() -> Performance:
    """All that the performance page shows."""
    paper = ("The paper's classifiers", "Its 20,000 simulated patients", "Accuracy, three outcomes")
    registry = (
        "The registry's own calculator (Sperger et al., BMJ Open 2021)",
        f"{IBD_REGISTRY_TEST_PATIENTS} real test patients",
    )
    rows = [(*paper, f"About {IBD_ACCURACY:.0%}")]
    rows += [(*registry, f"AUC, {name}", f"{auc:.2f}") for name, auc in IBD_REGISTRY_AUC.items()]
    reported = pd.DataFrame(rows, columns=["Model", "Tested on", "Measure", "Result"])
    panels = (evidence.effects(), evidence.without_effect(), evidence.assumptions())
    return assemble(CONDITION, reported, _CARD, panels)
