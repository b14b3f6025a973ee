"""Codings, dates, REDCap and saved mappings, against the same patients written plainly."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import prognostica
from prognostica.api.inputs import read_input
from prognostica.cli import main
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.mapped import apply_mapping
from prognostica.data.mapping import TableMapping, read_mapping
from prognostica.data.parsing import parse_column, parse_table
from prognostica.data.problems import by_field, group_problems
from prognostica.data.redcap import DIFFERING, JOINED, OTHER_EVENT
from prognostica.data.tables import Table
from prognostica.models.conditions import get_condition
from prognostica.models.validation.cohort import cohort_fields
from tests.dashboard import ROOT

CASES, SAVED = ROOT / "tests/fixtures/cases", ROOT / "tests/fixtures/mappings-v1"
DICTIONARY = CASES / "redcap-dictionary.csv"
NAN = np.nan


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def risks(name, table, **options):
    scored = prognostica.score(name, frame(table) if isinstance(table, str) else table, **options)
    return scored["risk"].dropna().tolist()


def parsed(name, table, **options):
    condition = get_condition(name)
    fields = cohort_fields(condition)
    read = read_input(frame(table) if isinstance(table, str) else table, fields, condition, options)
    return parse_table(read.table, fields, read.match)


def column(name, field, cells, header=None):
    table = Table.from_rows(pd.DataFrame({header or field: list(map(str, cells))}))
    return parse_column(table, header or field, get_condition(name).input(field))


@pytest.mark.parametrize(
    ("case", "options", "plain"),
    [
        ("plus-minus", [], "age,steroids\n40,yes\n40,no"),
        ("dates", [], "age,steroids\n65,yes"),
        ("redcap-labels", [], "age,steroids,anti_tnf\n68,yes,no\n68,no,yes"),
        (
            "redcap-raw",
            ["--dictionary", str(DICTIONARY)],
            "age,sex,activity,steroids,anti_tnf\n68,m,severe,yes,no\n30,f,,no,yes",
        ),
    ],
)
def test_a_case_scores_as_its_plain_form_and_keeps_its_cells(capfd, case, options, plain):
    path = CASES / f"{case}.csv"
    assert main(["score", "ibd-covid", str(path), *options]) == 0
    scored, written = frame(capfd.readouterr().out), frame(path.read_text())
    assert [float(risk) for risk in scored["risk"] if risk] == risks("ibd-covid", plain)
    assert list(scored)[: written.shape[1] + 1] == [*written, "risk"]
    assert scored[list(written)].equals(written)


@pytest.mark.parametrize(
    ("case", "name", "columns"), [("coded-1-2", "ibd-covid", 2), ("class-from-0", "ssc", 1)]
)
def test_an_ambiguous_coding_is_asked_about_once_and_no_row_is_guessed(case, name, columns):
    scored = prognostica.score(name, CASES / f"{case}.csv")
    assert scored["risk"].isna().all()
    assert scored["problem"].nunique() == 1
    assert sum("say what each code means" in note for note in scored.attrs["notes"]) == columns


def test_training_stops_at_the_question_that_bars_every_row():
    rows = frame((CASES / "coded-1-2.csv").read_text()).assign(outcome="died")
    with pytest.raises(InputError, match='"steroids": the column is coded 1, 2'):
        prognostica.train("ibd-covid", rows)


def test_a_mapping_answers_the_question_but_half_an_answer_does_not():
    coded = {
        name: {"column": name, "values": {"1": "no", "2": "yes"}}
        for name in ("steroids", "anti_tnf")
    }
    plain = "age,steroids,anti_tnf\n40,n,y\n40,y,n\n40,n,n\n50,y,y"
    assert risks("ibd-covid", CASES / "coded-1-2.csv", mapping={"fields": coded}) == risks(
        "ibd-covid", plain
    )
    half = {"fields": {"who_fc": {"column": "who_fc", "values": {"0": "I"}}}}
    assert risks("ssc", CASES / "class-from-0.csv", mapping=half) == risks(
        "ssc", "mrss,who_fc\n20,I"
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["✓", "✗", "x", ""], [1, 0, 0, NAN]),
        (["yes", "-"], [1, NAN]),
        (["✔️", ""], [1, "only ticks"]),
        (["x", ""], ["tick or a cross", "only ticks"]),
        ([0, 1, 2], ["coded 0, 1, 2"] * 3),
        ([0, 1, 9], [0, 1, "not one of"]),
        ([0, 1] * 50 + [2], [0, 1] * 50 + ["not one of"]),
        ([1] * 100 + [2], ["coded 1, 2"] * 101),
    ],
)
def test_yes_and_no_are_judged_from_the_whole_column(cells, expected):
    for value, cause, right in zip(*column("ibd-covid", "steroids", cells), expected, strict=True):
        if isinstance(right, str):
            assert (right in cause, np.isnan(value)) == (True, True)
        else:
            np.testing.assert_equal((value, cause), (right, ""))


@pytest.mark.parametrize(
    ("name", "field", "cells", "asked"),
    [
        ("ibd-covid", "comorbidities", [0, 1, 0, 2, 3, 9], True),
        ("ibd-covid", "comorbidities", range(10), False),
        ("ibd-covid", "age", [*range(20, 70), 99], True),
        ("ibd-covid", "age", [*range(18, 92), *[99] * 12], True),
        ("ibd-covid", "age", [*range(18, 96), 99], False),
        ("ssc", "mrss", [0, 2, 2, 4, 9], False),
    ],
)
def test_a_lone_nine_is_asked_about(name, field, cells, asked):
    values, causes = column(name, field, cells)
    assert ("stands apart" in causes[-1], np.isnan(values[-1]), causes[0]) == (asked, asked, "")


def test_one_decimal_comma_does_not_turn_a_column_of_points():
    values, causes = column("ibd-covid", "age", ["39.200", "52.125"] * 50 + ["41,5"])
    assert (values[[0, 1, -1]].tolist(), any(causes)) == ([39.2, 52.125, 41.5], False)


def test_a_column_unlike_the_studys_is_asked_about_until_its_unit_is_given():
    raw = np.linspace(40, 160, 20).round(1)
    assert all("give its unit" in c for c in column("joint-damage", "velocity_index", raw)[1])
    assert not any(column("joint-damage", "velocity_index", raw / 4)[1])
    assert not any(column("joint-damage", "velocity_index", raw, "Velocity index (%)")[1])
    months = pd.DataFrame({"age": np.arange(8, 68, 3) * 12})
    assert risks("ibd-covid", months) == []
    converted = {"fields": {"age": {"column": "age", "unit": "months"}}}
    assert risks("ibd-covid", months, mapping=converted) == risks("ibd-covid", months // 12)


def test_a_column_that_the_model_does_not_use_blocks_no_row_but_eligibility_does():
    assert risks("ibd-covid", "age,sex,smoker\n40,1,maybe\n50,2,") == risks(
        "ibd-covid", "age\n40\n50"
    )
    assert risks("joint-damage", "age,fviii_chromogenic\n40,low") == []


def test_a_files_own_labels_and_missing_codes_are_applied():
    table = Table.from_rows(pd.DataFrame({"activity": ["1", "2.0", "8", "3"]}))
    labels = {"activity": {"1": "Severe (admitted)", "2": "Mild", "3": "Other"}}
    table = replace(table, labels=labels, missing={"activity": {"8"}})
    values, causes = parse_column(table, "activity", get_condition("ibd-covid").input("activity"))
    np.testing.assert_array_equal(values, [3, 1, NAN, NAN])
    assert [bool(cause) for cause in causes] == [False, False, False, True]


@pytest.mark.parametrize(
    ("born", "seen", "expected"),
    [
        ("1960-03-02", "2020-03-02 14:30", 60),
        ("1960-03-02", "2020-03-01", 59),
        ("02/03/1960", "25/02/2020", 59),
        ("02/03/1960", "02/25/2020", 60),
        ("2-Mar-1960", "March 2, 2020", 60),
        ("02/03/1960", "01/03/2020", "day or the month first"),
        ("02/03/60", "2020-03-01", "four digits"),
        ("2021-01-01", "2020-03-01", "wrong way round"),
        ("", "2020-03-01", "required"),
    ],
)
def test_an_age_from_dates(born, seen, expected):
    found = parsed("ibd-covid", pd.DataFrame({"DOB": [born], "Date of visit": [seen]}))
    if isinstance(expected, str):
        assert expected in found.problems["cause"].item()
    else:
        assert found.values["age"].item() == expected


def test_follow_up_ends_at_death_or_else_at_last_contact():
    rows = "mrss,onset_date,date_of_death,last_contact_date\n"
    rows += "9,2010-01-01,2012-01-01,2011-01-01\n9,2010-01-01,,2015-01-01"
    assert parsed("ssc", rows).values["follow_up_years"].tolist() == [2, 5]


def test_an_unticked_box_is_no_only_on_a_form_that_was_filled_in():
    rows = frame(
        "Record ID,Age,Drugs (choice=Prednisolone),Drugs (choice=Prednisone),"
        "Drugs (choice=Unknown),Allergies (choice=Infliximab),Complete?\n"
        "1,60,Unchecked,Unchecked,Unchecked,Checked,Complete\n"
        "2,60,Unchecked,Unchecked,Unchecked,Checked,Incomplete\n"
        "3,60,Unchecked,Checked,Unchecked,Checked,Incomplete\n"
        "4,60,Unchecked,Unchecked,Checked,Checked,Complete"
    )
    values = parsed("ibd-covid", rows).values
    np.testing.assert_array_equal(values["steroids"], [0, NAN, 1, NAN])
    assert values["anti_tnf"].isna().all()


def test_a_dictionarys_title_can_rule_a_variable_out():
    mapping = {"dictionary": {"age": {"title": "Age at diagnosis"}, "a2": {"title": "Age (years)"}}}
    assert parsed("ibd-covid", "age,a2\n20,60", mapping=mapping).values["age"].item() == 60


EVENTS = """record_id,redcap_event_name,age,steroids,activity,outcome
1,enrolment,60,,,
1,visit_1,,yes,NASK,
1,visit_2,,,mild,
1,end,,,,died
2,enrolment,40,,,
3,visit_2,,no,,
"""


def test_events_share_what_is_asked_once_and_nothing_else():
    found = parsed("ibd-covid", EVENTS)
    assert found.problems["cause"].tolist() == [JOINED, JOINED, "a value is required"]
    assert found.problems["row"].tolist() == [0, 3, 5]
    np.testing.assert_array_equal(
        found.values.loc[[1, 2, 4], ["age", "steroids", "activity", "outcome"]],
        [[60, 1, NAN, 2], [60, NAN, 1, 2], [40, NAN, NAN, NAN]],
    )
    chosen = parsed("ibd-covid", EVENTS, mapping={"event": "enrolment"})
    assert set(chosen.problems["cause"]) == {OTHER_EVENT}
    np.testing.assert_array_equal(chosen.values.loc[0, ["steroids", "outcome"]], [NAN, 2])


def test_a_value_that_differs_between_instances_is_not_picked():
    rows = "record_id,redcap_repeat_instrument,age,activity,steroids\n"
    rows += "1,visit,60,mild,\n1,drug,,,yes\n1,drug,,,no"
    assert parsed("ibd-covid", rows).problems.query("row == 0")["cause"].item() == DIFFERING


def test_rows_are_not_joined_by_a_first_column_that_is_no_id():
    found = parsed("ibd-covid", "age,steroids,Event Name\n60,yes,a\n60,,b")
    np.testing.assert_array_equal(found.values["steroids"], [1, NAN])
    assert found.problems.empty


def test_an_export_survives_capitals_and_another_order_of_columns():
    rows = frame((CASES / "redcap-raw.csv").read_text())
    edited = rows.iloc[:, ::-1].rename(columns=str.upper)
    found = [risks("ibd-covid", one, dictionary=DICTIONARY) for one in (rows, edited)]
    assert found[0] == found[1]


@given(
    st.lists(
        st.tuples(
            *map(st.sampled_from, ("123", ["a", "b"], ["", "x", "y"], ["", "own"], ["", "no"]))
        ),
        min_size=1,
        max_size=8,
    )
)
def test_every_record_keeps_a_row_and_takes_no_other_records_value(rows):
    headers = ["record_id", "redcap_event_name", "redcap_repeat_instrument", "age", "steroids"]
    cells = pd.DataFrame(rows, columns=headers)
    cells["age"] = cells["age"].mask(cells["age"] == "own", cells["record_id"] + "0")
    table = apply_mapping(
        Table.from_rows(cells), get_condition("ibd-covid").inputs, TableMapping()
    ).table
    kept = table.cells.frame().drop(index=list(table.faults))
    assert (len(table.cells), set(kept["record_id"])) == (len(cells), set(cells["record_id"]))
    assert ((kept["age"] == "") | (kept["age"] == kept["record_id"] + "0")).all()


def test_a_mapping_of_version_one_keeps_its_meaning(capfd):
    found = parsed("ssc", SAVED / "ssc.csv", mapping=SAVED / "ssc.json")
    names = ["mrss", "who_fc", "sex", "age_at_onset", "years_since_onset", "died_5y"]
    expected = [
        [20, 0, 1, 49, 1.5, 0],
        [NAN, 2, 0, 50, 0.5, 1],
        [31, 2, 0, 50, NAN, 0],
        [8, 1, 0, 50, 0.375, 1],
    ]
    np.testing.assert_allclose(found.values[names], expected)
    assert main(["score", "ssc", str(SAVED / "ssc.csv"), "--map", str(SAVED / "ssc.json")]) == 0
    assert "Scored 2 of 4 rows" in capfd.readouterr().err
    mapping = read_mapping((SAVED / "ssc.json").read_bytes())
    assert read_mapping(mapping.to_json().encode()) == mapping


def test_named_columns_may_be_the_mappings_fields():
    named = [
        Field(name, name, Kind.TEXT) for name in ("years_since_onset", "died_5y", "sex", "Haut")
    ]
    table = read_input(SAVED / "ssc.csv", named, None, {"mapping": SAVED / "ssc.json"}).table
    found = [
        parse_column(table, f.name, replace(f, kind=kind))[0]
        for f, kind in zip(named, (Kind.NUMBER, Kind.YES_NO, Kind.TEXT, Kind.NUMBER), strict=True)
    ]
    np.testing.assert_allclose(
        [found[0], found[1], found[3]], [[1.5, 0.5, NAN, 0.375], [0, 1, 0, 1], [20, NAN, 31, 8]]
    )
    rows = pd.DataFrame({"p": [0.1, 0.2, 0.3, 0.4], "vital": [1, 2, 1, 2]})
    mapping = {"fields": {"dead": {"column": "vital", "values": {"1": "no", "2": "yes"}}}}
    for outcome in ("dead", "vital"):
        result = prognostica.validate(
            rows, risk="p", outcome=outcome, mapping=mapping, resamples=200
        )
        assert result.to_dict()["auc"] == 0.75


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a Prognostica mapping"),
        ({"version": 2}, "later release"),
        ({"field": {}}, '"field", which is not one of'),
        ({"fields": {"age": "age"}}, "must be an object"),
        ({"fields": {"age": {"column": "age", "values": {"1": 2}}}}, "an object of texts"),
        ({"fields": {"age": {"column": "Alter"}}}, "does not have"),
        ({"fields": {"age": {"column": "age", "unit": "kg"}}}, "cannot be converted"),
        (
            {"fields": {"steroids": {"column": "steroids", "values": {"1": "oui"}}}},
            "cannot be read",
        ),
    ],
)
def test_a_mapping_that_does_not_fit_is_refused(tmp_path, content, said):
    path = tmp_path / "mapping.json"
    path.write_text(content if isinstance(content, str) else json.dumps({"version": 1} | content))
    with pytest.raises(InputError, match=said):
        prognostica.score("ibd-covid", CASES / "coded-1-2.csv", mapping=path)


def test_an_unrecognised_column_is_told_how_to_be_mapped():
    with pytest.raises(InputError, match=r'The columns are "Alter"\..*--map'):
        prognostica.score("ibd-covid", frame("Alter\n60"))


def test_problems_are_grouped_under_the_users_header():
    fields = get_condition("ibd-covid").inputs
    cells = pd.DataFrame({"Patient age": [*range(20, 3020, 1), "old"]}).astype(str)
    cells.iloc[:2000, 0] = "40"
    mapped = apply_mapping(Table.from_rows(cells), fields, TableMapping())
    found = by_field(parse_table(mapped.table, fields, mapped.match).problems, mapped)
    many, one = group_problems(found, mapped)
    assert (many.column, many.count, "each is outside" in many.cause) == ("Patient age", 1000, True)
    assert str(one) == '"Patient age": "old" is not a number (row 3002).'


@pytest.mark.parametrize(
    "resave",
    [
        str.upper,
        lambda text: text.replace(",", ", "),
        lambda text: text.replace("(", "（").replace(")", "）"),
    ],
)
@pytest.mark.parametrize(("file", "options"), [("raw", {"dictionary": DICTIONARY}), ("labels", {})])
def test_a_resaved_redcap_export_gives_the_same_risks(tmp_path, resave, file, options):
    original = CASES / f"redcap-{file}.csv"
    (tmp_path / "in.csv").write_text(resave(original.read_text(encoding="utf-8")), encoding="utf-8")
    expected = risks("ibd-covid", original, **options)
    assert len(expected) == 2
    assert risks("ibd-covid", tmp_path / "in.csv", **options) == expected


def test_a_mapping_finds_its_columns_in_any_letter_case_and_doubts_a_moved_header(tmp_path):
    text, options = (SAVED / "ssc.csv").read_text(encoding="utf-8"), {"mapping": SAVED / "ssc.json"}
    title, header, rows = text.split("\n", 2)
    (tmp_path / "in.csv").write_text(f"{title}\n{header.upper()}\n{rows}", encoding="utf-8")
    expected = risks("ssc", SAVED / "ssc.csv", **options)
    assert risks("ssc", tmp_path / "in.csv", **options) == expected != []
    (tmp_path / "in.csv").write_text(f"Another title\n{text}", encoding="utf-8")
    with pytest.raises(InputError, match="Is row 2 still the header"):
        risks("ssc", tmp_path / "in.csv", **options)
