"""A table gives one result, however it is cut up to be read, scored and written."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prognostica import cli
from prognostica.data import delimited, export
from prognostica.models.conditions import get_condition
from prognostica.models.core import scoring
from prognostica.models.validation.examples import example_table


def late_comma(rows):
    ages = ["39,200"] * (len(rows) - 3) + ["41,5"] * 3
    return rows.assign(age=ages)


def late_code(rows):
    return rows.assign(steroids=["1"] * (len(rows) - 9) + ["2"] * 9)


def unusable_start(rows):
    return rows.assign(mrss=rows["mrss"].mask(rows.index < 40, "99"))


def late_column(rows):
    return rows.assign(notes=[""] * (len(rows) - 1) + ['=1+1, "so"'])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("name", "change", "scored"),
    [
        ("joint-damage", late_comma, 300),
        ("ibd-covid", late_code, 0),
        ("ssc", unusable_start, 260),
        ("fviii", late_column, 300),
    ],
)
def test_the_size_of_a_batch_changes_nothing(
    tmp_path, capfd, monkeypatch, name, change, scored, seed
):
    change(example_table(get_condition(name), 300)).to_csv(tmp_path / "in.csv", index=False)

    def run():
        assert cli.main(["score", name, str(tmp_path / "in.csv"), "--explain"]) == 0
        return capfd.readouterr()

    assert (tmp_path / "in.csv").stat().st_size > 6000
    whole, random = run(), np.random.default_rng(seed)
    assert f"Scored {scored} of 300 rows" in whole.err
    monkeypatch.setattr(scoring, "BATCH_ROWS", int(random.integers(15, 40)))
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", int(random.integers(4500, 5500)))
    assert run() == whole


@given(st.lists(st.integers(-(10**6), 10**6) | st.none(), min_size=1))
def test_a_written_share_reads_back_as_it_was(millionths):
    frame = pd.DataFrame({"id": "a", "share": np.array(millionths, dtype=float) / 10**6})
    back = pd.read_csv(io.BytesIO(export.to_csv(frame)))
    np.testing.assert_allclose(back["share"], frame["share"], rtol=1e-14)
