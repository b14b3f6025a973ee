"""Files that are easily misread in silence. Every patient comes out, exactly once."""

import csv
import datetime
import io
import random
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

import prognostica
from prognostica import cli
from prognostica.data import delimited
from prognostica.data.errors import InputError
from prognostica.data.tables import read_file, read_table
from prognostica.models.conditions import get_condition
from prognostica.models.core import grid, scoring
from prognostica.models.validation.examples import example_table

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
FIELDS = get_condition("ibd-covid").inputs


def read(content, **choices):
    return read_table(
        content.encode() if isinstance(content, str) else content, "f", FIELDS, **choices
    )


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def risks(name, **columns):
    return prognostica.score(name, pd.DataFrame(columns))["risk"].tolist()


def test_a_patients_drugs_do_not_make_her_the_header():
    table = read_file(CASES / "header-unrecognised.xlsx", FIELDS)
    assert table.cells["Hosp No"].tolist() == [f"K0{number}" for number in range(1, 8)]
    assert (table.header_row, table.notes) == (2, ("Skipped 1 row above the header in row 2.",))
    unnumbered = read("Who,How old,Drug,Other\na,old,none,none\nb,old,Infliximab,Azathioprine\n")
    assert unnumbered.cells["Who"].tolist() == ["a", "b"]


def test_the_sheet_and_the_header_row_can_be_chosen():
    book = book_of([["age"], [1]])
    for row in (["age", "sex"], ["years old", "m or f"], [40, "m"]):
        (book["Second"] if "Second" in book else book.create_sheet("Second")).append(row)
    assert read(saved(book)).sheet == "Second"
    assert read(saved(book), sheet="Sheet").cells["age"].tolist() == ["1"]
    table = read(saved(book), header_row=2)
    assert (table.sheets, table.headers) == (("Sheet", "Second"), ("years old", "m or f"))
    with pytest.raises(InputError, match='Its sheets are "Sheet", "Second"'):
        read(saved(book), sheet="Third")
    with pytest.raises(InputError, match='in the sheet "Sheet", row 9 is empty'):
        read(saved(book), sheet="Sheet", header_row=9)
    assert read("note\n" * 70 + "a;b\n1;2\n", header_row=71).cells["b"].tolist() == ["2"]


def test_two_rows_of_headers_are_one_header(tmp_path):
    expected = risks(
        "ibd-covid", age=68, steroids=["y", "n"], anti_tnf=["n", "y"], activity=["severe", "mild"]
    )
    as_text = tmp_path / "two.csv"
    as_text.write_text(
        "Patient,Age,Medication,,Disease\n,,Steroids,Anti-TNF,Activity\n"
        "a,68,yes,no,severe\nb,68,no,yes,mild\n"
    )
    for path in (CASES / "two-header-rows.xlsx", as_text):
        assert prognostica.score("ibd-covid", path)["risk"].tolist() == expected
        assert read_file(path, FIELDS, header_row=1).headers == read_file(path, FIELDS).headers


def test_a_first_patient_without_an_age_is_not_part_of_the_header():
    table = read("id,age,drug,other\na,,infliximab,azathioprine\nb,40,,\n")
    assert table.cells["id"].tolist() == ["a", "b"]


def test_a_merged_cell_holds_for_every_row_that_it_covers():
    cells = read_file(CASES / "merged-cells.xlsx", FIELDS).cells
    assert cells.frame().to_numpy().tolist() == [
        ["a", "68", "yes", "severe"],
        ["a", "69", "yes", "mild"],
    ]


def test_a_formula_that_was_never_calculated_is_not_zero_or_blank(tmp_path):
    book_of([["id", "mrss", "who_fc"], ["a", "=15+15", 3], ["b", 30, 3]]).save(tmp_path / "f.xlsx")
    for path in (CASES / "uncalculated-formula.xlsx", tmp_path / "f.xlsx"):
        scored = prognostica.score("ssc", path)
        assert scored["risk"].isna().tolist() == [True, False]
        assert "uncalculated formula" in scored["problem"][0]
        assert "cell B2" in " ".join(scored.attrs["notes"])


def test_rows_of_averages_get_no_risk():
    scored = prognostica.score("joint-damage", CASES / "summary-rows.xlsx")
    assert scored["risk"].notna().tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("rows", "summaries"),
    [
        (["A,p,40", "A,Subtotal,40", *["B,q,50"] * 20], [1]),
        (["Max,,40", "Ann,,50", "Mean,,45", "SD,,7", "Max,,50"], [2, 3, 4]),
        (["Ann,,50", "Max,,40"], []),
        (["Total colectomy,a,40", "p1,average,50", "Meany,,30"], []),
    ],
)
def test_summary_rows_are_told_from_patients(rows, summaries):
    assert sorted(read("\n".join(["who,what,age", *rows])).faults) == summaries


def test_an_unlabelled_average_is_known_by_its_formula():
    assert list(read(saved(book_of([["age"], [4], [6], ["=AVERAGE(A2:A3)"]]))).faults) == [2]


def test_hidden_rows_are_read_and_counted():
    book = book_of([["age"], [1], [2], [3]])
    for row in (3, 4, 9):
        book.active.row_dimensions[row].hidden = True
    table = read(saved(book))
    assert (len(table.cells), "2 rows that the sheet hides" in table.notes[0]) == (3, True)


def test_numbers_and_dates_come_back_as_they_went_in(tmp_path):
    row = [
        44.5,
        "007",
        "12",
        12,
        datetime.datetime(2026, 2, 2, 9, 30),
        datetime.time(8),
        True,
        0.25,
    ]
    book = book_of([["age", *"bcdefgh"], row])
    book.active["H2"].number_format = "0%"
    book.save(tmp_path / "in.xlsx")
    typed = ["1234567890123456", 44, datetime.datetime(2026, 2, 2)]
    for path, expected in ((tmp_path / "in.xlsx", row), (CASES / "typed-cells.xlsx", typed)):
        assert cli.main(["score", "joint-damage", str(path), "-o", str(tmp_path / "o.xlsx")]) == 0
        _, found = openpyxl.load_workbook(tmp_path / "o.xlsx").active.values
        assert list(found[: len(expected)]) == expected
        assert 0 < found[len(expected)] < 1


def test_the_older_format_has_percentages_dates_and_merged_and_hidden_rows():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Clinic")
    for column, name in enumerate(["id", "age", "level", "visit"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 0, 0, "a")
    sheet.write(1, 1, 40)
    sheet.write(2, 1, 41)
    sheet.write(1, 2, 1.25, xlwt.easyxf(num_format_str="0%"))
    sheet.write(2, 3, datetime.date(2026, 2, 2), xlwt.easyxf(num_format_str="DD/MM/YY"))
    sheet.row(2).hidden = True
    table = read(saved(book))
    assert table.cells.frame().to_numpy().tolist() == [
        ["a", "40", "125%", ""],
        ["a", "41", "", "2026-02-02"],
    ]
    assert "1 row that the sheet hides" in table.notes[0]


def test_spss_brings_its_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame(
        {"age": [45.3, 999, np.nan], "sex": [1, 2, 9], "seen": [datetime.date(2026, 2, 2)] * 3}
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "f.sav",
        variable_value_labels={"sex": {1: "Female", 2: "Male"}},
        missing_ranges={"age": [{"lo": 900, "hi": 1000}], "sex": [9]},
    )
    table = read_file(tmp_path / "f.sav", FIELDS)
    assert table.cells.frame().iloc[0].tolist() == ["45.3", "1", "2026-02-02"]
    assert table.cells["age"].tolist() == ["45.3", "999", ""]
    assert table.labels == {"sex": {"1": "Female", "2": "Male"}}
    assert table.missing == {"age": {"999"}, "sex": {"9"}}
    with pytest.raises(InputError, match="damaged"):
        read((tmp_path / "f.sav").read_bytes()[:300])


def test_stata_and_sas_are_read(tmp_path):
    frame = pd.DataFrame({"age": np.float32([45.3, np.nan]), "sex": np.int8([1, 2])})
    frame.to_stata(tmp_path / "f.dta", write_index=False, value_labels={"sex": {2: "Male"}})
    pyreadstat.write_xport(frame, tmp_path / "f.xpt")
    stata, sas = (read_file(tmp_path / name, FIELDS) for name in ("f.dta", "f.xpt"))
    assert stata.labels == {"sex": {"2": "Male"}}
    for table in (stata, sas):
        assert table.cells.frame().to_numpy().tolist() == [["45.3", "1"], ["", "2"]]


def lines(count, notes):
    return "id,note,age\n" + "".join(f"p{at},{notes.get(at, 'x')},40\n" for at in range(count))


def test_an_unclosed_quote_is_reported_on_its_own_line():
    with pytest.raises(InputError, match="on line 12 is not closed"):
        read(lines(3000, {10: '"about five', 2000: '"fine, thanks"'}))
    with pytest.raises(InputError, match="on line 12 takes in the rows down to line 202"):
        read(lines(300, {10: '"about five', 200: 'scar of 6"'}))


def test_two_ditto_marks_in_one_row_shift_no_cell():
    assert read('a,b,c,age\nx,",",40\n').cells.frame().iloc[0].tolist() == ["x", '"', '"', "40"]


@pytest.mark.parametrize("seed", range(40))
def test_every_row_of_text_comes_out_once(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", chance.choice([1600, 1 << 20]))
    mark, ending = chance.choice(",;\t|"), chance.choice(["\n", "\r\n", "\r"])
    notes = ["", "plain", '"', f"a{mark} b", "two\nlines", 'a 6" scar', '"quoted"', "é", mark]
    names = chance.sample(["id", "age", "note", "more"], 4)
    stream, expected = io.StringIO(newline=""), []
    stream.write(f"Clinic list{ending}" * chance.randrange(3) + mark.join(names) + ending)
    for number in range(chance.randrange(1, 200)):
        row = {"id": f"p{number}", "age": "40", "note": chance.choice(notes), "more": "x"}
        expected.append([row[name] for name in names])
        if row["note"] == '"':
            stream.write(mark.join(expected[-1]) + ending)
        else:
            line = io.StringIO()
            csv.writer(line, delimiter=mark).writerow(expected[-1])
            stream.write(line.getvalue()[:-2] + mark * (chance.random() < 0.02) + ending)
        stream.write(ending * (chance.random() < 0.05))
    table = read(stream.getvalue())
    assert table.cells.frame().to_numpy().tolist() == expected
    assert not table.faults


@pytest.mark.parametrize("seed", range(6))
def test_every_row_is_scored_once_whatever_the_formats_and_batches(seed, tmp_path, monkeypatch):
    chance = random.Random(seed)
    ages = ["old"] * 9 + [chance.choice([30, 55.5, 70, None, "?!"]) for _ in range(30)]
    rows = [["id", "age"], *([f"p{at}", age] for at, age in enumerate(ages))]
    source, output = tmp_path / "in", tmp_path / ("out.xlsx" if seed % 2 else "out.csv")
    if seed % 3:
        book_of([["Title"], [], *rows]).save(source)
    else:
        source.write_text(pd.DataFrame(rows).to_csv(index=False, header=False))
    whole = prognostica.score("ibd-covid", source, explain=True)
    monkeypatch.setattr(scoring, "BATCH_ROWS", chance.randrange(5, 10))
    pd.testing.assert_frame_equal(prognostica.score("ibd-covid", source, explain=True), whole)
    assert cli.main(["score", "ibd-covid", str(source), "--explain", "-o", str(output)]) == 0
    written = pd.read_excel(output, engine="openpyxl") if seed % 2 else pd.read_csv(output)
    assert written["id"].tolist() == [row[0] for row in rows[1:]]
    assert list(written) == list(whole)
    np.testing.assert_array_equal(written["risk"], whole["risk"])
    assert (written["risk"].isna() == written["problem"].notna()).all()


def test_explanations_remembered_from_earlier_batches_are_the_same(monkeypatch):
    rows = example_table(get_condition("ssc"), 300)
    whole = prognostica.score("ssc", rows, explain=True)
    monkeypatch.setattr(scoring, "BATCH_ROWS", 70)
    monkeypatch.setattr(grid, "_WORTH_REMEMBERING", 0)
    pd.testing.assert_frame_equal(prognostica.score("ssc", rows, explain=True), whole)


def test_spss_is_scored_by_its_labels_and_not_by_its_missing_codes(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"age": [68, 68, 68, 99], "steroids": [1, 2, 9, 1]}),
        tmp_path / "f.sav",
        variable_value_labels={"steroids": {1: "No", 2: "Yes"}},
        missing_ranges={"age": [99], "steroids": [9]},
    )
    expected = risks("ibd-covid", age=[68, 68, 68, None], steroids=["no", "yes", "", "no"])
    found = prognostica.score("ibd-covid", tmp_path / "f.sav")["risk"]
    np.testing.assert_array_equal(found, expected)
    assert found.isna().tolist() == [False, False, False, True]
