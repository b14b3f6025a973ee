"""The frame and the derived calculators, as a new user meets them."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from prognostica.models.conditions import all_conditions, get_condition
from tests.dashboard import PHONE, enter, serve, settle

ADDRESSES = [
    "",
    "fviii",
    "f9",
    "structure",
    "joint-damage",
    "ssc",
    "ibd-covid",
    "performance",
    "methods",
    "cohort",
    "typed",
    "develop",
]
DERIVED = ["joint-damage", "ssc", "ibd-covid"]


def choose_example(page, title):
    page.get_by_role("button", name="Example patients").click()
    page.get_by_role("menuitem", name=title).click()


def test_a_deep_link_to_a_fresh_server_shows_the_whole_navigation(open_page, tmp_path):
    with serve(cwd=tmp_path) as (address, _):
        page = open_page(f"{address}/ssc")
        links = page.get_by_test_id("stSidebarNavLink")
        expect(links).to_have_count(len(ADDRESSES))
        found = links.evaluate_all("links => links.map(link => link.pathname.slice(1))")
        assert sorted(found) == sorted(ADDRESSES)
        expect(page.get_by_role("heading", level=1)).to_have_text(get_condition("ssc").title)


def test_the_home_page_says_what_for_whom_and_on_what_evidence(open_page, bare_server):
    main = open_page(bare_server).get_by_test_id("stMain")
    for condition in all_conditions():
        for text in (condition.question, condition.audience, condition.evidence.label):
            expect(main).to_contain_text(text)
    main.get_by_role("link", name=get_condition("ssc").title).click()
    expect(main.get_by_role("textbox", name="Skin score")).to_be_visible()


@pytest.mark.parametrize("name", DERIVED)
def test_an_example_gives_the_commands_number_on_one_screen(
    open_page, bare_server, prognostica, tmp_path, name
):
    condition = get_condition(name)
    title, answers = list(condition.examples.items())[1]
    pd.DataFrame([answers]).to_csv(tmp_path / "in.csv", index=False)
    risk = pd.read_csv(io.StringIO(prognostica("score", name, tmp_path / "in.csv").stdout)).risk[0]
    page = open_page(f"{bare_server}/{name}")
    expect(page.locator(".pg-risk")).to_have_count(0)
    choose_example(page, title)
    expect(page.locator(".pg-risk")).to_have_text(f"{risk:.0%}")
    expect(page.locator(".pg-icons i")).to_have_count(100)
    expect(page.get_by_role("img", name="Risk by")).to_be_visible()
    assert (
        page.locator(".pg-own").evaluate("dot => dot.style.bottom") == f"{round(100 * risk, 1):g}%"
    )
    expect(page.locator(".pg-drivers")).to_be_in_viewport(ratio=1)
    start, *steps, end = page.locator(".pg-drivers td:last-child").all_inner_texts()
    assert int(start[:-1]) + sum(int(step.replace("−", "-")) for step in steps) == int(end[:-1])
    assert "?" not in page.url
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    label = f"{condition.outcome.label} {condition.era}".strip()
    assert copied.startswith(f"{label}: {risk:.0%} (95% interval")
    with page.expect_download() as download:
        page.get_by_role("button", name="Printable summary").click()
    printout = download.value.path().read_text(encoding="utf-8")
    for text in (f"{risk:.0%}", condition.evidence.label, "not a medical device"):
        assert text in printout


def test_an_impossible_or_ineligible_value_takes_the_risk_away(open_page, bare_server):
    page = open_page(f"{bare_server}/joint-damage", viewport=PHONE)
    for text, message in (("800", "outside the range"), ("8", "under 12"), ("*x*", '"*x*"')):
        enter(page, "Age", "80")
        expect(page.get_by_text("widens the interval")).to_be_visible()
        enter(page, "Age", text)
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.locator(".pg-risk, .pg-what-if, .pg-note")).to_have_count(0)


def test_the_scoring_aid_totals_only_a_whole_examination_and_survives_a_visit_elsewhere(
    open_page, bare_server
):
    page = open_page(f"{bare_server}/ssc")
    total = page.get_by_role("textbox", name="Skin score")
    page.get_by_text("Score the 17 sites instead").click()
    for site, score in (("Face", "2"), ("Left hand", "3")):
        page.get_by_role("radiogroup", name=site).get_by_text(score).click()
        settle(page)
    expect(total).to_have_value("")
    page.get_by_role("button", name="Score the remaining sites 0").click()
    expect(total).to_have_value("5")
    for title in ("Home", "Systemic sclerosis"):
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        settle(page)
    expect(total).to_have_value("5")
    expect(page.locator(".pg-drivers")).to_contain_text("5 points")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".pg-risk")).to_have_count(0)


def test_a_result_can_be_reached_by_keyboard_alone(open_page, bare_server):
    page = open_page(f"{bare_server}/joint-damage")

    def tab_to(control):
        for _ in range(60):
            page.keyboard.press("Tab")
            if control.evaluate("control => control.contains(document.activeElement)"):
                return
        pytest.fail("The control cannot be reached with Tab")

    tab_to(page.get_by_role("textbox", name="Age"))
    page.keyboard.type("30\n")
    expect(page.locator(".pg-drivers")).to_contain_text("30 years")
    tab_to(page.get_by_role("radiogroup", name="target joint"))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator(".pg-drivers")).to_contain_text("target joint: Yes")
    tab_to(page.get_by_role("button", name="Printable summary"))
    with page.expect_download():
        page.keyboard.press("Enter")
