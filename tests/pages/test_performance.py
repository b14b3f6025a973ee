import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from prognostica.models.conditions import NAMES, get_condition
from tests.dashboard import ROOT, settle

VIEWS = {
    "Overview": "ROC curve",
    "Comparison": "Precision and recall",
    "Threshold": "The trade-off",
    "Drivers": "What moves the risk",
    "The paper's results": "As the paper reported them",
}


@pytest.mark.parametrize("name", NAMES)
def test_every_view_of_every_condition_draws_and_says_what_it_rests_on(name):
    performance = get_condition(name).load_performance()
    views = VIEWS | {
        "Further checks": performance.panels[0].title,
        "Model card": next(iter(performance.model_card)),
    }
    for view, title in views.items():
        app = AppTest.from_file(ROOT / "pages" / "performance.py", default_timeout=120)
        app.query_params.update(condition=name, view=view)
        app.run()
        assert not app.exception
        assert title in [header.value for header in app.header]
        for chart in app.get("plotly_chart"):
            assert ("Simulated" in chart.proto.spec) == bool(performance.study_size)
            assert "validat" not in chart.proto.spec.lower()


def test_a_link_opens_its_condition_and_the_controls_update_the_address(bare_server, open_page):
    page = open_page(f"{bare_server}/performance?condition=ssc")
    expect(page.get_by_text("Our figures are a simulation, not a validation.")).to_be_visible()
    expect(page.locator(".js-plotly-plot .gtitle", has_text="Simulated")).to_have_count(4)
    expect(page.locator(".js-plotly-plot .js-line").first).to_be_visible()

    page.get_by_role("radio", name=get_condition("fviii").short_title).click()
    expect(page.locator(".js-plotly-plot .gtitle", has_text="Real variants")).to_have_count(4)
    page.get_by_role("tab", name="Threshold").click()
    settle(page)
    assert page.url.endswith("/performance?view=Threshold")

    performance = get_condition("fviii").load_performance()
    risk = next(iter(performance.risks.values()))
    percent = round(100 * performance.threshold) + 1
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".pf-matrix caption")).to_contain_text(f"at {percent}%")
    caught = ((risk >= percent / 100) & (performance.outcome == 1)).sum()
    expect(page.locator(".pf-matrix b").first).to_have_text(f"{caught:,}")


def test_drivers_are_drawn_three_ways_and_the_third_follows_the_choice(bare_server, open_page):
    page = open_page(f"{bare_server}/performance?condition=ssc&view=Drivers")
    expect(page.locator(".js-plotly-plot .gtitle", has_text="Simulated")).to_have_count(3)
    label = get_condition("ssc").input("sex").label
    # Scrolling closes an open list, so it must be over before the click.
    page.get_by_role("combobox", name="Driver").scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    page.get_by_role("combobox", name="Driver").click()
    page.get_by_role("option", name=label, exact=True).click()
    expect(page.locator(".js-plotly-plot .xtitle").last).to_have_text(label)


def test_an_unknown_condition_or_view_opens_the_first(bare_server, open_page):
    page = open_page(f"{bare_server}/performance?condition=gout&view=Nothing")
    expect(page.locator(".js-plotly-plot .gtitle", has_text="Real variants")).to_have_count(4)
