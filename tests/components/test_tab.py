"""A number on screen, in the clipboard or in a file is for the inputs on screen."""

import time

import pytest
from playwright.sync_api import expect

from tests.dashboard import enter, free_port, new_user, serve, settle, visit

AFRESH = "This page has started afresh"
OVERTYPED = [
    ("joint-damage", "Age", ("52", "20"), ("52 years", "20 years")),
    ("ibd-covid", "Age", ("68", "31"), ("68 years", "31 years")),
    ("fviii", "variant", ("R2166X", "p.Arg2169His"), ("Arg2166", "Arg2169His")),
]


class Cable:
    """Stands between a page and its server's WebSocket."""

    def __init__(self, page):
        self.carries = True
        page.route_web_socket("**/stream", self._join)

    def _join(self, page_end):
        self.page_end, self.server_end = page_end, page_end.connect_to_server()
        page_end.on_message(lambda message: self.carries and self.server_end.send(message))

    def cut(self, seconds):
        self.server_end.close(code=3000)
        time.sleep(seconds)
        self.carries = True
        self.page_end.close(code=3000)


@pytest.fixture
def wired(browser):
    page = new_user(browser)
    yield page, Cable(page)
    page.context.close()


def follow(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    settle(page)


def test_an_expired_session_starts_afresh_with_a_notice_and_works_again(wired):
    page, cable = wired
    with serve(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as (address, _):
        enter(visit(page, f"{address}/joint-damage"), "Age", "52")
        follow(page, "Home")
        follow(page, "Joint damage")
        expect(page.locator(".pg-drivers")).to_contain_text("52 years")
        cable.cut(seconds=2)
        expect(page.get_by_text(AFRESH)).to_be_visible()
        expect(page.get_by_role("textbox", name="Age")).to_have_value("")
        expect(page.locator(".pg-risk")).to_have_count(0)
        enter(page, "Age", "20")
        expect(page.locator(".pg-drivers")).to_contain_text("20 years")


def test_a_short_cut_keeps_the_answers_and_the_edit_that_it_swallowed(wired, bare_server):
    page, cable = wired
    enter(visit(page, f"{bare_server}/joint-damage"), "Age", "52")
    follow(page, "Home")
    follow(page, "Joint damage")
    cable.carries = False
    enter(page, "Age", "20")
    expect(page.locator(".pg-result").first).to_have_css("opacity", "0.25")
    cable.cut(seconds=0)
    expect(page.locator(".pg-drivers")).to_contain_text("20 years")
    expect(page.locator(".pg-result").first).to_have_css("opacity", "1")
    expect(page.get_by_text(AFRESH)).to_have_count(0)


def test_a_restart_clears_every_page_whole_and_says_so(open_page):
    port = free_port()
    with serve(port=port) as (address, _):
        form, cohort = (open_page(f"{address}/{name}") for name in ("joint-damage", "cohort"))
        enter(form, "Age", "52")
        cohort.get_by_role("button", name="Try the simulated example").click()
        expect(cohort.get_by_role("button", name="Clear my data")).to_be_visible()
    with serve(port=port):
        for page in (form, cohort):
            expect(page.get_by_text(AFRESH)).to_be_visible()
        expect(form.get_by_role("textbox", name="Age")).to_have_value("")
        expect(form.locator(".pg-risk")).to_have_count(0)
        expect(cohort.get_by_role("button", name="Try the simulated example")).to_be_visible()
        form.get_by_role("button", name="OK").click()
        expect(form.get_by_text(AFRESH)).to_have_count(0)


@pytest.mark.parametrize(("name", "label", "texts", "shown"), OVERTYPED)
def test_a_click_straight_after_overtyping_takes_the_new_patient(
    open_page, bare_server, name, label, texts, shown
):
    page = open_page(f"{bare_server}/{name}", permissions=["clipboard-read", "clipboard-write"])
    box, files = page.get_by_role("textbox", name=label), []
    page.on("download", lambda file: files.append(file))
    enter(page, label, texts[0])
    # A slow click outlasts the answer, which may move the button from under the pointer.
    for milliseconds in (0, 700):
        box.fill(texts[1])
        with page.expect_download() as download:
            page.get_by_role("button", name="Printable summary").click(delay=milliseconds)
        printout = download.value.path().read_text(encoding="utf-8")
        assert shown[1] in printout
        assert shown[0] not in printout
        assert download.value.suggested_filename.startswith(name)
        box.fill(texts[0])
        page.get_by_role("button", name="Copy").click(delay=milliseconds)
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == page.locator(".pg-note p").text_content()
        assert shown[0] in copied
    assert len(files) == 2


def test_a_result_for_other_text_cannot_be_printed_and_a_refusal_gives_no_file(
    open_page, bare_server
):
    page, files = open_page(f"{bare_server}/fviii"), []
    page.on("download", lambda file: files.append(file.suggested_filename))
    enter(page, "variant", "R2166X")
    page.get_by_role("textbox", name="variant").fill("no such variant")
    expect(page.locator(".pg-note p")).to_have_css("user-select", "none")
    page.emulate_media(media="print")
    expect(page.locator(".pg-result:visible, .pg-note:visible")).to_have_count(0)
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Printable summary").click()
    expect(page.get_by_text("No result")).to_be_visible()
    enter(page, "variant", "p.Arg2169His")
    with page.expect_download():
        page.get_by_role("button", name="Printable summary").click()
    settle(page)
    assert files == ["fviii-p.Arg2169His.html"]


def test_two_quick_clicks_each_get_the_choices_of_their_moment(open_page):
    with serve(env={"STREAMLIT_SERVER_BASE_URL_PATH": "risk"}) as (address, _):
        page = open_page(
            f"{address}/joint-damage", permissions=["clipboard-read", "clipboard-write"]
        )
        enter(page, "Age", "52")
        with page.expect_download():
            page.get_by_role("button", name="Printable summary").dispatch_event("click")
            joint = page.get_by_role("radiogroup", name="target joint")
            joint.get_by_role("radio", name="Yes").dispatch_event("click")
            page.get_by_role("button", name="Copy").dispatch_event("click")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert "target joint: Yes" in page.evaluate("navigator.clipboard.readText()")
