import numpy as np
import pytest
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from prognostica.data.bands import read_bands
from prognostica.models.training import sample_size
from prognostica.models.training.algorithms import logistic_regression
from prognostica.models.training.regression import Cox, Logistic, minimise


@pytest.mark.parametrize("penalty", [0.3, 100.0])
def test_penalised_cox_regression_with_ties_agrees_with_scikit_survival(penalty):
    random = np.random.default_rng(1)
    design = random.standard_normal((300, 4))
    time = np.ceil(5 * random.exponential(np.exp(-design @ [1, -0.5, 0, 0.2]))).clip(max=8)
    event = (random.random(300) < 0.7) & (time < 8)
    theirs = CoxPHSurvivalAnalysis(alpha=penalty).fit(design, Surv.from_arrays(event, time))
    cox = Cox(design, event, time)
    ours = minimise(cox, np.full(4, penalty), np.zeros(4))
    assert ours == pytest.approx(theirs.coef_, abs=1e-6)
    assert cox.hazard(ours) == pytest.approx(theirs.cum_baseline_hazard_(8), rel=1e-6)


def test_penalised_logistic_regression_agrees_with_scikit_learn_under_separation():
    design = np.random.default_rng(1).standard_normal((200, 3))
    event = (design[:, 0] > 0.5).astype(int)
    theirs = logistic_regression(0.3, solver="newton-cholesky", tol=1e-10).fit(design, event)
    likelihood = Logistic(np.column_stack([design, np.ones(200)]), event)
    ours = minimise(likelihood, np.array([0.3, 0.3, 0.3, 0]), np.zeros(4))
    assert ours == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-6)


def test_sizes_for_development_are_those_of_the_examples_of_pmsampsize():
    most = sample_size.most_r2(0.174)
    assert list(sample_size.to_develop(24, 0.288, most, 0.174).values()) == [623, 662, 221]
    most = sample_size.most_r2_with_follow_up(0.065 * 2.07)
    shrinkage, optimism, _ = sample_size.to_develop(30, 0.051, most, 0.122).values()
    assert (shrinkage, optimism) == (5143, 1039)


def test_sizes_for_validation_are_those_of_the_example_of_pmvalsampsize():
    ratio, slope, auc = sample_size.to_validate(0.018, 0.8, -5, 2.5).values()
    # The package rounds its standard errors, and simulates the log-odds.
    assert (ratio, auc) == pytest.approx((20975, 4252), rel=0.003)
    assert slope == pytest.approx(4501, rel=0.02)


def test_losses_to_follow_up_call_for_more_patients():
    whole, censored = (sample_size.SampleSize.of(300, 10, 0.4, share) for share in (0.4, 0.2))
    assert max(censored.validation.values()) == pytest.approx(
        2 * max(whole.validation.values()), 1e-3
    )
    assert not censored.enough
    assert "too few patients" in censored.verdict


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (["20-50", ">50", "<=20"], [0, 0, 1, 1, 2]),
        (["<20", "20 to 49", "50+"], [0, 1, 1, 2, 2]),
        (["≤ 20", "21–50", "> 50"], [0, 0, 1, 1, 2]),
    ],
)
def test_a_number_on_a_limit_falls_in_the_band_that_claims_it(texts, levels):
    assert np.searchsorted(read_bands(texts).cuts, [19, 20, 21, 50, 51]).tolist() == levels


@pytest.mark.parametrize("texts", [["10-20", "20-30"], ["<5", ">10"], ["<=5", "big"], ["1", "2"]])
def test_answers_that_overlap_or_leave_a_gap_are_no_bands(texts):
    assert read_bands(texts) is None
