import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.spatial import distance
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.svm import SVC
from statsmodels.stats.proportion import proportions_ztest

from prognostica.data import store
from prognostica.models.papers.ibd_covid import associations, classifiers, odds, states, subgroups
from prognostica.models.papers.ibd_covid.registry import registry_summary, severe_summary
from prognostica.models.papers.ibd_covid.sampler import OUTCOME, OUTCOMES, draw, ranks, summarise
from prognostica.models.training.algorithms import ALGORITHMS
from prognostica.models.training.preprocessing import Preprocessing


@pytest.fixture(scope="module")
def patients():
    return draw(registry_summary(), 4000, 1)


def test_the_registry_table_keeps_the_published_counts():
    counts = registry_summary().counts
    assert counts["Medication"].sum().tolist() == [363, 161 - 16, 16]
    assert counts["Medication"].loc["5-ASA"].tolist() == [60, 57 - 9, 9]
    assert counts["Age"].loc["80+"].tolist() == [9, 14 - 6, 6]
    assert severe_summary().counts["Medication"].sum().tolist() == [525 - 37, 37]
    assert all((table >= 0).all(axis=None) for table in counts.values())


def test_the_sampler_keeps_each_feature_given_the_outcome_and_nothing_else():
    summary = registry_summary()
    drawn = draw(summary, 100_000, 0)
    for feature, counts in summarise(drawn).counts.items():
        published = summary.counts[feature]
        np.testing.assert_allclose(counts / counts.sum(), published / published.sum(), atol=0.03)
    shares = drawn[OUTCOME].value_counts(normalize=True, sort=False)
    np.testing.assert_allclose(shares, np.array([358, 144, 16]) / 518, atol=0.005)
    features, outcome = ranks(drawn)
    assert abs(features[outcome == 1].corr().loc["Age", "Comorbidities"]) < 0.02


def test_the_seed_decides_the_sample(patients):
    assert patients.equals(draw(registry_summary(), 4000, 1))
    assert not patients.equals(draw(registry_summary(), 4000, 2))


def test_regressions_equal_statsmodels(patients):
    features, outcome = ranks(patients)
    design = sm.add_constant(stats.zscore(features.to_numpy()))
    ours = associations.regressions(patients, features.columns)
    np.testing.assert_allclose(ours["linear"], sm.OLS(outcome, design).fit().params[1:])
    multinomial = np.exp(sm.MNLogit(outcome, design).fit(disp=0).params[1:])
    np.testing.assert_allclose(ours[list(OUTCOMES[1:])], multinomial, rtol=0.005)


def test_cosines_and_correlations_equal_scipys(patients):
    died, asa = (patients[OUTCOME] == "Died") * 1.0, (patients["Medication"] == "5-ASA") * 1.0
    cosine, chance = associations.cosine_similarity(patients, "Medication")
    assert cosine.loc["5-ASA", "Died"] == pytest.approx(1 - distance.cosine(asa, died))
    assert chance.loc["5-ASA", "Died"] == pytest.approx(np.sqrt(asa.mean() * died.mean()))
    links = associations.correlations_with_death(patients)
    assert links.loc["Age", "patients"] == pytest.approx(
        stats.pearsonr(patients["Age"].cat.codes, died)[0]
    )
    rates = [died[patients["Comorbidities"] == level].mean() for level in ("0", "1", "2", "3+")]
    assert links.loc["Comorbidities", "levels"] == pytest.approx(stats.pearsonr(range(4), rates)[0])
    assert np.isnan(links.loc["Sex", "levels"])


def test_importance_on_distinct_rows_equals_that_on_every_row(patients):
    expected = ExtraTreesClassifier(random_state=1).fit(*ranks(patients)).feature_importances_
    np.testing.assert_allclose(associations.tree_importance(patients), expected, atol=0.025)


def test_components_are_the_correlation_matrixs(patients):
    projection = subgroups.project(patients)
    features, outcome = ranks(patients)
    values = np.linalg.eigvalsh(features.corr())[::-1]
    np.testing.assert_allclose(projection.explained, values[:2] / 7)
    np.testing.assert_allclose(
        projection.scores, stats.zscore(features.to_numpy()) @ projection.loadings, atol=1e-9
    )
    assert projection.scores[outcome == 2, 0].mean() > projection.scores[outcome == 0, 0].mean()


def test_mean_distances_by_hand():
    outcome = pd.Series(pd.Categorical.from_codes([0, 0, 1], OUTCOMES))
    table = subgroups.mean_distances(np.array([[0, 0], [3, 4], [0, 4]]), outcome).to_numpy()
    np.testing.assert_equal(table[:2], [[5, 3.5, np.nan], [3.5, np.nan, np.nan]])


def test_subgroup_tests_equal_the_libraries(patients):
    died, male = patients[OUTCOME] == "Died", patients["Sex"] == "Male"
    ours = subgroups.compare_level(patients, "Sex", "Male")
    welch = stats.ttest_ind(died[male] * 1, died[~male] * 1, equal_var=False)
    _, z_p = proportions_ztest(male[died].sum(), died.sum(), male.mean(), prop_var=male.mean())
    assert (ours.t_test, ours.z_test) == pytest.approx((welch.pvalue, z_p))
    doubled = subgroups.compare_level(pd.concat([patients] * 2), "Sex", "Male", weight=0.5)
    assert (doubled.t_test, doubled.z_test) == pytest.approx((ours.t_test, ours.z_test))
    assert np.isnan(subgroups.compare_level(patients[male], "Sex", "Male").t_test)


def test_an_odds_ratio_equals_statsmodels_and_widens_for_a_smaller_study(patients):
    asa, event = patients["Medication"] == "5-ASA", (patients[OUTCOME] != "Outpatient").to_numpy()
    others = ranks(patients)[0][["Age", "Sex"]]
    design = sm.add_constant(np.column_stack([asa, others]))
    fitted = sm.Logit(event, design).fit(disp=0)
    ours = odds.odds_ratio(asa, others, event, 4000)
    assert ours == pytest.approx(np.exp([fitted.params[1], *fitted.conf_int()[1]]), rel=0.002)
    assert odds.odds_ratio(asa, others, event, 1000).log_error == pytest.approx(2 * ours.log_error)


def test_kendalls_tau_and_crude_ratios_by_hand():
    table = pd.DataFrame({"sampled": [1, 2, 3, 4, 9], "published": [1, 2, 4, 3, np.nan]})
    assert odds.kendall_tau(table, "published") == (pytest.approx((5 - 1) / 6), 4)
    assert odds.crude_ratios(severe_summary())["5-ASA"] == pytest.approx((20 / 97) / (17 / 391))


def test_the_papers_sampler_turns_confounding_into_an_effect():
    effects = odds.asa_effects(20_000, 3)
    crude, adjusted = ({name: pair[at].value for name, pair in effects.items()} for at in (0, 1))
    assert crude["paper"] == pytest.approx((57 / 60) / (104 / 303), rel=0.1)
    assert crude["ours"] > 1.5
    assert adjusted["ours"] == pytest.approx(1, abs=0.15)
    for name in ("paper", "resampled"):
        assert adjusted[name] == pytest.approx(crude[name], rel=0.12)


def test_the_svm_on_distinct_rows_equals_that_on_every_row(patients):
    features, outcome = (np.asarray(part)[:600] for part in ranks(patients))
    rows = Preprocessing(oversampling="smote")(features * 1.0, outcome, 0)
    expected = SVC().fit(rows.features, rows.outcome).predict(rows.transform(features))
    ours = classifiers.predict(ALGORITHMS["svm_radial"], rows, features, 0)
    assert (ours == expected).mean() > 0.995


def test_built_classifiers_stand_beside_the_true_baseline():
    scores = store.read_frame("methods-ibd-classifiers", "scores.parquet").set_index("algorithm")
    outpatients = (draw(registry_summary(), 20_000, 0)[OUTCOME] == "Outpatient").mean()
    assert scores.groupby("features").size().tolist() == [7, 7]
    assert scores.loc["always_outpatient", "accuracy"].tolist() == [outpatients] * 2
    assert (scores.drop("always_outpatient")["balanced_accuracy"] > 0.5).all()


def test_a_positive_correlation_means_that_healthier_states_had_less(sources):
    health = states.health_measures()
    assert health.shape == (50, 26)
    assert states.correlate(health["smoking"]).loc["smoking", "r"] == pytest.approx(1)
    assert states.correlate(health["dentists"]).loc["dentists", "r"] == pytest.approx(-1)


def test_built_state_correlations_are_pearsons_on_ranks(sources):
    built = store.read_frame("methods-ibd-states", "correlations.parquet")
    obesity = states.health_measures()["obesity"]
    days = pd.read_csv(sources / "state_covid.csv").groupby("state")["deaths"].last()
    people = pd.read_csv(sources / "state_population.csv", index_col="NAME")["POPESTIMATE2019"]
    expected = stats.pearsonr(obesity.rank(), (days[obesity.index] / people[obesity.index]).rank())
    row = built.set_index(["count", "measure"]).loc[("deaths", "obesity")]
    assert row.tolist() == pytest.approx(list(expected))
    assert not built.isna().any(axis=None)
