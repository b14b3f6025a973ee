import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from prognostica.data.errors import InputError
from prognostica.models.conditions import NAMES
from prognostica.models.metrics.calibration import calibration_slope
from prognostica.models.metrics.discrimination import auc
from prognostica.models.metrics.logistic import expit
from prognostica.models.training.algorithms import ALGORITHMS, paper_algorithms
from prognostica.models.training.cross_validation import cross_validate, within_fold_auc
from prognostica.models.training.preprocessing import Preprocessing, oversample
from prognostica.models.training.splits import each_fold, make_splits
from prognostica.models.training.tuning import Recipe, fit

SMALL_FOREST = ALGORITHMS["random_forest"].fixed(n_estimators=40)
PLAIN = Recipe(tune=False, calibrate=False)


def patients(count, signal=2.0, shift=-0.5, seed=0):
    random = np.random.default_rng(seed)
    features = random.normal(size=(count, 4))
    outcome = random.random(count) < expit(shift + signal * features[:, 0])
    features[:, 1][random.random(count) < 0.1] = np.nan
    return features * [1, 10, 100, 0.1], outcome.astype(int)


@given(st.integers(5, 60), st.integers(5, 60), st.integers(0, 99))
@settings(max_examples=30)
def test_splits_spread_each_class_evenly(events, others, seed):
    outcome = np.repeat([1, 0], [events, others])
    splits = make_splits(outcome, 5, 2, seed)
    assert (splits == make_splits(outcome, 5, 2, seed)).all()
    assert (splits[0] != splits[1]).any()
    for level in (0, 1):
        assert np.ptp(np.bincount(splits[0][outcome == level], minlength=5)) <= 1


@given(st.integers(0, 999))
@settings(max_examples=20)
def test_a_group_is_never_split(seed):
    random = np.random.default_rng(seed)
    groups, outcome = random.integers(80, size=200), random.random(200) < 0.3
    for split in make_splits(outcome, 5, 2, seed, groups.astype(str)):
        assert len(set(zip(groups, split, strict=True))) == len(set(groups))
        assert np.ptp(np.bincount(split, outcome)) <= 4


def test_few_events_give_fewer_folds_and_then_a_clear_refusal():
    assert make_splits(np.arange(50) < 3).max() == 2
    for events in (0, 1):
        with pytest.raises(InputError, match="at least two"):
            make_splits(np.arange(50) < events)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_learns_and_is_reproducible(name):
    features, outcome = patients(500)
    algorithm = ALGORITHMS[name]
    recipe = Recipe(inner_folds=2)
    model = fit(features[:150], outcome[:150], algorithm, recipe)
    risk = model.risk(features[150:])
    assert auc(outcome[150:], risk) > 0.75
    assert risk.mean() == pytest.approx(outcome[150:].mean(), abs=0.1)
    again = fit(features[:150], outcome[:150], algorithm.fixed(**model.settings), recipe)
    np.testing.assert_allclose(again.risk(features[150:]), risk)


def test_each_paper_has_its_algorithms():
    assert [len(paper_algorithms(name)) for name in NAMES if name != "f9"] == [6, 5, 7, 6]


@pytest.mark.parametrize("name", ["logistic", "knn"])
def test_risks_equal_those_of_nested_grid_search(name):
    features, outcome = patients(200)
    algorithm, splits = ALGORITHMS[name], make_splits(outcome, 3)
    ours = cross_validate(features, outcome, [algorithm], splits, Recipe(calibrate=False))[name]
    pipeline = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), algorithm.factory()
    )
    models = [algorithm.fixed(**settings).factory() for settings in algorithm.candidates()]
    grid = {pipeline.steps[-1][0]: models}
    for fold in range(3):
        test = splits[0] == fold
        inner = PredefinedSplit(make_splits(outcome[~test], seed=fold)[0])
        search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=inner)
        expected = search.fit(features[~test], outcome[~test]).predict_proba(features[test])
        np.testing.assert_allclose(ours.risk[test], expected[:, 1], atol=1e-6)


def test_the_forest_agrees_with_scikit_learns():
    features, outcome = patients(200)
    features = np.nan_to_num(features)
    options = {"n_estimators": 300, "min_samples_leaf": 5, "oob_score": True}
    ours = ALGORITHMS["random_forest"].fixed(**options).factory().fit(features, outcome)
    theirs = RandomForestClassifier(**options, random_state=0).fit(features, outcome)
    assert np.abs(ours.predict_proba(features) - theirs.predict_proba(features)).mean() < 0.025
    assert np.abs(ours.oob_decision_function_ - theirs.oob_decision_function_).mean() < 0.035
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.04)
    assert cross_val_predict(SMALL_FOREST.factory(), features, outcome, cv=2).shape == (200,)


def test_nothing_about_a_fold_reaches_its_own_model():
    features, outcome = patients(150)
    splits = make_splits(outcome, 3)
    recipe = Recipe(Preprocessing(winsorise=True, oversampling="smote"))
    algorithms = [ALGORITHMS["logistic"], SMALL_FOREST]
    before = cross_validate(features, outcome, algorithms, splits, recipe)
    watched, *others = np.flatnonzero(splits[0] == 0)
    features[others] *= 50
    outcome[splits[0] == 0] ^= 1
    after = cross_validate(features, outcome, algorithms, splits, recipe)
    for name, result in before.items():
        assert after[name].risk[watched] == result.risk[watched]
        assert (after[name].risk != result.risk).mean() > 0.9


def test_pure_noise_comes_out_near_a_half():
    found = []
    for seed in range(12):
        features, outcome = patients(120, signal=0, seed=seed)
        splits = make_splits(outcome, seed=seed)
        recipe = Recipe(Preprocessing(oversampling="smote"), inner_folds=2)
        result = cross_validate(features, outcome, [ALGORITHMS["naive_bayes"]], splits, recipe)
        found.append(result["naive_bayes"].auc)
    assert np.mean(found) == pytest.approx(0.5, abs=0.04)


def test_the_auc_within_folds_is_free_of_the_pooling_bias():
    outcome = np.arange(24) < 8
    splits = make_splits(outcome)
    training_average = np.array([outcome[splits[0] != fold].mean() for fold in splits[0]])
    assert auc(outcome, training_average) < 0.45
    assert within_fold_auc(outcome, training_average, splits) == 0.5


def test_repeated_patients_cannot_be_memorised():
    features, outcome = patients(100, signal=0)
    features, outcome = np.tile(features, (3, 1)), np.tile(outcome, 3)
    groups = np.tile(np.arange(100), 3)
    leaky = cross_validate(features, outcome, [SMALL_FOREST], make_splits(outcome), PLAIN)
    splits = make_splits(outcome, groups=groups)
    honest = cross_validate(features, outcome, [SMALL_FOREST], splits, groups=groups)
    assert leaky["random_forest"].auc > 0.95
    assert honest["random_forest"].auc < 0.65
    assert honest["random_forest"].risk.std() < 0.15


def test_calibration_undoes_what_oversampling_does_to_risks():
    features, outcome = patients(1000, signal=1, shift=-2.5)
    splits, smote = make_splits(outcome), Preprocessing(oversampling="smote")
    raw, corrected = (
        cross_validate(features, outcome, [ALGORITHMS["logistic"]], splits, recipe)["logistic"].risk
        for recipe in (Recipe(smote, False, False), Recipe(smote, False, True))
    )
    assert raw.mean() > 3 * outcome.mean()
    assert corrected.mean() == pytest.approx(outcome.mean(), abs=0.01)
    assert calibration_slope(outcome, corrected) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(("events", "added"), [(1, False), (3, True), (49, False)])
def test_adasyn_copes_with_tiny_and_nearly_balanced_classes(events, added):
    features, outcome = (
        np.random.default_rng(0).normal(size=(100, 2)),
        1 * (np.arange(100) < events),
    )
    rows, labels = oversample(features, outcome, "adasyn", seed=0)
    assert (rows[:100] == features).all()
    assert (len(labels) > 100) == added


def test_winsorising_spares_a_rare_yes_and_survives_empty_columns():
    features = np.column_stack([np.arange(201.0), np.arange(201) == 0, np.full(201, np.nan)])
    prepared = Preprocessing(winsorise=True, scale=False)(features, np.arange(201) % 2, 0)
    assert prepared.transform(np.array([[999, 1, 7], [np.nan, 0, np.nan]])).tolist() == [
        [198, 1, 0],
        [100, 0, 0],
    ]


def test_algorithms_share_each_folds_preprocessing():
    features, outcome = patients(100)
    calls = []

    def prepare(*arguments):
        calls.append(len(arguments[0]))
        return Preprocessing()(*arguments)

    algorithms = [ALGORITHMS["logistic"], ALGORITHMS["knn"]]
    cross_validate(features, outcome, algorithms, make_splits(outcome), Recipe(prepare))
    assert sorted(calls) == [64] * 25 + [80] * 5


def test_each_row_is_tested_once_in_each_repeat():
    folds = each_fold(make_splits(patients(50)[1], 5, 2))
    assert [(fold.number, fold.repeat) for fold in folds] == [(n, n // 5) for n in range(10)]
    assert (sum(fold.test for fold in folds[:5]) == 1).all()
    assert all((fold.train != fold.test).all() for fold in folds)


def test_an_algorithm_whose_library_does_not_load_says_why(tmp_path, monkeypatch):
    (tmp_path / "xgboost.py").write_text("raise ValueError('Library not loaded: libomp.dylib')")
    assert replace(ALGORITHMS["xgboost"]).unavailable == ""
    monkeypatch.delitem(sys.modules, "xgboost")
    monkeypatch.syspath_prepend(tmp_path)
    reason = replace(ALGORITHMS["xgboost"]).unavailable
    assert reason.startswith("XGBoost was left out")
    assert "brew install libomp" in reason
