import io
import json
import subprocess
import time
from dataclasses import replace

import pandas as pd
import psutil
import pytest

from prognostica import api
from prognostica.cli import main
from prognostica.models.core.deferred import Deferred
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.training.algorithms import ALGORITHMS
from tests import toy
from tests.dashboard import PROGNOSTICA
from tests.models.training.cohorts import cohort_of, example, joint_damage

PROMISED = {"n", "events", "auc", "auc_low", "auc_high", "brier", "net_benefit"}


@pytest.fixture
def table(tmp_path):
    frame, _ = joint_damage(300, lambda old, _: old - 1.5)
    frame.loc[:4, "joint_damage"] = "not reported"
    frame.to_csv(tmp_path / "centre.csv", index=False, sep=";")
    return tmp_path / "centre.csv"


def train(table, output, *options):
    return main(["train", "joint-damage", str(table), "-o", str(output), *options])


def test_train_saves_a_model_that_score_uses(table, tmp_path, capfd):
    assert train(table, tmp_path / "m", "--no-retraining", "--repeats", "1", "--json") == 0
    figures = json.loads(capfd.readouterr().out)
    assert set(figures) >= PROMISED | {"calibration_slope", "calibration_intercept"}
    assert (figures["n"], figures["left_out"], figures["saved"]) == (295, 5, "intercept")
    assert figures["methods"]["built_in"]["calibration_intercept_high"] < -1

    assert main(["score", "joint-damage", str(table), "--model", str(tmp_path / "m")]) == 0
    scored = pd.read_csv(io.StringIO(capfd.readouterr().out))
    assert scored["risk"].mean() == pytest.approx(figures["events"] / figures["n"], abs=0.01)
    assert set(scored["evidence"]) == {"Local model, from 295 simulated patients"}


def test_f8_saves_as_a_score_table(tmp_path, capfd):
    frame = example("fviii", 120)
    frame.to_csv(tmp_path / "variants.csv", index=False)
    options = ["-o", str(tmp_path / "m"), "--no-retraining", "--method", "intercept"]
    assert main(["train", "fviii", str(tmp_path / "variants.csv"), *options]) == 0
    assert "Saved intercept" in capfd.readouterr().out
    model = load_model((tmp_path / "m").read_bytes(), cohort_of("fviii", frame).condition)
    assert model.risk.shape == (2351, 20)


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--method", "knn"], "knn cannot be saved"), (["--repeats", "0"], "repeats must be from 1")],
)
def test_a_refusal_is_one_line_and_keeps_the_earlier_file(table, tmp_path, capfd, options, message):
    (tmp_path / "m").write_text("earlier")
    assert train(table, tmp_path / "m", *options) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert message in line
    assert (tmp_path / "m").read_text() == "earlier"


def test_the_table_is_never_overwritten(table, capfd):
    before = table.read_bytes()
    assert train(table, table) == 2
    assert table.read_bytes() == before


def test_a_killed_train_leaves_the_earlier_file_whole_and_no_process(table, tmp_path):
    output = tmp_path / "model.json"
    output.write_text("earlier")
    command = [*PROGNOSTICA, "train", "joint-damage", table, "-o", output, "--repeats", "100"]
    with subprocess.Popen(command) as process:
        running = psutil.Process(process.pid)
        while not running.children() and running.cpu_times().user < 5:
            assert process.poll() is None
            time.sleep(0.05)
        helpers = running.children()
        process.kill()
    assert output.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [table, output]
    deadline = time.monotonic() + 30
    while any(map(is_working, helpers)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_an_algorithm_that_does_not_load_is_left_out_with_a_note(monkeypatch):
    broken = replace(ALGORITHMS["knn"], estimator=Deferred("absent_library:Classifier"))
    monkeypatch.setitem(ALGORITHMS, "knn", broken)
    found = api.train(
        replace(toy.CONDITION, algorithms=("knn",)), toy.example_rows(200, 0), repeats=1
    )
    assert list(found.to_dict()["methods"]) == ["built_in", "intercept", "slope", "logistic"]
    assert "Nearest neighbours was left out" in repr(found)
