import pytest
from imblearn.over_sampling import ADASYN
from imblearn.pipeline import make_pipeline
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from prognostica.data.store import read_json
from prognostica.models.metrics.discrimination import auc
from prognostica.models.metrics.thresholds import threshold_metrics
from prognostica.models.papers.hemaclass.dataset import training_variants
from prognostica.models.papers.lessons.leakage import run_lesson
from prognostica.models.papers.lessons.resampling import run_experiment


@pytest.fixture
def built():
    return read_json("methods-leakage", "leakage.json")


def test_the_three_steps_match_a_plain_scikit_learn_pipeline(sources, built):
    variants = training_variants()
    rows = variants.features, variants.severe
    steps = StandardScaler(), ADASYN(n_neighbors=2, random_state=0), SVC(gamma=0.8)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    grouped = StratifiedGroupKFold(10, shuffle=True, random_state=0)
    leaky = make_pipeline(*steps[:2]).fit_resample(*rows)
    expected = [
        cross_val_score(steps[2], *leaky, cv=folds),
        cross_val_score(make_pipeline(*steps), *rows, cv=folds),
        cross_val_score(make_pipeline(*steps), *rows, groups=variants.position, cv=grouped),
    ]
    ours = [step["accuracy"] for step in built["real"]["steps"].values()]
    # The folds differ, which moves accuracy by a point or two.
    assert ours == pytest.approx([scores.mean() for scores in expected], abs=0.03)


def test_a_live_run_gives_the_built_result_and_follows_its_controls(sources, built):
    for step, live in run_lesson("real")["steps"].items():
        assert live["accuracy"] == pytest.approx(built["real"]["steps"][step]["accuracy"], abs=0.01)
    smooth = run_lesson("real", gamma=0.01)["steps"]
    assert smooth["before"]["accuracy"] < 0.75
    assert smooth["residues"]["auc"] > built["real"]["steps"]["residues"]["auc"] + 0.1


def test_only_the_leak_finds_signal_in_shuffled_labels(built):
    before, *fair = built["shuffled"]["steps"].values()
    assert before["accuracy"] > before["majority"] + 0.2
    assert [step["auc"] for step in fair] == pytest.approx([0.5, 0.5], abs=0.08)


def test_each_step_closes_one_leak(built):
    rows = [step["rows"] for step in built["real"]["steps"].values()]
    assert [kinds["synthetic"][1] > 0 for kinds in rows] == [True, False, False]
    assert [kinds["seen_residue"][1] > 0 for kinds in rows] == [True, True, False]


@pytest.mark.parametrize("method", ["smote", "adasyn"])
@pytest.mark.parametrize("prevalence", [0.02, 0.1, 0.3])
def test_oversampling_inflates_risk_and_a_threshold_makes_the_same_trade(prevalence, method):
    experiment = run_experiment(prevalence, method)
    assert experiment.outcome.mean() == pytest.approx(prevalence, abs=0.005)
    assert experiment.plain.mean() == pytest.approx(prevalence, abs=0.02)
    assert experiment.resampled.mean() > prevalence + 0.1
    assert auc(experiment.outcome, experiment.resampled) == pytest.approx(
        auc(experiment.outcome, experiment.plain), abs=0.02
    )
    moved = threshold_metrics(experiment.outcome, experiment.plain, experiment.matching_threshold())
    resampled = threshold_metrics(experiment.outcome, experiment.resampled, 0.5)
    for metric in ("sensitivity", "specificity"):
        assert moved[metric] == pytest.approx(resampled[metric], abs=0.04)


def test_even_classes_leave_little_to_inflate():
    experiment = run_experiment(0.5, "adasyn")
    assert experiment.resampled.mean() == pytest.approx(experiment.plain.mean(), abs=0.02)
