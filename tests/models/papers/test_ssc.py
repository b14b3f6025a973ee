import numpy as np
import pytest
from sklearn import metrics

from prognostica.data import store
from prognostica.data.published import ssc as figures
from prognostica.models.papers.ssc import (
    comparison,
    design,
    paper,
    protocol,
    results,
    splits,
    study,
)
from prognostica.models.papers.ssc.autoencoder import fit_autoencoder


def test_a_simulated_study_has_the_papers_size_and_deaths():
    patients = study.draw_study(7)
    assert (len(patients), patients["died_5y"].sum()) == (524, 95)
    assert len(patients) == paper.SCREENED - paper.LOST - paper.RECENT_ONSET - paper.INCOMPLETE


def test_splits_have_the_papers_sizes():
    plain = protocol.split(protocol.study(), 1, design.TEST_SHARE, 0)
    encoded = protocol.split(protocol.study(), 1, design.ENCODED_TEST_SHARE, 0)
    assert [len(part) for data in (plain, encoded) for part in (data.train, data.test)] == [
        419,
        105,
        366,
        158,
    ]
    assert len(plain.for_network().test) == 84
    assert (plain.train.min(), plain.train[:, 0].max()) == pytest.approx((0, 1))


@pytest.mark.parametrize(("model", "published"), [(1, 0.594), (2, 0.149)])
def test_each_model_flags_its_own_functional_classes(model, published):
    data = protocol.split(protocol.study(), model, design.TEST_SHARE, 0)
    assert np.append(data.train[:, 1], data.test[:, 1]).mean() == pytest.approx(published, abs=0.07)


def test_the_published_matrix_gives_the_printed_table():
    matrix = results.published_confusion()
    ours = matrix.metrics() | {"f1": results.mean_f1(matrix)}
    printed = dict(zip(paper.METRICS, paper.TABLE_3[1, False]["neural_network"], strict=True))
    del printed["auc"]
    assert {name: round(100 * float(ours[name]), 1) for name in printed} == printed


def test_the_other_algorithms_figures_imply_another_test_set():
    def possible(percent, total):
        return any(round(100 * count / total, 1) == percent for count in range(total + 1))

    accuracy, _, _, specificity, sensitivity, _ = paper.TABLE_3[1, False]["decision_tree"]
    fitting = [
        deaths
        for deaths in range(1, 105)
        if possible(sensitivity, deaths) and possible(specificity, 105 - deaths)
    ]
    assert possible(accuracy, 105)
    assert fitting == [paper.DEATHS_IN_OTHERS_TEST]


@pytest.mark.parametrize(
    ("groups", "difference", "p"),
    [
        (figures.FINDINGS["pulmonary_fibrosis"], (0.054, -0.056, 0.164), 0.343),
        (figures.FINDINGS["subset"], (-0.112, -0.203, -0.020), 0.030),
        (figures.CLASS_III_OR_MORE, (-0.130, -0.223, -0.036), 0.001),
    ],
)
def test_the_tests_give_table_2_from_its_own_counts(groups, difference, p):
    row = comparison.compare_counts(*groups)
    assert row.difference == pytest.approx(difference, abs=0.001)
    assert row.p == pytest.approx(p, abs=0.001)


def test_table_2_is_complete_and_counts_women():
    rows = comparison.compare_groups(study.draw_study(0))
    assert rows.keys() == paper.P_VALUES.keys()
    assert rows["sex"].groups[0].share == pytest.approx(0.693, abs=0.08)
    assert [group.total for group in rows["cardiac_involvement"].groups] == [46, 9]


def test_the_autoencoder_rebuilds_its_own_kind_and_not_strangers():
    random = np.random.default_rng(0)
    usual = np.column_stack([random.uniform(0, 0.1, 400), random.integers(2, size=400)])
    coder = fit_autoencoder(usual[:300], usual[300:], 0)
    assert coder.error(np.array([[0.9, 1.0]]))[0] > 10 * coder.error(usual[300:]).mean()
    assert coder.curves["loss"].iloc[-1] == pytest.approx(coder.error(usual[300:]).mean())
    # The code is all that the decoder needs.
    code, network = coder.encode(usual), coder.network
    hidden = np.tanh(code @ network.coefs_[2] + network.intercepts_[2])
    assert code.shape == (400, 2)
    np.testing.assert_allclose(
        hidden @ network.coefs_[3] + network.intercepts_[3], network.predict(usual)
    )


def test_built_scores_cover_table_3_and_their_metrics_equal_scikit_learns():
    scores = results.load_scores()
    for model, encoded in paper.TABLE_3:
        for name in paper.TABLE_3[1, encoded]:
            test = scores[model, encoded, name, "test"]
            ours = results.measure(test)
            assert len(test) == (158 if encoded else 105)
            assert ours["auc"].value == pytest.approx(
                metrics.roc_auc_score(test["died"], test["score"])
            )
            assert ours["f1"].value == pytest.approx(
                metrics.f1_score(test["died"], test["score"] >= 0.5)
            )


def test_the_built_networks_learnt_something():
    curves = store.read_frame("methods-ssc-models", "curves.parquet")
    last = curves.query("epoch == 400 and algorithm == 'neural_network' and part == 'training'")
    # Giving everyone the average risk of 18% would lose 0.47.
    assert len(last) == 2
    assert (last["loss"] < 0.42).all()


def test_a_built_split_can_be_reproduced():
    built = store.read_frame("methods-ssc-splits", "aucs.parquet")
    fresh = splits.split_aucs(protocol.study(), 17, protocol.NETWORK.fixed(max_iter=1), 0)
    assert len(built) == splits.SPLITS
    for name in ("logistic", "decision_tree", "deaths"):
        assert built.loc[17, name] == pytest.approx(fresh[name], abs=0.005)
