import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, cohen_kappa_score, roc_auc_score
from statsmodels.stats.multicomp import pairwise_tukeyhsd

from prognostica.data.published import hemaclass as paper
from prognostica.data.store import read_arrays, read_frame, read_json
from prognostica.models.papers.hemaclass.agreement import CENTRALITIES, rank_agreement
from prognostica.models.papers.hemaclass.boxes import box_summary
from prognostica.models.papers.hemaclass.challenges import compare_groups
from prognostica.models.papers.hemaclass.classifiers import search, six_algorithms
from prognostica.models.papers.hemaclass.dataset import Variants
from prognostica.models.papers.hemaclass.descriptives import by_degree, compare_classes
from prognostica.models.papers.hemaclass.grey_zone import apply_zone, landscape
from prognostica.models.papers.hemaclass.protocols import hold_out
from prognostica.models.training.algorithms import ALGORITHMS


@pytest.fixture
def noise():
    random = np.random.default_rng(1)
    position = np.repeat(np.arange(60), 2)
    return Variants(random.normal(size=(120, 4)), (position < 20).astype(int), position)


def test_counts_in_the_papers_data_are_those_that_it_prints():
    counts = read_json("methods-hemaclass-descriptives", "features.json")
    network = read_json("methods-hemaclass-descriptives", "network.json")
    degrees = read_json("methods-hemaclass-descriptives", "connectivity.json")["paper"]["residues"]
    assert (counts["variants"], counts["positions"]) == (paper.BY_SEVERITY, paper.BY_POSITION)
    assert counts["complete"]["severe"] == paper.COMPLETE["severe"]
    assert (network["paper_nodes"], network["paper_edges"]) == (paper.NODES, paper.EDGES)
    assert sum(degrees[paper.MOST_CONTACTS :]) == paper.MOST_CONNECTED[1]
    assert sum(degrees[: paper.FEWEST_CONTACTS + 1]) == paper.LEAST_CONNECTED[1]


def test_our_centralities_equal_igraphs_on_the_papers_network():
    measures = read_json("methods-hemaclass-descriptives", "network.json")["measures"]
    assert max(measures[name]["largest_error"] for name in CENTRALITIES) < 1e-8


def test_the_results_still_support_what_the_page_says_of_them():
    described = read_json("methods-hemaclass-descriptives", "features.json")
    assert described["mixed_residues"] == 0
    for name, direction in paper.IN_SEVERE.items():
        boxes = described["features"][name]["boxes"]
        assert (boxes["severe"]["mean"] > boxes["mild"]["mean"]) == (direction == "Higher")

    protocols = read_json("methods-hemaclass-classifiers", "results.json")["protocols"]
    leaky, strict = protocols["before"]["kappa"], protocols["residues"]["auc"].values()
    assert max(leaky, key=lambda name: leaky[name]["accuracy"]) == "svm_radial"
    assert leaky["svm_radial"]["accuracy"] == pytest.approx(paper.ACCURACY[1], abs=0.05)
    assert all(best["accuracy"] == pytest.approx(263 / 415, abs=0.07) for best in strict)
    assert all(best["auc"] > 0.55 for best in strict)

    agreement = read_json("methods-hemaclass-challenges", "ensemble.json")["with_published"]
    assert agreement["naive_bayes"] > 0.85 > 0.5 > agreement["decision_tree"]
    assert (
        read_frame("methods-hemaclass-challenges", "members.parquet")["decision_tree"]
        .isin([0, 1])
        .mean()
        > 0.9
    )
    assert (
        read_json("methods-hemaclass-challenges", "alanine.json")["activity"]["both"]["published"][
            "p"
        ]
        < 0.001
    )
    top = read_json("methods-hemaclass-challenges", "substitutions.json")["published_top"]
    assert set(paper.HOT_SPOTS) <= set(top)


def test_built_rows_cannot_be_traced_to_a_variant():
    pairs = read_frame("methods-hemaclass-challenges", "champ.parquet")
    assert list(pairs) == ["published", "ensemble", "new_residue", "grade"]
    assert pairs["published"].is_monotonic_increasing


def test_the_drawn_roc_curves_belong_to_the_tabled_results():
    pairs = read_arrays("methods-hemaclass-classifiers", "pairs.npz")
    for protocol, found in read_json("methods-hemaclass-classifiers", "results.json")[
        "protocols"
    ].items():
        for name, best in found["auc"].items():
            pooled = roc_auc_score(pairs[protocol], pairs[f"{protocol} auc {name}"])
            assert pooled == pytest.approx(best["auc"], abs=0.04)


def test_anova_and_tukey_match_statsmodels_and_sums_of_squares():
    severity = pd.Series(np.repeat(["mild", "moderate", "severe"], [30, 12, 21]))
    values = pd.Series(np.random.default_rng(0).normal(size=63)) + (severity == "severe") * 0.7
    found = compare_classes(values, severity)
    expected = pairwise_tukeyhsd(values, severity).pvalues
    assert list(found["tukey"].values()) == pytest.approx(expected, abs=1e-4)
    fitted = values.groupby(severity).transform("mean")
    assert found["explained"] == pytest.approx(fitted.var() / values.var())


def test_whiskers_stop_short_of_an_outlier():
    box = box_summary(np.array([1, 2, 3, 4, 100]))
    assert [box[part] for part in ("low", "q1", "median", "q3", "high")] == [1, 2, 3, 4, 4]


def test_reported_residues_are_counted_by_degree():
    counts = by_degree(nx.star_graph(3), {0, 2, 99})
    assert (list(counts["residues"]), list(counts["reported"])) == ([0, 3, 0, 1], [0, 1, 0, 1])


def test_opposite_rankings_lie_on_the_other_diagonal():
    found = rank_agreement(np.arange(30), -(np.arange(30) ** 3))
    assert found["spearman"] == pytest.approx(-1)
    assert (found["counts"] == 3 * np.eye(10)[::-1]).all()


def test_wilcoxon_is_two_sided_and_half_of_normal_counts_as_lost():
    found = compare_groups(
        np.array([0.9, 0.8, 0.7, 0.3, 0.2, 0.1]), np.array([5, 9, 50, 51, 80, 99])
    )
    # Of the 20 ways to choose three of six, two separate the groups completely.
    assert (found["p"], found["auc"].value, found["lost"]["n"]) == (pytest.approx(0.1), 1, 3)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10)), min_size=1), st.data())
def test_the_grey_zone_includes_its_lower_limit_and_not_its_upper(rows, data):
    low = data.draw(st.integers(0, 10))
    high = data.draw(st.integers(low, 10))
    zone = apply_zone(*zip(*rows, strict=True), low, high)
    calls = [(severe, score >= high) for severe, score in rows if not low <= score < high]
    cells = [(True, True), (False, True), (True, False), (False, False)]
    assert list(zone.classified) == [calls.count(cell) for cell in cells]
    assert zone.unknown == pytest.approx(1 - len(calls) / len(rows))


def test_the_landscape_has_the_upper_cut_off_in_its_rows():
    found = landscape([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9], np.array([0.3, 0.7]))
    np.testing.assert_equal(found["accuracy"], [[0.75, np.nan], [1, 0.75]])


def test_only_the_papers_protocol_tests_on_synthetic_rows(noise):
    bayes = [ALGORITHMS["naive_bayes"]]
    sizes = [len(hold_out(noise, bayes, name).outcome) for name in ("plain", "inside", "before")]
    assert sizes[:2] == [120, 120]
    assert sizes[2] > 140


def test_a_held_out_residue_is_held_out_whole(noise):
    folds = hold_out(noise, [ALGORITHMS["naive_bayes"]], "residues").fold
    assert (folds[::2] == folds[1::2]).all()
    assert len(set(folds)) == 10


def test_the_search_tries_every_setting_and_scores_it_as_scikit_learn_does(noise):
    (svm,) = (algorithm for algorithm in six_algorithms() if algorithm.name == "svm_radial")
    held_out, trials = search(noise, [svm], "plain")
    assert [trial["settings"] for trial in trials[svm.name]] == svm.candidates()
    last = trials[svm.name][-1]
    called = held_out.scores[last["trial"]] >= 0.5
    folds = [(held_out.outcome[test], called[test]) for test in held_out.fold == np.c_[:10]]
    assert last["accuracy"] == pytest.approx(np.mean([accuracy_score(*fold) for fold in folds]))
    assert last["kappa"] == pytest.approx(np.mean([cohen_kappa_score(*fold) for fold in folds]))
