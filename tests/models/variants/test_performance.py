"""The built validation: no leak, no named variant, and figures that others can confirm."""

import pytest
from sklearn.metrics import roc_auc_score

from prognostica.data.store import read_frame, read_json
from prognostica.models.conditions.f8.performance import load_performance
from prognostica.models.conditions.f8.performance.goals import Goal, measure_goals
from prognostica.models.variants.severity import design


@pytest.fixture(scope="module")
def variants():
    return read_frame("fviii-validation", "variants.parquet")


@pytest.fixture(scope="module")
def compared():
    return read_json("fviii-validation", "comparisons.json")


def test_no_row_names_its_variant(variants):
    assert not {"position", "mutant"} & set(variants)
    assert variants["risk_0"].is_monotonic_increasing


def test_accuracy_is_above_the_simple_trial_and_below_a_leak(variants):
    binary = variants.dropna(subset="severe").query("in_structure")
    for repeat in range(design.REPEATS):
        by_variant = roc_auc_score(binary["severe"], binary[f"risk_{repeat}"])
        by_residue = roc_auc_score(binary["severe"], binary[f"residue_{repeat}"])
        # Two reports of one variant predict each other at about 0.86.
        assert 0.785 < by_variant < 0.86
        assert 0.756 < by_residue < by_variant


def test_rivals_score_as_they_did_in_an_independent_analysis(compared):
    assert compared["champ"]["auc"]["hemaclass"][0] == pytest.approx(0.566, abs=0.01)
    assert compared["champ"]["auc"]["esm"][0] == pytest.approx(0.68, abs=0.02)
    assert compared["alanine"]["auc"]["esm"][0] == pytest.approx(0.79, abs=0.02)


def test_the_later_variants_were_not_trained_on(variants):
    assert variants["later"].count() > 200
    assert variants.loc[variants["earlier"], "later"].isna().all()


def test_the_models_uncertainty_matches_its_errors(variants):
    assert variants["error_0"].std() == pytest.approx(1, abs=0.07)


def test_a_goal_is_not_met_by_rounding():
    assert not Goal("AUC", [0.7996, 0.8], ".3f", 0.8).met
    assert not Goal("Slope", [1.2], ".2f", 0.9, 1.1).met
    assert Goal("Slope", [0.85, 1.05], ".2f", 0.9, 1.1).met


def test_the_page_shows_the_figures_that_the_goals_are_judged_on(variants, compared):
    performance = load_performance()
    ours, *others = performance.risks.values()
    first_repeat = measure_goals(variants, compared["alanine_auc"])[0].values[0]
    assert roc_auc_score(performance.outcome, ours) == pytest.approx(first_repeat)
    assert len(others) == 6
    assert all(roc_auc_score(performance.outcome, risk) < first_repeat for risk in others)
    for panel in performance.panels:
        assert "real" in panel.text.lower()
        assert panel.table.notna().all(axis=None)
