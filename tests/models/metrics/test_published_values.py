"""Every value that the authors of two real cohorts published, to the digits that they gave."""

import re

import numpy as np
import pandas as pd
import pytest

from prognostica.models.metrics.discrimination import auc_interval, auc_variance, compare_auc
from prognostica.models.metrics.logistic import fit_logistic
from prognostica.models.metrics.summary import summarise

KEYS = {
    "auroc": "auc",
    "auroc95_lo": "auc_low",
    "auroc95_hi": "auc_high",
    "oe_ratio": "observed_expected",
    "net_benefit@0.2": "net_benefit",
    "net_benefit_treat_all@0.2": "net_benefit_all",
}
PREDICTORS = ["ter_pos", "preafp", "prehcg", "sqpost", "reduc10"]


def haemorrhage(cohort, metric):
    name, markers = re.fullmatch(r"(\w+)\[(.+)]", metric).groups()
    arguments = (cohort["outcome"] == "Poor", *(cohort[marker] for marker in markers.split("-")))
    if name.startswith("paired_delong"):
        return getattr(compare_auc(*arguments), name[-1])
    if name == "delong_variance":
        return auc_variance(*arguments)
    names = ["auroc", "auroc_delong95_lo", "auroc_delong95_hi"]
    return auc_interval(*arguments)[names.index(name)]


def cancer_figures(cohort):
    design = np.column_stack([np.ones(len(cohort)), cohort[PREDICTORS]])
    coefficients = fit_logistic(design, cohort["tum_res"].to_numpy())
    names = [f"coef_{name}" for name in ("intercept", *PREDICTORS)]
    summary = summarise(cohort["tum_res"], cohort["risk"], threshold=0.2, resamples=0)
    return summary.to_json() | dict(zip(names, coefficients, strict=True))


@pytest.mark.parametrize("dataset", ["asah", "testicular_development", "testicular_validation"])
def test_published_values_are_reproduced(reference_cohorts, dataset):
    expected = pd.read_csv(reference_cohorts / "expected.csv", dtype=str)
    expected = expected[expected["dataset"] == dataset]
    cohort = pd.read_csv(reference_cohorts / f"{dataset}.csv")
    figures = {} if dataset == "asah" else cancer_figures(cohort)
    assert len(expected) >= 10
    for metric, published in zip(expected["metric"], expected["published"], strict=True):
        ours = figures[KEYS.get(metric, metric)] if figures else haemorrhage(cohort, metric)
        # A trailing zero was dropped from the figures that have one decimal.
        decimals = min(max(len(published.partition(".")[2]), 2), 12)
        assert ours == pytest.approx(float(published), abs=0.5 * 10**-decimals), metric
