"""A raw REDCap export, from upload to report without being edited."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import prognostica
from prognostica.models.conditions import get_condition
from prognostica.models.validation.examples import example_table
from tests import dashboard
from tests.pages.test_cohort_in_browser import click, download, open_step

DICTIONARY = """field_name,form_name,field_type,field_label,select_choices_or_calculations
record_id,baseline,text,Record ID,
dob,baseline,text,Date of birth,
sex,baseline,radio,Sex,"1, Female | 2, Male"
vdate,visit,text,Visit date,
act,visit,dropdown,Disease activity,"1, Remission|2, Mild|3, Moderate|4, Severe|999, Not reported"
meds,visit,checkbox,Medication,"1, Steroids | 2, Anti-TNF"
out,end,radio,COVID-19 outcome,"1, Home | 2, Ward | 3, Died"
"""


def redcap_export(count):
    """Patients written plainly, and the same as REDCap exports them: two rows for each."""
    names = ["age", "sex", "activity", "steroids", "anti_tnf", "outcome"]
    plain = example_table(get_condition("ibd-covid"), count)[names]
    plain["age"] = plain["age"].astype(float).astype(int)
    plain[["steroids", "anti_tnf"]] = plain[["steroids", "anti_tnf"]].replace("", "no")

    def coded(name, *levels):
        return plain[name].map({level: str(code) for code, level in enumerate(levels, 1)})

    ids = [f"zq{number:04d}" for number in range(count)]
    records = {
        "record_id": ids,
        "dob": (2020 - plain["age"]).astype(str) + "-03-02",
        "sex": coded("sex", "female", "male"),
        "out": coded("outcome", "outpatient", "recovered", "died"),
    }
    visits = {
        "record_id": ids,
        "redcap_repeat_instrument": "visit",
        "redcap_repeat_instance": "1",
        "vdate": "2020-06-15",
        "act": coded("activity", "remission", "mild", "moderate", "severe").fillna("999"),
        "meds___1": np.where(plain["steroids"] == "yes", "1", "0"),
        "meds___2": np.where(plain["anti_tnf"] == "yes", "1", "0"),
        "visit_complete": "2",
    }
    rows = pd.concat([pd.DataFrame(records), pd.DataFrame(visits)]).sort_index(kind="stable")
    return plain, rows[[*list(visits)[:3], "dob", "sex", *list(visits)[3:], "out"]]


def choose(page, label, option):
    dashboard.choose(page, page.get_by_role("combobox", name=label), option)


def test_a_raw_export_goes_from_upload_to_report(open_page, bare_server, tmp_path):
    plain, rows = redcap_export(600)
    export, dictionary = tmp_path / "export.csv", tmp_path / "dictionary.csv"
    rows.to_csv(export, index=False)
    dictionary.write_text(DICTIONARY)

    page = open_page(f"{bare_server}/cohort")
    choose(page, "Condition", "COVID")
    dashboard.settle(page)
    page.locator("input[type=file]").set_input_files(export)
    expect(page.get_by_text("This looks like a raw REDCap export")).to_be_visible()
    dashboard.settle(page)
    expect(page.get_by_role("button", name="Next: score")).to_have_count(0)
    page.locator("input[type=file]").first.set_input_files(dictionary)
    expect(page.get_by_text("600 of 600 rows can be scored")).to_be_visible()
    dashboard.settle(page)

    click(page, "Fix")
    at_home = (plain["outcome"] == "outpatient").sum()
    choose(page, re.compile(f"Home.* in {at_home} rows"), "Outpatient")
    choose(page, "Ward", "Hospitalised and recovered")
    click(page, "Apply")
    expect(page.get_by_text("600 of those have a known outcome")).to_be_visible()
    mapping = download(page, "Save the mapping", tmp_path / "mapping.json")
    click(page, "Next: score every row")
    scores = pd.read_csv(download(page, "Scores (CSV)", tmp_path / "scores.csv"))
    open_step(page, "Report")
    report = download(page, "Download the report", tmp_path / "report.html").read_text()
    assert "600 real patients" in report

    expected = prognostica.score("ibd-covid", plain)["risk"].tolist()
    assert scores["risk"].dropna().tolist() == expected
    assert list(scores)[: rows.shape[1] + 1] == [*rows, "risk"]
    # The saved mapping needs no dictionary beside it.
    assert (
        prognostica.score("ibd-covid", export, mapping=mapping)["risk"].dropna().tolist()
        == expected
    )
    assert not any(text in mapping.read_text() for text in ("zq0", "-03-02", "2020-"))
