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


def test_the_three_outcomes_are_rounded_alike_everywhere():
    condition = get_condition("ibd-covid")
    model = condition.load_model()
    for age in range(5, 100, 3):
        answers = {"age": str(age), "steroids": "yes", "ibd_type": "CD"}
        account = Account(condition, model, score_patient(condition, answers, model))
        noted = re.findall(r"(?:Outpatient|recovered|Died): <?(\d+)%", account.note_line())
        for view in (account.card_html(), account.printout_html()):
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
    for view in (account.card_html(), account.note_line(), account.printout_html()):
        assert f"not counted in the risk ({named})" in view
    required = dict([next(iter(answers.items()))])
    assert "not counted" not in account_of(name, **required).note_line()


def test_an_assumed_value_is_called_so():
    note = account_of("ssc", mrss="9", age="72", years_since_onset="2").note_line()
    assert "Age at onset: taken as 70 years" in note
    assert "The remaining 3 years" in note
