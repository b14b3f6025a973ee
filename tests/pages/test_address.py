"""A link opens the same view, and Back returns to the one that was left."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import accessibility_faults
from tests.dashboard import PHONE, settle
from tests.pages.test_methods import PAPERS, open_methods, text, topics_of

LEAKAGE = {"paper": "Two lessons", "topic": "Leakage"}


def controls(page):
    kinds = ("button_group", "selectbox", "slider", "select_slider", "number_input", "toggle")
    return [control for kind in kinds for control in getattr(page, kind)]


def move(control):
    if control.type == "toggle":
        control.set_value(True)
    elif control.type == "selectbox":
        control.select_index((control.index + 1) % len(control.options))
    elif control.type == "number_input":
        control.increment()
    elif control.type == "slider":
        is_range = isinstance(control.value, tuple)
        control.set_value(
            (0.25, 0.75) if is_range else control.value + type(control.value)(control.step)
        )


@pytest.mark.parametrize(
    ("paper", "topic"),
    [
        ("Hema-Class", "Grey zone"),
        ("Joint damage", "Groups and correlations"),
        ("Joint damage", "An honest interval"),
        ("COVID-19 in IBD", "Principal components"),
        ("Two lessons", "Leakage"),
    ],
)
def test_the_address_reopens_every_control_as_it_was_left(paper, topic):
    page = open_methods(paper=paper, topic=topic)
    start = {control.key: control.value for control in controls(page)}
    for control in controls(page):
        move(control)
    left = {control.key: control.value for control in controls(page.run())}
    assert left != start
    reopened = open_methods(**page.query_params)
    assert {control.key: control.value for control in controls(reopened)} == left
    assert text(reopened) == text(page)


def test_letter_case_does_not_matter():
    page = open_methods(PAPER="two LESSONS", Topic="leakage", step="Inside", shuffle="TRUE")
    assert (page.button_group("step").value, page.toggle("shuffle").value) == ("inside", True)


@pytest.mark.parametrize("zone", ["nan", "inf", "0.2", ["0.2", "7"], ["x", "y"], ""])
def test_a_value_that_a_control_cannot_hold_gives_its_default(zone):
    page = open_methods(topic="Grey zone", zone=zone, scores="none")
    assert not page.exception
    assert page.slider("zone").value == (0.39, 0.63)


def test_another_topic_drops_the_choices_of_the_last():
    page = open_methods(**LEAKAGE, shuffle="true", seed="3")
    page.button_group("topic").set_value("Resampling and calibration").run()
    assert set(page.query_params) == {"paper", "topic"}


def back(page):
    page.go_back()
    settle(page)


def test_one_action_is_one_step_back(bare_server, open_page):
    page = open_page(f"{bare_server}/methods")
    heading = page.get_by_role("heading", level=2).first
    page.get_by_role("link", name="Six classifiers").first.click()
    page.get_by_role("radio", name="Whole residues held out").click()
    expect(page.get_by_text("no residue on both sides")).to_be_visible()
    settle(page)
    left, entries = page.url, page.evaluate("history.length")

    page.get_by_role("link", name="Step through the leaks").click()
    expect(heading).to_have_text("Leakage")
    settle(page)
    expect(heading).to_be_in_viewport()
    assert page.evaluate("history.length") == entries + 1
    page.get_by_text("Shuffle the labels").click()
    expect(page.get_by_text("Real variants, shuffled labels")).to_be_visible()
    back(page)
    expect(page.get_by_role("switch")).not_to_be_checked()
    back(page)
    assert page.url == left
    expect(page.get_by_role("radio", name="Whole residues held out")).to_be_checked()

    page.get_by_role("radio", name="Validation on CHAMP").click()
    page.get_by_role("link", name="See how the calculator's own model").click()
    expect(page.get_by_role("heading", name="Performance", exact=True)).to_be_in_viewport()
    page.get_by_role("tab", name="Threshold").click()
    expect(page.get_by_role("slider")).to_be_attached()
    settle(page)
    start = page.get_by_role("slider").input_value()
    for step in (1, 2):
        page.get_by_role("slider").press("ArrowRight")
        page.wait_for_url(f"**threshold={int(start) + step}")
    back(page)
    expect(page.get_by_role("slider")).to_have_value(start)
    back(page)
    expect(page.get_by_role("tab", name="Overview")).to_have_attribute("aria-selected", "true")
    back(page)
    expect(page.get_by_role("radio", name="Validation on CHAMP")).to_be_checked()


def test_back_keeps_the_viewers_filters(bare_server, open_page):
    page = open_page(f"{bare_server}/structure?domains=c2&style=surface")
    page.get_by_role("link", name="Methods").click()
    expect(page.get_by_text("The claim.").first).to_be_visible()
    back(page)
    expect(page.get_by_role("radio", name="Surface")).to_be_checked()
    expect(page.locator(".rank").first).to_contain_text("C2")
    assert page.url == f"{bare_server}/structure?domains=c2&style=surface"


def assert_readable(page):
    settle(page)
    cut = page.evaluate(
        """() => [...document.querySelectorAll("table")]
            .filter((table) => table.getBoundingClientRect().right > innerWidth)
            .map((table) => table.rows[0].textContent)"""
    )
    assert (cut, accessibility_faults(page)) == ([], []), page.url


def test_every_topic_is_accessible_and_fits_a_phone(bare_server, open_page):
    page = open_page(f"{bare_server}/methods", viewport=PHONE, color_scheme="dark")
    assert_readable(page)
    for paper in PAPERS:
        page.get_by_role("radio", name=paper).click()
        for topic in topics_of(paper):
            page.get_by_role("radio", name=topic, exact=True).click()
            assert_readable(page)


def test_performance_and_the_viewer_are_accessible_and_fit_a_phone(bare_server, open_page):
    page = open_page(f"{bare_server}/performance", viewport=PHONE)
    for tab in page.get_by_role("tab").all():
        tab.press("Enter")
        expect(tab).to_have_attribute("aria-selected", "true")
        assert_readable(page)
    page = open_page(f"{bare_server}/structure", viewport=PHONE)
    page.locator(".rank").first.click()
    expect(page.locator(".tiles")).to_be_visible()
    assert_readable(page)
