"""One contract, held by every condition."""

import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from prognostica import api
from prognostica.api.inputs import read_cohort
from prognostica.data.columns import match_columns
from prognostica.data.tables import Table
from prognostica.data.values import format_values
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.core.outcomes import read_outcomes, table_fields
from prognostica.models.core.scoring import score_patient, score_table
from prognostica.models.training.jobs import Job
from prognostica.models.training.update import Settings
from tests import toy
from tests.dashboard import ROOT


@pytest.fixture(params=[*NAMES, "toy"])
def condition(request):
    return toy.CONDITION if request.param == "toy" else get_condition(request.param)


@pytest.fixture
def cells(condition):
    text = format_values(condition.example_rows(120, 5), table_fields(condition))
    random = np.random.default_rng(5)
    for field in condition.inputs:
        if field.name in text and not field.required:
            text[field.name] = text[field.name].mask(random.random(len(text)) < 0.3, "")
    return text


def results(condition, cells):
    table = Table.from_rows(cells)
    return score_table(condition, table, condition.load_model(), explain=True).results


def test_every_name_and_label_finds_its_own_field(condition):
    fields = table_fields(condition)
    for headers in ([field.name for field in fields], [field.label.upper() for field in fields]):
        assert match_columns(headers, fields) == {
            f.name: h for f, h in zip(fields, headers, strict=True)
        }


def test_risks_lie_inside_their_intervals_and_explanations_add_up(condition, cells):
    scored = results(condition, cells).dropna(subset="risk")
    assert len(scored) > 100
    assert (scored.risk_low >= 0).all()
    assert (scored.risk_high <= 1).all()
    assert ((scored.risk_low < scored.risk) & (scored.risk < scored.risk_high)).all()
    total = scored.baseline + scored.filter(like="effect: ").sum(axis=1)
    np.testing.assert_allclose(total, scored.risk, atol=2e-6)
    if condition.shares:
        np.testing.assert_allclose(scored[list(condition.shares)].sum(axis=1), 1, atol=2e-6)


def test_a_row_does_not_depend_on_the_others(condition, cells):
    together = results(condition, cells).iloc[::-7].reset_index(drop=True)
    pd.testing.assert_frame_equal(results(condition, cells.iloc[::-7]), together, atol=2e-6)


def test_an_empty_form_gives_no_risk(condition):
    patient = score_patient(condition, {}, condition.load_model())
    assert patient.missing
    assert not patient.prediction
    assert not patient.problems


def test_a_blank_outcome_is_left_out(condition, cells):
    cells.loc[:2, condition.outcome.field.name] = ["", "Not reported", "perhaps"]
    table = Table.from_rows(cells)
    outcomes = read_outcomes(condition, table, {name: name for name in cells})
    assert outcomes.event[:3].isna().all()
    assert outcomes.left_out[:3].all()
    assert set(outcomes.event.dropna()) == {0, 1}


@pytest.mark.parametrize("condition", NAMES, indirect=True)
def test_the_command_gives_the_forms_numbers_and_keeps_every_row(
    condition, cells, tmp_path, prognostica
):
    required = next(field.name for field in condition.fields if field.required)
    cells = cells.head(12).assign(id="007", note="None")
    cells.loc[3, required] = "800"
    cells.to_csv(tmp_path / "in.csv", index=False)
    done = prognostica("score", condition.name, tmp_path / "in.csv")
    output = pd.read_csv(io.StringIO(done.stdout), dtype=str, keep_default_na=False)
    assert done.returncode == 0
    assert condition.evidence.label in done.stderr
    assert list(output)[: cells.shape[1] + 4] == [
        *cells,
        "risk",
        "risk_low",
        "risk_high",
        "problem",
    ]
    pd.testing.assert_frame_equal(output[list(cells)], cells)
    assert output.risk[3] == ""
    assert output.problem[3].startswith(required)
    model = condition.load_model()
    for answers, risk in zip(cells.to_dict("records"), output.risk, strict=True):
        expected = score_patient(condition, answers, model).prediction.get("risk", np.nan)
        np.testing.assert_allclose(float(risk or "nan"), expected, atol=1e-6)


def test_a_condition_survives_the_trip_to_another_process(condition, cells):
    copy = pickle.loads(pickle.dumps(condition))
    pd.testing.assert_frame_equal(results(copy, cells), results(condition, cells))


def test_a_centre_can_recalibrate_save_and_load(condition, tmp_path):
    rows = format_values(condition.example_rows(300, 1), table_fields(condition))
    api.train(condition, rows, method="slope", retrain=False, repeats=1).model.save(tmp_path / "m")
    before, after = (
        api.score(one, rows, explain=True)
        for one in (condition, api.load_model(tmp_path / "m", condition))
    )
    outcome = rows[condition.outcome.field.name].isin(condition.outcome.events)
    assert after.risk.mean() == pytest.approx(outcome.mean(), abs=0.01)
    assert after.risk.corr(before.risk, method="spearman") > 0.999
    total = after.baseline + after.filter(like="effect: ").sum(axis=1)
    np.testing.assert_allclose(total, after.risk, atol=2e-6)


def test_a_job_retrains_a_condition_that_is_not_built_in():
    cohort, _ = read_cohort(toy.CONDITION, toy.example_rows(300, 1), {})
    job = Job(cohort, Settings(1, 0.3))
    assert job.status.ended.wait(120)
    assert list(job.status.result.files) == ["built_in", "intercept", "slope", "logistic"]


def test_an_unreadable_file_exits_2_with_one_line(tmp_path, prognostica):
    (tmp_path / "in.csv").write_text("weight\n70\n")
    (tmp_path / "empty.csv").touch()
    for file in ("in.csv", "empty.csv", "absent.csv"):
        done = prognostica("score", "ssc", tmp_path / file)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_a_calculator_imports_no_training_library():
    script = """
import sys
from unittest.mock import patch
from streamlit.testing.v1 import AppTest
from prognostica.models.conditions import NAMES
for name in NAMES:
    page = AppTest.from_file(f"{sys.argv[1]}/pages/{name.replace('-', '_')}.py", default_timeout=99)
    with patch("streamlit.page_link"):
        box = page.run().text_input[int(name == "ssc")]
        box.input({"fviii": "R2169H", "f9": "T342M"}.get(name, "40")).run()
    assert not page.exception, page.exception
    assert any("pg-risk" in block.proto.body for block in page.get("html")), name
heavy = ("sklearn", "xgboost", "shap", "prognostica.models.papers")
print([m for m in sys.modules if m in heavy])
"""
    done = subprocess.run(
        [sys.executable, "-c", script, ROOT], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.strip() == "[]", done.stderr
