"""Follow-up, scores and several columns, from a table to a result."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import prognostica
from prognostica.data.errors import InputError
from prognostica.models.conditions import get_condition
from prognostica.models.metrics.logistic import expit, logit
from prognostica.models.training.case_control import case_control
from prognostica.models.validation.examples import example_table
from prognostica.models.validation.risk_groups import risk_groups
from tests.followed import followed

ROWS = followed(600).drop(columns="years_since_onset")
YEARS = ROWS["follow_up_years"]
BARE = ROWS.drop(columns="follow_up_years")
PLAIN = BARE.rename(columns={"died_5y": "status"}).assign(t=YEARS * 12)


def validate(rows, risk="risk", outcome="died_5y", **options):
    return prognostica.validate(rows, risk=risk, outcome=outcome, resamples=100, **options)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (BARE.assign(follow_up_days=YEARS * 365.25), {}),
        (BARE.assign(**{"Follow-up (months)": YEARS * 12}), {}),
        (BARE.assign(days_seen=YEARS * 365.25), {"time": "days_seen"}),
        (ROWS, {"time": "follow_up_years"}),
        (ROWS, {"time": "follow_up_years", "horizon": 5}),
        (PLAIN, {"outcome": "status", "time": "t", "horizon": 60}),
        (ROWS.rename(columns={"died_5y": "relapse_60m"}), {"outcome": "relapse_60m"}),
    ],
)
def test_follow_up_is_read_however_it_is_given(rows, options):
    found, expected = validate(rows, **options).to_dict(), validate(ROWS).to_dict()
    for key in ("n", "event_rate", "auc", "c_index"):
        assert found[key] == pytest.approx(expected[key], abs=0.002)
    assert found["observed_expected_low"] < 1 < found["observed_expected_high"]
    assert "Competing risks are not handled" in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("rows", "options", "refusal"),
    [
        (PLAIN, {"outcome": "status", "time": "t"}, "--horizon"),
        (PLAIN, {"outcome": "status", "horizon": 5}, "--time"),
        (PLAIN, {"outcome": "status", "time": "t", "horizon": 0}, "above 0"),
        (PLAIN, {"outcome": "status", "time": "t", "horizon": 95.9}, "cannot support"),
        (ROWS, {"horizon": 7}, "records nothing after 5 years"),
        (ROWS.assign(follow_up_years=YEARS.mask(ROWS["died_5y"] == 1)), {}, "time blank"),
        (ROWS.assign(follow_up_years=YEARS * 365), {}, "could not be read"),
        (ROWS.assign(follow_up_years=8), {}, "past the horizon"),
        (ROWS.assign(years_since_onset=3), {}, "before the patient was first seen"),
    ],
)
def test_follow_up_that_would_mislead_is_refused(rows, options, refusal):
    with pytest.raises(InputError, match=refusal):
        validate(rows, **options)


def test_times_given_for_the_dead_alone_leave_plain_outcomes():
    found = validate(ROWS.assign(follow_up_years=YEARS.where(ROWS["died_5y"] == 1))).to_dict()
    assert (found["n"], found["event_rate"]) == (600, ROWS["died_5y"].mean())


def test_time_since_onset_is_delayed_entry():
    rows = followed(4000, late=True)
    found = validate(rows).to_dict()
    assert found["observed_expected_low"] < 1 < found["observed_expected_high"]
    named = rows.set_axis(["risk", "status", "stop", "start"], axis=1)
    same = validate(named, outcome="status", time="stop", horizon=5, entry="start").to_dict()
    assert same["event_rate"] == found["event_rate"]


def test_a_score_is_ranked_and_compared_but_not_calibrated():
    rows = BARE.assign(points=(20 * ROWS["risk"]).round() - 3, noise=np.arange(600) % 7 / 7)
    result = validate(rows, ["points", "noise"])
    found = result.to_dict()
    assert found["auc"] == pytest.approx(roc_auc_score(rows["died_5y"], rows["points"]))
    assert (found["brier"], found["observed_expected"], found["sensitivity"]) == (None,) * 3
    assert found["models"]["noise"]["auc_p"] < 0.001
    assert "Brier" not in repr(result)
    assert "differing from points" in repr(result)


def test_shared_curves_step_by_five_patients_at_least():
    result = validate(ROWS)
    assessment = result.validation.overall
    groups = risk_groups(assessment, assessment.follow_up, to_share=True)
    third = pd.qcut(ROWS["risk"], 3, labels=False)
    assert len(groups) == 3
    for number, group in enumerate(groups):
        deaths = YEARS[(third == number) & (ROWS["died_5y"] == 1)]
        assert np.histogram(deaths, group.curve.time)[0].min() >= 5
    at_risk = [note.text for note in result.figures()["kaplan_meier"].layout.annotations]
    assert at_risk[:3] == ["Number at risk", "Low", "200"]


def test_training_leaves_a_true_model_alone_and_retrains_to_the_right_level():
    rows = example_table(get_condition("ssc"), 1500).drop(columns="patient_id")
    rows = rows.drop(columns=["years_since_onset", "age"], errors="ignore")
    rows = rows[prognostica.score("ssc", rows)["risk"].notna()]
    truth = prognostica.score("ssc", rows)["risk"].to_numpy(dtype=float)
    seen = followed(len(rows), risk=truth)
    rows = rows.assign(**{name: seen[name].to_numpy() for name in ("died_5y", "follow_up_years")})
    only_logistic = replace(get_condition("ssc"), algorithms=())
    found = prognostica.train(only_logistic, rows).to_dict()
    assert found["recommended"] == "built_in"
    assert found["c_index"] > 0.6
    for method in ("intercept", "slope", "logistic"):
        assert found["methods"][method]["observed_expected"] == pytest.approx(1, abs=0.06)


def test_a_case_control_sample_has_the_true_odds_at_every_time_of_entry():
    rows = followed(40_000, late=True)
    cohort = prognostica.validate(rows, risk="risk", outcome="died_5y", resamples=0)
    sample, shift = case_control(cohort.validation.cohort, seed=0)
    for start in range(4):
        share = sample.event[sample.entry // 1 == start].mean()
        truth = rows["risk"][rows["years_since_onset"] // 1 == start].mean()
        assert expit(logit(share) + shift) == pytest.approx(truth, rel=0.08)


@pytest.mark.parametrize("header", ["rfstime", "time", "OS_months"])
def test_a_time_that_no_field_reads_is_not_ignored(header):
    rows = pd.DataFrame({"mrss": np.arange(600) % 40, "outcome": ROWS["died_5y"], header: YEARS})
    with pytest.raises(InputError, match=f'"{header}" looks like follow-up time'):
        prognostica.train("ssc", rows)
