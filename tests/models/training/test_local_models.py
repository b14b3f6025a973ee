from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from prognostica.models.core.saved.calibration import Calibration
from prognostica.models.core.saved.case_mix import FEWEST, CaseMix, Marginal
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.core.saved.retrained import BLANKS
from prognostica.models.core.stored import decode
from prognostica.models.training.fitting import prepare
from prognostica.models.variants.score_table import ScoreTable
from tests.models.training.cohorts import cohort_of, example, fit, joint_damage, model_of, saved

CASES = [
    *((name, "slope") for name in ("fviii", "joint-damage", "ssc", "ibd-covid")),
    ("fviii", "variants_added"),
    *(("joint-damage", name) for name in ("built_in", "intercept", "logistic", "random_forest")),
    *(("ssc", name) for name in ("adaboost", "gradient_boosting", "xgboost", "decision_tree")),
    *(("ibd-covid", name) for name in ("sgd", "nearest_centroid", "naive_bayes", "neural_network")),
]


@cache
def fitted(condition, method):
    """A cohort with blanks, the fit as cross-validation uses it, and the model from its file."""
    frame = example(condition)
    optional = [name for name in frame.columns[2:-1] if condition != "fviii"]
    blank = np.random.default_rng(0).random(frame[optional].shape) < 0.05
    frame[optional] = frame[optional].mask(blank, "")
    cohort = cohort_of(condition, frame)
    one = fit(cohort, method)
    content = one.file(cohort, 0).encode()
    return cohort, one, load_model(content, cohort.condition)


@pytest.mark.parametrize(("condition", "method"), CASES)
def test_every_local_model_keeps_the_contract(condition, method):
    cohort, _, model = fitted(condition, method)
    values = cohort.values.iloc[::-9]
    predicted, explained = model.predict(values), model.explain(values)
    assert model.evidence.kind == "local"
    assert "simulated" in model.evidence.label
    assert model.average == pytest.approx(cohort.events / cohort.cases)
    assert predicted.index.equals(values.index)
    assert predicted.eval("0 <= risk_low < risk < risk_high <= 1").all()
    total = explained.baseline + explained.contributions.sum(axis=1)
    np.testing.assert_allclose(total, predicted["risk"], atol=1e-8)
    shares = predicted.drop(columns=["risk", "risk_low", "risk_high"])
    if method == "slope" or condition == "fviii":
        assert set(shares) == set(cohort.condition.shares)
    if shares.shape[1]:
        np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert isinstance(model, ScoreTable) == (condition == "fviii")


@pytest.mark.parametrize(("condition", "method"), [c for c in CASES if c[0] != "fviii"])
def test_the_saved_model_is_the_one_that_was_judged(condition, method):
    cohort, one, model = fitted(condition, method)
    judged = one.risk(prepare(cohort).values)
    np.testing.assert_allclose(model.predict(cohort.values)["risk"], judged, atol=1e-5)


def test_a_rows_result_does_not_depend_on_the_other_rows():
    cohort, _, model = fitted("joint-damage", "random_forest")
    row = cohort.values[cohort.values["peak"].isna()].head(1)
    pd.testing.assert_frame_equal(model.predict(row), model.predict(cohort.values).loc[row.index])


@pytest.mark.parametrize("method", ["intercept", "slope", "logistic", "random_forest"])
def test_a_blank_widens_the_interval_and_is_no_driver(method):
    cohort, _, model = fitted("joint-damage", method)
    known = cohort.values.dropna(subset=list(model.inputs)).head(20)
    blank = known.assign(**{name: np.nan for name in model.inputs if name != "age"})

    def width(values):
        predicted = model.predict(values)
        return (logit(predicted["risk_high"]) - logit(predicted["risk_low"])).median()

    assert width(blank) > width(known)
    effects = model.explain(blank).contributions.drop(columns=["Age", BLANKS], errors="ignore")
    assert not effects.to_numpy().any()


def test_calibration_agrees_with_statsmodels():
    random = np.random.default_rng(1)
    old = random.normal(-1, 1.5, 3000)
    event = (random.random(3000) < expit(0.7 + 0.6 * old)).astype(int)
    both = sm.GLM(event, sm.add_constant(old), sm.families.Binomial()).fit()
    level = sm.GLM(event, np.ones(3000), sm.families.Binomial(), offset=old).fit()
    ours, shifted = Calibration.fit(old, event), Calibration.fit(old, event, slope=False)
    np.testing.assert_allclose([ours.intercept, ours.slope], both.params, atol=1e-3)
    np.testing.assert_allclose(ours.covariance, both.cov_params(), rtol=0.01)
    assert (shifted.intercept, shifted.slope) == (pytest.approx(level.params[0], abs=1e-3), 1)


def test_calibration_neither_reverses_a_model_nor_diverges():
    old = np.linspace(-2, 2, 40)
    assert Calibration.fit(old, (old < 0).astype(int)).slope == 0
    assert 1 < Calibration.fit(old, (old > 0).astype(int)).slope < 10


def test_intervals_cover_the_true_risk_and_narrow_with_more_patients():
    covered, widths = [], {150: [], 1200: []}
    for seed in range(4):
        for count, found in widths.items():
            frame, risk = joint_damage(count, lambda _, v: (v["age"] - 40) / 15, seed)
            cohort = cohort_of("joint-damage", frame)
            low, high = model_of(cohort, "logistic").predict(cohort.values).to_numpy().T[1:]
            covered.append(np.mean((low <= risk) & (risk <= high)))
            found.append(np.mean(high - low))
    assert 0.92 < np.mean(covered) < 1
    assert np.mean(widths[150]) > 2 * np.mean(widths[1200])


def test_repeating_every_patient_changes_no_risk_or_interval():
    frame = example("ssc")
    once, thrice = cohort_of("ssc", frame), cohort_of("ssc", pd.concat([frame] * 3))
    assert saved(once, "logistic") == saved(thrice, "logistic")


def test_explanations_are_near_the_exact_shapley_values():
    frame, _ = joint_damage(300, lambda old, _: old)
    columns = ["patient_id", "age", "time_to_peak", "velocity_index", "peak", "joint_damage"]
    cohort = cohort_of("joint-damage", frame[columns])
    model, row = model_of(cohort, "logistic"), cohort.values.head(1)
    background = pd.DataFrame(model.features.population.background, columns=model.inputs)
    exact = dict.fromkeys(model.inputs, 0.0)
    for order in permutations(model.inputs):
        mixed = background.copy()
        for name in order:
            before = model.predict(mixed)["risk"].mean()
            mixed[name] = row[name].iloc[0]
            exact[name] += (model.predict(mixed)["risk"].mean() - before) / 24
    ours = model.explain(row).contributions.drop(columns=BLANKS).iloc[0]
    np.testing.assert_allclose(ours, list(exact.values()), atol=0.015)


def test_a_blank_is_drawn_given_the_other_values():
    rows = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 4000)
    population = CaseMix.fit(rows, [Marginal.fit(column, False) for column in rows.T], 0)
    drawn = population.complete(np.array([[1.0, np.nan]]))[0]
    assert (drawn[:, 0] == 1).all()
    assert drawn[:, 1].mean() == pytest.approx(0.8, abs=0.08)
    assert drawn[:, 1].std() == pytest.approx(0.6, abs=0.15)


@pytest.mark.parametrize(("condition", "method"), CASES[8:13])
def test_no_leaf_describes_fewer_than_five_patients(condition, method):
    cohort, _, model = fitted(condition, method)
    leaves = model.classifier.leaves(model.features.matrix(cohort.values))
    assert np.unique_counts(leaves).counts.min() >= FEWEST


def every_number(data):
    if isinstance(data, dict | list):
        parts = data.values() if isinstance(data, dict) else data
        return np.concatenate([[], *map(every_number, parts)])
    return np.ravel(data).astype(float) if isinstance(data, np.ndarray | float) else np.empty(0)


@pytest.mark.parametrize("method", ["slope", "logistic", "naive_bayes", "decision_tree"])
def test_a_file_holds_no_id_and_no_patients_value(method):
    frame = example("joint-damage")
    ages = frame["age"].astype(float) + np.random.default_rng(0).uniform(0.001, 0.009, len(frame))
    frame["age"], frame["patient_id"] = ages.map("{:.6f}".format), "secret" + frame["patient_id"]
    content = saved(cohort_of("joint-damage", frame), method)
    assert b"secret" not in content
    assert not np.isin(ages.round(6), every_number(decode(content)).round(6)).any()


def test_a_finding_in_under_five_patients_is_not_modelled():
    frame = example("ssc").assign(renal_crisis="no", pah="no")
    frame.loc[:3, "renal_crisis"] = frame.loc[:4, "pah"] = "yes"
    inputs = model_of(cohort_of("ssc", frame), "logistic").inputs
    assert "pah" in inputs
    assert "renal_crisis" not in inputs
