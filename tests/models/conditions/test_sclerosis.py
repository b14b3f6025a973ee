"""The sclerosis risk against the cohorts behind it, and what a calculator says beside it."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from prognostica.components.account import Account
from prognostica.data.published.figures import Count, Ratio, Study
from prognostica.data.published.ssc_cohorts import PooledRatio
from prognostica.models.conditions import get_condition
from prognostica.models.conditions.ssc import assumptions
from prognostica.models.conditions.ssc.registry.estimates import paper_estimates
from prognostica.models.core.scoring import score_patient
from prognostica.models.core.what_if import vary
from prognostica.models.summaries.figures import HazardRatio, WeightedPatients

SSC = get_condition("ssc")
MODEL = SSC.load_model()
ORGANS = ("pah", "pulmonary_fibrosis", "cardiac_involvement", "renal_crisis")
WELL = {"mrss": "5", "who_fc": "I", "sex": "female", "subset": "diffuse", "age_at_onset": "50"}
WELL |= dict.fromkeys(ORGANS, "no")


def risk(**answers):
    return score_patient(SSC, answers, MODEL).prediction["risk"]


def test_organs_and_age_outweigh_the_skin():
    ill = risk(age="75", mrss="3", who_fc="III", **dict.fromkeys(ORGANS, "yes"))
    thick_skin = risk(age="52", mrss="22", who_fc="II")
    assert ill > 0.8
    assert MODEL.average < thick_skin < 0.3


def test_the_skin_score_has_tyndalls_effect():
    hazards = [-np.log1p(-risk(**WELL | {"mrss": score})) for score in ("5", "15")]
    assert hazards[1] / hazards[0] == pytest.approx(1.198, abs=0.03)


def test_unadjusted_ratios_are_not_multiplied():
    hazards = [-np.log1p(-risk(**WELL | dict.fromkeys(ORGANS, given))) for given in ("no", "yes")]
    assert 1.9 * 2.8 * 1.6 < hazards[1] / hazards[0] < 5.27 * 2.34 * 4.35 * 3.89 / 4


@pytest.mark.parametrize("years", [1, 1.5, 3, 4.2, 4.9])
def test_the_risk_covers_the_time_that_remains(years):
    patient = WELL | {"pah": "yes", "sex": "male"}
    expected = 1 - (1 - risk(**patient)) ** (1 - years / 5)
    assert risk(**patient, years_since_onset=str(years)) == pytest.approx(expected, rel=0.015)


def test_age_gives_a_blank_age_at_onset():
    assert risk(mrss="9", age="72", years_since_onset="2") == pytest.approx(
        risk(mrss="9", age_at_onset="70", years_since_onset="2")
    )
    assert risk(mrss="9", age="72") == risk(mrss="9", age_at_onset="72", years_since_onset="0")
    assert risk(mrss="9", age="54", age_at_onset="50") == risk(mrss="9", age_at_onset="50")


def test_no_interval_is_narrower_than_the_cohorts_differ():
    prediction = score_patient(SSC, WELL, MODEL).prediction
    # Fransen's cohort lost 11% in five years, and Bryan's 27%.
    assert np.ptp(logit([prediction["risk_low"], prediction["risk_high"]])) > np.ptp(
        logit([0.11, 0.27])
    )


def test_a_pooled_ratio_widens_to_its_prediction_interval():
    # Ten cohorts, each with a variance of 0.01 within and 0.03 between.
    pooled = PooledRatio(Ratio.from_log(0.7, np.sqrt(0.04 / 10)), 10, 0.75)
    assert assumptions.in_another_cohort(pooled).log_error == pytest.approx(np.sqrt(0.034))
    assert assumptions.odds_ratio_of(Count(20, 200), Count(30, 100)).value == pytest.approx(27 / 7)


def test_a_hazard_ratio_is_recovered_where_the_odds_ratio_differs():
    exposed, ill = np.repeat([0, 1], 2), np.tile([0, 1], 2)
    cohort = WeightedPatients({"x": exposed, "ill": ill}, np.array([0.7, 0.3, 0.7**3, 1 - 0.7**3]))
    figure = HazardRatio("", Study("A study", 9), {"ill": 1}, "x", (), Ratio(3, 2, 4.5))
    assert figure.compare(cohort) == pytest.approx((3, 3, 0), abs=1e-6)


def test_the_registrys_own_estimate_stands_beside_the_result():
    patient = score_patient(SSC, {"age": "52", "mrss": "22", "who_fc": "II"}, MODEL)
    others = paper_estimates(patient.values, patient.prediction)
    registry, *networks = (estimate["risk"] for estimate in others.risks.values())
    assert (round(registry, 2), len(networks)) == (0.61, 2)
    account = Account(SSC, MODEL, patient)
    for view in ("".join(account.card), account.printout_html()):
        assert "61%" in view
        assert "after their skin had softened" in view
    assert len(paper_estimates(pd.DataFrame({"mrss": [22], "who_fc": [np.nan]}), {}).risks) == 1


def test_what_if_spans_the_five_years():
    patient = score_patient(SSC, WELL, MODEL)
    curve = vary(SSC, MODEL, patient.values, SSC.input("years_since_onset"))
    assert len(curve) >= 60
    assert 4.9 < curve["value"].max() < 5
    assert curve["risk"].is_monotonic_decreasing
