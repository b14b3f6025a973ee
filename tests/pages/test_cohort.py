import gc
import gzip
import io
import re
import weakref

import numpy as np
import openpyxl
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from prognostica.components.cohort.report import report_html
from prognostica.components.cohort.steps import STEPS
from prognostica.components.cohort.workspace import Workspace
from prognostica.data import export
from prognostica.data.columns import match_columns
from prognostica.data.tables import read_table
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.validation.cohort import cohort_fields
from prognostica.models.validation.examples import example_table, template
from prognostica.models.validation.validate import built_in, built_in_risk, validate
from tests.dashboard import ROOT
from tests.models.training.cohorts import example, saved


def open_page(name, frame=None):
    page = AppTest.from_string("import app; app.main()", default_timeout=120)
    page.session_state["cohort_condition"] = name
    page.run().switch_page(str(ROOT / "pages" / "cohort.py")).run()
    if frame is not None:
        upload(page, frame.to_csv(index=False).encode())
    return page


def upload(page, content):
    page.file_uploader[-1].set_value(("centre.csv", content, "text/csv")).run()


def step(page, name):
    page.session_state["cohort_step"] = name
    page.run()
    assert not page.exception
    return " ".join(
        [one.value for one in (*page.markdown, *page.caption, *page.info, *page.warning)]
        + [block.proto.body for block in page.get("html")]
    )


def click(page, label):
    next(button for button in page.button if button.label == label).click().run()


def workspace_of(page, name):
    return page.session_state["cohort_workspaces"][name]


@pytest.mark.parametrize("name", NAMES)
def test_the_example_goes_through_every_step(name):
    page = open_page(name)
    assert "needs a table" in step(page, "validate")
    step(page, "load")
    click(page, "Try the simulated example")
    text = {one: step(page, one) for one in STEPS}
    assert not page.error
    assert "400 of 400 rows can be scored" in text["load"]
    assert "400 of 400 simulated rows have a risk" in text["score"]
    assert "Calibration slope" in text["validate"]
    assert "New intercept" in text["update"]
    assert "TRIPOD" in text["report"]


@pytest.mark.parametrize("name", NAMES)
def test_a_filled_in_template_is_read_back_whole(name):
    condition = get_condition(name)
    fields, blank = cohort_fields(condition), template(condition)
    filled = example_table(condition, 5).reindex(columns=blank.columns, fill_value="")
    table = read_table(export.to_excel(filled), "filled.xlsx", fields)
    named = {field.name for field in fields} - {"follow_up_months", "follow_up_days"}
    assert match_columns(list(table.cells.columns), fields) == {name: name for name in named}


def test_problems_are_listed_by_row_and_column_and_a_match_can_be_corrected():
    frame = example("ssc").rename(columns={"mrss": "Haut"})
    frame.loc[1, "Haut"], frame.loc[4, "died_5y"] = "77", "maybe"
    page = open_page("ssc", frame)
    assert "No row can be scored" in page.warning[0].value
    page.selectbox(workspace_of(page, "ssc").key("mrss")).set_value("Haut").run()
    text = step(page, "load").replace("\\", "")
    assert re.search(
        r'Haut[^"]*"77" is outside[^(]*\(row 3.*died_5y[^"]*"maybe"[^(]*\(row 6', text, re.S
    )
    assert "299 of 300 rows can be scored.** 298 of those" in text


def test_a_coding_is_answered_once_and_until_then_nothing_offers_to_score():
    page = open_page("ssc", pd.DataFrame({"mrss": 20, "who_fc": [0, 1, 1, 2]}))
    assert not [button for button in page.button if button.label.startswith("Next")]
    key = workspace_of(page, "ssc").key("fix:who_fc:{}").format
    for number, level in enumerate(["I", "II", "III-IV"]):
        page.selectbox(key(f"cell{number}")).set_value(level)
    click(page, "Apply")
    assert workspace_of(page, "ssc").rows.values["who_fc"].tolist() == [0, 1, 1, 2]
    click(page, "Next: score every row")
    assert "4 of 4 rows have a risk" in step(page, "score")


def test_dates_and_their_order_are_chosen_on_the_page():
    page = open_page("ibd-covid", pd.DataFrame({"geb": ["02/03/1960"], "am": ["01/03/2020"]}))
    key = workspace_of(page, "ibd-covid").key
    page.selectbox(key("adjusted")).set_value("age").run()
    page.radio(key("adjust:age:way")).set_value("The time between two dates").run()
    page.selectbox(key("adjust:age:start")).set_value("geb")
    page.multiselect(key("adjust:age:end")).set_value(["am"])
    click(page, "Apply")
    assert "day or the month first" in step(page, "load")
    page.selectbox(workspace_of(page, "ibd-covid").key("fix:age:order")).set_value("dmy")
    click(page, "Apply")
    assert workspace_of(page, "ibd-covid").rows.values["age"].tolist() == [59]


def test_the_sheet_and_header_row_are_chosen_after_the_upload():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    sheets = {"Old": [["mrss"], [1]], "New": [["mrss"], ["Haut"], [2], [3]]}
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    page = open_page("ssc")
    upload(page, stream.getvalue())
    page.selectbox(workspace_of(page, "ssc").key("file:sheet")).set_value("New").run()
    page.number_input(workspace_of(page, "ssc").key("file:header_row")).set_value(40).run()
    assert "Cannot read" in page.error[0].value
    page.number_input[0].set_value(2).run()
    assert workspace_of(page, "ssc").written.cells.frame().to_dict("list") == {"Haut": ["2", "3"]}


def test_a_vcf_that_does_not_say_its_build_is_kept_until_one_is_chosen():
    page = open_page("fviii")
    vcf = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO\nX 154091426 . C T . . .\n"
    content = gzip.compress(vcf.replace(" ", "\t").encode())
    page.file_uploader[0].set_value(("panel.vcf.gz", content, "application/gzip")).run()
    assert "does not say its build" in page.error[0].value
    next(box for box in page.selectbox if box.key.endswith("_build")).set_value("GRCh37").run()
    assert "1 of 1 rows can be scored" in step(page, "load")
    assert page.session_state["cohort_refused"] == {}


def test_clearing_frees_the_table():
    page = open_page("ssc", example("ssc"))
    for name in STEPS:
        step(page, name)
    held = weakref.ref(workspace_of(page, "ssc").table.cells)
    click(page, "Clear my data")
    gc.collect()
    assert held() is None


def test_two_columns_that_could_be_one_field_are_left_to_the_user():
    page = open_page("ssc", example("ssc").assign(MRSS="3"))
    assert "mrss" not in workspace_of(page, "ssc").match
    assert any("could both be" in warning.value for warning in page.warning)


def test_a_refused_file_loses_neither_the_table_nor_the_model():
    page = open_page("ssc", example("ssc"))
    upload(page, b"\x00\x01\x02")
    assert "Cannot read" in page.error[0].value
    workspace = workspace_of(page, "ssc")
    step(page, "use")
    upload(page, saved(workspace.cohort, "slope"))
    model = page.session_state["local_models"]["ssc"]
    upload(page, b"{}")
    assert "not a Prognostica model" in page.error[0].value
    assert page.session_state["local_models"]["ssc"] is model
    assert "it was fitted to these rows" in step(page, "validate")


def test_a_column_of_risks_is_validated_without_any_predictor():
    frame = pd.DataFrame({"theirs": ["10%", "20%", "30%", "40%", ""], "died_5y": list("nynyy")})
    page = open_page("ssc", frame)
    assert "needs a column matched" in step(page, "report")
    step(page, "validate")
    page.multiselect[0].set_value(["Column: theirs"]).run()
    text = step(page, "validate")
    assert "<b>0.750</b>" in text
    assert "too few to conclude" in text
    assert "1 of the table's rows are left out" in text


@pytest.mark.parametrize(
    ("outcome", "said"), [("no", "No one here had the outcome"), ("", "nothing to test")]
)
def test_one_class_or_none_is_said_plainly(outcome, said):
    page = open_page("ssc", example("ssc").assign(died_5y=outcome))
    assert said in step(page, "validate")
    assert "Too few events" in step(page, "update")


def test_the_champ_workbook_loads_and_its_training_variants_are_kept_apart(sources):
    page = open_page("fviii")
    upload(page, (sources / "champ_2020.xlsx").read_bytes())
    cohort = workspace_of(page, "fviii").cohort
    risk = built_in_risk(cohort)
    trained = validate(cohort, {"ours": built_in(cohort)}, 0.5).parts[-1]
    assert trained.title == "Training variants"
    assert len(trained.cohort) > 1300
    in_sample = cohort.condition.load_model().predict(cohort.values)["risk"]
    assert np.mean((risk - cohort.event) ** 2) > np.mean((in_sample - cohort.event) ** 2) + 0.01


@pytest.mark.parametrize("outcome", [None, "no"])
def test_the_report_is_in_order_holds_no_id_and_keeps_users_text_as_text(outcome):
    attack = "<img src=x onerror=alert(1)>"
    frame = example("joint-damage").assign(**{attack: np.resize([attack, "b"], 300)})
    frame["joint_damage"] = outcome or frame["joint_damage"]
    condition = get_condition("joint-damage")
    table = read_table(export.to_csv(frame), "in.csv", cohort_fields(condition))
    workspace = Workspace(condition, attack, table)
    workspace.subgroups = [f"{attack} (your column)"]
    risks = {attack: built_in(workspace.cohort)}
    body = report_html(workspace, validate(workspace.cohort, risks, 0.4)).partition("<main>")[2]
    order = ["Abstract", "Introduction", "Methods", "Open science", "Results", "Discussion"]
    assert sorted(order, key=lambda title: body.index(f"<h2>{title}")) == order
    assert "&lt;img" in body
    assert "<img" not in body
    assert "\\u003cimg" not in body
    assert "simulated-0" not in body
    assert "Random seed 0" in body
