"""The metrics against scikit-learn and statsmodels, and in the cases that have no answer."""

import json
import subprocess
import sys
from math import isnan

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from prognostica.models.metrics import calibration, discrimination, thresholds, wording
from prognostica.models.metrics.intervals import proportion
from prognostica.models.metrics.logistic import expit, logit
from prognostica.models.metrics.summary import summarise
from prognostica.models.metrics.tally import tally
from tests.dashboard import ROOT


def simulate(count, seed=0, slope=1.0, shift=0.0):
    random = np.random.default_rng(seed)
    risk = expit(random.normal(-0.5, 1.3, count))
    return (random.random(count) < expit(shift + slope * logit(risk))).astype(int), risk


@st.composite
def cohorts(draw):
    outcome, risk = simulate(
        draw(st.integers(40, 200)), draw(st.integers(0, 10**6)), draw(st.floats(-1, 2))
    )
    assume(5 < outcome.sum() < len(outcome) - 5)
    return outcome, risk.round(draw(st.integers(1, 4))).clip(0.001, 0.999)


@given(cohorts())
@settings(max_examples=30)
def test_ranking_and_error_match_scikit_learn(cohort):
    assert discrimination.auc(*cohort) == pytest.approx(metrics.roc_auc_score(*cohort))
    assert discrimination.average_precision(*cohort) == pytest.approx(
        metrics.average_precision_score(*cohort)
    )
    assert calibration.brier(*cohort) == pytest.approx(metrics.brier_score_loss(*cohort))
    assert calibration.scaled_brier(*cohort) == pytest.approx(metrics.r2_score(*cohort))
    false, true, cuts = metrics.roc_curve(*cohort, drop_intermediate=False)
    np.testing.assert_allclose(discrimination.roc_curve(*cohort), [false, true, cuts])
    precision, recall, _ = metrics.precision_recall_curve(*cohort)
    np.testing.assert_allclose(
        discrimination.precision_recall_curve(*cohort)[:2], [recall[-2::-1], precision[-2::-1]]
    )
    best = thresholds.threshold_metrics(*cohort, thresholds.youden_cut_off(*cohort))
    assert best["youden"] == pytest.approx((true - false).max())


@given(cohorts(), st.sampled_from([0.2, 0.3, 0.5]))
@settings(max_examples=20)
def test_threshold_metrics_match_scikit_learn(cohort, threshold):
    outcome, flagged = pair = cohort[0], cohort[1] >= threshold
    assume(0 < flagged.mean() < 1)
    assert thresholds.threshold_metrics(*cohort, threshold) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(*pair),
            "sensitivity": metrics.recall_score(*pair),
            "specificity": metrics.recall_score(*pair, pos_label=0),
            "precision": metrics.precision_score(*pair),
            "npv": metrics.precision_score(*pair, pos_label=0),
            "f1": metrics.f1_score(*pair),
            "mcc": metrics.matthews_corrcoef(*pair),
            "kappa": metrics.cohen_kappa_score(*pair),
            "youden": metrics.balanced_accuracy_score(*pair, adjusted=True),
        }
    )
    gains = flagged * np.where(outcome, 1, -threshold / (1 - threshold))
    both = np.array([0, threshold])
    assert thresholds.tallied_confusion(tally(*cohort), both).net_benefit(both) == pytest.approx(
        [outcome.mean(), gains.mean()]
    )


@given(cohorts())
@settings(max_examples=30)
def test_calibration_matches_statsmodels(cohort):
    outcome, log_odds = cohort[0], logit(cohort[1])
    family = sm.families.Binomial()
    line = sm.GLM(outcome, sm.add_constant(log_odds), family).fit().params
    shift = sm.GLM(outcome, np.ones(len(outcome)), family, offset=log_odds).fit().params[0]
    assert calibration.calibration_line(*cohort) == pytest.approx(line, abs=1e-6)
    assert calibration.calibration_intercept(*cohort) == pytest.approx(shift, abs=1e-6)


def test_a_slope_is_found_for_wildly_overconfident_risks():
    outcome, risk = simulate(500)
    extreme = expit(logit(risk) * 30 - 150)
    assert calibration.calibration_slope(outcome, extreme) == pytest.approx(
        calibration.calibration_slope(outcome, risk) / 30
    )


@given(st.integers(1, 500), st.floats(0, 1))
def test_proportions_match_statsmodels(total, share):
    count = round(share * total)
    limits = proportion_confint(count, total, method="wilson")
    assert proportion(count, total) == pytest.approx((count / total, *limits), abs=1e-9)


def test_the_calibration_curve_follows_a_bent_truth():
    random = np.random.default_rng(1)
    risk = random.uniform(0.02, 0.98, 30_000)
    outcome = random.random(len(risk)) < 0.1 + 0.8 * risk**3
    curve = calibration.calibration_curve(outcome, risk)
    np.testing.assert_allclose(curve.observed, 0.1 + 0.8 * curve.predicted**3, atol=0.03)
    small = calibration.calibration_curve(outcome, risk, study_size=300)
    assert np.mean(small.high - small.low) > 9 * np.mean(curve.high - curve.low)


def test_copies_of_a_patient_add_no_certainty():
    outcome, risk = simulate(300)
    other = expit(logit(risk) + np.random.default_rng(5).normal(size=300))
    groups = np.tile(np.arange(300), 4)
    copies = [np.tile(column, 4) for column in (outcome, risk, other)]
    once = discrimination.compare_auc(outcome, risk, other)
    assert discrimination.compare_auc(*copies, groups=groups).z == pytest.approx(once.z)
    single = calibration.calibration_curve(outcome, risk)
    repeated = calibration.calibration_curve(*copies[:2], groups=groups)
    widths = [np.mean(curve.high - curve.low) for curve in (repeated, single)]
    assert widths[0] == pytest.approx(widths[1], rel=0.15)


def test_the_auc_interval_holds_its_level_with_few_events():
    random = np.random.default_rng(0)
    outcome = np.arange(60) < 3
    # Normal scores 1.812 apart have an AUC of 0.9.
    found = [
        discrimination.auc_interval(outcome, random.normal(1.812 * outcome)) for _ in range(300)
    ]
    assert np.mean([low <= 0.9 <= high for _, low, high in found]) > 0.94


@pytest.mark.parametrize(
    ("outcome", "risk", "missing", "words"),
    [
        ([0] * 30, np.linspace(0.1, 0.5, 30), "auc", "No one here"),
        ([1] * 30, np.linspace(0.1, 0.5, 30), "calibration_intercept", "Everyone here"),
        ([0, 1] * 15, [0.3] * 30, "calibration_slope", "same risk"),
        ([0] * 15 + [1] * 15, np.linspace(0.1, 0.9, 30), "calibration_slope", "do not overlap"),
        ([1, 0] * 15, np.linspace(0, 0.9, 30), "calibration_slope", "exactly 0 or 1"),
        ([0, 1] * 15, [0, 1] * 15, "calibration_slope", "verdicts"),
        ([0] * 20 + [1] + [0] * 9, np.linspace(0.1, 0.5, 30), "calibration_slope_low", "Only 1 "),
    ],
)
def test_what_cannot_be_estimated_is_null_and_explained(outcome, risk, missing, words):
    summary = summarise(outcome, risk, resamples=200)
    assert summary.to_json()[missing] is None
    assert words in " ".join(wording.cautions(summary))


def test_certainties_that_are_borne_out_leave_calibration_unchanged():
    outcome, risk = simulate(200)
    assert calibration.calibration_line([*outcome, 0, 1], [*risk, 0, 1]) == pytest.approx(
        calibration.calibration_line(outcome, risk)
    )


RISKS = st.one_of(st.sampled_from([0.0, 0.5, 1.0]), st.floats(0, 1))


@given(st.lists(st.tuples(st.booleans(), RISKS), min_size=1, max_size=25))
@settings(max_examples=60)
def test_any_cohort_gives_valid_json_and_no_zero_width_interval(rows):
    outcome, risk = zip(*rows, strict=True)
    summary = summarise(outcome, risk, resamples=100)
    json.dumps(summary.to_json(), allow_nan=False)
    assert all(isnan(low) or low < high for _, low, high in summary.estimates.values())
    assert wording.cautions(summary)
    curve = calibration.calibration_curve(outcome, risk)
    assert curve is None or np.isfinite(curve).all()


@pytest.mark.parametrize(
    ("slope", "shift", "words"),
    [
        (0.5, 0, "too extreme"),
        (2, 0, "too cautious"),
        (1, 1, "too low on average"),
        (1, -1, "too high on average"),
        (-1, 0, "run backwards"),
    ],
)
def test_conclusions_name_the_fault(slope, shift, words):
    summary = summarise(*simulate(1000, 0, slope, shift), resamples=200)
    assert words in " ".join(wording.conclusions(summary))


@pytest.mark.parametrize(
    ("outcome", "risk"),
    [([], []), ([0, 1], [0.5]), ([0, 2], [0.1, 0.2]), ([0, 1], [np.nan, 0.2]), ([0, 1], [5, 20])],
)
def test_unusable_arrays_are_refused(outcome, risk):
    with pytest.raises(ValueError, match="must"):
        summarise(outcome, risk)


def test_metrics_and_the_catalogue_import_no_heavy_library():
    code = (
        "import sys, prognostica.api.results, prognostica.models.training.cross_validation;"
        "print({'sklearn', 'xgboost', 'statsmodels', 'scipy.stats'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"
