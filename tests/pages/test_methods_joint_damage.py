"""The live controls of the joint-damage topics."""

from tests.pages.test_methods import open_methods, text

PAPER = "Joint damage"


def test_another_seed_changes_our_comparisons_and_not_the_papers():
    page = open_methods(paper=PAPER, topic="Groups and correlations")
    for view in ("damage", "target_joint", "severity", "correlations"):
        before = page.button_group("analysis").set_value(view).run().table[0].value
        after = page.number_input[0].increment().run().table[0].value
        assert after["Published"].equals(before["Published"])
        assert not after["Ours"].equals(before["Ours"])


def test_each_fold_has_its_own_preparation():
    page = open_methods(paper=PAPER, topic="Inside one fold")
    first = page.table[0].value.iloc[2, 2]
    assert page.button_group[2].set_value(3).run().table[0].value.iloc[2, 2] != first


def test_every_kind_of_curve_draws_all_five_algorithms():
    page = open_methods(paper=PAPER, topic="Five algorithms")
    axes = {
        "ROC curves": "False-positive",
        "Precision and recall": "recall",
        "Calibration": "Observed",
    }
    for title, axis in axes.items():
        chart = page.button_group("curves").set_value(title).run().get("plotly_chart")[0]
        for expected in (axis, "84 simulated patients", "Random forest", "Nearest neighbours"):
            assert expected in chart.proto.spec


def test_the_published_width_takes_over_a_thousand_patients():
    page = open_methods(paper=PAPER, topic="An honest interval")
    page.select_slider[0].set_value(1200).run()
    assert "That is 1.0 times the published width" in text(page)
