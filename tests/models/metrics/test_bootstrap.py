import tracemalloc

import numpy as np
import pytest
from sklearn import metrics

from prognostica.models.metrics.bands import Bands
from prognostica.models.metrics.bootstrap import all_metrics, bootstrap
from prognostica.models.metrics.discrimination import auc_variance
from prognostica.models.metrics.logistic import logit
from prognostica.models.metrics.summary import summarise
from prognostica.models.metrics.tally import Tally, tally
from prognostica.models.training.algorithms import logistic_regression
from tests.models.metrics.test_metrics import simulate


def width(estimate):
    return estimate.high - estimate.low


def test_counts_as_weights_equal_the_rows_written_out():
    outcome, risk = simulate(150)
    counts = tally(outcome, risk)
    outcome, risk = outcome[risk.argsort()], np.sort(risk)
    weights = np.random.default_rng(0).multinomial(150, [1 / 150] * 150, size=8)
    found = all_metrics(counts, 0.4)(Tally(risk, counts.events * weights, counts.others * weights))
    for at, weight in enumerate(weights):
        y, p = np.repeat(outcome, weight), np.repeat(risk, weight)
        model = logistic_regression(1e-12, tol=1e-9).fit(logit(p)[:, None], y)
        expected = {
            "auc": metrics.roc_auc_score(y, p),
            "average_precision": metrics.average_precision_score(y, p),
            "brier": metrics.brier_score_loss(y, p),
            "mcc": metrics.matthews_corrcoef(y, p >= 0.4),
            "calibration_slope": model.coef_[0, 0],
        }
        assert {name: found[name][at] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [400, 30_000])
def test_resamples_have_the_spread_that_theory_gives(count):
    outcome, risk = simulate(count)
    samples = bootstrap(outcome, risk, resamples=1000)
    errors = (outcome - risk) ** 2
    error = auc_variance(outcome, risk) ** 0.5
    assert samples["auc"].std() == pytest.approx(error, rel=0.08)
    assert samples["auc"].mean() == pytest.approx(
        metrics.roc_auc_score(outcome, risk), abs=error / 8
    )
    assert samples["brier"].std() == pytest.approx(errors.std() / count**0.5, rel=0.08)


def test_intervals_are_those_of_the_real_study():
    outcome, risk = simulate(20_000)
    scaled = summarise(outcome, risk, resamples=500, study_size=500)
    real = summarise(outcome[:500], risk[:500], resamples=500)
    for metric, estimate in scaled.estimates.items():
        assert width(estimate) == pytest.approx(width(real[metric]), rel=0.3), metric


@pytest.mark.parametrize("count", [300, 5000])
def test_repeated_patients_are_resampled_together(count):
    outcome, risk = simulate(count)
    once = summarise(outcome, risk, resamples=500)
    groups = np.tile(np.arange(count), 5)
    repeated = summarise(np.tile(outcome, 5), np.tile(risk, 5), resamples=500, groups=groups)
    for metric, estimate in repeated.estimates.items():
        assert width(estimate) == pytest.approx(width(once[metric]), rel=0.25), metric


def test_the_seed_fixes_the_result():
    first, again, other = (summarise(*simulate(99), resamples=100, seed=s) for s in (1, 1, 2))
    assert first.to_json() == again.to_json() != other.to_json()


def test_memory_is_bounded_at_half_a_million_rows():
    cohort = simulate(500_000)
    tracemalloc.start()
    summary = summarise(*cohort, resamples=200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert 0.98 < summary["calibration_slope"].low < summary["calibration_slope"].high < 1.02


def test_bands_surround_the_curves_of_the_whole_population():
    outcome, risk = simulate(100_000, seed=3)
    bands, grid = Bands(outcome[:800], risk[:800]), np.array([0.2, 0.4, 0.6])
    false, true, _ = metrics.roc_curve(outcome, risk)
    precision, recall, _ = metrics.precision_recall_curve(outcome, risk)
    benefit = [np.mean((risk >= t) * np.where(outcome, 1, -t / (1 - t))) for t in grid]
    for (low, high), truth in (
        (bands.sensitivity(grid), np.interp(grid, false, true)),
        (bands.precision(grid), np.interp(grid, recall[::-1], precision[::-1])),
        (bands.net_benefit(grid), benefit),
    ):
        assert ((low < truth) & (truth < high) & (high - low < 0.22)).all()
