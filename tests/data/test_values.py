import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prognostica.data.fields import Field, Kind, Level
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.data.values import parse_answers

LEVEL = Field("level", "FVIII", Kind.NUMBER, "IU/dL", 0, 2000, assay_limit=1)
COUNT = Field("count", "Count", Kind.INTEGER, minimum=0, maximum=51, words=(("none", 0),))
FLAG = Field("flag", "Flag", Kind.YES_NO)
GRADE = Field(
    "grade",
    "Grade",
    Kind.CHOICE,
    levels=tuple(Level(str(n), f"Class {r}", (r,)) for n, r in enumerate(["I", "II", "III"], 1)),
)


def read(field, *texts):
    return parse_column(Table.from_rows([{"x": text} for text in texts]), "x", field)


@pytest.mark.parametrize(
    ("field", "texts", "expected"),
    [
        (LEVEL, ["12.5", "12,5", " 12.50 ", "12.5 IU/dL", "1.25e1", "１２.５", "+12.5"], 12.5),
        (LEVEL, ["", "NA", "n/a", "#N/A", "Not reported", "-", "?"], np.nan),
        (LEVEL, ["1,234.5"], 1234.5),
        (COUNT, ["7", "07", "7.0", "7,0"], 7),
        (COUNT, ["None", "0"], 0),
        (FLAG, ["Yes", "Y", "1", "1.0", "TRUE", "yes."], 1),
        (FLAG, ["No", "n", "0", "False", "None"], 0),
        (GRADE, ["II", "ii", "2", "2.0", "class ii"], 1),
    ],
)
def test_usual_spellings(field, texts, expected):
    values, causes = read(field, *texts)
    np.testing.assert_array_equal(values, expected)
    assert not any(causes)


@pytest.mark.parametrize(
    ("field", "text"),
    [
        *[
            (LEVEL, t)
            for t in [
                "1,234",
                "<5",
                ">40",
                "10-20",
                "0.12 IU/mL",
                "inf",
                "4²",
                "1e999",
                "-1",
                "1.2.3",
                "5+",
            ]
        ],
        *[(COUNT, t) for t in ["7.5", "52", "1/2", "2024-01-02", "<1"]],
        *[(FLAG, t) for t in ["-1", ".1", "2", "yes?", "yes/no", "10", "<1", "(1)", "§"]],
        *[(GRADE, t) for t in ["I-II", "I/II", "1-2", "0", ">II", "2+"]],
    ],
)
def test_doubtful_values_are_problems(field, text):
    values, causes = read(field, text)
    assert np.isnan(values[0])
    assert text in causes[0]


def test_below_the_assay_limit_is_under_one_and_not_unknown():
    values, _ = read(LEVEL, "<1", "< 1", "<1 IU/dL")
    assert ((values > 0) & (values < 1)).all()


def test_a_point_among_decimal_commas_is_not_guessed():
    values, causes = read(LEVEL, "1,5", "1,250", "1.250")
    assert values[:2].tolist() == [1.5, 1.25]
    assert "thousands" in causes[2]


@given(st.decimals(0, 2000, places=2), st.sampled_from(".,"))
def test_numbers_survive_either_decimal_mark(number, mark):
    assert read(LEVEL, str(number).replace(".", mark))[0][0] == float(number)


@given(
    st.text("0123456789.,-+e<% yI", max_size=7) | st.text(max_size=7),
    st.sampled_from([LEVEL, COUNT, FLAG, GRADE]),
)
def test_a_form_and_a_file_agree(text, field):
    values, causes = read(field, text)
    typed, problems = parse_answers({field.name: text}, [field])
    np.testing.assert_array_equal(values[0], typed[field.name])
    assert causes[0] == problems.get(field.name, "")
