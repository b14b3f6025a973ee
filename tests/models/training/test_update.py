import numpy as np
import pandas as pd
import pytest

from prognostica.data.errors import InputError
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.training import comparison as training
from prognostica.models.training.choice import log_loss, recommend, risks_of_choosing
from prognostica.models.training.comparison import compare_methods
from prognostica.models.training.methods import BUILT_IN, MAX_ROWS, SLOPE, Method, available_methods
from prognostica.models.training.update import Settings
from prognostica.models.training.wording import cautions
from tests.models.training.cohorts import cohort_of, example, joint_damage, model_of


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """A few cheap algorithms, one of which would memorise any repeated row."""
    kept = ("built_in", "intercept", "slope", "logistic", "decision_tree", "knn")
    monkeypatch.setattr(training, "RESAMPLES", 100)
    monkeypatch.setattr(
        training,
        "runnable_methods",
        lambda *arguments: [one for one in available_methods(*arguments) if one.name in kept],
    )


def compare(frame, retrain=True):
    return compare_methods(cohort_of("joint-damage", frame), Settings(1, 0.4, retrain))


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        (lambda old, _: old, "built_in"),
        (lambda old, _: old - 1.5, "intercept"),
        (lambda old, _: 0.3 * old, "slope"),
        (lambda _, values: (values["fviii_chromogenic"] - 16) / 4, "logistic"),
    ],
)
def test_the_recommendation_is_the_simplest_that_fits_the_truth(truth, expected):
    update = compare(joint_damage(600, truth)[0])
    assert update.recommended == expected
    assert update.figures["calibration_intercept"] == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize("with_ids", [True, False])
def test_noise_stays_at_chance_although_every_patient_is_entered_four_times(with_ids):
    frame = pd.concat([joint_damage(300, lambda old, _: 0 * old)[0]] * 4)
    update = compare(frame if with_ids else frame.drop(columns="patient_id"))
    for figures in (update.figures, *(one.figures for one in update.candidates.values())):
        assert figures["auc"] == pytest.approx(0.5, abs=0.09)
    assert update.figures["n"] == 1200
    if with_ids:
        # 300 patients give an interval about 0.13 wide, and 1,200 would give half that.
        assert update.figures["auc_high"] - update.figures["auc_low"] > 0.1


@pytest.mark.parametrize(("old_are_damaged", "auc"), [(False, 0.5), (True, 1)])
def test_a_flattened_or_perfect_model_still_gets_figures_and_words(old_are_damaged, auc):
    outcomes = ["no", "yes"] if old_are_damaged else ["yes", "no"]
    frame = pd.DataFrame({"age": ["20", "60"] * 15, "joint_damage": outcomes * 15})
    update = compare(frame)
    assert update.figures["auc"] == auc
    said = " ".join(cautions(cohort_of("joint-damage", frame), update))
    assert ("better than chance" in said) == (auc == 0.5)


def test_a_model_of_the_wrong_shape_gets_intervals_wide_enough():
    frame, risk = joint_damage(600, lambda _, values: 2 - (values["age"] - 38) ** 2 / 100)
    cohort = cohort_of("joint-damage", frame)
    update = training.fit_final(cohort, compare(frame), ["logistic"])

    def covered(model):
        _, low, high = model.predict(cohort.values).to_numpy().T
        return np.mean((low <= risk) & (risk <= high))

    assert covered(model_of(cohort, "logistic")) < 0.5
    assert covered(load_model(update.files["logistic"].encode(), cohort.condition)) > 0.8


def test_the_figures_are_not_flattered_by_choosing_among_many():
    random = np.random.default_rng(0)
    rivals = [Method(str(number), "", retrains=True) for number in range(40)]
    winners, choosing = [], []
    for _ in range(20):
        event, rows = random.integers(0, 2, 100), np.arange(100)
        risks = {one.name: random.uniform(0.2, 0.8, (1, 100)) for one in rivals}
        risks[BUILT_IN.name] = np.full((1, 100), 0.01)
        chosen = risks_of_choosing([BUILT_IN, *rivals], risks, event, rows, rows[None] % 5)
        winners.append(min(log_loss(event, risk).mean() for risk in risks.values()))
        choosing.append(log_loss(event, chosen).mean())
    chance = -np.log(np.linspace(0.2, 0.8, 1000)).mean()
    assert np.mean(winners) < chance - 0.05
    assert np.mean(choosing) == pytest.approx(chance, abs=0.02)


def test_a_barred_or_barely_better_method_is_never_recommended():
    rows, noise = np.arange(400), np.resize([0.2, -0.2], 400)
    simple, complex_, barred = (
        Method("a", "", True),
        Method("b", "", True),
        Method("c", "", True, "x"),
    )
    methods = [BUILT_IN, SLOPE, simple, complex_, barred]
    losses = {"built_in": 1 + 0 * noise, "slope": 0.995 + noise, "c": 0 * noise}
    assert recommend(methods, losses | {"a": 0.985 + noise, "b": 1 + noise}, rows) == BUILT_IN
    assert recommend(methods, losses | {"a": 0.5 + noise, "b": 0.495 - noise}, rows) == simple
    assert recommend(methods, losses | {"a": 0.5 + noise, "b": 0.4 - noise}, rows) == complex_


def with_events(events, count=200):
    outcomes = ["yes"] * events + ["no"] * (count - events)
    return cohort_of("joint-damage", example("joint-damage", count).assign(joint_damage=outcomes))


@pytest.mark.parametrize("events", [0, 9, 191, 200])
def test_too_few_events_are_refused(events):
    with pytest.raises(InputError, match=f"Too few events.* {events} with and {200 - events} "):
        available_methods(with_events(events))


def test_few_events_allow_recalibration_only():
    assert [one.name for one in available_methods(with_events(19))] == [
        "built_in",
        "intercept",
        "slope",
    ]
    barred = [one.name for one in available_methods(with_events(20)) if one.barred]
    assert barred == ["knn", "svm_radial"]


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="limited to 50,000 rows"):
        available_methods(with_events(50).take(np.arange(MAX_ROWS + 1) % 200))


def test_unknown_outcomes_are_left_out_and_counted():
    frame = pd.DataFrame(
        [
            ("007", "5", "no", "6", "40"),
            ("7", "30", "yes", "2", "40"),
            ("007", "6", "no", "6", "40"),
            ("a", "5", "", "6", "40"),
            ("b", "5", "not reported", "6", "40"),
            ("c", "5", "no", "3", "40"),
            ("d", "99", "no", "6", "40"),
            ("e", "5", "no", "6", "10"),
        ],
        columns=["MRN", "mrss", "died_5y", "follow_up_years", "age"],
    )
    cohort = cohort_of("ssc", frame)
    assert (cohort.event.tolist(), cohort.cases, cohort.simulated) == ([0, 1, 0, 0], 3, False)
    assert cohort.lost.tolist() == [False, False, False, True]
    assert sorted(cohort.left_out.values()) == [1, 1, 2]


def test_a_variant_is_one_case_however_it_is_spelt():
    names = ["c.6506G>A", "p.Arg2169His", "legacy R2150H", "p.Arg2169Cys", "p.Arg612Cys"]
    frame = pd.DataFrame({"id": list("abccd"), "variant": names, "severity": "mild"})
    cohort = cohort_of("fviii", frame)
    assert cohort.first.tolist() == [True, False, False, True, True]
    assert cohort.group.tolist() == [0, 0, 0, 0, 1]
