import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import prognostica
from prognostica import InputError
from prognostica.cli import main
from prognostica.data.tables import Table
from prognostica.models.conditions import get_condition
from prognostica.models.core.equations.statement import state_retrained
from prognostica.models.core.equations.typed import entries_of, read_typed, write_typed
from prognostica.models.core.saved.calibration import Calibration, log_odds
from prognostica.models.metrics.logistic import expit
from prognostica.models.training import study as studies
from prognostica.models.training.study import Plan, Study
from tests.models.training.cohorts import joint_damage

PREDICTORS = ["Age (years)", "marker", "size", "grade", "site", "smoker"]
TIMED = {"outcome": "status", "time": "years", "horizon": 2}


def patients(count, seed=0):
    """The frame, and each patient's true risk within two years. Many are lost before then."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "patient_id": [f"p{row}" for row in range(count)],
            "Age (years)": random.normal(60, 10, count).round(2),
            "marker": random.lognormal(0, 1, count).round(3),
            "size": random.choice(["<20", "20-49", "50+"], count),
            "grade": random.integers(1, 4, count),
            "site": random.choice(["arm", "leg", 'the "trunk"'], count),
            "smoker": random.choice(["yes", "no"], count),
            "hospital": random.choice(["North", "South", "East"], count),
        }
    )
    linear = 0.003 * (frame["Age (years)"] - 60) ** 2 + 0.5 * frame["grade"] - 3.2
    hazard = np.exp(linear + 0.8 * (frame["size"] == "50+") + 0.5 * (frame["site"] == "leg"))
    event, loss = random.exponential(1 / hazard), random.uniform(0, 4, count)
    frame["years"], frame["status"] = np.minimum(event, loss), (event <= loss).astype(int)
    frame["died"] = np.where(event <= 2, "dead", "alive")
    return frame, -np.expm1(-2 * hazard.to_numpy())


@pytest.fixture
def regression_alone(monkeypatch):
    monkeypatch.setattr(studies, "ALGORITHMS", ())


def study(frame, predictors, **plan):
    return Study.of(Table.from_frame(frame), Plan(predictors=predictors, **TIMED | plan))


@pytest.mark.parametrize("outcome", [TIMED, {"outcome": "died"}])
def test_a_regression_finds_the_true_risks_and_can_be_typed_back_in(outcome, regression_alone):
    frame, _ = patients(3000)
    frame.loc[::7, "marker"] = np.nan
    model = prognostica.develop(frame, predictors=PREDICTORS, **outcome).model
    new, truth = patients(1000, seed=1)
    new.loc[:3, "size"] = ["19.9", "20", "49.5", "50"]
    risk = prognostica.score(model, new)["risk"]
    assert risk.mean() == pytest.approx(truth.mean(), abs=0.02)
    assert np.abs(risk - truth)[4:].mean() < 0.035

    typed = write_typed(entries_of(model, model.load_model().in_full(model.fields).model))
    again = prognostica.score(read_typed(typed.encode()), new)["risk"]
    assert again.to_numpy() == pytest.approx(risk.to_numpy(), abs=2e-6)

    updated = state_retrained(model.load_model(), model.fields, Calibration(0.3, 0.8, np.eye(2)))
    again = prognostica.score(
        read_typed(write_typed(entries_of(model, updated.model)).encode()), new
    )
    assert again["risk"].to_numpy() == pytest.approx(
        expit(0.3 + 0.8 * log_odds(risk.to_numpy())), abs=1e-5
    )


def test_each_centre_is_judged_by_a_model_that_never_saw_it(regression_alone):
    frame, _ = patients(900)
    east = frame["hospital"] == "East"
    frame["x"] = np.random.default_rng(9).normal(size=900) + np.where(east, -2, 0.7) * (
        frame["died"] == "dead"
    )
    result = prognostica.develop(frame, outcome="died", predictors="x", centre="hospital")
    centres = result.to_dict()["centres"]
    assert centres["East"]["regression"]["auc"] < 0.2
    assert sum(one["regression"]["n"] for one in centres.values()) == 900
    assert "South" in repr(result)
    assert "South" in result._repr_html_()
    assert set(result.figures()) >= {"roc", "calibration"}
    assert b"South" not in result.model.content


def test_the_command_prefers_trees_where_predictors_interact(tmp_path, capsys):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 2)).round(4), columns=["a", "b"])
    frame["y"] = (random.random(300) < expit(4 * np.sign(frame["a"] * frame["b"]))).astype(int)
    frame.to_csv(table := tmp_path / "table.csv", index=False)
    model = tmp_path / "model.json"
    arguments = ["--outcome", "y", "--predictors", "a, b", "--repeats", "1", "--json"]
    assert main(["develop", str(table), *arguments, "-o", str(model)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["saved"] != "regression"
    assert result["auc"] > 0.85 > 0.6 > result["methods"]["regression"]["auc"]
    risks = prognostica.score(model, pd.DataFrame({"a": [1, 1], "b": [1, -1]}))["risk"]
    assert risks[0] > 0.8 > 0.2 > risks[1]


def test_kinds_are_inferred_and_can_be_corrected():
    frame, _ = patients(300)
    frame.loc[0, "site"], frame.loc[1:9, "site"] = "Mr Smith's ear", "ARM"
    found = study(frame, PREDICTORS)
    kinds = ["number", "number", "bands", "score", "category", "yes-no"]
    assert [one.kind for one in found.predictors] == kinds
    assert found.predictors[4].reading == 'arm, leg, the "trunk"'
    assert (len(found.cohort), found.sample_size.parameters) == (300, 10)
    assert study(frame, PREDICTORS, kinds={"grade": "category"}).sample_size.parameters == 11


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        ("years", "is the follow-up time"),
        ("status", "is the outcome"),
        ("patient_id", "is the patient ID"),
        ("row", "is an ID"),
        ("date", "cannot be a predictor"),
        ("months", "gives the outcome away"),
        ("died", "alone it tells who had the outcome"),
        ("dose", "whether it is filled in"),
    ],
)
def test_a_predictor_that_gives_the_outcome_away_is_refused(column, reason):
    frame, _ = patients(300)
    frame = frame.assign(
        row=range(300),
        date=pd.date_range("2020-01-01", periods=300),
        months=(frame["years"] * 12).round(1),
        dose=frame["marker"].where(frame["died"] == "dead"),
    )
    with pytest.raises(InputError, match=reason):
        study(frame, ["grade", column])


def test_a_name_that_suggests_a_later_event_is_pointed_out():
    frame = patients(300)[0].rename(columns={"smoker": "relapsed"})
    (note,) = study(frame, ["grade", "relapsed"]).cohort.notes
    assert '"relapsed" may give the outcome away' in note


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ({"horizon": 50}, "cannot support"),
        ({"horizon": None}, "go together"),
        ({"horizon": 0.02}, "Too few events to develop"),
        ({"centre": "marker"}, "No centre"),
        ({"kinds": {"site": "number"}}, "cannot be read as number"),
    ],
)
def test_an_unsound_plan_is_refused(plan, reason):
    with pytest.raises(InputError, match=reason):
        study(patients(300)[0], ["site"], **plan)


def test_retraining_learns_from_an_added_column_and_its_file_asks_for_it(tmp_path):
    marker = np.random.default_rng(5).normal(size=400).round(2)
    frame, _ = joint_damage(400, lambda old, _: old + 2 * marker)
    frame["Marker X"] = marker
    condition = replace(get_condition("joint-damage"), algorithms=())
    result = prognostica.train(condition, frame, predictors="Marker X", repeats=1)
    result.model.save(path := tmp_path / "model.json")
    assert "marker_x" in result.to_dict()["inputs"]
    alike = frame.iloc[[0, 0, 0]].assign(**{"Marker X": [-2, np.nan, 2]})
    low, unknown, high = prognostica.score(path, alike)["risk"]
    assert low + 0.1 < unknown < high - 0.1

    kept = prognostica.train(condition, frame, predictors="Marker X", method="slope", retrain=False)
    assert b"marker_x" not in kept.model.content
