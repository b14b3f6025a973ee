"""The calculator page: its logic with AppTest, and the real thing in Chromium."""

import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from prognostica.components.result import percent
from prognostica.models.conditions.f8.champ import read_champ
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.core.model import Evidence
from prognostica.models.variants.names import Effect, read_variant
from prognostica.models.variants.names.notes import against_reports, is_scored, verdicts
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import load_built_in
from tests.dashboard import ROOT, settle

HEADLINE = "Chance of severe disease, if it causes haemophilia A"
EXAMPLES = {**F8.example_names.teaching_rows, **F8.example_names.calculator_only}
CELL = (2168, AMINO_ACIDS.index("H"))


def script(root):
    import streamlit as st

    from prognostica.components.navigation import tool

    st.navigation([st.Page(f"{root}/pages/fviii.py"), tool("performance")]).run()


def note_line(app):
    return next(
        block.proto.body for block in app.get("html") if "Line for the notes" in block.proto.body
    )


@pytest.fixture
def app(monkeypatch):
    # The 3D view needs a browser, and is tested in one below.
    monkeypatch.setattr(
        "prognostica.components.variants.calculator.residue_view", lambda *_, **__: None
    )
    return AppTest.from_function(script, args=(str(ROOT),), default_timeout=60)


def shown(app):
    assert not app.exception
    bodies = [item.proto.body for item in app.get("html") if "<style>" not in item.proto.body]
    return " ".join(unescape(re.sub("<[^>]+>", " ", " ".join(bodies))).split())


def enter(app, text):
    return shown(app.run().text_input[0].set_value(text).run())


def test_an_empty_form_gives_no_risk(app):
    assert "%" not in shown(app.run())


@pytest.mark.parametrize("text", [*EXAMPLES.values(), "c.7054T>C", "c.-112G>A", "p.Thr7Pro", "p.="])
def test_only_a_missense_variant_gets_a_score(app, text):
    variant = read_variant(F8, text).variant
    is_missense = bool(variant) and variant.effect is Effect.MISSENSE
    page = enter(app, text)
    assert (HEADLINE in page) == (is_missense and is_scored(variant))
    assert ("no missense score" in page) == (bool(variant) and not is_missense)


@pytest.mark.parametrize("text", ["p.Asp1260Gly", "HGVS p.Thr7Arg"])
def test_where_the_model_cannot_rank_there_are_counts_and_no_risk(app, text):
    for words in (enter(app, text), note_line(app)):
        assert "No risk is given" in words
        assert "of the 1,691 missense changes" in words
        assert "hance" not in words


def test_the_verdict_follows_the_grey_zone():
    called = verdicts(np.array([0.1, 0.3, 0.4, 0.5, 0.9]), (0.3, 0.5)).tolist()
    assert called == ["Not severe", "Not severe", "Uncertain", "Severe", "Severe"]


def test_reports_that_do_not_bear_the_verdict_out_are_pointed_to():
    assert against_reports(F8, "Not severe", ["mild", "not reported"]) == []
    assert against_reports(F8, "Uncertain", ["not reported"]) == []
    assert "as severe" in against_reports(F8, "Not severe", ["mild", "severe"])[0]
    assert "as mild" in against_reports(F8, "Uncertain", ["mild"])[0]


def test_a_handed_over_variant_is_not_reinterpreted_by_an_earlier_choice(app):
    app.session_state["fviii.numbering"] = "Legacy"
    app.session_state["fviii_variant"] = "p.Arg2169His"
    assert "Legacy Arg2150His" in shown(app.run())
    assert "Legacy Arg593Cys" in enter(app, "p.Arg612Cys")


def test_a_local_model_drives_the_page_and_is_labelled(app):
    built_in = load_built_in(F8)
    risk = np.where(np.isnan(built_in.risk), np.nan, 0.97)
    local = replace(
        built_in,
        evidence=Evidence("local", "Local model <b>", "From this centre."),
        **{"risk": risk, "low": risk - 0.1, "high": risk, "p_mild": 1 - risk},
    )
    app.session_state["local_models"] = {"fviii": local}
    page = enter(app, "c.6506G>A")
    assert "Local model <b>" in page
    assert "97% 95% interval 87% to 97%" in page
    assert built_in.evidence.label not in page + note_line(app)


def type_variant(page, text):
    page.get_by_role("textbox", name="F8 variant").fill(text)
    page.keyboard.press("Enter")
    settle(page)


def test_a_bare_clone_gives_a_result_choices_and_a_summary(open_page, bare_server):
    page = open_page(f"{bare_server}/fviii")
    type_variant(page, "c.6506G>A")
    risk = percent(load_built_in(F8).risk[CELL])
    expect(page.locator(".pg-risk")).to_have_text(risk)
    expect(page.locator(".variant-verdict")).to_be_in_viewport(ratio=1)
    expect(page.locator(".variant-substitutions tbody tr")).to_have_count(19)
    expect(page.get_by_role("button", name="Fetch the CHAMP list")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Printable summary").click()
    summary = download.value.path().read_text(encoding="utf-8")
    for words in ("c.6506G&gt;A", "Arg2150His", risk, "no test of pathogenicity"):
        assert words in summary

    type_variant(page, "Ile288Thr")
    expect(page.locator(".pg-risk")).to_have_count(0)
    page.get_by_role("button", name="Legacy Ile288Thr").click()
    expect(page.locator(".variant-identity")).to_contain_text("p.Ile307Thr")

    type_variant(page, "p.Asp1260Glu")
    expect(page.locator(".variant-class")).to_contain_text("No risk is given")
    expect(page.locator(".pg-people, .variant-substitutions")).to_have_count(0)

    type_variant(page, "R2166X")
    expect(page.locator(".variant-share")).to_contain_text("distinct nonsense variants")
    type_variant(page, "[x](http://127.0.0.1:9) <b>y</b>")
    expect(page.get_by_role("alert")).to_contain_text("<b>y</b>")
    expect(page.get_by_role("alert").get_by_role("link")).to_have_count(0)
    assert page.url == f"{bare_server}/fviii"


def test_with_the_sources_reports_come_first_and_the_residue_leads_on(open_page, server):
    listed = read_champ().set_index("cdna").loc["c.6506G>A"]
    page = open_page(f"{server}/fviii")
    type_variant(page, "c.6506G>A")
    cells = page.locator(".variant-same td:not(.variant-comment)")
    expect(cells).to_have_text([listed["severity"].capitalize(), listed["inhibitor"].capitalize()])
    expect(cells.first).to_be_in_viewport()
    text = page.get_by_test_id("stMain").inner_text()
    assert text.index("Reported cases") < text.index("Chance of severe disease")
    page.get_by_role("button", name="Explore in 3D").click()
    page.wait_for_url("**/structure*")
