"""Typed-in models: the parser, the risks, the files, and stating a model in full."""

import copy
import json
import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import prognostica
from prognostica.components.equations.answers import to_answers, to_entries
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.models.core.equations import typed
from prognostica.models.core.equations.equation import Equation
from prognostica.models.core.equations.parser import EquationError
from prognostica.models.core.equations.recalibration import calibrated, fit_calibration
from prognostica.models.core.saved import model_file
from prognostica.models.core.saved.calibration import Calibration

TYPED = Path(__file__).parents[2] / "fixtures" / "typed"
NAMES = ["breast", "logistic", "points"]
XY = [Field(name, name, Kind.NUMBER, minimum=-9, maximum=9) for name in "xy"]
ORIGIN = {"method": "slope", "method_label": "A fit", "cases": 90, "events": 9, "simulated": False}


def load(name):
    return prognostica.load_model(TYPED / f"{name}.toml")


def entries(name):
    return typed.read_entries((TYPED / f"{name}.toml").read_bytes())


def patients(condition, count=300):
    draw = np.random.default_rng(0).integers
    return pd.DataFrame(
        {
            f.name: draw(0, len(f.choices), count)
            if f.choices
            else draw(f.minimum, f.maximum, count)
            for f in condition.fields
        },
        dtype=float,
    )


def value(text):
    return float(Equation.of(text, XY).evaluate({"x": np.array(3.0), "y": np.array(0.0)}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2 + 2^-1", -8.5),
        ("2^x^2 / 4 / 2 - 1 - 1", 62),
        ("0.5 × x² − 1e-1", 4.4),
        ("(1 < x <= 3) + 2 * (1 < x < 3) + 4 * (x ≥ 3)", 5),
        ("min(x, 2, 5) * max(y, -1) + sqrt(x + 1) + ln(exp(x))", 5),
        ("rcs(x, 0, 1, 9)", (27 - 8 * 9 / 8) / 81),
        *((f"{bad} + x", math.nan) for bad in ("1 / y", "log(y)", "log(-x)", "(-x)^0.5")),
        *((bad, math.nan) for bad in ("min(1, x / y)", "(log(y) < 1)", "x^x^x^x", "log(y)^0")),
    ],
)
def test_an_equation_has_its_value_or_none(text, expected):
    assert value(text) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "text",
    [
        *("", "3", "x +", "2x", "0,5 * x", "z", "x + 1/0", "x + log(-1)", "1e999 * x", "x + 9^9^9"),
        *("__import__('os')", "x.real", "x[0]", "x if y else 1", "x == 'a'", "rcs(x, 2, 1, 3)"),
        *("(" * 4000 + "x" + ")" * 4000, "-" * 4000 + "x", "x^" * 4000 + "x", "x+" * 30_000),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_equation_is_refused(text):
    with pytest.raises(EquationError):
        value(text)


def test_random_text_gives_a_number_no_value_or_a_refusal():
    pieces = [*"xxyy()()+-*/^,<=²'`\0", "0", "2", "1e12", ".5", "log(", "min(", "rcs(", "==", '"a"']
    draw, read = random.Random(0), 0
    for _ in range(20_000):
        try:
            assert not math.isinf(value(" ".join(draw.choices(pieces, k=draw.randint(1, 7)))))
            read += 1
        except EquationError:
            pass
    assert read > 300


def test_random_equations_agree_with_python():
    draw = random.Random(1)

    def write(depth):
        if not depth:
            return draw.choice(["x", "y", "2", "0.5", "-x"])
        shape = draw.choice(
            ["{} + {}", "{} - {}", "{} * {}", "({} - {})", "min({}, {})", "({} < {})"]
        )
        return shape.format(write(depth - 1), write(draw.randrange(depth)))

    for text in (f"x + {write(4)}" for _ in range(300)):
        assert value(text) == pytest.approx(eval(text, {"x": 3.0, "y": 0.0})), text


@pytest.mark.parametrize("name", NAMES)
def test_any_wrong_entry_is_refused_in_words_or_works(name):
    sound = entries(name)
    wrong = [None, "", "x", -1, 1e300, math.nan, True, [], [[]], ["a", 1], {}, {"a": {"b": 1}}]
    tables = [(), ("inputs",), *(("inputs", key) for key in sound["inputs"])]
    refused = 0
    for path in tables + [("risks",)] * ("risks" in sound):
        table = changed = copy.deepcopy(sound)
        for key in path:
            table = table[key]
        for key, right in list(table.items()):
            for table[key] in wrong:
                try:
                    condition = typed.typed_condition(changed)
                    assert condition.load_model().predict(patients(condition))["risk"].max() <= 1
                except InputError:
                    refused += 1
            table[key] = right
    assert refused > 100


def test_a_misspelt_key_is_not_passed_over():
    with pytest.raises(InputError, match="Write horizon_years"):
        typed.typed_condition(entries("points") | {"horizon_year": 5})


def test_cox_risks_have_no_interval_and_a_blank_has_no_risk():
    rows = pd.DataFrame({"size": [30, 10, None], "nodes": [0, 0, 1], "grade": [3, 1, 1]})
    scored = prognostica.score(TYPED / "breast.toml", rows)
    expected = [1 - 0.804 ** math.exp(0.342 + 0.362), 0.196, math.nan]
    assert scored["risk"].tolist() == pytest.approx(expected, abs=1e-6, nan_ok=True)
    assert scored[["risk_low", "risk_high"]].isna().all(axis=None)
    assert "size" in scored["problem"][2]


def test_points_are_looked_up_and_filled_blanks_are_named():
    sex = ["female", "male", "male", "male"]
    rows = pd.DataFrame({"age": [70, 70, 30, 70], "confused": ["", "no", "yes", "yes"], "sex": sex})
    scored = prognostica.score(load("points"), rows)
    assert scored["risk_high"].tolist() == pytest.approx([0.08, math.nan, 0.3, 0.5], nan_ok=True)
    assert "no risk for this total" in scored["problem"][1]
    assert scored.loc[0, ["total_points", "filled_in"]].tolist() == ["1", "confused taken as No"]


def test_the_interval_follows_the_covariance_and_log_of_zero_has_no_risk():
    scored = prognostica.score(load("logistic"), pd.DataFrame({"marker": [1, 0], "age": 60}))
    low = -1.9 - 1.959964 * math.sqrt(0.09 + 0.0004)
    assert scored["risk_low"][0] == pytest.approx(1 / (1 + math.exp(-low)), abs=1e-6)
    assert "no value" in scored["problem"][1]


def test_explanations_add_up_for_many_inputs_and_interactions():
    names = [f"v{at}" for at in range(150)]
    many = {
        "equation": f"0.01 * ({' + '.join(names)}) - sqrt({' * '.join(names[:12])}) + v0 * v1 - 1",
        "inputs": {name: {"range": [0, 3]} for name in names},
    }
    wide = typed.typed_condition({"title": "T", "outcome": "O", "kind": "logistic", **many})
    for condition in (wide, *map(load, NAMES)):
        model, values = condition.load_model(), patients(condition)
        risk = model.predict(values)["risk"].dropna()
        explained = model.explain(values.loc[risk.index])
        assert np.allclose(explained.baseline + explained.contributions.sum(axis=1), risk)


@pytest.mark.parametrize("name", NAMES)
def test_a_recalibrated_model_is_the_same_typed_back_in_or_saved(name, tmp_path):
    condition = load(name)
    original, values = condition.load_model(), patients(condition)
    model = calibrated(original, Calibration(0.4, 0.7, np.eye(2) / 100), 0.25)
    old, new = original.predict(values)["risk"], model.predict(values)
    scale = (
        (lambda p: np.log(-np.log(1 - p))) if name == "breast" else lambda p: np.log(p / (1 - p))
    )
    assert np.allclose(scale(new["risk"]), 0.4 + 0.7 * scale(old), atol=1e-6, equal_nan=True)
    assert model.has_interval == original.has_interval
    (tmp_path / "m.toml").write_text(typed.write_typed(typed.entries_of(condition, model)))
    (tmp_path / "m.json").write_text(model_file.write_model(condition, model, ORIGIN))
    for path in tmp_path.iterdir():
        pd.testing.assert_frame_equal(
            prognostica.load_model(path).load_model().predict(values), new
        )


def test_cox_recalibration_finds_a_known_change_of_hazard():
    draw = np.random.default_rng(0)
    old = draw.normal(-1, 0.8, 40_000)
    event = draw.random(len(old)) < -np.expm1(-np.exp(0.3 + 0.6 * old))
    model, risk = load("breast").load_model(), -np.expm1(-np.exp(old))
    fitted = fit_calibration(model, risk, event, np.ones(len(old)), slope=True)
    assert [fitted.intercept, fitted.slope] == pytest.approx([0.3, 0.6], abs=0.03)


@pytest.mark.parametrize("name", NAMES)
def test_the_form_holds_all_that_a_file_does(name):
    assert typed.typed_condition(to_entries(to_answers(entries(name)))).name == load(name).name


def test_a_malformed_declaration_is_refused_even_with_a_true_checksum(tmp_path):
    condition = load("breast")
    sound = json.loads(model_file.write_model(condition, condition.load_model(), ORIGIN))
    for change in (
        lambda model: model.update(condition="ssc"),
        lambda model: model["declaration"].update(title=7),
        lambda model: model["declaration"]["fields"][0].update(name="problem"),
        lambda model: model["declaration"]["outcome"].update(horizon=-1),
        lambda model: model["parameters"].update(equation="open('x')"),
        lambda model: model["parameters"].update(baseline_survival=2),
    ):
        file = copy.deepcopy(sound)
        change(file["model"])
        file["sha256"] = model_file.digest(file["model"])
        (tmp_path / "m.json").write_text(json.dumps(file))
        with pytest.raises(InputError, match="damaged"):
            prognostica.load_model(tmp_path / "m.json")


def test_a_retrained_regression_typed_back_in_gives_the_same_risks():
    condition = load("breast")
    rows = patients(condition).assign(grade=lambda rows: rows["grade"] + 1)
    rows["nodes"] //= 6
    rows["outcome"] = (np.random.default_rng(1).random(len(rows)) < rows["size"] / 220).astype(int)
    condition = replace(condition, algorithms=())
    saved = prognostica.train(condition, rows, method="logistic", repeats=1).model
    model, values = saved.load_model(), patients(condition)
    text = typed.write_typed(typed.entries_of(saved, model.in_full(saved.fields).model))
    again = typed.read_typed(text.encode()).load_model()
    assert np.allclose(again.predict(values)["risk"], model.predict(values)["risk"], atol=1e-8)


def test_the_published_model_has_its_published_figures_on_gbsg(reference_cohorts):
    gbsg = pd.read_csv(reference_cohorts / "gbsg.csv")
    scored = prognostica.score(load("breast"), gbsg)
    found = prognostica.validate(
        scored, risk="risk", outcome="status", time="rfstime", horizon=1826, resamples=100
    ).to_dict()
    assert found["c_index"] == pytest.approx(0.6524, abs=1e-4)
    figures = [found[name] for name in ("auc", "brier", "observed_expected")]
    assert figures == pytest.approx([0.677, 0.225, 1.018], abs=1e-3)
    with pytest.raises(InputError, match="without the follow-up time"):
        prognostica.train(load("breast"), gbsg, retrain=False, repeats=1)
    in_days = entries("breast") | {"time_column": "rfstime", "time_unit": "days"}
    saved = prognostica.train(typed.typed_condition(in_days), gbsg, retrain=False, repeats=1).model
    assert saved.load_model().average == pytest.approx(found["event_rate"], abs=1e-3)
    assert saved.load_model().kind == "cox"


def test_pasted_spaces_and_any_line_ending_give_the_same_model():
    text = (TYPED / "breast.toml").read_text().replace(" = ", " =\u00a0").replace("\n", "\r")
    assert typed.read_typed(text.encode("utf-8-sig")).name == load("breast").name
