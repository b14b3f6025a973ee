import csv
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prognostica.data import tables
from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.limits import Limits
from prognostica.data.parsing import parse_table
from prognostica.data.tables import read_table

FIELDS = (
    Field("age", "Age", Kind.NUMBER, "years", 0, 110, required=True, aliases=("edad",)),
    Field("smoker", "Current smoker", Kind.YES_NO),
    Field("peak_time", "Time to peak", Kind.NUMBER, "ratio", 0.5, 4, wrong_units=("min",)),
)
CLEAN = "id,age,smoker,peak_time\n007,45,yes,1.5\nMuñoz,30.5,no,\n"
EXPECTED = [[45, 1, 1.5], [30.5, 0, np.nan]]


def parse(content):
    table = read_table(content.encode() if isinstance(content, str) else content, "f", FIELDS)
    return table, parse_table(table, FIELDS, match_columns(list(table.cells.columns), FIELDS))


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


ROWS = [["id", "Age", "smoker", "peak_time"], ["007", 45, True, 1.5], ["Muñoz", 30.5, False, None]]
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "three decimals": CLEAN.replace(",", ";").replace(".5", ",500"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Clinic export, by age\nAge\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "labels": CLEAN.replace("age,smoker,peak_time", " AGE (years),Current smoker?,Time to peak"),
    "alias": CLEAN.replace("age", "Edad"),
    "unit suffix": CLEAN.replace("age", "age_in_years"),
    "units row": CLEAN.replace("\n", "\n,years,,(ratio)\n", 1),
    "units in cells": CLEAN.replace("45", "45 yrs"),
    "coded": CLEAN.replace("smoker", "Smoker (1=no; 2=yes)")
    .replace(",yes", ",2")
    .replace(",no", ",1"),
    "workbook": workbook(notes=[["Read me"]], data=[["Title"], [], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_the_same(way):
    table, parsed = parse(SAVED[way])
    np.testing.assert_array_equal(parsed.values.to_numpy(), EXPECTED)
    assert parsed.problems.empty
    assert table.cells["id"].tolist() == ["007", "Muñoz"]
    assert table.cells.shape == (2, 4)


@pytest.mark.parametrize(
    "content", ["Title\n\nage\n1\n\n2\n", workbook(a=[["Title"], [], ["age"], [1], [], [2]])]
)
def test_rows_are_numbered_as_a_spreadsheet_shows_them(content):
    assert parse(content)[0].lines.tolist() == [4, 6]


def test_a_single_column_with_decimal_commas_is_not_split():
    assert parse("age\n45,5\n30\n")[1].values["age"].tolist() == [45.5, 30]


def test_a_row_with_a_stray_separator_is_kept_and_barred():
    table, parsed = parse("age,smoker\n45,5,yes\n30,no\n")
    assert table.cells.frame().iloc[0].tolist() == ["45", "5", "yes"]
    assert set(parsed.problems["row"]) == {0}
    assert "more cells than the header" in parsed.problems["cause"][0]


def test_a_closing_row_of_averages_is_not_a_patient():
    assert parse("id,age\n1,40\n2,50\nMean,45\n")[1].problems["row"].tolist() == [2]


@pytest.mark.parametrize(
    "header", ["age,Time to peak (min)", "age,peak_time_min", "Age (months),x", "age,x\nmonths,"]
)
def test_a_column_in_another_unit_gives_no_value(header):
    problems = parse(f"{header}\n30,3\n")[1].problems
    assert "the column is in m" in problems["cause"].item()


def test_other_sheets_are_mentioned():
    assert '"first"' in parse(workbook(first=ROWS, second=ROWS))[0].notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"age\n", "no rows"),
        (b"name,weight\nx,70\n", "No column is named age"),
        (b"age,AGE\n1,2\n", "could both be age"),
        (b"age,age\n1,2\n", "could both be age"),
        (b'age,note\n1,"open\n2,b\n', "quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "other than text"),
        (SAVED["workbook"][:900], "damaged"),
        (b"age" + b",x" * 600 + b"\n1\n", "500 columns"),
    ],
)
def test_an_unreadable_file_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse(content)


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="1,000,000 rows"):
        parse(b"age\n" + b"1\n" * (tables.MAX_ROWS + 1))


def test_a_small_workbook_that_unpacks_past_the_limit_is_refused():
    stream = io.BytesIO(SAVED["workbook"])
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 3_000_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(stream.getvalue(), "f", FIELDS, limits=Limits(unpacked=2_000_000))


@given(
    notes=st.lists(
        st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), min_size=1
    ),
    separator=st.sampled_from(",;\t|"),
)
def test_any_text_comes_through_untouched(notes, separator):
    stream = io.StringIO(newline="")
    csv.writer(stream, delimiter=separator).writerows([("age", "note"), *((1, n) for n in notes)])
    assert parse(stream.getvalue())[0].cells["note"].tolist() == notes


@settings(max_examples=300)
@given(
    st.sampled_from([CLEAN.encode(), SAVED["workbook"]]),
    st.floats(0, 1),
    st.binary(max_size=12),
    st.integers(0, 12),
)
def test_damage_gives_a_message_or_values_in_range(content, where, inserted, removed):
    at = int(where * len(content))
    try:
        _, parsed = parse(content[:at] + inserted + content[at + removed :])
    except InputError:
        return
    readable = parsed.values.drop(parsed.problems["row"])
    assert readable["age"].between(0, 110).all()
