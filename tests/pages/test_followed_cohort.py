"""Follow-up and a second model on the page, and the files that its figures and tables give."""

import numpy as np
import pytest
from PIL import Image
from streamlit.testing.v1 import AppTest

from prognostica.components.cohort.report import report_html
from prognostica.components.cohort.validate import current_validation
from prognostica.components.downloads import table_button
from prognostica.models.core.equations.typed import read_typed
from tests import dashboard
from tests.followed import followed
from tests.pages.test_cohort import step, upload, workspace_of

TYPED = """title = "{}"
outcome = "Death"
kind = "cox"
horizon_years = {}
baseline_survival = 0.5
equation = "{}"
[inputs]
{} = {{ range = [-9, 9] }}
"""


def typed(title, name, years=5):
    return read_typed(TYPED.format(title, years, name, name).encode())


def test_another_model_of_the_tab_is_compared_and_reported(monkeypatch):
    rows = followed(500).rename(columns={"died_5y": "outcome"})
    rows["x"] = np.log(np.log1p(-rows["risk"]) / np.log(0.5))
    rows["noise"] = np.random.default_rng(1).normal(size=500)
    own = [typed("True", "x"), typed("<Noise>", "noise"), typed("Ten", "x", 10), typed("No", "z")]
    own = {one.name: one for one in own}
    page = AppTest.from_string("import app; app.main()", default_timeout=120)
    page.session_state["own_conditions"] = own
    page.session_state["cohort_condition"] = name = next(iter(own))
    page.run().switch_page(str(dashboard.ROOT / "pages" / "cohort.py")).run()
    upload(page, rows.to_csv(index=False).encode())
    text = step(page, "validate")
    assert "another length of time" in text
    assert "no column for z" in text
    assert "Harrell" in text
    page.multiselect[0].select("Model: <Noise>").run()
    assert not page.exception

    monkeypatch.setattr("prognostica.components.cohort.validate.own_conditions", lambda: own)
    monkeypatch.setattr("prognostica.components.cohort.validate.model_file", lambda _: None)
    workspace = workspace_of(page, name)
    validation = current_validation(workspace)
    assert validation.overall.summary()["observed_expected"].value == pytest.approx(1, abs=0.15)
    assert validation.overall.comparisons("Model: <Noise>")["c_index"].difference.high < 0
    report = report_html(workspace, validation)
    for words in ("Model: &lt;Noise&gt;", "Paired test", "Kaplan-Meier curves", "Competing risks"):
        assert words in report
    assert "<Noise>" not in report
    assert "nan%" not in report


def test_a_tables_file_holds_no_formula():
    button = table_button("Groups. Of all", [["=1+1", "-2+3", "+0.10 (0.05 to 0.20)"]])
    assert 'data-name="groups" data-text="%27%3D1%2B1%2C%27-2%2B3%2C%2B0.10' in button


def test_figures_and_tables_download_under_their_names(open_page, bare_server, tmp_path):
    page = open_page(f"{bare_server}/performance?condition=ssc")

    def save(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).first.click()
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    page.locator(".js-plotly-plot .scatterlayer").first.wait_for()
    drawing = save("SVG")
    assert drawing.name.startswith("roc-curve")
    assert "Sensitivity" in drawing.read_text(encoding="utf-8")
    with Image.open(save("PNG for print")) as image:
        assert image.width == 2800
    page.get_by_role("tab", name="Comparison").click()
    dashboard.settle(page)
    table = save("CSV")
    assert table.name == "models-compared.csv"
    assert table.read_text(encoding="utf-8-sig").startswith("Model,AUC,AUC difference")
