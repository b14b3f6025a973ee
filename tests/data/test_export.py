import csv
import io

import openpyxl
import pandas as pd
import pytest

from prognostica.data import export, files
from prognostica.data.errors import InputError
from prognostica.data.tables import read_table

FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", " =1", "\t=1"]
ORDINARY = ["007", "-5", "-", "a,b", 'say "x"', "one\rtwo", "one\ntwo", "None", "http://a.test"]


def test_csv_marks_formulas_as_text_and_leaves_the_rest():
    frame = pd.DataFrame({"=head": FORMULAS + ORDINARY, "risk": -0.25})
    rows = list(csv.reader(io.StringIO(export.to_csv(frame).decode("utf-8-sig"), newline="")))
    assert [row[0] for row in rows] == [f"'{text}" for text in ["=head", *FORMULAS]] + ORDINARY
    assert {row[1] for row in rows[1:]} == {"-0.25"}


def test_excel_keeps_text_as_text_and_numbers_as_numbers():
    texts = [*FORMULAS, "{=1+1}", "007", "http://a.test"]
    content = export.to_excel(pd.DataFrame({"note": texts, "risk": 0.25}))
    _, *rows = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [(note.value, note.data_type) for note, _ in rows] == [(text, "s") for text in texts]
    assert {risk.value for _, risk in rows} == {0.25}


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*out\.csv"):
        files.write_file(tmp_path / "absent" / "out.csv", b"x")


def test_excel_keeps_characters_that_xml_cannot():
    texts = ["a\x01b", "one\rtwo", "_x000D_", " <&> "]
    table = read_table(export.to_excel(pd.DataFrame({"note": texts})), "f", ())
    assert table.cells["note"].tolist() == texts
