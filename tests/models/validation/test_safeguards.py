import numpy as np
import pandas as pd
import pytest

from prognostica.components.cohort.report import report_html
from prognostica.models.conditions import get_condition
from prognostica.models.validation import disclosure
from prognostica.models.validation.origin import read_origin
from prognostica.models.validation.subgroups import case_mix
from prognostica.models.validation.validate import built_in, local_model, validate
from tests.models.training.cohorts import cohort_of, example, saved
from tests.pages.test_cohort import open_page, step, workspace_of

NAME = "joint-damage"


def test_copies_are_one_patient_and_equal_rows_of_a_coarse_table_are_not():
    copied = pd.concat([example(NAME, 60)] * 5).assign(patient_id=list(map(str, range(300))))
    cohort = cohort_of(NAME, copied)
    assert (cohort.cases, len(set(cohort.group))) == (60, 60)
    assert "240 rows are identical" in cohort.notes[0]
    for name, columns in ((NAME, ["age", "joint_damage"]), ("ibd-covid", slice(None))):
        assert cohort_of(name, example(name, 1000).loc[:, columns]).cases == 1000


@pytest.mark.parametrize("ids", [["S"] * 299 + [""], ["Leeds", "York", "Hull"] * 100])
def test_a_study_or_centre_is_no_patient(ids):
    assert cohort_of(NAME, example(NAME).assign(patient_id=ids)).cases == 300


def test_a_model_knows_its_own_rows_from_others_with_the_same_counts():
    frame = example(NAME)
    origin = read_origin(saved(cohort_of(NAME, frame), "slope"))
    assert origin.is_from(cohort_of(NAME, frame[::-1]))
    other = example(NAME, seed=1).assign(joint_damage=frame["joint_damage"])
    assert not origin.is_from(cohort_of(NAME, other))


def test_no_small_group_follows_by_subtraction():
    frame = example(NAME).assign(joint_damage=["yes"] * 2 + ["no"] * 298)
    assert case_mix(cohort_of(NAME, frame), 0.4)[0][1] == "Under 5 patients"
    cohort = cohort_of(NAME, example(NAME))
    one = pd.Series(["a"] * 200 + ["b"] * 98 + ["Ann"] * 2, dtype="category")
    near = pd.Series(["x"] * 199 + ["y"] * 101, dtype="category")
    shown = disclosure.shareable_groupings(cohort, {"one": one, "near": near})
    assert list(shown) == ["one"]
    assert shown["one"].value_counts().to_dict() == {"a": 200, disclosure.POOLED: 100}
    assert np.unique_counts(disclosure.banded(cohort, np.arange(300) / 300)).counts.min() == 5


def test_the_report_follows_the_page():
    page = open_page(NAME, example(NAME).assign(Notes=["Ann Lee"] + [""] * 299))
    page.session_state[workspace_of(page, NAME).key("view")] = "Threshold"
    step(page, "validate")
    page.slider[0].set_value(33).run()
    assert "(33%)" in step(page, "report")
    workspace = workspace_of(page, NAME)
    workspace.subgroups = ["Notes (your column)"]
    validation = validate(workspace.cohort, {"ours": built_in(workspace.cohort)}, 0.33)
    body = report_html(workspace, validation).partition("<main>")[2]
    assert "Ann Lee" not in body
    assert "These rows are simulated" in body
    page = open_page(NAME, example(NAME).assign(joint_damage=["yes", "no", "RIP"] * 100))
    assert "could not be read in 100 rows" in step(page, "report")
    assert not page.get("download_button")


def test_a_local_model_is_not_tested_on_training_variants(sources):
    from tests.pages.test_cohort import upload

    page = open_page("fviii")
    upload(page, (sources / "champ_2020.xlsx").read_bytes())
    cohort = workspace_of(page, "fviii").cohort
    models = {"copy": local_model(cohort, saved(cohort, "built_in")), "ours": built_in(cohort)}
    trained = validate(cohort, models, 0.5).parts[-1].assessment
    assert list(trained.risks) == ["ours"]
    assert trained.summary()["auc"].value < 0.85


def test_a_registrys_latest_age_does_not_remove_the_survivors(prognostica, tmp_path):
    rows = get_condition("ssc").example_rows(300, 0)[["mrss", "age_at_onset", "died_5y"]]
    rows["age"] = rows["age_at_onset"] + rows["died_5y"].map({0: 11, 1: 2})
    rows.to_csv(tmp_path / "registry.csv", index=False)
    done = prognostica("train", "ssc", tmp_path / "registry.csv", "-o", tmp_path / "model.json")
    assert done.returncode == 2
    assert "latest age" in done.stderr
