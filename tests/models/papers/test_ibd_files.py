from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prognostica.data.errors import InputError
from prognostica.data.export import to_csv, to_excel
from prognostica.models.papers.ibd_covid import state_file
from prognostica.models.papers.ibd_covid.associations import check_varied
from prognostica.models.papers.ibd_covid.registry import registry_summary
from prognostica.models.papers.ibd_covid.sampler import draw
from prognostica.models.papers.ibd_covid.summary_file import as_table, read_summary

HEADER = "feature,level,outpatient,recovered,died\n"
ROWS = "Age,Young,90,9,1\nAge,Old,20,20,10\nDrug,None,60,9,3\nDrug,Unknown,50,20,8\n"
TEN_STATES = "".join(f"{code},{count}\n" for count, code in enumerate(list(state_file.STATES)[:10]))


def summary(text):
    return as_table(read_summary(text.encode(), "table.csv"))


def counts(text):
    return state_file.read_counts(text.encode(), "states.csv")


@pytest.mark.parametrize("write", [to_csv, to_excel])
def test_the_example_table_reads_back_unchanged(write):
    example = as_table(registry_summary())
    assert as_table(read_summary(write(example), "example")).equals(example)


def test_a_table_laid_out_as_in_a_journal_reads_as_a_plain_one():
    journal = (
        "Table 2;;;;;\nCharacteristic;Category;N;OP;H-D;H-R\nOverall;;150;110;11;29\nAge;;;;;\n"
        ";Young;100;90;1;9\n;Old;50;20;10;20\n;Total;150;110;11;29\n"
        "Drug;None;72;60;3;9\n;Unknown;78;50;8;20\nTotal;;150;110;11;29\n"
    )
    assert summary(journal).equals(summary(HEADER + ROWS))
    assert summary(journal)["level"].tolist() == ["Young", "Old", "None", "Unknown"]


@pytest.mark.parametrize("shares", ["90%,9%,1%", "90,9,1", "0.9,0.09,0.01"])
def test_shares_are_turned_into_counts(shares):
    levels = ("Age,Young", "Age,Old", "Drug,No", "Drug,Yes")
    rows = "".join(f"{level},{shares},200\n" for level in levels)
    table = summary(HEADER.replace("\n", ",n\n") + rows)
    np.testing.assert_allclose(table.iloc[:, 2:], [[180, 18, 2]] * 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            HEADER + "Age,A,90,9,1\nAge,B,50,40,10\nSex,F,80,15,5\nSex,M,70,20,10\n",
            "look like shares",
        ),
        (HEADER + ROWS.replace("20,20,10", "40%,40%,20%"), "Row 4: .* like shares"),
        (HEADER + "A,a,90,9,1\nA,b,50,40,10\nB,a,80,15,5\nB,b,70,20,5\n", "Row 5: .* like shares"),
        (HEADER + ROWS.replace("90,9,1", "90,9,-1"), "Row 2, died"),
        (HEADER + ROWS.replace("90,9,1", "90,,1"), "Row 2, recovered: a value is required"),
        (HEADER + ROWS.replace("90,9,1", "90.5,9,1"), "Row 2"),
        (HEADER + ROWS + "age,old,1,1,1\n", "Row 6 repeats"),
        (HEADER + ROWS + "Sex,Male,1,1,1\n", '"Sex" needs 2'),
        (HEADER + ROWS + "Sex,F,1,1,0\nSex,M,1,1,0\n", 'the outcome "Died"'),
        (HEADER + "".join(f"F{at // 2},L{at},5,2,1\n" for at in range(26)), "2 to 12 features"),
        (HEADER.replace("recovered", "hospitalised") + ROWS, "No column is named recovered"),
        (HEADER.replace("\n", ",n\n") + ROWS.replace("\n", ",150\n"), "add up to the row's"),
        (HEADER + "Overall,All,1,1,1\n", "features"),
    ],
)
def test_a_table_that_could_be_misread_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        summary(text)


@settings(max_examples=40)
@given(
    st.integers(0, 19), st.sampled_from(["", "0", "x", "Total", "1e9", "5%", "Outcome", "?", "Age"])
)
def test_any_one_wrong_cell_gives_a_message_or_a_table_that_can_be_sampled(position, text):
    cells = np.array([row.split(",") for row in ROWS.split()], dtype=object)
    cells.flat[position] = text
    with suppress(InputError):
        table = read_summary((HEADER + "\n".join(map(",".join, cells))).encode(), "table.csv")
        assert draw(table, 50, 0).notna().all(axis=None)


def test_a_sample_without_deaths_is_refused():
    rare = read_summary(
        (HEADER + ROWS.replace("90,", "90000000,").replace("60,", "90000000,")).encode(),
        "table.csv",
    )
    with pytest.raises(InputError, match="Draw more patients"):
        check_varied(draw(rare, 1000, 0))


def test_states_are_read_by_name_or_code_and_a_blank_is_not_zero():
    read = counts(f"State,Cases\n{TEN_STATES}ND,7\n new york ,8\nOhio,\nDC,3\nTotal,63\n")
    assert read.cases[["Alabama", "North Dakota", "New York"]].tolist() == [0, 7, 8]
    assert len(read.cases) == 12
    assert read.set_aside == ("DC", "Total")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"state,cases\n{TEN_STATES}Alabama,4\n", "Row 12: Alabama appears twice"),
        (f"state,cases\n{TEN_STATES}Ontario,4\n", 'Row 12: "Ontario"'),
        (f"state,cases\n{TEN_STATES}Ohio,2.5\n", "Row 12: .* not a whole number"),
        (f"state,cases (per 100000)\n{TEN_STATES}", "Row 2"),
        ("state,cases\nOhio,4\n", "10 states or more"),
        (f"state,deaths\n{TEN_STATES}", "No column is named cases"),
    ],
)
def test_bad_counts_by_state_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        counts(text)


def test_the_blank_table_names_the_states_that_are_ranked(sources):
    from prognostica.models.papers.ibd_covid.states import health_measures

    assert sorted(state_file.template()["state"]) == health_measures().index.tolist()


def test_features_that_count_different_patients_are_refused():
    table = "feature,level,outpatient,recovered,died\nSex,F,250,200,50\nSex,M,250,200,50\n{}"
    with pytest.raises(InputError, match='"Sex" has 500 of 1,000, but "Age" has 2,300 of 2,800'):
        read_summary(table.format("Age,Young,1500,100,10\nAge,Old,800,300,90").encode(), "a.csv")
    few_unknown = table.format("Age,Young,300,100,10\nAge,Old,170,280,85")
    assert read_summary(few_unknown.encode(), "a.csv").size == 1000
