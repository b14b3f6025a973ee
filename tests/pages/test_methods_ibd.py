"""The IBD topics' live controls, and their uploads in Chromium."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from prognostica.components.methods.ibd_covid.sample import OWN_FILE, OWN_TABLE
from prognostica.components.methods.uploads import Upload
from prognostica.models.papers.ibd_covid import state_file, states
from prognostica.models.papers.ibd_covid.summary_file import read_summary
from tests.dashboard import settle
from tests.pages.test_methods import open_methods, text

PAPER = "COVID-19 in IBD"
ADDRESS = "/methods?paper=COVID-19+in+IBD"
TABLE = (
    "feature;level;outpatient;recovered;died\n"
    "Frailty;<b>Fit</b>;90;9;1\nFrailty;Frail;20;20;10\n"
    "Vaccine;None;30;20;10\nVaccine;[Two](x);80;9;1\nVaccine;Three;0;0;0\n"
)


def drawn(page):
    return "".join(chart.proto.spec for chart in page.get("plotly_chart"))


def test_size_and_seed_carry_from_topic_to_topic():
    page = open_methods(paper=PAPER)
    first = drawn(page)
    page.number_input("seed").set_value(5).run()
    assert drawn(page) != first
    page.select_slider("patients").set_value(1000).run()
    page.button_group("topic").set_value("Regression").run()
    assert page.number_input("seed").value == 5
    assert "1,000 simulated patients" in drawn(page)


@pytest.mark.parametrize(
    "topic",
    ["Importance and correlation", "Regression", "Medication similarity", "Principal components"],
)
def test_a_users_own_table_is_analysed_and_never_set_beside_the_paper(topic):
    page = open_methods(paper=PAPER, topic="Six classifiers")
    page.session_state[OWN_TABLE] = read_summary(TABLE.encode(), "mine.csv"), "mine.csv"
    page.button_group("topic").set_value(topic).run()
    if page.slider:
        page.slider[0].set_value(0.5).run()
    assert not page.exception
    assert "from your table" in drawn(page)
    assert "u003cb" not in drawn(page).replace("u003cbr", "")
    assert all("Published" not in table.value for table in page.table)
    assert "Brenner" not in text(page)
    for box in page.selectbox:
        box.select_index(1).run()
    assert set(page.query_params) <= {"paper", "topic", "line"}


def test_a_feature_may_share_the_name_of_the_row_counter():
    page = open_methods(paper=PAPER, topic="Six classifiers")
    content = TABLE.replace("Frailty", "Simulated patient").encode()
    page.session_state[OWN_FILE] = Upload("mine.csv", content)
    page.button_group("topic").set_value("The sampler").run()
    assert list(page.dataframe[0].value)[:2] == ["Simulated patient number", "Simulated patient"]


def test_the_map_shows_each_outcome_in_its_true_share():
    page = open_methods(paper=PAPER, topic="Principal components")
    traces = json.loads(page.get("plotly_chart")[0].proto.spec)["data"]
    symbols = traces[0]["marker"]["symbol"]
    assert symbols.count("x") / len(symbols) == pytest.approx(16 / 525, abs=0.01)


def test_the_state_panel_shows_built_results_without_sources(monkeypatch, tmp_path):
    monkeypatch.setenv("PROGNOSTICA_SOURCES", str(tmp_path))
    page = open_methods(paper=PAPER, topic="US states")
    assert [button.label for button in page.button] == ["Fetch the source data"]
    assert "Income inequality" in drawn(page)


def test_patients_are_drawn_from_an_upload_and_downloaded(bare_server, open_page):
    def upload(table):
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": table.encode()}
        page.locator("input[type=file]").set_input_files(file)

    page = open_page(bare_server + ADDRESS)
    page.get_by_text("Draw from your own summary table").click()
    upload(TABLE)
    expect(page.get_by_text("simulated patients, from your table")).to_be_visible()
    upload(TABLE.replace("90", "many"))
    expect(page.get_by_text("The earlier table is still in use")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all 20,000").click()
    patients = pd.read_csv(download.value.path(), keep_default_na=False)
    assert list(patients) == ["Simulated patient", "Frailty", "Vaccine", "Outcome"]
    assert (patients["Outcome"] == "Died").mean() == pytest.approx(11 / 150, abs=0.01)
    page.get_by_role("button", name="Use the registry's table").click()
    expect(page.get_by_text("simulated patients, from the registry's table")).to_be_visible()


def test_uploaded_counts_by_state_are_correlated(server, open_page):
    # Counts in proportion to each state's smokers give a correlation of 1 with smoking.
    people = 1 / states.per_head(pd.Series(1, list(state_file.STATES.values())))
    cases = (people * states.health_measures()["smoking"] * 100).round().astype(int)
    content = cases.rename_axis("state").rename("cases").to_csv().encode()
    page = open_page(f"{server}{ADDRESS}&topic=US+states")
    page.get_by_text("Add your own counts by state").click()
    file = {"name": "states.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Your counts: 50 states").first).to_be_visible()
    expect(page.get_by_text("Smoking (lower is healthier)")).to_be_visible()
    expect(page.get_by_text("Correlation of ranks 1.00")).to_be_visible()
    page.get_by_role("radio", name="Six classifiers").click()
    expect(page.get_by_role("heading", name="Six classifiers")).to_be_visible()
    page.get_by_role("radio", name="US states").click()
    expect(page.get_by_text("Your counts: 50 states").first).to_be_visible()
