"""The built validation: no leak, no named variant, and figures that others can confirm."""

import gzip

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from prognostica import load_model
from prognostica.data.store import read_frame, read_json
from prognostica.models.conditions.f8.forward import added_variants
from prognostica.models.conditions.f8.performance import load_performance
from prognostica.models.metrics.calibration import calibration_slope
from prognostica.models.variants.severity import design
from tests.dashboard import ROOT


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


def test_the_2022_list_lost_no_accuracy(variants):
    binary = variants.dropna(subset="severe")
    risks = [binary[f"risk_{repeat}"] for repeat in range(design.REPEATS)]
    assert np.mean([roc_auc_score(binary["severe"], risk) for risk in risks]) >= 0.796
    assert all(0.9 < calibration_slope(binary["severe"], risk) < 1.1 for risk in risks)


def test_the_forward_test_is_that_of_the_model_that_was_released(sources, tmp_path):
    """This saved model is the 2020 one recalibrated, which leaves its ranking as it was."""
    packed = (ROOT / "tests/fixtures/models-v1/fviii.slope.json.gz").read_bytes()
    (saved := tmp_path / "model.json").write_bytes(gzip.decompress(packed))
    released = load_model(saved).load_model()
    added, found = added_variants(), read_json("fviii-forward", "forward.json")["all"]
    assert not released.trained_on(added).any()
    area = roc_auc_score(added["severe"], released.predict(added)["risk"])
    assert (len(added), area) == (found["count"], pytest.approx(found["auc"][0], abs=0.001))


def test_the_page_shows_the_first_repeat(variants):
    performance = load_performance()
    ours, *others = performance.risks.values()
    first_repeat = roc_auc_score(*variants.dropna(subset="severe")[["severe", "risk_0"]].T.values)
    assert roc_auc_score(performance.outcome, ours) == pytest.approx(first_repeat)
    assert len(others) == 6
    assert all(roc_auc_score(performance.outcome, risk) < first_repeat for risk in others)
    for panel in performance.panels:
        assert "real" in panel.text.lower()
        assert panel.table.notna().all(axis=None)
