"""The viewer in Chromium: pixels, camera, clicks and downloads."""

import io
import json
import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from prognostica.data.sources import viewer_script
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.viewer.binding_sites import load_binding_sites
from tests import dashboard

WITHOUT_WEBGL = """for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
  const getContext = prototype.getContext;
  prototype.getContext = function (kind, ...rest) {
    return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
  };
}"""


@pytest.fixture
def script():
    if viewer_script() is None:
        pytest.skip("needs 3Dmol.js: run `prognostica fetch`")


def drawn(page):
    dashboard.settle(page)
    viewer = page.locator(".pv-viewer")
    expect(viewer).to_have_attribute("aria-busy", "false")
    expect(page.locator(".pv-status")).to_be_empty()
    return viewer


def hues(png):
    """The shares of a picture that are clearly blue, red and green."""
    red, green, blue = np.array(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int).T
    return {
        "blue": ((blue > red + 40) & (blue > green + 10)).mean(),
        "red": ((red > blue + 40) & (red > green + 40)).mean(),
        "green": ((green > red + 40) & (green > blue + 10)).mean(),
    }


def on_stage(page):
    return hues(page.locator(".pv-stage").screenshot())


def assert_severity_colours(shares):
    assert shares["blue"] > 0.005
    assert shares["red"] > 0.0003
    assert shares["green"] < 0.0001


def camera(page):
    rounded = "(_, value) => typeof value === 'number' ? value.toFixed(4) : value"
    return drawn(page).evaluate(f"root => JSON.stringify(root.viewer.stage.camera(), {rounded})")


def colour_by(page, choice):
    page.get_by_role("combobox", name="Colour by").click()
    page.get_by_role("option", name=choice).click()
    expect(page.locator(".pv-heading")).to_contain_text(choice)
    drawn(page)


def search(page, text, name):
    page.get_by_label("Find a residue or variant").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    drawn(page)


def middle(page):
    box = page.locator(".pv-stage").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page):
    x, y = middle(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 20, steps=2)
    page.mouse.up()


def download(page, label):
    with page.expect_download() as pending:
        page.get_by_role("button", name=label).click()
    return pending.value.path().read_bytes()


def click_finds_a_residue(page, name):
    """Centre a residue, deselect it, and pick it again with the mouse."""
    search(page, f"p.{name}", name)
    page.get_by_role("button", name="Back to most sensitive").click()
    expect(page.get_by_role("heading", name="Most sensitive residues")).to_be_visible()
    before = camera(page)
    x, y = middle(page)
    page.mouse.move(x, y)
    expect(page.locator(".pv-tip")).to_contain_text(name)
    page.mouse.click(x, y)
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    assert camera(page) == before


@pytest.mark.usefixtures("script")
def test_the_crystal_is_recoloured_in_place_and_keeps_its_camera(server, open_page):
    page = open_page(f"{server}/structure")
    expect(drawn(page)).to_have_attribute("data-stage", "MolecularStage")
    expect(page.locator(".pv-caption")).to_contain_text("2R7E")
    mean = on_stage(page)
    assert_severity_colours(mean)

    start = camera(page)
    drag(page)
    turned = camera(page)
    assert turned != start
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    mesh = drawn(page).evaluate_handle("root => root.viewer.stage.body.renderedMolObj")
    colour_by(page, "Worst severity")
    assert on_stage(page)["red"] > 2 * mean["red"]
    assert drawn(page).evaluate("(root, m) => root.viewer.stage.body.renderedMolObj === m", mesh)
    assert [url for url in requests if "viewer-assets" in url] == []

    colour_by(page, "Domain")
    whole = on_stage(page)
    assert whole["green"] > 0.003
    page.get_by_role("button", name="C2", exact=True).first.click()
    drawn(page)
    cartoon = on_stage(page)
    assert cartoon["green"] == 0
    page.get_by_text("Surface", exact=True).click()
    drawn(page)
    surface = on_stage(page)
    assert surface["blue"] > 1.3 * cartoon["blue"]
    page.get_by_text("Binding sites").click()
    expect(page.locator(".pv-note")).to_contain_text("membrane")
    assert camera(page) == turned
    assert 0 < on_stage(page)["blue"] < surface["blue"] / 3


@pytest.mark.usefixtures("script")
def test_downloads_and_the_way_to_the_calculator_and_back(server, browser, open_page, tmp_path):
    page = open_page(f"{server}/structure?colour=Worst+severity")
    drawn(page)
    page.get_by_test_id("stPopoverButton").click()
    picture = download(page, "Picture (PNG)")
    molecule = io.BytesIO()
    Image.open(io.BytesIO(picture)).crop((0, 0, 1400, 800)).save(molecule, "png")
    assert_severity_colours(hues(molecule.getvalue()))

    atoms = download(page, "Structure with scores").decode().splitlines()
    carbon = next(line for line in atoms if line[12:26] == " CA  ARG B2150")
    worst = 100 * np.nanmax(load_built_in(F8).risk[2168])
    assert float(carbon[60:66]) == pytest.approx(worst, abs=0.006)
    assert download(page, "All scores").count(b"\n") == 2351 * 19 + 1
    (tmp_path / "page.html").write_bytes(download(page, "py3Dmol page"))
    page.keyboard.press("Escape")
    saved = dashboard.new_user(browser, viewport={"width": 600, "height": 600}, offline=True)
    saved.goto((tmp_path / "page.html").as_uri())
    assert_severity_colours(hues(saved.locator("canvas").screenshot()))
    saved.context.close()

    click_finds_a_residue(page, "Gly2287")
    search(page, "c.6506G>A", "Arg2169")
    page.get_by_role("button", name="His").first.click()
    page.wait_for_url("**/fviii*")
    expect(page.get_by_text("Arg2150His").first).to_be_visible()
    page.locator(".pv-compact").scroll_into_view_if_needed()
    expect(drawn(page).locator(".pv-selected")).to_have_text("Arg2169")
    assert on_stage(page)["blue"] > 0.005
    page.get_by_role("button", name="Explore in 3D").click()
    expect(page.get_by_role("heading", name="Arg2169", exact=True)).to_be_visible()
    drawn(page)
    assert on_stage(page)["blue"] > 0.005
    assert "2169" not in urlsplit(page.url).query


def test_a_bare_clone_draws_the_schematic_in_plotly(bare_server, open_page):
    page = open_page(f"{bare_server}/structure?region=C1")
    expect(drawn(page)).to_have_attribute("data-stage", "SpatialStage")
    expect(page.locator(".pv-caption")).to_contain_text("Schematic")
    expect(page.get_by_role("button", name="Fetch what is missing")).to_be_visible()
    assert_severity_colours(on_stage(page))
    start = camera(page)
    drag(page)
    turned = camera(page)
    assert turned != start
    colour_by(page, "Domain")
    assert on_stage(page)["green"] > 0.003
    assert camera(page) == turned
    assert hues(download(page, "Download as a picture"))["green"] > 0.003
    # Plotly places the labels, so they check our own idea of where each residue is drawn.
    for domain in ("A2", "C2"):
        label = page.locator(".pv-stage .annotation-text", has_text=domain).bounding_box()
        page.mouse.move(label["x"] + label["width"] / 2, label["y"] + label["height"] / 2)
        expect(page.locator(".pv-tip")).to_contain_text(f"{domain} domain")
    page.get_by_role("button", name="Reset the view").click()
    click_finds_a_residue(page, "Phe2219")

    # The middle of C1, which runs from 2039 to 2191.
    page.locator(".st-key-structure_heat_map .nsewdrag").hover(force=True)
    page.locator(".st-key-structure_heat_map .nsewdrag").click(force=True)
    expect(page.get_by_role("heading", name="2115")).to_be_visible()


@pytest.mark.usefixtures("script")
def test_the_schematic_in_3dmol_under_a_base_path(sources, open_page, tmp_path):
    env = {"PROGNOSTICA_SOURCES": str(tmp_path), "STREAMLIT_SERVER_BASE_URL_PATH": "clinic/tools"}
    (tmp_path / viewer_script().name).write_bytes(viewer_script().read_bytes())
    with dashboard.serve(env=env) as (address, _):
        page = open_page(f"{address}/structure", color_scheme="dark")
        expect(drawn(page)).to_have_attribute("data-stage", "MolecularStage")
        expect(page.locator(".pv-caption")).to_contain_text("Schematic")
        assert_severity_colours(on_stage(page))
        click_finds_a_residue(page, "Phe2219")
        for name in ("fviii-crystal.json", "routes.py", "..%2Froutes.py"):
            answer = page.request.get(f"{address}/viewer-assets/{name}")
            assert "ROUTES" not in answer.text()
            assert "ATOM" not in answer.text()

        # The structure arrives, as it would from the fetch button, and the theme changes.
        before = camera(page)
        (tmp_path / "2R7E.pdb").write_bytes((sources / "2R7E.pdb").read_bytes())
        colour_by(page, "Worst severity")
        expect(page.locator(".pv-caption")).to_contain_text("2R7E")
        page.emulate_media(color_scheme="light")
        page.wait_for_function(
            "document.querySelector('.pv-viewer').viewer.scene.background > '#e'"
        )
        assert camera(page) == before
        assert_severity_colours(on_stage(page))


@pytest.mark.parametrize("stage", ["SpatialStage", "FlatStage"])
def test_the_crystal_is_drawn_without_3dmol_and_without_webgl(server, browser, stage):
    page = dashboard.new_user(browser)
    with page.context:
        if stage == "FlatStage":
            page.add_init_script(WITHOUT_WEBGL)
        else:
            page.route("**/3Dmol-min.js", lambda route: route.abort())
        dashboard.visit(page, f"{server}/structure")
        expect(drawn(page)).to_have_attribute("data-stage", stage)
        assert_severity_colours(on_stage(page))
        start = camera(page)
        page.locator(".pv-stage").press("ArrowLeft")
        assert camera(page) != start
        if stage == "FlatStage":
            click_finds_a_residue(page, "Phe2219")
    assert page.outside == []


@pytest.mark.usefixtures("script")
def test_filters_double_clicks_and_the_saved_binding_sites(server, open_page):
    page = open_page(f"{server}/structure?sites=true")
    drawn(page)
    page.get_by_test_id("stPopoverButton").click()
    html = download(page, "py3Dmol page").decode()
    page.keyboard.press("Escape")
    colours = json.loads(re.search(r'"map": (\{.*?\})', html)[1])
    sites = {str(F8.to_legacy(position)) for position in load_binding_sites(F8)}
    darkest = {number: min(bytes.fromhex(colour[1:])) for number, colour in colours.items()}
    in_full = {number for number, part in darkest.items() if part < 170}
    assert in_full
    assert in_full <= sites
    assert "In full colour" in html

    search(page, "Arg612", "Arg612")
    page.get_by_text("Binding sites", exact=True).click()
    page.get_by_role("button", name="C2", exact=True).click()
    page.wait_for_url("**/structure?domains=C2")
    drawn(page)
    assert on_stage(page)["blue"] > 0.005

    cells = page.locator(".st-key-structure_heat_map .nsewdrag")
    cells.hover(force=True, position={"x": 60, "y": 60})
    cells.dblclick(force=True, position={"x": 60, "y": 60}, delay=40)
    page.wait_for_timeout(700)
    dashboard.settle(page)
    expect(page.get_by_role("heading", name="Arg612")).to_be_visible(timeout=1000)
