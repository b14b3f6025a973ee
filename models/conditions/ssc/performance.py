"""The sclerosis model's performance and model card."""

import pandas as pd

from prognostica.data.published.reported import SSC_METRICS, SSC_TABLE_3, SSC_TABLE_4
from prognostica.models.conditions.ssc import evidence
from prognostica.models.conditions.ssc.condition import CONDITION
from prognostica.models.core.condition import Performance
from prognostica.models.summaries.performance import assemble, reported_column
from prognostica.models.training.algorithms import ALGORITHMS

_CARD = {
    "Data and participants": (
        "Published figures only. The case mix is that of 528 adults at one scleroderma clinic in "
        "Khon Kaen, Thailand, in 2013–20. The effects are fitted to that registry's counts, to "
        "multivariable models of 5,860 and 1,645 patients, and to meta-analyses of 5 to 23 "
        "cohorts. The overall level is pooled from five sources."
    ),
    "Outcome": (
        "Death within five years of the first symptom other than Raynaud's phenomenon, for a "
        "patient alive at the given time since onset."
    ),
    "Predictors": (
        "Age at onset, sex, skin subset, the modified Rodnan skin score, WHO functional class "
        "(III and IV pooled), pulmonary fibrosis, pulmonary arterial hypertension, cardiac "
        "involvement, renal crisis, and the time since onset."
    ),
    "Model": (
        "A logistic model in which no finding protects, fitted so that its population gives each "
        "study's ratios. The hazard is constant over the five years. It is not the paper's neural "
        "network, whose weights were not released."
    ),
    "Fairness": (
        "A blank is averaged over the Thai registry's case mix, where 71% had diffuse disease, "
        "against 17–37% in the white populations that the paper cites. Ancestry is no input, "
        "though mortality was higher in patients of African origin in five pooled cohorts."
    ),
    "Limitations": (
        "The studies define their findings differently and followed patients for different "
        "times. How the findings go together is assumed. Autoantibodies and lung function, which "
        "predict death in other cohorts, are not inputs."
    ),
}


def load_performance() -> Performance:
    """All that the performance page shows."""
    return assemble(CONDITION, _reported(), _CARD, (evidence.effects(), evidence.assumptions()))


def _reported() -> pd.DataFrame:
    """The paper's results on 105 test patients, without its autoencoder."""
    rows = []
    for number, network in SSC_TABLE_4.items():
        for name, percentages in SSC_TABLE_3[number, False].items():
            results = dict(zip(SSC_METRICS, ((value / 100,) for value in percentages), strict=True))
            texts = reported_column(results | (network if name == "neural_network" else {}))
            label = f"Model {number}, {ALGORITHMS[name].label}"
            rows.append({"On 105 test patients": label} | texts)
    return pd.DataFrame(rows)
