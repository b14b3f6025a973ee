"""Typed-in models in the browser: the page, their calculators, and the offline export."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

import prognostica
from prognostica.cli import main
from prognostica.components.cohort.report import report_html
from prognostica.components.cohort.validate import current_validation
from tests.dashboard import ROOT, enter, new_user, settle
from tests.pages.test_cohort import step, upload, workspace_of

TYPED = Path(__file__).parents[1] / "fixtures" / "typed"
ROWS = {
    "breast": [
        ["20", "0", "1"],
        ["50", "4", "3"],
        ["51", "33", "2"],
        ["", "1", "1"],
        ["0", "1", "1"],
    ],
    "logistic": [["3.5", "71"], ["90", ""], ["0", "40"], ["1,000", "40"], ["2,5", "18"]],
    "points": [
        ["70", "", "female"],
        ["70", "No", "male"],
        ["90", "Yes", "male"],
        ["70.5", "", "male"],
    ],
}


@pytest.mark.parametrize("name", ROWS)
def test_the_offline_calculator_agrees_with_python(name, browser, tmp_path):
    source, target = TYPED / f"{name}.toml", tmp_path / "calculator.html"
    assert main(["export", str(source), "-o", str(target)]) == 0
    condition, page = prognostica.load_model(source), new_user(browser)
    page.goto(target.as_uri())
    assert page.locator("h1").inner_text() == condition.title
    assert page.locator("#risk").inner_text() == ""
    for row in ROWS[name]:
        for at, (field, text) in enumerate(zip(condition.fields, row, strict=True)):
            control = page.locator("input, select").nth(at)
            control.select_option(label=text or "Unknown") if field.choices else control.fill(text)
        frame = pd.DataFrame([row], columns=[field.name for field in condition.fields])
        expected = prognostica.score(condition, frame).loc[0, ["risk", "risk_low", "risk_high"]]
        shown = json.loads(page.locator("#risk").get_attribute("data-risks"))
        assert shown == pytest.approx(expected.dropna().tolist(), abs=1e-6), row
    assert not page.outside
    page.context.close()


def test_a_model_with_no_equation_is_not_exported(tmp_path, capsys):
    assert main(["export", "ssc", "-o", str(tmp_path / "calculator.html")]) == 2
    assert "Only a regression or points model" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_typed_model_is_a_calculator_in_this_tab_alone(open_page, bare_server):
    page = open_page(f"{bare_server}/typed")
    enter(page, "Title", "My score")
    enter(page, "Outcome", "Relapse")
    page.get_by_role("textbox", name="Equation").fill("-2 + 0.5 * x")
    page.get_by_role("textbox", name="Equation").blur()
    enter(page, "Values of x", "0 to 10")
    page.get_by_role("button", name="Make the calculator").click()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="My score").click()
    expect(page.locator("h1")).to_have_text("My score")
    enter(page, "x", "4")
    expect(page.locator(".pg-risk")).to_have_text("50%")
    assert "95% interval" not in page.get_by_test_id("stMain").inner_text()
    other = open_page(f"{bare_server}/typed")
    assert "My score" not in other.locator("body").inner_text()
    other.locator("input[type=file]").set_input_files(TYPED / "logistic.toml")
    other.get_by_role("link", name="Open the calculator").click()
    expect(other.locator("h1")).to_contain_text("onerror=alert(1)> **Marker** </script>")
    settle(other)
    enter(other, "Marker", "1")
    expect(other.locator(".pg-outcome")).to_have_text("<b>Relapse</b> {count} :red[x]")
    assert not other.locator('img[src="x"], a[href$="/x"], em').count()


def test_a_typed_model_goes_through_every_step_and_its_text_stays_text(monkeypatch):
    condition, draw = prognostica.load_model(TYPED / "logistic.toml"), np.random.default_rng(0)
    rows = pd.DataFrame({"marker": draw.integers(0, 40, 200), "outcome": draw.integers(0, 2, 200)})
    page = AppTest.from_string("import app; app.main()", default_timeout=120)
    page.session_state["own_conditions"] = own = {condition.name: condition}
    page.session_state["cohort_condition"] = condition.name
    page.run().switch_page(str(ROOT / "pages" / "cohort.py")).run()
    upload(page, rows.to_csv(index=False).encode())
    for name in ("load", "score", "validate", "update", "use", "report"):
        shown = step(page, name) + " ".join(one.value for one in page.header)
        for markup in ("<img src=x", "<i>Marker", "<b>Relapse"):
            assert markup not in shown, name
    monkeypatch.setattr("prognostica.components.cohort.validate.own_conditions", lambda: own)
    monkeypatch.setattr("prognostica.components.cohort.validate.model_file", lambda _: None)
    workspace = workspace_of(page, condition.name)
    report = report_html(workspace, current_validation(workspace))
    assert "<img src=x" not in report
    assert "<i>Marker" not in report
    # The odds ratio for log(marker) is exp(0.8), and its standard error 0.1.
    assert ">2.226<" in report
    assert ">1.829 to 2.707<" in report
