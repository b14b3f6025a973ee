"""Spreadsheets as centres keep them, through the commands."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from prognostica import cli
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.validation.examples import example_table
from prognostica.models.variants.reference import AMINO_ACIDS


@pytest.fixture
def run(tmp_path, capfd, monkeypatch):
    """A command's status, output and errors, with this content saved as the file `in`."""
    monkeypatch.chdir(tmp_path)

    def command(content, *arguments):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli.main(arguments), *capfd.readouterr()

    return command


@pytest.fixture
def score(run):
    def scored(name, content, *options):
        status, output, errors = run(content, "score", name, "in", *options)
        assert status == 0, errors
        return pd.read_csv(io.StringIO(output), dtype=str, keep_default_na=False)

    return scored


@pytest.fixture
def figures(run):
    def measured(content, *arguments):
        status, output, errors = run(content, *arguments, "--json")
        return errors if status else json.loads(output)

    return measured


def validating(outcome):
    return "validate", "in", "--risk", "risk", "--outcome", outcome, "--resamples", "200"


def training(name):
    return "train", name, "in", "-o", "model", "--no-retraining", "--repeats", "1"


@pytest.mark.parametrize(
    ("name", "kept", "clean"),
    [
        (
            "ibd-covid",
            "age,azathioprine,6-MP\n60,no,yes\n60,yes,\n60,no,no\n60,no,\n",
            "age,thiopurine\n60,yes\n60,yes\n60,no\n60,\n",
        ),
        ("ibd-covid", "age,Steroids,prednisone\n60,no,yes\n", "age,steroids\n60,no\n"),
        ("ibd-covid", "age,anti_tnf\n60,Adalimumab\n", "age,anti_tnf\n60,yes\n"),
        ("ibd-covid", "age,drug 1,drug 2\n60,infliximab,azathioprine\n", "age\n60\n"),
        ("ibd-covid", "age,Steroids (ever),Comorbidities (Y/N)\n60,1,1\n", "age\n60\n"),
        ("ibd-covid", "Age (at diagnosis),Age (years)\n20,60\n", "age\n60\n"),
        ("ibd-covid", "age,Steroids (yes=0; no=1)\n60,1\n60,0\n", "age,steroids\n60,n\n60,y\n"),
        ("ibd-covid", "age,Steroids (0: yes 1: no)\n60,1\n60,0\n", "age,steroids\n60,n\n60,y\n"),
        ("ibd-covid", "age,Steroids (within: 1 month)\n60,1\n", "age,steroids\n60,y\n"),
        ("ssc", "mrss,NYHA class\n9,NYHA III\n", "mrss,who_fc\n9,3\n"),
        ("joint-damage", "age,FVIII:C (%)\n30,12%\n", "age\n30\n"),
    ],
)
def test_a_table_as_kept_scores_as_its_clean_form(score, name, kept, clean):
    risks = score(name, kept)["risk"]
    assert risks.all()
    assert risks.tolist() == score(name, clean)["risk"].tolist()


def test_age_at_diagnosis_is_not_taken_for_age(run):
    status, _, errors = run("Age (at diagnosis)\n2\n", "score", "ibd-covid", "in")
    assert (status, "No column is named age" in errors) == (2, True)


def test_a_legend_of_past_and_current_smoking_is_still_matched(run):
    content = "age,Smoker (0=never; 1=past; 2=current)\n60,1\n60,2\n"
    errors = run(content, "score", "ibd-covid", "in")[2]
    assert "Scored 2 of 2" in errors
    assert "as smoker" in errors


def test_score_says_how_it_matched_the_columns(run):
    errors = run("Age,aza,6MP\n60,0,1\n", "score", "ibd-covid", "in")[2]
    assert 'Read "aza" or "6MP" as thiopurine.' in errors


@pytest.mark.parametrize("header", ["FVIII", "FVIII level (%)", "FVIII:C (chromogenic)"])
def test_below_one_in_any_fviii_column_is_severe(score, header):
    scored = score("joint-damage", f"age,{header}\n30,<1\n30,<1%\n")
    assert scored["problem"].str.contains("severe haemophilia").all()


def test_a_cell_formatted_as_a_percentage_is_read_as_shown(score):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Patients")
    formats = [(1.25, "0%"), (0.143, "0.0%"), (25, '0"%"'), (25, r"0\%"), (25, "General")]
    formats += [(1, "0%")]
    for column, header in enumerate(["age", "velocity_index", "fviii_chromogenic"], 27):
        sheet.cell(3, column, header)
    for row, (value, shown) in enumerate(formats, 4):
        sheet.cell(row, 27, 30)
        sheet.cell(row, 28, value).number_format = shown
        sheet.cell(row, 29, 0.07).number_format = "0.00%"
    book.save(stream)
    scored = score("joint-damage", stream.getvalue())
    assert scored["velocity_index"].tolist() == ["125%", "14.3%", "25", "25", "25", "100%"]
    assert set(scored["severity_class"]) == {"Mild"}
    clean = score(
        "joint-damage", "age,velocity_index\n30,125\n30,14.3\n" + "30,25\n" * 3 + "30,100"
    )
    assert scored["risk"].tolist() == clean["risk"].tolist()


def test_a_wrong_unit_from_a_row_of_units_survives_scoring(score):
    once = score("joint-damage", "age,TTP\nyears,min\n30,3\n")
    assert list(once)[:2] == ["age", "TTP (min)"]
    assert "the column is in min" in score("joint-damage", once)["problem"][0]


def test_score_never_writes_over_its_model(run, figures, tmp_path):
    rows = example_table(get_condition("joint-damage"), 100)
    figures(rows, *training("joint-damage"))
    before = (tmp_path / "model").read_bytes()
    assert run(rows, "score", "joint-damage", "in", "--model", "model", "-o", "model")[0] == 2
    assert (tmp_path / "model").read_bytes() == before


@pytest.mark.parametrize("name", NAMES)
def test_the_output_of_score_trains_as_its_input_does(score, figures, name):
    rows = example_table(get_condition(name), 150)
    direct, again = (
        figures(one, *training(name)) for one in (rows, score(name, rows, "--explain"))
    )
    assert (again["n"], again["methods"]) == (direct["n"], direct["methods"])


def covid(*outcomes):
    return pd.DataFrame({"age": np.arange(120) % 61 + 20, "outcome": np.resize(outcomes, 120)})


def test_intensive_care_counts_as_hospital(score, figures):
    rows = covid("Not admitted", "N", "Out-patient", "Hospitalization", "ICU", "Death")
    assert figures(rows, *training("ibd-covid"))["events"] == 60
    assert figures(score("ibd-covid", rows), *validating("outcome"))["events"] == 60


def test_a_whole_category_of_unreadable_outcomes_is_never_trained_around(figures):
    refusal = figures(covid("outpatient", "recovered", "HDU"), *training("ibd-covid"))
    assert "could not be read in 40 rows" in refusal


def followed(header, *lengths):
    return pd.DataFrame({"risk": np.linspace(0.1, 0.9, 8), "died_5y": [0, 0, 0, 1] * 2}).assign(
        **{header: lengths}
    )


@pytest.mark.parametrize("options", [(), ("--event", "1")])
@pytest.mark.parametrize("others", [{}, {"mrss": 5}])
def test_short_follow_up_is_never_survival(figures, options, others):
    rows = followed("follow_up_years", 2, 8, "long", 1, 3, 9, 7, 2).assign(**others)
    found = figures(rows, *validating("died_5y"), *options)
    assert (found["n"], found["events"], found["censored"]) == (7, 2, 2)
    months = followed("follow_up_months", *[24] * 8).assign(**others)
    assert "cannot support a horizon of 5 years" in figures(
        months, *validating("died_5y"), *options
    )


def test_scored_variants_carry_their_verdict_and_whether_they_were_trained_on(score):
    model = get_condition("fviii").load_model()
    low, high = model.grey_zone
    risk = np.where(np.arange(len(model.risk))[:, None] > 1800, model.risk, np.nan)
    kinds = [(risk >= high) & model.in_training, (risk <= low) & ~model.in_training]
    cells = [np.argwhere(kind)[0] for kind in (*kinds, (risk > low) & (risk < high))]
    names = [F8.hgvs_name(row + 1, AMINO_ACIDS[column]) for row, column in cells]
    scored = score("fviii", pd.DataFrame({"variant": [*names, "p.Asp1260Gly", "Inv22"]}))
    assert scored["verdict"].tolist() == ["Severe", "Not severe", "Uncertain", "", "Severe"]
    assert scored["in_training"][[0, 1, 4]].tolist() == ["yes", "no", ""]


def test_carriers_of_one_variant_do_not_narrow_the_interval(score, figures):
    rows = score("fviii", example_table(get_condition("fviii"), 60).drop(columns="patient_id"))
    once, often = (figures(pd.concat([rows] * n), *validating("severity")) for n in (1, 9))
    assert often["auc_high"] - often["auc_low"] > 0.8 * (once["auc_high"] - once["auc_low"])


@pytest.mark.parametrize("header", ["Variant (legacy)", "Protein change (legacy numbering)"])
def test_a_header_that_says_legacy_is_believed(score, header):
    scored = score("fviii", f"{header}\np.Ile288Thr\nIle288Thr\nc.6506G>A\nnot reported\n")
    assert scored["hgvs"].tolist() == ["p.Ile307Thr", "p.Ile307Thr", "p.Arg2169His", ""]


def test_rescoring_reads_the_laboratorys_name_and_not_the_added_one(score):
    once = score("fviii", "genotype\nIle288Thr\n", "--numbering", "legacy")
    assert score("fviii", once, "--numbering", "legacy")["risk"][0] == once["risk"][0]
