import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from prognostica.data import store
from prognostica.data.published import joint_damage as figures
from prognostica.models.papers.joint_damage import (
    descriptives,
    importance,
    protocol,
    results,
    study,
)
from prognostica.models.papers.joint_damage.imputation import impute
from prognostica.models.papers.joint_damage.precision import expected_interval, patients_needed
from prognostica.models.papers.typical import typical_seed
from prognostica.models.training.algorithms import ALGORITHMS


def related_columns(count, seed):
    random = np.random.default_rng(seed)
    first = random.normal(size=count)
    return np.column_stack([first, 3 * first + random.normal(0, 0.3, count), random.random(count)])


@settings(max_examples=25)
@given(st.integers(0, 10_000))
def test_imputation_fills_only_blanks_and_only_with_training_values(seed):
    values = related_columns(50, seed)
    values[np.random.default_rng(seed).random(values.shape) < 0.15] = np.nan
    imputation = impute(values[:40], seed)
    completed = np.vstack([imputation.completed, imputation(values[40:])])
    known = ~np.isnan(values)
    assert (completed[known] == values[known]).all()
    for column in range(3):
        assert np.isin(completed[~known[:, column], column], values[:40, column]).all()


def test_imputations_follow_the_other_columns_and_differ_from_each_other():
    truth = related_columns(300, 1)
    values = truth.copy()
    values[::10, 1] = np.nan
    first, second = (impute(values, seed).completed[::10, 1] for seed in (0, 1))
    # A median would miss by the column's own spread, which is 3.
    assert np.sqrt(np.mean((first - truth[::10, 1]) ** 2)) < 0.8
    assert (first != second).mean() > 0.5


def test_imputation_allows_a_column_that_never_varies():
    values = np.column_stack([related_columns(30, 2), np.zeros(30)])
    new = np.array([[1.0, np.nan, 0.5, 1.0]])
    assert impute(values, 0)(new)[0, 1] == pytest.approx(3, abs=2)


def test_a_simulated_study_has_the_papers_counts_and_no_more_blanks():
    patients = study.draw_study(3)
    assert (len(patients), *patients[["joint_damage", "target_joint"]].sum()) == (84, 35, 4)
    missing = study.with_blanks(patients, 3).isna().mean()
    assert missing[["age", "target_joint"]].sum() == 0
    assert missing.drop(["age", "target_joint"]).between(0.01, 0.04).all()


def test_the_built_study_is_the_one_that_its_seed_draws():
    seed = store.read_json("methods-joint-damage-cohort", "seed.json")
    drawn = study.with_blanks(study.draw_study(seed), seed)
    np.testing.assert_array_equal(protocol.study_arrays()[0], drawn)


def test_the_typical_study_is_the_central_one():
    def draw(seed):
        # The link with the outcome strengthens with the seed.
        outcome = np.arange(400) % 2
        return pd.DataFrame({"y": outcome, "x": np.arange(400) + outcome * (seed + 0.5)})

    assert 80 < typical_seed(draw, "y", ["x"]) < 110


def test_a_fold_is_winsorised_standardised_and_balanced():
    features, outcome = protocol.study_arrays()
    ready = protocol.prepare(features, outcome, 0)
    assert np.bincount(ready.outcome).tolist() == [49, 49]
    np.testing.assert_allclose(ready.features[:84].mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(ready.features[:84].std(axis=0), 1)
    ancient, limit = features[:1].copy(), features[:1].copy()
    ancient[0, 0], limit[0, 0] = 900, np.percentile(features[:, 0], 99)
    np.testing.assert_allclose(ready.transform(ancient), ready.transform(limit))


def test_held_out_patients_cannot_change_what_is_learnt():
    features, outcome = protocol.study_arrays()
    complete = ~np.isnan(features).any(axis=1)
    test = np.arange(84) % 5 == 0
    altered = np.where(test[:, None], features * 3, features), np.where(test, 1 - outcome, outcome)
    chosen = [protocol.FOREST.fixed(n_estimators=5), ALGORITHMS["svm_radial"]]
    risks, choices = protocol.fold_risks(features, outcome, test, chosen, 0)
    others, other_choices = protocol.fold_risks(*altered, test, chosen, 0)
    np.testing.assert_array_equal(risks[:, ~test & complete], others[:, ~test & complete])
    assert choices == other_choices
    assert not np.allclose(risks[:, test], others[:, test])


def test_the_built_run_has_the_papers_size_and_can_be_reproduced():
    run = results.load_run()
    assert run["held_out"].shape == (5, 100, 84)
    assert protocol.FOREST.factory().n_estimators * protocol.IMPUTATIONS == 500
    test = run["splits"][0] == 0
    risks, _ = protocol.fold_risks(*protocol.study_arrays(), test, protocol.algorithms(), 0)
    np.testing.assert_allclose(run["held_out"][:, 0, test], risks[:, test], atol=0.02)


def test_built_metrics_equal_scikit_learns():
    run = results.load_run()
    built = store.read_json("methods-joint-damage-results", "results.json")["random_forest"]
    outcome = np.tile(run["outcome"], 100)
    risk = run["held_out"][0].ravel().astype(float).clip(0.001, 0.999)
    false, true, _ = metrics.roc_curve(outcome, risk)
    flagged = risk >= built["cut_off"]
    expected = {
        "auc": metrics.roc_auc_score(outcome, risk),
        "youden": max(true - false),
        "mcc": metrics.matthews_corrcoef(outcome, flagged),
        "kappa": metrics.cohen_kappa_score(outcome, flagged),
        "brier": metrics.brier_score_loss(outcome, risk),
    }
    assert {name: built["test"][name][0] for name in expected} == pytest.approx(expected)


def test_repeats_do_not_narrow_the_interval():
    random = np.random.default_rng(0)
    outcome = np.arange(84) < 35
    risk = stats.norm.cdf(random.normal(size=84) + outcome - 0.5)

    def width(repeats):
        risks = np.tile(risk, (repeats, 1))
        _, low, high = results.assess(outcome * 1, risks, risks, 1000)["test"]["auc"]
        return high - low

    assert width(50) == pytest.approx(width(1), rel=0.1)
    _, low, high = results.narrow_intervals(outcome * 1, np.tile(risk, (50, 1)))["predictions"]
    assert high - low == pytest.approx(width(1) / np.sqrt(50), rel=0.15)


def test_a_blind_cut_off_finds_nothing_in_noise():
    random = np.random.default_rng(0)
    outcome, risks = np.arange(80) % 2, random.random((40, 80))
    splits = np.tile(np.arange(80) % 5, (40, 1))
    assert results.accuracy_with_blind_cut_off(outcome, risks, splits) == pytest.approx(
        0.5, abs=0.04
    )
    assert results.accuracy_with_blind_cut_off(outcome, np.tile(outcome, (40, 1)), splits) == 1


def test_the_expected_interval_matches_simulated_studies():
    random = np.random.default_rng(0)
    damaged = random.normal(np.sqrt(2) * stats.norm.ppf(0.92), size=(3000, 35, 1))
    spread = (damaged > random.normal(size=(3000, 1, 49))).mean(axis=(1, 2)).std()
    value, low, high = expected_interval(0.92, 84)
    assert value == pytest.approx(0.92, abs=0.001)
    assert high - low == pytest.approx(3.92 * spread, rel=0.05)
    assert patients_needed(0.92, (high - low) / 2) == pytest.approx(4 * 84, abs=2)


def test_both_importances_find_the_one_predictor_that_matters():
    features = np.random.default_rng(0).normal(size=(60, 4))
    outcome = (features[:, 2] > 0.2) * 1
    assert importance.impurity_shares(features, outcome)[2] > 0.6
    losses = importance.permutation_losses(features, outcome, repeats=1)
    assert losses[2] > 0.25 > 0.05 > np.abs(np.delete(losses, 2)).max()


def test_comparisons_run_in_the_published_direction():
    patients = study.simulate(3000, 0)
    member = descriptives.groupings(patients)["damage"]
    (without, damaged), p = descriptives.compare(patients["velocity_index"], member)
    assert damaged.median < without.median
    assert p < 1e-6
    for pair, (r, _) in descriptives.correlate(patients, figures.CORRELATIONS).items():
        assert np.sign(r) == np.sign(figures.CORRELATIONS[pair])
