"""The Python API, as the manual shows it."""

import json
import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

import prognostica
from prognostica import cli
from prognostica.models.conditions import get_condition
from prognostica.models.validation.examples import example_table
from tests import toy
from tests.dashboard import ROOT


@pytest.fixture(scope="module")
def frame():
    rows = get_condition("ssc").example_rows(500, 3)[["mrss", "age_at_onset", "pah", "died_5y"]]
    return rows.astype({"mrss": int, "pah": bool})


def test_a_frame_keeps_its_index_and_types_and_scores_as_its_file_does(frame, tmp_path):
    given = frame.head(6).set_axis(list("aabcde")).assign(seen=pd.Timestamp("2026-01-02"), risk=1)
    given = given.astype({"mrss": "Int64"}).assign(sex=pd.Categorical(["F", "M", None] * 2))
    given.loc["b", "mrss"], given.loc["c", "age_at_onset"] = pd.NA, np.nan
    before = given.copy()
    scored = prognostica.score("ssc", given, explain=True)
    pd.testing.assert_frame_equal(given, before)
    kept = given.rename(columns={"risk": "risk_input"})
    pd.testing.assert_frame_equal(scored[kept.columns], kept)
    assert scored["problem"].tolist() == ["", "", "mrss: a value is required", "", "", ""]
    given.to_csv(tmp_path / "in.csv", index=False)
    np.testing.assert_equal(
        *(
            result["risk"].to_numpy()
            for result in (scored, prognostica.score("ssc", tmp_path / "in.csv"))
        )
    )
    assert scored.attrs["notes"][0] == "Scored 5 of 6 rows."
    assert prognostica.score("ssc", given.head(0)).empty


def test_validate_gives_the_commands_json_and_figures(frame, tmp_path, capsys):
    scored = prognostica.score("ssc", frame)
    result = prognostica.validate(scored, risk="risk", outcome="died_5y", resamples=100)
    found = result.to_dict()
    assert found["auc"] == pytest.approx(roc_auc_score(frame["died_5y"], scored["risk"]))
    assert result.to_frame().loc["auc", "low"] == found["auc_low"]
    assert list(result.figures()) == ["roc", "calibration", "decision", "distribution"]
    scored.astype({"died_5y": int}).to_csv(file := tmp_path / "scored.csv", index=False)
    options = ["--risk", "risk", "--outcome", "died_5y", "--resamples", "100", "--json"]
    cli.main(["validate", str(file), *options])
    assert json.loads(capsys.readouterr().out) == found


def test_users_text_stays_text_in_a_notebook():
    rows = pd.DataFrame({"risk": [0.2, 0.7] * 9, "y": ["<b>ill</b>", "well", "well"] * 6})
    shown = prognostica.validate(rows, risk="risk", outcome="y", event="<b>ill</b>")._repr_html_()
    assert "&lt;b&gt;ill" in shown
    assert "<b>" not in shown


def test_a_saved_model_serves_wherever_a_condition_does(frame, tmp_path, capsys):
    result = prognostica.train("ssc", frame, method="slope", repeats=1, retrain=False)
    result.model.save(path := tmp_path / "centre.json")
    loaded = prognostica.load_model(path)
    risks = [prognostica.score(one, frame)["risk"] for one in (result.model, loaded, path, "ssc")]
    assert risks[0].equals(risks[1])
    assert risks[0].equals(risks[2])
    assert not risks[0].equals(risks[3])
    again = prognostica.train(loaded, frame.head(300), method="intercept", retrain=False)
    assert again.to_frame().loc["built_in", "label"] == "Saved model, unchanged"
    shift = logit(prognostica.score(again.model, frame)["risk"]) - logit(risks[0])
    assert np.ptp(shift) < 1e-3
    frame.to_csv(tmp_path / "in.csv", index=False)
    assert cli.main(["score", str(path), str(tmp_path / "in.csv")]) == 0
    assert "Local model, from 500 patients" in capsys.readouterr().err


def test_a_condition_of_ones_own_is_scored_by_its_equation_and_named_when_loading(tmp_path):
    scored = prognostica.score(toy.CONDITION, pd.DataFrame({"age": [70], "smoker": ["yes"]}))
    assert scored["risk"].item() == pytest.approx(expit(-4 + 3.5 + 0.7), abs=1e-6)
    rows = example_table(toy.CONDITION, 200)
    prognostica.train(toy.CONDITION, rows, repeats=1).model.save(path := tmp_path / "toy.json")
    with pytest.raises(prognostica.InputError, match="for toy, which is not built in"):
        prognostica.load_model(path)
    assert prognostica.load_model(path, toy.CONDITION).title == toy.CONDITION.title


@pytest.mark.parametrize(
    ("condition", "columns", "cause"),
    [
        ("sclerosis", {"mrss": [1]}, "not one of fviii"),
        ("ssc", {"skin": [1]}, "No column is named"),
    ],
)
def test_a_mistake_is_named(condition, columns, cause):
    with pytest.raises(prognostica.InputError, match=cause):
        prognostica.score(condition, pd.DataFrame(columns))


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("AUC" in one.get("text/html", "") for one in shown) == 2
    assert any("application/vnd.plotly.v1+json" in one for one in shown)


def test_the_manuals_cross_validation_runs_beside_a_users_own_modules(tmp_path):
    for own in ("data.py", "models.py"):
        (tmp_path / own).write_text("raise SystemExit('A file of the user was run')")
    manual = (ROOT / "docs" / "evaluation.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    rows = "import numpy as np; features = np.random.default_rng(0).normal(size=(40, 2))\n"
    rows += "outcome, patient = features[:, 0] > 0, np.arange(40)\n"
    quick = example.replace("folds=5, repeats=3", "folds=2")
    done = subprocess.run([sys.executable, "-c", rows + quick], cwd=tmp_path, capture_output=True)
    assert re.match(rb"0\.\d{3} \(", done.stdout), done.stderr
