import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from prognostica import cli
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.validation.examples import example_table
from tests.models.metrics.test_metrics import simulate

OUTCOME, RISK = simulate(80)
RISK = RISK.round(3)
COLUMNS = ("--risk", "risk", "--outcome", "died")


@pytest.fixture
def validate(tmp_path, capsys):
    """The JSON for a table or a file's text, or the one line of a refusal."""

    def run(content, *options):
        path = tmp_path / "cohort.csv"
        path.write_text(
            content if isinstance(content, str) else content.to_csv(index=False), "utf-8"
        )
        status = cli.main(
            ["validate", str(path), "--json", "--resamples", "100", *COLUMNS, *options]
        )
        out, error = capsys.readouterr()
        if status:
            assert (status, out, error.count("\n")) == (2, "", 1)
        return error if status else json.loads(out)

    return run


def table(risk=RISK, no="0", yes="1", header="risk"):
    return pd.DataFrame({header: risk, "died": np.where(OUTCOME, yes, no)})


def assert_right(found):
    assert (found["n"], found["events"]) == (80, OUTCOME.sum())
    assert found["auc"] == pytest.approx(roc_auc_score(OUTCOME, RISK))
    assert found["brier"] == pytest.approx(brier_score_loss(OUTCOME, RISK))


PERCENTS = (100 * RISK).round(1)
SIGNED = [f"{value} %" for value in PERCENTS]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (table(), ()),
        (table(no="No", yes=" YES"), ()),
        (table(no="FALSE", yes="TRUE"), ()),
        (table(no="0.0", yes="1.0"), ()),
        (table(no="Alive", yes="Dead"), ()),
        (table(no="Good", yes="Poor"), ("--event", "poor")),
        (table(no="Good", yes="Poor"), ("--non-event", "Good")),
        (table(no="1", yes="2"), ("--event", "2", "--non-event", "1")),
        (table(no="2", yes="1").rename(columns={"died": "Died (1=yes, 2=no)"}), ()),
        (table(no="2", yes="1").rename(columns={"died": "Died (alive=2, dead=1)"}), ()),
        (table().rename(columns={"died": "Died (0=good, 1=poor)"}), ("--event", "1")),
        (table(SIGNED), ()),
        (table(PERCENTS, header="Risk (%)"), ()),
        (table(PERCENTS), ("--percent",)),
        ("Audit\n\n" + table().to_csv(sep=";", decimal=",", index=False), ()),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)
def test_usual_spellings_give_the_same_figures(validate, content, options):
    assert_right(validate(content, *options))


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (table([41.7, *RISK[1:]]), (), "on line 2, but a risk runs from 0 to 1"),
        (table(header="risk (%)"), (), "nothing above 1"),
        (table([*SIGNED[:-1], "0.5"]), (), "other values with a % sign"),
        (table([-0.5, *RISK[1:]]), (), "cannot be a risk"),
        (table(no="1", yes="2"), (), "--event"),
        (table(no="Good", yes="Poor"), (), '"Good", "Poor"'),
        (table(), ("--event", "dead"), 'No row of "died" holds "dead"'),
        (table(), ("--event", "1", "--non-event", "1.0"), "both"),
        (table(), ("--risk", "score"), 'No column is named "score"'),
        (table(), ("--risk", "died"), "different columns"),
        (table(), ("--threshold", "20"), "write 0.2"),
        (table(), ("--resamples", "999999999"), "100,000"),
        (table(no="", yes="not reported"), (), "No row has both"),
        ("risk,risk,died\n0.1,0.2,1\n", (), "could both be"),
        ("", (), "Cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_doubt_is_refused_with_its_cause(validate, content, options, words):
    assert words in validate(content, *options)


def test_rows_left_out_are_counted_by_reason(validate):
    extra = "0.9,\n0.9,not reported\n0.9,maybe\n,1\nhigh,1\n"
    found = validate(table().to_csv(index=False) + extra)
    assert_right(found)
    assert (found["rows"], found["left_out"]) == (85, 5)
    assert found["left_out_reasons"] == {
        "outcome blank or not reported": 2,
        "outcome could not be read": 1,
        "no risk given": 1,
        "risk could not be read": 1,
    }


def test_a_slip_of_the_pen_is_not_taken_as_no(validate):
    content = table(no="Good", yes="Poor").to_csv(index=False) + "0.9,Pooor\n"
    assert_right(validate(content, "--event", "Poor"))


def test_a_row_of_totals_is_no_patient(validate):
    assert_right(validate(table().to_csv(index_label="row") + "Total,31.5,33\n"))


def test_another_studys_outcomes_are_not_read_as_a_conditions(validate):
    content = table(no="recovered", yes="died").rename(columns={"died": "outcome"}).assign(age=50)
    assert "--event" in validate(content, "--outcome", "outcome")
    content["outcome"] = np.arange(80) % 3
    assert "--event" in validate(content, "--outcome", "outcome")


def test_repeated_ids_widen_the_intervals(validate):
    copies = pd.concat([table().assign(patient=np.arange(80))] * 9)
    together, apart = validate(copies), validate(copies.assign(patient=np.arange(720)))
    assert together["auc_low"] == pytest.approx(validate(table())["auc_low"], abs=0.03)
    assert apart["auc_low"] == pytest.approx(together["auc_low"], abs=0.03)
    assert "640 rows are identical" in " ".join(apart["notes"])
    assert (
        validate(copies.rename(columns={"patient": "who"}), "--id", "who")["auc_low"]
        == (together["auc_low"])
    )


def test_a_studys_code_in_every_row_is_no_patient_id(validate):
    found = validate(table().assign(study_id=["SSC-1"] * 79 + [""]))
    assert "not used as a patient ID" in found["notes"].pop()
    assert found == validate(table())


def score(name, rows, tmp_path):
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert cli.main(["score", name, str(tmp_path / "rows.csv"), "-o", str(tmp_path / "o.csv")]) == 0
    return (tmp_path / "o.csv").read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_the_output_of_score_validates_directly(validate, tmp_path, name):
    outcome = get_condition(name).outcome
    content = score(name, example_table(get_condition(name)), tmp_path)
    found = validate(content, "--outcome", outcome.field.name)
    rows = pd.read_csv(io.StringIO(content)).dropna(subset="risk")
    rows = rows[rows[outcome.field.name].isin([*outcome.events, *outcome.non_events])]
    assert found["n"] == len(rows) > 50
    events = rows[outcome.field.name].isin(outcome.events)
    assert found["auc"] == pytest.approx(roc_auc_score(events, rows["risk"]))
    assert "simulated" in found["cautions"][0]
    assert found["conclusions"] == []


def test_a_living_patient_followed_briefly_counts_for_that_time(validate):
    rows = table().rename(columns={"died": "died_5y"}).assign(mrss=10, follow_up_years=3)
    rows.loc[(OUTCOME == 0) & (np.arange(80) > 20), "follow_up_years"] = 8
    found = validate(rows, "--outcome", "died_5y")
    assert (found["left_out"], found["censored"]) == (0, (OUTCOME[:21] == 0).sum())


def test_variants_that_the_model_learned_from_are_reported_apart(validate, tmp_path):
    from prognostica.models.variants.reference import AMINO_ACIDS

    model = get_condition("fviii").load_model()
    cells = [*np.argwhere(model.in_training)[6:36], *np.argwhere(model.risk > 0)[-900::45]]
    known = sum(model.in_training[tuple(cell)] for cell in cells)
    variants = [f"HGVS {F8.hgvs_name(row + 1, AMINO_ACIDS[column])}" for row, column in cells]
    rows = pd.DataFrame({"variant": variants, "severity": ["mild", "severe"] * 25})
    scored = pd.read_csv(io.StringIO(score("fviii", rows, tmp_path)))
    found = validate(scored, "--outcome", "severity")
    assert f"trained on the variants in {known} of these rows" in found["notes"][-1]
    assert f"the {50 - known} new to it" in found["notes"][-1]
    severe = scored["severity"] == "severe"
    assert found["brier"] == pytest.approx(brier_score_loss(severe, scored["held_out_risk"]))
    older = validate(scored.drop(columns="held_out_risk"), "--outcome", "severity")
    assert older["n"] == 50 - known


def test_the_text_form_reads_plainly(prognostica, tmp_path):
    (tmp_path / "one.csv").write_text("risk,died\n0.2,no\n0.4,no\n0.3,\n")
    result = prognostica("validate", tmp_path / "one.csv", *COLUMNS)
    text = " ".join(result.stdout.split())
    assert (result.returncode, result.stderr) == (0, "")
    assert "Left out 1: outcome blank or not reported (line 4)." in text
    assert "AUC Not estimable" in text
    assert "Brier score 0.100 (no interval)" in text
    assert "No one here had the outcome" in text
