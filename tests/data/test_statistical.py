"""SAS files and compressed SPSS files. The SAS pair holds invented rows, written by ReadStat."""

import gzip
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

import prognostica
from prognostica.data.errors import InputError

SAS = Path(__file__).parents[1] / "fixtures" / "sas"
CLEAN = pd.DataFrame(
    {
        "age": [45.5, 70, 28],
        "steroids": ["yes", "no", ""],
        "activity": ["remission", "severe", "moderate"],
    }
)


@pytest.fixture
def sas(tmp_path):
    for packed in SAS.iterdir():
        (tmp_path / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return tmp_path / "patients.sas7bdat", tmp_path / "formats.sas7bcat"


def risks(table, **options):
    return prognostica.score("ibd-covid", table, **options)["risk"].tolist()


def test_a_sas_file_takes_its_labels_from_its_catalogue(sas):
    patients, catalogue = sas
    assert risks(patients, dictionary=catalogue) == risks(CLEAN)
    alone = prognostica.score("ibd-covid", patients)
    assert alone["ID"].tolist() == ["007", "008", "009"]
    assert alone["risk"].isna().all()


def test_a_catalogue_is_no_table_and_a_damaged_one_is_named(sas):
    patients, catalogue = sas
    with pytest.raises(InputError, match="it is a SAS catalogue"):
        risks(catalogue)
    catalogue.write_bytes(catalogue.read_bytes()[:200])
    with pytest.raises(InputError, match=r"formats\.sas7bcat: it is damaged"):
        risks(patients, dictionary=catalogue)


def test_a_compressed_spss_file_brings_its_labels_and_missing_codes(tmp_path):
    pyreadstat.write_sav(
        CLEAN.assign(steroids=[1, 2, 9]),
        tmp_path / "in.zsav",
        compress=True,
        variable_value_labels={"steroids": {1: "Yes", 2: "No"}},
        missing_ranges={"steroids": [9]},
    )
    assert risks(tmp_path / "in.zsav") == risks(CLEAN)
