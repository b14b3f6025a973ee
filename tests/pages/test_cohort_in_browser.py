import re

import pandas as pd
from playwright.sync_api import expect

from prognostica.cli import main
from tests import dashboard
from tests.models.training.cohorts import joint_damage

SECRET = "zq-secret"


def click(page, name):
    page.get_by_role("button", name=name).click()
    dashboard.settle(page)


def download(page, name, path):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path)
    return path


def follow(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    dashboard.settle(page)


def open_step(page, name):
    page.get_by_role("radio", name=name).click()
    dashboard.settle(page)


def choose_joint_damage(page):
    page.get_by_role("combobox", name="Condition").click()
    page.get_by_role("option", name="Joint damage").click()
    dashboard.settle(page)


def calculate(page):
    follow(page, "Joint damage")
    age = page.get_by_role("textbox", name=re.compile("^Age"))
    age.fill("45")
    age.press("Enter")
    return int(page.locator(".pg-risk").inner_text().strip("%"))


def test_one_users_table_and_model_reach_nobody_else(open_page, tmp_path):
    frame, _ = joint_damage(300, lambda old, _: old - 2)
    frame = frame.assign(patient_id=[f"{SECRET}{row}" for row in range(300)], note="=1+1")
    table = tmp_path / f"{SECRET}.csv"
    frame.to_csv(table, index=False)

    log = tmp_path / "server.log"
    with log.open("w") as stream, dashboard.serve(log=stream) as (address, _):
        owner, other = open_page(f"{address}/cohort"), open_page(f"{address}/cohort")
        requested = []
        owner.on("request", lambda request: requested.append(request.url))
        choose_joint_damage(owner)
        owner.locator("input[type=file]").set_input_files(table)
        expect(owner.get_by_text("300 of 300 rows can be scored")).to_be_visible()

        open_step(owner, "Update")
        click(owner, "Compare the updates")
        click(owner, "Cancel")
        owner.get_by_text("Try retraining").click()
        dashboard.settle(owner)
        click(owner, "Compare the updates")
        click(owner, "Next: use a model")
        click(owner, "Use this model")
        model = download(owner, "Save the model", tmp_path / "model.json")
        local = calculate(owner)
        expect(owner.get_by_text("Local model, from 300 patients").first).to_be_visible()

        choose_joint_damage(other)
        expect(other.get_by_role("button", name="Try the simulated example")).to_be_visible()
        assert SECRET not in other.content()
        assert calculate(other) > local + 20
        assert "Local model" not in other.content()

        # The table has survived the visit to the calculator.
        follow(owner, "Your patients")
        open_step(owner, "Score")
        scores = pd.read_csv(download(owner, "Scores (CSV)", tmp_path / "page.csv"))
        open_step(owner, "Report")
        report = download(owner, "Download the report", tmp_path / "report.html")
        click(owner, "Clear my data")
        expect(owner.get_by_role("button", name="Try the simulated example")).to_be_visible()
        assert SECRET not in owner.content() + owner.url + " ".join(requested)
    assert SECRET not in log.read_text() + model.read_text()
    assert "Traceback" not in log.read_text()

    output = tmp_path / "command.csv"
    assert (
        main(["score", "joint-damage", str(table), "--model", str(model), "-o", str(output)]) == 0
    )
    assert scores["risk"].tolist() == pd.read_csv(output)["risk"].tolist()
    assert set(scores["note"]) == {"'=1+1"}

    reader = other.context.new_page()
    reader.goto(report.as_uri())
    expect(reader.locator("figure .cartesianlayer")).to_have_count(6)
    assert reader.pdf().startswith(b"%PDF")
