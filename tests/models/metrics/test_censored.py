"""Censored measures against published values, scikit-survival and the truth of simulations."""

import numpy as np
import pandas as pd
import pytest
from sksurv import metrics
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

from prognostica.models.metrics import censored
from prognostica.models.metrics.censored import Followed, compare_followed
from prognostica.models.metrics.follow_up import FollowUp, kaplan_meier
from prognostica.models.metrics.summary import summarise
from tests.followed import followed


def arrays(rows):
    time, entry = rows["follow_up_years"].to_numpy(), rows["years_since_onset"].to_numpy()
    return rows["died_5y"].to_numpy(), rows["risk"].to_numpy(), FollowUp(time, 5, entry)


def measure(rows, resamples=0, **options):
    event, risk, follow_up = arrays(rows)
    return summarise(event, risk, resamples=resamples, follow_up=follow_up, **options)


def tied(seed):
    rows = followed(300, seed)
    rows["follow_up_years"] = np.ceil(rows["follow_up_years"] * (seed + 1)) / (seed + 1)
    return rows.assign(risk=rows["risk"].round(1 + seed % 2).clip(0.01, 0.99))


def test_the_published_validation_on_gbsg(reference_cohorts):
    rows = pd.read_csv(reference_cohorts / "gbsg.csv")
    nodes = rows["nodes"].clip(upper=19)
    cubes = [(nodes - knot).clip(lower=0) ** 3 for knot in (0, 1, 9)]
    index = (
        0.342 * rows["size"].between(20, 50, inclusive="right")
        + 0.574 * (rows["size"] > 50)
        + 0.362 * (rows["grade"] == 3)
        + 0.304 * nodes
        - 0.811 * (cubes[0] - cubes[1] * 9 / 8 + cubes[2] / 8) / 81
    )
    follow_up = FollowUp(rows["rfstime"].to_numpy() / 365.25, 5)
    summary = summarise(rows["status"], 1 - 0.804 ** np.exp(index), follow_up=follow_up)
    keys = {"harrell_c": "c_index", "uno_auc": "auc"}
    for row in pd.read_csv(reference_cohorts / "expected_survival.csv").itertuples():
        found = summary[keys.get(row.metric, row.metric)]
        assert found.value == pytest.approx(row.published, abs=0.0055), row.metric
        # Their interval for observed / expected is a wider, Poisson approximation.
        reach = 0.035 if row.metric == "observed_expected" else 0.025
        assert found[1:] == pytest.approx((row.low, row.high), abs=reach), row.metric


@pytest.mark.parametrize("seed", range(6))
def test_cohorts_with_ties_agree_with_scikit_survival(seed):
    rows = tied(seed)
    event, risk, follow_up = arrays(rows)
    event, time = event == 1, np.minimum(follow_up.time, 5)
    # scikit-survival weights an event as if the losses tied with it had come first.
    cohort = Surv.from_arrays(event, time + 1e-3 * ~event)
    cox = CoxPHSurvivalAnalysis(ties="efron")
    cox.fit(np.log(-np.log1p(-risk))[:, None], Surv.from_arrays(event, time))
    times, survival, band = kaplan_meier_estimator(event, time, conf_type="log-log")
    expected = {
        "event_rate": 1 - survival[-1],
        "observed_expected": (1 - survival[-1]) / risk.mean(),
        "c_index": metrics.concordance_index_censored(event, time, risk)[0],
        "auc": metrics.cumulative_dynamic_auc(cohort, cohort, risk, 5)[0][0],
        "brier": metrics.brier_score(cohort, cohort, 1 - risk, 5)[1][0],
    }
    summary = measure(rows)
    assert {name: summary[name].value for name in expected} == pytest.approx(expected)
    assert summary["calibration_slope"].value == pytest.approx(cox.coef_[0], abs=1e-3)
    curve = kaplan_meier(event, follow_up, times)
    np.testing.assert_allclose([curve.risk, curve.high, curve.low], 1 - np.vstack([survival, band]))


def test_a_resample_held_as_counts_is_that_of_its_rows():
    rows, drawn = tied(2), np.random.default_rng(0).integers(300, size=300)
    counts = np.bincount(drawn, minlength=300)[None] * 1.0
    found = Followed(*arrays(rows)).all_metrics(0.5)(counts)
    for name, expected in measure(rows.iloc[drawn]).estimates.items():
        assert found[name][0] == pytest.approx(expected.value, abs=1e-3), name


@pytest.mark.parametrize("late", [False, True])
def test_true_risks_are_found_to_be_calibrated(late):
    summary = measure(followed(30_000, late=late))
    assert summary["observed_expected"].value == pytest.approx(1, abs=0.03)
    assert summary["calibration_slope"].value == pytest.approx(1, abs=0.05)
    assert summary["calibration_intercept"].value == pytest.approx(0, abs=0.05)


def test_a_late_entrant_is_at_risk_only_from_then():
    event, _, follow_up = arrays(followed(300, late=True))
    time = np.minimum(follow_up.time, 5)
    times, survival = kaplan_meier_estimator(event == 1, time, time_enter=follow_up.entry)
    np.testing.assert_allclose(kaplan_meier(event, follow_up, times).risk, 1 - survival)


def test_blocks_give_the_intervals_of_the_whole(monkeypatch):
    rows = followed(6000)
    in_blocks = measure(rows, 600)
    monkeypatch.setattr(censored, "_BLOCK_PATIENTS", 10**6)
    whole = measure(rows, 600)
    for name in ("event_rate", "auc", "c_index", "brier", "calibration_slope", "sensitivity"):
        assert np.ptp(in_blocks[name]) == pytest.approx(np.ptp(whole[name]), rel=0.2), name


def test_a_patients_repeated_rows_do_not_narrow_an_interval():
    rows = followed(200)
    repeated = measure(pd.concat([rows] * 4), 400, groups=np.tile(np.arange(200), 4))
    assert repeated["auc"] == pytest.approx(measure(rows, 400)["auc"])


def test_a_paired_test_tells_a_model_from_noise_but_not_from_itself():
    event, risk, follow_up = arrays(followed(400))
    noise = np.random.default_rng(1).random(400)
    assert all(test.p < 0.01 for test in compare_followed(event, risk, noise, follow_up).values())
    assert np.isnan(compare_followed(event, risk, risk**2, follow_up)["c_index"].p)
