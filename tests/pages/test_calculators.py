"""The three calculators' own parts, in Chromium and with no outside sources."""

from playwright.sync_api import expect

from prognostica.components.result import percent
from prognostica.models.conditions import get_condition
from prognostica.models.core.scoring import score_patient
from tests.dashboard import enter, settle


def risk_of(name, **answers):
    condition = get_condition(name)
    return percent(score_patient(condition, answers, condition.load_model()).prediction["risk"])


def click(page, text):
    page.get_by_text(text).click()
    settle(page)


def test_joint_damage_needs_only_an_age_and_refuses_minutes(open_page, bare_server):
    page = open_page(f"{bare_server}/joint-damage")
    enter(page, "Age", "50")
    expect(page.locator(".pg-risk")).to_contain_text(risk_of("joint-damage", age="50"))
    enter(page, "Time to peak", "9.5")
    expect(page.get_by_text("not minutes")).to_be_visible()
    expect(page.locator(".pg-result")).to_have_count(0)
    click(page, "sources and assumptions")
    expect(page.get_by_role("row", name="Target joint")).to_contain_text("Assumed")


def test_the_scoring_aid_feeds_ours_and_the_papers_models(open_page, bare_server):
    page = open_page(f"{bare_server}/ssc")
    click(page, "in the paper's models and in ours")
    click(page, "Score the 17 sites")
    for site in ("Face", "Left fingers"):
        page.get_by_role("radiogroup", name=site).get_by_text("3").click()
        settle(page)
    expect(page.locator(".pg-result")).to_have_count(0)
    click(page, "Score the remaining sites 0")
    expect(page.locator(".pg-risk")).to_contain_text(risk_of("ssc", mrss="6"))
    expect(page.locator(".pg-beside")).to_contain_text("need the class")
    expect(page.locator(".legendtext")).to_have_count(4)
    enter(page, "Age (years)", "60")
    enter(page, "Age at onset", "75")
    expect(page.get_by_text("later than the patient's age")).to_be_visible()
    expect(page.locator(".pg-result")).to_have_count(0)


def test_ibd_shows_its_sources_only_when_asked(open_page, bare_server):
    page = open_page(f"{bare_server}/ibd-covid")
    enter(page, "Age", "55")
    expect(page.locator(".pg-result").last).to_contain_text("not today's absolute risks")
    integrin = page.get_by_role("row", name="Integrin antagonist")
    expect(integrin).to_have_count(0)
    click(page, "Each input's source")
    expect(integrin).to_contain_text("TNF antagonist alone")
    expect(page.get_by_role("listitem").filter(has_text="Budesonide")).to_contain_text("No usable")
    click(page, "How the 5-ASA estimate changed")
    expect(page.get_by_text("No association reported")).to_be_visible()
