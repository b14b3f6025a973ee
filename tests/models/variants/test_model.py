"""The Gaussian process, its link and its explanations, against independent implementations."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from prognostica.models.conditions.f8.gene import F8
from prognostica.models.metrics.calibration import calibration_slope
from prognostica.models.metrics.discrimination import auc
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.severity import process
from prognostica.models.variants.severity.features import load_features
from prognostica.models.variants.severity.kernel import Kernel, product
from prognostica.models.variants.severity.link import Link, fit_link, grey_zone
from prognostica.models.variants.severity.shapley import FACTORS_BY_DRIVER, Explainer
from prognostica.models.variants.severity.validation import Fits


@pytest.fixture(scope="module")
def kernel():
    return Kernel(F8, load_features(F8))


@pytest.fixture(scope="module")
def cells():
    return np.flatnonzero(load_built_in(F8).in_training)[::6]


def labelled(grade):
    odd = np.arange(len(grade)) % 2
    columns = {"grade": grade, "mildest": grade, "worst": grade, "reports": 1 + odd}
    return pd.DataFrame(columns).assign(measured=np.arange(len(grade)) % 5 > 0)


@pytest.fixture(scope="module")
def labels(cells):
    risk = load_built_in(F8).risk.ravel()[cells]
    return labelled(np.random.default_rng(0).binomial(2, risk))


@pytest.fixture(scope="module")
def model(kernel, cells, labels):
    return process.fit(kernel.stack(cells, cells), labels)


def test_every_term_is_a_covariance(kernel, cells):
    stack = kernel.stack(cells, cells)
    np.testing.assert_allclose(stack, stack.transpose(0, 2, 1), atol=1e-5)
    np.testing.assert_allclose(np.einsum("tii->ti", stack), kernel.diagonal(cells), atol=1e-5)
    assert np.linalg.eigvalsh(stack).min() > -0.02


def test_weights_reach_the_marginal_likelihoods_maximum(kernel, cells, labels, model):
    noises = [np.diag(term) for term in process.noise_terms(labels)]
    terms = np.array([*kernel.stack(cells, cells), *noises], dtype=float)

    def deviance(weights):
        covariance = np.tensordot(weights, terms, 1) + process.CONSTANT_VARIANCE
        root = np.linalg.cholesky(covariance + 1e-6 * np.eye(len(cells)))
        residual = np.linalg.solve(root, labels["grade"] - 1)
        return residual @ residual / 2 + np.log(np.diag(root)).sum()

    ours = np.append(model.weights, model.noise_weights)
    best = minimize(deviance, ours, bounds=[(1e-4, 5)] * len(ours), options={"maxiter": 15})
    assert deviance(ours) < best.fun + 0.2
    assert deviance(ours) < deviance(np.full(len(ours), 0.1)) - 1


def test_held_out_estimates_equal_refitting_without_the_variant(kernel, cells, labels, model):
    signal = process.covariance(model.weights, kernel.stack(cells, cells)).astype(float)
    for row in (0, 100, 200):
        rest = np.arange(len(cells)) != row
        noisy = signal[rest][:, rest] + np.diag(model.noise[rest])
        pull = np.linalg.solve(noisy, signal[row, rest])
        expected = pull @ (labels["grade"][rest] - 1), signal[row, row] - pull @ signal[row, rest]
        np.testing.assert_allclose(np.array(model.held_out)[:, row], expected, atol=1e-4)


def test_shuffled_labels_cannot_be_predicted(kernel):
    cell = np.flatnonzero(load_built_in(F8).in_training)[::3]
    grade = np.random.default_rng(1).integers(0, 3, len(cell))
    fits = Fits(kernel, labelled(grade).assign(position=cell // 20 + 1, mutant=cell % 20))
    held_out = fits.out_of_fold(np.arange(len(cell)) % 5)["risk"]
    assert auc(grade == 2, held_out) == pytest.approx(0.5, abs=0.07)
    assert held_out.mean() == pytest.approx(1 / 3, abs=0.06)
    # A model that has seen the labels it is scored on falls outside that range.
    everything = np.ones(len(cell), dtype=bool)
    assert abs(auc(grade == 2, fits.predict(everything, everything)["risk"]) - 0.5) > 0.14


def test_risks_are_calibrated_for_variants_with_one_report(kernel):
    cell = np.flatnonzero(load_built_in(F8).in_training)[::2]
    grade = np.digitize(load_built_in(F8).risk.ravel()[cell], [0.25, 0.45])
    once = labelled(grade)["reports"].to_numpy() == 1
    random = np.random.default_rng(3)
    misreported = once & (random.random(len(cell)) < 0.5)
    grade[misreported] = random.permutation(grade[misreported])
    model = process.fit(kernel.stack(cell, cell), labelled(grade))
    risk = model.link.risk(*model.held_out)
    assert calibration_slope(grade[once] == 2, risk[once]) == pytest.approx(1, abs=0.2)


def test_the_link_recovers_a_simulated_probit_and_its_intervals_cover():
    random, true = np.random.default_rng(2), Link(2.0, -0.4, 0.5)
    mean, variance = random.normal(0, 0.5, 200_000), random.uniform(0.05, 0.4, 200_000)
    latent = random.normal(mean, np.sqrt(variance))
    grade = np.digitize(random.normal(true.slope * latent), [true.mild_limit, true.severe_limit])
    link = fit_link(mean, variance, grade, grade)
    assert (link.slope, link.mild_limit, link.severe_limit) == pytest.approx(
        (2, -0.4, 0.5), abs=0.1
    )
    low, high = link.interval(mean, variance)
    actual = true.risk(latent, np.zeros(1))
    assert ((low <= actual) & (actual <= high)).mean() == pytest.approx(0.95, abs=0.01)


def test_the_grey_zone_holds_a_third_of_the_risks():
    assert grey_zone(np.linspace(0, 1, 3001)) == (0.33, 0.67)


def test_explanations_equal_the_shap_librarys(kernel, cells, model):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import shap

    drivers = [factors for name, factors in FACTORS_BY_DRIVER.items() if name != "measured"]

    def variance_of(cell):
        return model.estimate(kernel.stack(cell, cells), kernel.diagonal(cell))[1]

    def risk(hybrids):
        """Each column names the variant from which that driver's inputs are taken."""
        factors = {}
        for donors, names in zip(hybrids.T.astype(int), drivers, strict=True):
            factors |= {name: kernel.factors(donors, cells)[name] for name in names}
        stack = np.array([product(factors, term) for term in kernel.terms.values()])
        mean = process.covariance(model.weights, stack) @ model.dual
        return model.link.risk(mean, variance_of(hybrids[:, -1].astype(int)))

    def whole(cell):
        return np.tile(cell[:, None], len(drivers)).astype(float)

    explainer = Explainer(kernel, model, cells)
    asked = np.array([2168 * 20 + 6, 1259 * 20 + 3, 47 * 20 + 9])
    theirs = shap.KernelExplainer(risk, whole(explainer.background))
    expected = theirs.shap_values(whole(asked), silent=True, l1_reg=False)
    np.testing.assert_allclose(explainer.explain(asked, variance_of(asked)).T, expected, atol=1e-4)
    assert explainer.baseline == pytest.approx(theirs.expected_value, abs=1e-4)
