"""What each calculator must and must not say, from the text of a table."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from prognostica.data.columns import match_columns
from prognostica.data.tables import read_table
from prognostica.models.conditions import get_condition
from prognostica.models.conditions.ssc.registry.cohort import simulate as simulate_registry
from prognostica.models.conditions.ssc.registry.paper_models import load_paper_models
from prognostica.models.core.outcomes import read_outcomes, table_fields
from prognostica.models.core.scoring import score_patient, score_table
from prognostica.models.validation.time_column import with_follow_up

NAN = np.nan
DRUGS = ("steroids", "thiopurine", "anti_tnf", "anti_integrin", "il12_23", "jak_inhibitor")
TYPICAL = {
    "joint-damage": {"age": 40, "target_joint": 0, "time_to_peak": 1.5, "velocity_index": 25},
    "ssc": {"mrss": 10, "who_fc": 1, "subset": 1, "age_at_onset": 50, "years_since_onset": 0}
    | dict.fromkeys(("sex", "pulmonary_fibrosis", "pah"), 0)
    | dict.fromkeys(("cardiac_involvement", "renal_crisis"), 0),
    "ibd-covid": {"age": 40, "comorbidities": 0, "activity": 0} | dict.fromkeys(DRUGS, 0),
}


def score(name, text):
    condition = get_condition(name)
    table = read_table(text.encode(), "patients.csv", condition.inputs)
    return score_table(condition, table, condition.load_model()).results


def predict(name, **options):
    """The typical patient with every combination of these values, the last varying fastest."""
    rows = pd.DataFrame(itertools.product(*options.values()), columns=list(options))
    return (
        get_condition(name).load_model().predict(pd.DataFrame(TYPICAL[name] | dict(rows.items())))
    )


def odds_ratio(name, **pair):
    return np.exp(np.diff(logit(predict(name, **pair)["risk"]))).item()


def width(results):
    return (logit(results["risk_high"]) - logit(results["risk_low"])).to_numpy()


@pytest.mark.parametrize(("name", "share"), [("joint-damage", 35 / 84), ("ibd-covid", 633 / 2709)])
def test_the_average_is_the_studys(name, share):
    assert get_condition(name).load_model().average == pytest.approx(share, abs=1e-6)


@pytest.mark.parametrize("name", TYPICAL)
def test_only_inputs_with_a_published_effect_move_the_risk(name):
    condition = get_condition(name)
    for field in condition.fields:
        ends = (0, len(field.choices) - 1) if field.choices else (field.minimum, field.maximum)
        moves = predict(name, **{field.name: ends})["risk"].nunique() > 1
        assert moves == (field.name in TYPICAL[name]), field.name


@pytest.mark.parametrize("name", TYPICAL)
def test_a_blank_lies_between_its_answers_and_widens_the_interval(name):
    condition = get_condition(name)
    for field in condition.fields:
        averaged = not field.required and field.name != "years_since_onset"
        if field.name in TYPICAL[name] and averaged:
            ends = (0, len(field.choices) - 1) if field.choices else (field.minimum, field.maximum)
            results = predict(name, **{field.name: (NAN, TYPICAL[name][field.name], *ends)})
            assert results["risk"][2:].min() < results["risk"][0] < results["risk"][2:].max()
            assert width(results)[0] > width(results)[1], field.name


@pytest.mark.parametrize("name", TYPICAL)
def test_every_teaching_example_has_a_result(name):
    condition = get_condition(name)
    for answers in condition.examples.values():
        assert set(answers) <= {field.name for field in condition.inputs}
        assert score_patient(condition, answers, condition.load_model()).prediction


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("joint-damage", "age\n11.9", "under 12"),
        ("joint-damage", "age,sex\n30,F", "only males"),
        ("joint-damage", "age,severity\n30,severe", "severe haemophilia"),
        ("joint-damage", "age,FVIII-CHR\n30,<1", "severe haemophilia"),
        ("joint-damage", "age,FVIII-CLOT,FVIII-CHR\n30,0.5,2", "severe haemophilia"),
        ("joint-damage", "age,fviii_one_stage\n30,41", "above 40"),
        ("joint-damage", "age,fviii_one_stage,fviii_chromogenic\n30,30,41", "above 40"),
        ("joint-damage", "age,prophylaxis\n30,Y", "prophylaxis"),
        ("joint-damage", "age,inhibitor\n30,1", "inhibitor"),
        ("joint-damage", "age,anticoagulant,antiplatelet\n30,no,yes", "antiplatelet"),
        ("joint-damage", "age,TTP\n30,9.5", "not minutes"),
        ("joint-damage", "age,Time to peak (min)\n30,3", "not minutes"),
        ("joint-damage", "age,Velocity index (nM/min)\n30,25", "not nM/min"),
        ("joint-damage", "age,velocity_index\n30,25 nM/min", "not nM/min"),
        ("joint-damage", "age,velocity_index\n30,0.25", "fraction"),
        ("ssc", "mrss\n52", "outside the range"),
        ("ssc", "mrss,who_fc\n5,0", "not one of"),
        ("ssc", "mrss,age\n5,17", "under 18"),
        ("ssc", "mrss,Disease duration (years)\n5,5", "past that"),
        ("ssc", "mrss,age,age_at_onset\n30,60,75", "later than the patient's age"),
        ("ssc", "mrss,age,age_at_onset\n30,60,35", "over five years ago"),
        ("ssc", "mrss,age,age_at_onset,years_since_onset\n9,60,59,4", "does not agree"),
        ("ssc", "mrss,subset\n34,limited", "cannot reach"),
        ("joint-damage", "age,severity,fviii_one_stage\n30,mild,4", "does not agree"),
        ("joint-damage", "age,severity,fviii_chromogenic\n30,mild,5", "does not agree"),
        ("joint-damage", "age,severity,FVIII,FVIII-CHR\n30,moderate,12,6", "does not agree"),
        ("ibd-covid", "age,covid_confirmed\n40,no", "tested positive"),
    ],
)
def test_there_is_no_risk_outside_the_group_or_for_wrong_units_or_contradictions(name, text, cause):
    (row,) = score(name, text).itertuples()
    assert np.isnan(row.risk)
    assert cause in row.problem


@pytest.mark.parametrize(
    ("name", "clean", "typed"),
    [
        (
            "joint-damage",
            "age,time_to_peak,velocity_index\n40,1.7,19",
            "Age,TTP ratio,VI (%)\n40,1.7,19%",
        ),
        ("ssc", "mrss,who_fc\n9,II\n9,III\n9,III", "mRSS,WHO-FC\n9,class 2\n9,4\n9,iv"),
        (
            "ibd-covid",
            "age,sex,ibd_type,comorbidities,smoker\n40,male,CD,3,no\n40,male,UC,0,yes",
            "Age,Gender,Diagnosis,Comorbidities,Smoking\n40,M,Crohn’s,3+,ex\n40,m,IBD-U,None,current",
        ),
    ],
)
def test_usual_spellings_give_the_same_risk(name, clean, typed):
    assert score(name, clean)["risk"].notna().all()
    assert score(name, typed).equals(score(name, clean))


def test_severity_follows_the_chromogenic_assay_and_discrepancy_the_ratio():
    rows = ["10,5", "10.1,5", "2,5.1", "2.5,5", "60,20", "12,", ",40", ","]
    text = "\n".join(["fviii_one_stage,fviii_chromogenic,age", *(f"{row},30" for row in rows)])
    results = score("joint-damage", text)
    assert results["risk"].notna().all()
    assert results["severity_class"].tolist() == [
        *("Moderate", "Moderate", "Mild", "Moderate", "Mild", "Needs the chromogenic assay"),
        *("Mild", ""),
    ]
    flags = [text.partition(":")[0] for text in results["assay_discrepancy"]]
    assert flags == ["No", "Yes", "Yes", "No", "Yes", "", "", ""]


def test_joint_damage_uses_the_stated_effects_and_shows_their_uncertainty():
    assert odds_ratio("joint-damage", age=(32, 44)) == pytest.approx(1.079**12, rel=0.01)
    assert odds_ratio("joint-damage", target_joint=(0, 1)) == pytest.approx(5, rel=0.02)
    without, with_one = width(predict("joint-damage", target_joint=(0, 1)))
    assert with_one > np.log(25)
    # The interval around 35 of 84, with no predictor at all.
    assert without > 2 * 1.96 * np.sqrt(1 / 35 + 1 / 49)
    young, middle, old = width(predict("joint-damage", age=(12, 40, 65)))
    assert min(young, old) > 1.5 * middle


def test_joint_damage_is_monotone_and_levels_off():
    risks = predict(
        "joint-damage",
        age=np.linspace(12, 110, 30),
        time_to_peak=np.linspace(0.5, 3.5, 25),
        velocity_index=np.geomspace(200, 1, 25),
    )["risk"].to_numpy()
    grid = risks.reshape(30, 25, 25)
    assert all(np.diff(grid, axis=axis).min() > -1e-12 for axis in range(3))
    assert predict("joint-damage", age=(65, 110))["risk"].nunique() == 1


def test_sclerosis_risk_never_falls_as_either_input_rises():
    grid = predict("ssc", who_fc=(0, 1, 2, NAN), mrss=range(52))["risk"].to_numpy().reshape(4, 52)
    assert np.diff(grid).min() > -1e-12
    assert np.diff(grid[:3], axis=0).min() > 0
    assert grid.max() < 0.95


def test_the_papers_models_split_the_class_where_it_does():
    first, second = load_paper_models().values()
    assert (first[1] == first[2]).all()
    assert (first[0] < first[1]).all()
    assert (second[0] == second[1]).all()
    assert (second[1] < second[2]).all()
    patients = simulate_registry(20_000, 9).astype(int)
    for table in (first, second):
        assert table[patients["who_fc"], patients["mrss"]].mean() == pytest.approx(0.18, abs=0.01)


def test_survivors_count_until_last_seen_or_the_horizon():
    condition = get_condition("ssc")
    rows = ["alive,11", "no,5", "no,4.9", "dead,2.5", "yes,8", "no,"]
    text = "\n".join(
        ["died_5y,Follow-up (years),mrss,years_since_onset", *(f"{r},9,1" for r in rows)]
    )
    table = read_table(text.encode(), "cohort.csv", table_fields(condition))
    match = match_columns(list(table.cells.columns), table_fields(condition))
    found = with_follow_up(read_outcomes(condition, table, match), condition.outcome, table, match)
    np.testing.assert_equal(found["event"].tolist(), [0, 0, 0, 1, NAN, NAN])
    assert found["time"][:4].tolist() == [5, 5, 4.9, 2.5]
    assert score("ssc", text)["risk"].notna().all()


def test_ibd_outcomes_sum_to_one_and_age_never_protects():
    results = predict(
        "ibd-covid",
        comorbidities=(NAN, 0, 3),
        activity=(NAN, 0, 3),
        steroids=(0, 1),
        age=range(111),
    )
    shares = results[["p_outpatient", "p_recovered", "p_died"]]
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(results["risk"], 1 - results["p_outpatient"])
    assert (shares.round(6) > 0).all(axis=None)
    for column in ("risk", "p_died"):
        assert np.diff(results[column].to_numpy().reshape(-1, 111)).min() > -1e-9


def test_ibd_age_alone_gives_the_papers_rows():
    results = score("ibd-covid", "age\n15\n25\n35\n45\n55\n65")
    seen = np.array([0.06, 0.10, 0.15, 0.21, 0.30, 0.45])
    errors = np.sqrt(seen * (1 - seen) / [296, 649, 634, 508, 470, 274])
    assert (abs(results["risk"] - seen) < 2 * errors).all()
    assert results["p_died"].tolist() == pytest.approx([0, 0, 0, 0, 0.02, 0.07], abs=0.02)


def test_ibd_follows_the_larger_study_and_widens_a_carried_over_effect():
    assert 1.7 < odds_ratio("ibd-covid", steroids=(0, 1)) < 2.1
    assert 1.1 < odds_ratio("ibd-covid", thiopurine=(0, 1)) < 1.3
    assert odds_ratio("ibd-covid", activity=(0, 1)) == 1
    without, on_steroids = width(predict("ibd-covid", steroids=(0, 1)))
    assert on_steroids**2 - without**2 > np.log(2.91 / 1.25) ** 2
