import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prognostica.data.errors import InputError
from prognostica.data.export import to_csv, to_excel
from prognostica.data.tables import Table, read_table
from prognostica.models.conditions.f8.paper_data import read_training
from prognostica.models.papers.hemaclass import cleaning
from prognostica.models.papers.hemaclass.activity import Activity, Fault, read_activity
from prognostica.models.papers.hemaclass.cleaning import FIELDS, clean_reports
from prognostica.models.papers.hemaclass.example import example_export


def verdict(numbering=None, **cells):
    table = Table.from_rows([{"variant": "p.Ala20Trp", "one_stage": "12", **cells}])
    return clean_reports(table, numbering).verdicts.iloc[0]


@pytest.mark.parametrize(
    ("text", "percent", "severity"),
    [
        ("<1", 0, "severe"),
        ("< 1 %", 0, "severe"),
        ("<0.5", 0, "severe"),
        ("0,8", 0.8, "severe"),
        ("5e-01", 0.5, "severe"),
        ("1", 1, "moderate"),
        ("5 IU/dL", 5, "moderate"),
        ("2 to 4", 3, "moderate"),
        ("5.1", 5.1, "mild"),
        (">5", 5, "mild"),
        ("<10", 10, "mild"),
        ("<11", 11, "mild"),
        ("10–24", 17, "mild"),
        ("100", 100, "mild"),
    ],
)
def test_an_activity_is_read_as_the_paper_reads_it(text, percent, severity):
    activity = read_activity(text)
    assert (activity.percent, activity.severity) == (percent, severity)


@pytest.mark.parametrize(
    ("fault", "texts"),
    [
        (Fault.AMBIGUOUS, ["0 to 2", "<1 to 2", "<2", "<5", ">1", "4-8", "<40"]),
        (Fault.TOO_HIGH, ["101", ">100", "90-120"]),
        (Fault.NOT_A_NUMBER, ["low", "-3", "2024-01-05", "05-Jan", "0.12 IU/mL", "1 2", "1, 2"]),
    ],
)
def test_an_unusable_activity_names_its_fault(fault, texts):
    assert [read_activity(text) for text in texts] == [fault] * len(texts)


@given(st.integers(0, 1000), st.integers(0, 1000))
def test_a_range_is_kept_only_where_both_ends_agree(first, second):
    ends = [read_activity(f"{end / 10}") for end in (first, second)]
    found = read_activity(f"{first / 10}-{second / 10}")
    if ends[0].severity == ends[1].severity:
        assert found.severity == ends[0].severity
        assert found.percent == pytest.approx((first + second) / 20)
    else:
        assert found is Fault.AMBIGUOUS


@given(st.text("0123456789<>.,- to%", max_size=12) | st.text(max_size=12))
def test_any_text_gives_a_fault_or_a_possible_activity(text):
    found = read_activity(text)
    assert isinstance(found, Fault) or (isinstance(found, Activity) and 0 <= found.percent <= 100)


@pytest.mark.parametrize(
    ("cells", "rule"),
    [
        ({}, ""),
        ({"variant": "p.Ala20Ter"}, cleaning.NOT_MISSENSE),
        ({"variant": "p.Ser19Trp"}, cleaning.NOT_MATURE),
        ({"variant": "p.Cys20Trp"}, cleaning.UNREADABLE),
        ({"one_stage": "N/A"}, cleaning.NO_ACTIVITY),
        ({"one_stage": "", "chromogenic": "3"}, ""),
        ({"chromogenic": "140"}, Fault.TOO_HIGH.value),
        ({"chromogenic": "30"}, ""),
        ({"chromogenic": "3"}, cleaning.DISCREPANT),
        ({"inhibitor": "Not reported"}, cleaning.NO_INHIBITOR),
        ({"inhibitor": "None"}, ""),
        ({"severity": "Mod/Sev"}, cleaning.MIXED_CLASS),
        ({"severity": "non-severe"}, cleaning.MIXED_CLASS),
    ],
)
def test_each_rule_removes_what_it_should(cells, rule):
    assert verdict(**cells)["removed_by"] == rule


def test_the_activity_decides_the_class_and_a_disagreement_is_noted():
    row = verdict(severity="Moderate")
    assert (row["severity"], row["note"]) == ("mild", "Reported as moderate")


def test_a_name_that_fits_both_numberings_is_not_guessed():
    assert verdict(variant="Ile288Trp")["removed_by"] == cleaning.UNREADABLE
    assert verdict("legacy", variant="Ile288Trp")["variant"] == "p.Ile307Trp"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"variant": "p.Ala20Trp", "FVIII:C (IU/mL)": "0.12"}, "is in IU/mL"),
        ({"variant": "p.Ala20Trp", "FVIII:C": "0.12"}, "may be in IU/mL"),
        ({"variant": "p.Ala20Trp", "age": "40"}, "one_stage or chromogenic"),
        ({"id": "7", "FVIII:C": "12"}, "variant or protein"),
    ],
)
def test_an_export_that_would_be_misread_is_refused(row, message):
    with pytest.raises(InputError, match=message):
        clean_reports(Table.from_rows([row]))


def test_an_oversized_export_is_refused():
    rows = pd.DataFrame({"variant": "p.Ala20Trp", "one_stage": ["3"] * (cleaning.MAX_REPORTS + 1)})
    with pytest.raises(InputError, match="limit"):
        clean_reports(Table.from_rows(rows))


def test_the_example_meets_every_rule_and_loses_no_row():
    cleaned = clean_reports(example_export())
    assert min(cleaned.removed.values()) >= 1
    assert len(cleaned.kept) + sum(cleaned.removed.values()) == len(cleaned.audit)
    assert cleaned.audit.iloc[:, 3:].equals(example_export().cells.frame())


@pytest.mark.parametrize(
    "save",
    [to_excel, lambda rows: ("Export\n\n" + rows.to_csv(sep=";", index=False)).encode("utf-16")],
)
def test_the_way_an_export_is_saved_changes_nothing(save):
    table = read_table(save(example_export().cells.frame()), "export", FIELDS)
    assert clean_reports(table).verdicts.equals(clean_reports(example_export()).verdicts)


def test_a_downloaded_verdict_keeps_a_formula_as_text():
    table = Table.from_rows([{"variant": "p.Ala20Trp", "one_stage": "=1+1", "Note": "mine"}])
    saved = pd.read_csv(io.BytesIO(to_csv(clean_reports(table).audit))).iloc[0]
    assert (saved["Note"], saved["Note (yours)"]) == ("'=1+1", "mine")


def test_the_rules_give_the_papers_own_classes(sources):
    theirs = read_training()
    rows = pd.DataFrame({"protein": theirs["Protein_Change"], "activity": theirs["FVIII_Activity"]})
    kept = clean_reports(Table.from_rows(rows.astype(str))).kept
    assert len(kept) >= len(theirs) - 1
    assert (
        kept["severity"].tolist() == theirs["Calculated_Severity"].str.lower()[kept.index].tolist()
    )
