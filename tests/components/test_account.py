"""The card, the note and the printout tell one story."""

import re

import pytest

from prognostica.components.account import Account
from prognostica.models.conditions import get_condition
from prognostica.models.core.scoring import score_patient


def account_of(name, **answers):
    condition = get_condition(name)
    model = condition.load_model()
    return Account(condition, model, score_patient(condition, answers, model))


def words(html):
    return " ".join(re.sub("<[^>]+>", " ", html).split())


def test_the_three_outcomes_are_rounded_alike_everywhere():
    condition = get_condition("ibd-covid")
    model = condition.load_model()
    for age in range(5, 100, 3):
        answers = {"age": str(age), "steroids": "yes", "ibd_type": "CD"}
        account = Account(condition, model, score_patient(condition, answers, model))
        noted = re.findall(r"(?:Outpatient|recovered|Died): <?(\d+)%", account.note_line())
        for view in ("".join(account.card), account.printout_html()):
            assert re.findall(r"</i><b>(?:&lt;)?(\d+)</b>", view)[::-1] == noted
        assert len(noted) == 3


@pytest.mark.parametrize(
    ("name", "answers", "named"),
    [
        ("ssc", {"mrss": "9", "anaemia": "yes"}, "Anaemia: Yes"),
        ("ibd-covid", {"age": "40", "smoker": "yes"}, "Current smoker: Yes"),
        ("joint-damage", {"age": "40", "lag_time": "2"}, "Lag time: 2 × reference"),
    ],
)
def test_a_finding_that_did_not_count_is_named(name, answers, named):
    account = account_of(name, **answers)
    for view in ("".join(account.card), account.note_line(), account.printout_html()):
        assert f"not counted in the risk ({named})" in view
    required = dict([next(iter(answers.items()))])
    assert "not counted" not in account_of(name, **required).note_line()


def test_an_assumed_value_is_called_so():
    note = account_of("ssc", mrss="9", age="72", years_since_onset="2").note_line()
    assert "Age at onset: taken as 70 years" in note
    assert "The remaining 3 years" in note


def test_a_wide_interval_leads_and_names_the_input_that_would_narrow_it():
    vague = account_of("joint-damage", age="45")
    assert words(vague.card.headline).startswith("Joint damage on ultrasound 11% to 92%")
    assert "anywhere from 11 to 92" in vague.card.meaning
    assert "Entering Time to peak would narrow it most" in words(vague.card.meaning)
    assert vague.note_line().startswith("Too uncertain for one figure.")
    firm = account_of(
        "joint-damage", age="45", time_to_peak="1.8", velocity_index="14", target_joint="no"
    )
    assert "uncertain" not in "".join(firm.card) + firm.note_line()
    known = {"time_to_peak": "1.5", "velocity_index": "27", "target_joint": "yes"}
    assert "No further input" in account_of("joint-damage", age="30", **known).card.meaning


@pytest.mark.parametrize("name", ["joint-damage", "ssc", "ibd-covid"])
def test_the_note_carries_the_main_caveats_and_jargon_stays_in_the_help(name):
    account = account_of(name, age="50", mrss="9")
    for view in (account.note_line(), words("".join(account.card)), account.printout_html()):
        assert "not tested on real patients" in view
    assert account.condition.caveats[0] in account.note_line()
    outside_help = re.sub("<details.*</details>", "", "".join(account.card))
    assert not re.search("SHAP|Before any|averaged over", outside_help)


def test_ibd_names_its_years_and_gives_the_level_of_later_cohorts():
    account = account_of("ibd-covid", age="70", comorbidities="1", activity="mild")
    risk = account.patient.prediction["risk"]
    # 12 of 141 and 17 of 402 later, against 633 of 2,709.
    odds = risk / (1 - risk) * (29 / 514) / (633 / 2076)
    later = f"vaccinated cohorts, by our assumption: {odds / (1 + odds):.0%} (95% interval"
    assert "Hospitalisation or death in 2020–21" in account.card.headline
    for view in (account.card.meaning, account.note_line(), account.printout_html()):
        assert later in words(view)
