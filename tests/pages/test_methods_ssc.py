"""The live controls of the systemic sclerosis topics."""

from prognostica.models.papers.ssc import results
from tests.pages.test_methods import open_methods

PAPER = "Systemic sclerosis"


def ours(page, result):
    return page.table[0].value.set_index("Result").loc[result, "Ours"]


def test_a_lower_threshold_finds_more_deaths():
    page = open_methods(paper=PAPER, topic="The network (Table 4)")
    before = ours(page, "Sensitivity")
    page.slider[0].set_value(10).run()
    assert float(ours(page, "Sensitivity").split("%")[0]) > float(before.split("%")[0])


def test_the_highest_error_threshold_flags_no_one_and_says_so():
    page = open_methods(paper=PAPER, topic="The autoencoder")
    page.select_slider[0].set_value(2).run()
    assert ours(page, "Precision") == "Not estimable"
    assert ours(page, "Specificity").startswith("100.0%")


def test_table_3_marks_what_the_paper_left_out():
    page = open_methods(paper=PAPER, topic="All algorithms (Table 3)")
    page.button_group("model").set_value("2")
    page.button_group("inputs").set_value("encoded").run()
    assert [cell.split(" / ")[0] for cell in page.table[0].value["AUC"]] == ["81.0", *"–" * 6]


def test_table_2_gives_the_percentages_that_the_paper_prints():
    page = open_methods(paper=PAPER, topic="Who died (Table 2)")
    published = " ".join(page.table[0].value["Published"])
    for cell in ("37.0%, 63.1%", "15.2%, 17.6%", "52.8%, 68.4%"):
        assert cell in published


def test_encoding_keeps_what_logistic_regression_needs():
    scores = results.load_scores()
    for model in (1, 2):
        assert results.measure(scores[model, True, "logistic", "test"])["auc"].value > 0.75
