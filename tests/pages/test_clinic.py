"""A consultant's minute: on a laptop and a phone, by keyboard and by screen reader."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import accessibility_faults
from tests.dashboard import LAPTOP, PHONE, enter, settle

FIRST_INPUTS = {
    "fviii": ("variant", "c.1834C>T"),
    "f9": ("variant", "p.Arg226Gln"),
    "joint-damage": ("Age", "45"),
    "ssc": ("Skin score", "22"),
    "ibd-covid": ("Age", "70"),
}
SCREENS = [(LAPTOP, "light"), (PHONE, "dark")]


def is_uncovered(locator):
    return locator.evaluate(
        """(element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


@pytest.mark.parametrize(("viewport", "scheme"), SCREENS)
@pytest.mark.parametrize("name", FIRST_INPUTS)
def test_the_answer_its_sentence_and_copy_are_on_the_first_screen_and_stay_in_view(
    open_page, server, name, viewport, scheme
):
    page = open_page(f"{server}/{name}", viewport=viewport, color_scheme=scheme)
    enter(page, *FIRST_INPUTS[name])
    answer = (page.locator(".pg-headline .pg-risk"), page.get_by_role("button", name="Copy"))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollTop") == 0
    for part in (*answer, page.locator(".pg-meaning")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".pg-meaning")).to_contain_text("Of 100")
    assert accessibility_faults(page) == []
    page.locator(".st-key-pg-inputs").evaluate("form => form.scrollIntoView({block: 'end'})")
    assert all(map(is_uncovered, answer))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize(("viewport", "scheme"), SCREENS)
@pytest.mark.parametrize("path", ["", "cohort", "typed", "develop"])
def test_the_other_pages_have_no_accessibility_fault(open_page, server, path, viewport, scheme):
    page = open_page(f"{server}/{path}", viewport=viewport, color_scheme=scheme)
    assert accessibility_faults(page) == []


def test_the_wrong_control_is_marked_and_described_until_it_is_right(open_page, bare_server):
    page = open_page(f"{bare_server}/ssc", viewport=PHONE)
    wrong, box = page.locator("[aria-invalid=true]"), page.get_by_role("textbox", name="Time since")
    enter(page, "Skin score", "22")
    enter(page, "Time since", "7")
    expect(wrong).to_have_count(1)
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(box).to_have_accessible_description(page.get_by_role("alert").inner_text())
    assert is_uncovered(page.get_by_role("alert"))
    assert accessibility_faults(page) == []
    enter(page, "Time since", "2")
    expect(wrong).to_have_count(0)


def test_none_of_these_answers_every_drug_and_copied_does_not_outlast_its_note(
    open_page, bare_server
):
    page = open_page(f"{bare_server}/ibd-covid", permissions=["clipboard-read", "clipboard-write"])
    enter(page, "Age", "70")
    page.get_by_role("button", name="None of these").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").count(": No") == 6
    page.get_by_text("Other details and medicines").click()
    page.get_by_role("radiogroup", name="5-ASA").get_by_text("Yes").click()
    expect(page.get_by_role("button", name="Copy")).to_be_visible()


def test_a_typed_skin_score_stands_until_every_site_is_scored(open_page, bare_server):
    page = open_page(f"{bare_server}/ssc")
    total, face = (
        page.get_by_role("textbox", name="Skin score"),
        page.get_by_role("radiogroup", name="Face").get_by_text("2"),
    )
    enter(page, "Skin score", "22")
    expect(page.get_by_text("2/30")).to_have_count(0)
    page.get_by_text("Score the 17 sites instead").click()
    face.click()
    expect(page.get_by_text("16 remain")).to_be_visible()
    expect(total).to_have_value("22")
    page.get_by_role("button", name="Score the remaining sites 0").click()
    expect(total).to_have_value("2")
    face.click()
    expect(total).to_have_value("")


def test_the_focus_stays_put_after_an_example_and_a_download(open_page, bare_server):
    page = open_page(f"{bare_server}/joint-damage")
    examples = page.get_by_role("button", name="Example patients")
    examples.press("Enter")
    page.get_by_role("menuitem").first.press("Enter")
    expect(page.locator(".pg-risk")).to_be_visible()
    expect(examples).to_be_focused()
    with page.expect_download():
        page.get_by_role("button", name="Printable summary").press("Enter")
    settle(page)
    expect(page.get_by_role("button", name="Printable summary")).to_be_focused()
    page = open_page(f"{bare_server}/cohort", color_scheme="dark")
    page.get_by_role("button", name="Try the simulated example").click()
    page.get_by_role("button", name="Next: score").click()
    scores = page.get_by_role("button", name="Scores (CSV)")
    with page.expect_download():
        scores.press("Enter")
    settle(page)
    expect(scores).to_be_focused()
    assert accessibility_faults(page) == []


def test_on_a_phone_the_sidebar_closes_and_a_printout_keeps_names_whole(open_page, server):
    page = open_page(server, viewport=PHONE, has_touch=True)
    page.get_by_test_id("stExpandSidebarButton").tap()
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name="F8 variant")
    link.tap()
    expect(link).not_to_be_in_viewport()
    enter(page, "variant", "c.1834C>T")
    with page.expect_download() as download:
        page.get_by_role("button", name="Printable summary").tap()
    paper = page.context.new_page()
    paper.set_content(download.value.path().read_text(encoding="utf-8"))
    lines = paper.evaluate(
        """() => {
          const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), lines = [];
          while (texts.nextNode())
            for (const name of texts.currentNode.data.matchAll(/\\S*[cgp]\\.\\w[\\w>]+/g)) {
              const range = new Range();
              range.setStart(texts.currentNode, name.index);
              range.setEnd(texts.currentNode, name.index + name[0].length);
              lines.push(range.getClientRects().length);
            }
          return lines;
        }"""
    )
    assert len(lines) > 5
    assert set(lines) == {1}
    assert paper.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
