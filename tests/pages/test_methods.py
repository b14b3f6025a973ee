"""Every topic of every section with AppTest, then addresses and an upload in Chromium."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import parse_qsl

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from tests.dashboard import ROOT, settle

PAPERS = ["Hema-Class", "Joint damage", "Systemic sclerosis", "COVID-19 in IBD", "Two lessons"]


PACKAGES = ["hemaclass", "joint_damage", "ssc", "ibd_covid", "lessons"]


def topics_of(paper):
    return import_module(f"prognostica.components.methods.{PACKAGES[PAPERS.index(paper)]}").TOPICS


def script():
    import streamlit as st

    from prognostica.components.navigation import tool

    pages = [tool(name) for name in ("methods", "performance", "structure", "cohort")]
    st.navigation(pages).run()


def open_methods(**address):
    page = AppTest.from_function(script, default_timeout=120)
    page.query_params.update(address)
    return page.run()


def text(page):
    return " ".join(block.value for block in [*page.markdown, *page.caption])


@pytest.fixture
def bare(monkeypatch, tmp_path):
    monkeypatch.setenv("PROGNOSTICA_SOURCES", str(tmp_path))


@pytest.mark.parametrize("paper", PAPERS)
def test_every_topic_opens_without_sources_and_says_what_it_rests_on(bare, paper):
    page, headings = open_methods(paper=paper), []
    for topic in page.button_group("topic").options:
        page.button_group("topic").set_value(topic).run()
        assert not page.exception, (topic, page.exception[0].value)
        assert not page.error, topic
        assert any("pg-evidence" in block.proto.body for block in page.get("html")), topic
        assert " nan" not in text(page), topic
        kinds = (page.selectbox, page.slider, page.select_slider, page.number_input, page.toggle)
        keys = {control.key for kind in (page.button_group, *kinds) for control in kind}
        assert keys == set(page.session_state["address.on_page"]), topic
        headings.append(page.header[0].value)
    assert len(set(headings)) == len(headings) > 1


@pytest.mark.parametrize("topic", ["Six classifiers", "Alanine scans", "Grey zone"])
def test_every_choice_changes_what_is_drawn(bare, topic):
    page = open_methods(topic=topic)
    for key in [group.key for group in page.button_group[2:]][::-1]:
        drawn = set()
        for label in page.button_group(key).options:
            page.button_group(key).select(label).run()
            assert not page.exception
            drawn.add("".join(chart.proto.spec for chart in page.get("plotly_chart")))
        assert len(drawn) == len(page.button_group(key).options)


def test_a_grey_zone_that_takes_in_everything_gives_no_accuracy(bare):
    page = open_methods(topic="Grey zone")
    page.button_group("scores").set_value("published")
    page.slider("zone").set_range(0.0, 1.0).run()
    assert page.table[1].value.iloc[:2, 1].tolist() == ["100%", "Not estimable"]


def test_the_leakage_lesson_offers_the_sources_and_still_steps_through(bare):
    page = open_methods(paper="Two lessons")
    assert ([button.label for button in page.button], len(page.slider)) == (
        ["Fetch the source data"],
        0,
    )
    page.button_group("step").set_value("inside").run()
    summary = page.table[1].value
    assert f"**Accuracy {summary['Ours'][1]}**" in text(page)
    page.toggle[0].set_value(True).run()
    assert f"**Accuracy {summary['Ours, labels shuffled'][1]}**" in text(page)


def test_the_leakage_lesson_runs_live_with_the_sources(sources):
    page = open_methods(paper="Two lessons")
    before = page.table[0].value
    page.select_slider[0].set_value(0.01).run()
    assert not page.button
    assert page.table[0].value["Right"].tolist() != before["Right"].tolist()


def test_only_the_chosen_topic_is_imported():
    code = """
import sys
from tests.pages.test_methods import open_methods
assert open_methods(topic="Residue network").header[0].value == "The residue network"
unwanted = ("lessons", "ssc", "hemaclass.classifiers", "hemaclass.cleaning")
modules = ("sklearn", *(f"prognostica.components.methods.{name}" for name in unwanted))
print([name for name in modules if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr


def test_the_address_follows_the_choices_and_the_choices_the_address(bare_server, open_page):
    page = open_page(f"{bare_server}/methods?topic=Six+classifiers")
    page.get_by_role("link", name="Step through the leaks").click()
    expect(page.get_by_role("heading", name="Leakage")).to_be_visible()
    page.get_by_role("radio", name="Resampling and calibration").click()
    expect(page.get_by_role("heading", name="Resampling and calibration")).to_be_visible()
    assert "paper=Two+lessons" in page.url
    assert "topic=Resampling+and+calibration" in page.url
    page.get_by_role("radio", name="Hema-Class").click()
    expect(page.get_by_role("heading", name="Cleaning case reports")).to_be_visible()
    expect(page).to_have_url(f"{bare_server}/methods?paper=Hema-Class")


def test_an_export_is_cleaned_and_downloaded(bare_server, open_page, tmp_path):
    export = tmp_path / "export.csv"
    export.write_text("Protein change;FVIII:C\np.Ala20Trp;10-24\np.Thr21Trp;<2\np.Arg22Phe;2,5\n")
    page = open_page(f"{bare_server}/methods?paper=Hema-Class")
    page.locator("input[type=file]").set_input_files(export)
    expect(page.get_by_text("Your export: 2 of 3 kept.")).to_be_visible()
    page.get_by_role("radio", name="Residue network").click()
    expect(page.get_by_role("heading", name="The residue network")).to_be_visible()
    page.get_by_role("radio", name="Cleaning reports").click()
    expect(page.get_by_text("Your export: 2 of 3 kept.")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the kept reports").click()
    kept = pd.read_csv(Path(download.value.path())).iloc[:, :3].to_numpy().tolist()
    assert kept == [["p.Ala20Trp", 17, "mild"], ["p.Arg22Phe", 2.5, "moderate"]]
    page.get_by_role("button", name="Remove the file").click()
    expect(page.get_by_text("An example of invented reports")).to_be_visible()


def test_the_overview_gives_each_claim_and_leads_to_real_topics(bare):
    page = open_methods()
    assert [header.value for header in page.header] == PAPERS
    assert text(page).count("**The claim.**") == text(page).count("**We found.**") == 4
    links = [dict(parse_qsl(link.proto.query_string)) for link in page.get("page_link")]
    assert {link["paper"] for link in links} == set(PAPERS)
    assert all(link["topic"] in topics_of(link["paper"]) for link in links)
