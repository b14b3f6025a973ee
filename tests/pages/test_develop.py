"""Developing a model on the page, and adding predictors to a built-in one."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

import prognostica
from prognostica.components.cohort.workspace import Workspace
from prognostica.data.tables import Table
from prognostica.models.conditions import get_condition
from tests import dashboard
from tests.models.training.cohorts import joint_damage
from tests.pages.test_cohort import step, workspace_of
from tests.pages.test_cohort_in_browser import click, download, follow, open_step

PUBLISHED = dashboard.ROOT / "tests" / "fixtures" / "typed" / "breast.toml"


def choose(page, label, *options, typing=True):
    for option in options:
        dashboard.choose(page, page.get_by_role("combobox", name=label).first, option, typing)
    page.locator("h1").click()


def give(page, path):
    page.locator("input[type=file]").first.set_input_files(path)
    dashboard.settle(page)


def test_from_rotterdam_to_a_report_on_gbsg_and_a_calculator(
    open_page, bare_server, reference_cohorts, tmp_path
):
    page = open_page(f"{bare_server}/typed")
    give(page, PUBLISHED)
    follow(page, "Develop a model")
    give(page, reference_cohorts / "rotterdam.csv")
    choose(page, "Outcome", "recur")
    choose(page, "Follow-up time", "rtime")
    choose(page, "Unit of time", "days", typing=False)
    page.get_by_role("spinbutton", name="Horizon").fill("1826")
    dashboard.enter(page, "title", "Rotterdam")
    choose(page, "Predictors", "size", "grade", "nodes")
    expect(page.get_by_text("There are enough patients")).to_be_visible()
    click(page, "Develop the model")
    click(page, "Cancel")
    click(page, "Develop the model")
    page.get_by_role("button", name="Save the model").wait_for(timeout=300_000)
    saved = download(page, "Save the model", tmp_path / "model.json")
    offline = download(page, "Offline calculator", tmp_path / "calculator.html")

    click(page, "Test it on other patients")
    give(page, reference_cohorts / "gbsg.csv")
    expect(page.get_by_text("686 of 686 rows can be scored")).to_be_visible()
    page.get_by_text(re.compile("^Mapping: ")).click()
    choose(page, "recur", "status")
    choose(page, re.compile("Follow-up$"), "rfstime")
    open_step(page, "Validate")
    choose(page, "Models to test", "Model: Recurrence")
    open_step(page, "Report")
    report = download(page, "Download the report", tmp_path / "report.html").read_text("utf-8")
    # The published model's C and AUC in these patients are known.
    for words in ("Paired test", "Penalised Cox regression", "Hazard ratio", "0.652", "0.677"):
        assert words in report

    click(page, "Clear my data")
    follow(page, "Develop a model")
    expect(page.get_by_text("rotterdam.csv")).to_have_count(0)

    patient = {"size": 25, "grade": 3, "nodes": 4}
    risk = prognostica.score(saved, pd.DataFrame([patient]))["risk"].item()
    follow(page, "Rotterdam")
    for name, value in patient.items():
        dashboard.enter(page, name, str(value))
    expect(page.locator(".pg-risk")).to_have_text(f"{risk:.0%}")
    page.goto(offline.as_uri())
    for name, value in patient.items():
        page.get_by_label(name).fill(str(value))
    assert float(page.locator("#risk").inner_text().strip("%")) == pytest.approx(
        100 * risk, abs=0.5
    )


def test_an_added_predictor_is_checked_and_then_asked_for_by_the_calculator():
    marker = np.random.default_rng(5).normal(size=300).round(2)
    frame, _ = joint_damage(300, lambda old, _: old + 2 * marker)
    condition = get_condition("joint-damage")
    frame = frame.assign(marker=marker, copy=frame[condition.outcome.field.name])
    page = AppTest.from_string("import app; app.main()", default_timeout=120)
    page.session_state["cohort_condition"] = name = condition.name
    page.session_state["cohort_workspaces"] = {
        name: Workspace(condition, "t", Table.from_frame(frame))
    }
    page.run().switch_page(str(dashboard.ROOT / "pages" / "cohort.py")).run()
    step(page, "update")

    def add(column):
        page.multiselect[0].set_value([column]).run()
        next(button for button in page.button if button.label.startswith("Add these")).click().run()

    add("copy")
    assert "gives the outcome away" in page.error[0].value
    add("marker")
    assert workspace_of(page, name).cohort.values["marker"].tolist() == marker.tolist()

    quick = replace(condition, algorithms=())
    content = prognostica.train(quick, frame, predictors="marker", repeats=1).model.content
    page.session_state["cohort_workspaces"] = {
        name: Workspace(condition, "t", Table.from_frame(frame))
    }
    step(page, "use")
    page.file_uploader[0].set_value(("model.json", content, "application/json")).run()
    step(page, "score")
    assert not page.exception
    assert workspace_of(page, name).rows.values["marker"].tolist() == marker.tolist()
    page.switch_page(str(dashboard.ROOT / "pages" / "joint_damage.py")).run()
    assert "marker" in [box.label for box in page.text_input]
