"""The simulator against textbook results, and its cohorts against the published figures."""

from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from prognostica.data.published import ssc as paper
from prognostica.data.published.figures import Count, Study
from prognostica.data.tables import Table
from prognostica.data.values import format_values
from prognostica.models.conditions import get_condition
from prognostica.models.conditions.ssc.registry import specification as registry
from prognostica.models.conditions.ssc.registry.cohort import simulate as simulate_registry
from prognostica.models.core.outcomes import table_fields
from prognostica.models.core.scoring import read_rows
from prognostica.models.summaries.figures import Mean, Quantile, RankTest, Share, WeightedPatients
from prognostica.models.summaries.fit import Parameter, Specification, fit
from prognostica.models.summaries.population import Population, binary, grid_values
from prognostica.models.summaries.simulation import compare

NAMES = ["joint-damage", "ssc", "ibd-covid"]


def checks_of(name):
    return import_module(
        f"prognostica.models.conditions.{name.replace('-', '_')}.simulation"
    ).checks()


@pytest.mark.parametrize("scale", [1, 9])
def test_a_two_by_two_table_gives_its_odds_ratio_and_woolfs_error(scale):
    a, b, c, d = scale * np.array([30, 70, 20, 180])
    study = Study("A study", a + b + c + d)

    def population(p):
        predictors = [binary("exposed", 1 / 3)]
        log_odds = p["intercept"] + p["effect"] * grid_values(predictors)["exposed"]
        return Population(predictors, "ill", log_odds)

    summaries = [
        Share("Exposed", study, {"ill": 1}, Count(a, a + b), among={"exposed": 1}),
        Share("Unexposed", study, {"ill": 1}, Count(c, c + d), among={"exposed": 0}),
    ]
    parameters = {"intercept": Parameter(0), "effect": Parameter(0)}
    values, covariance = fit(Specification(parameters, population, summaries, 50 / 300))
    assert values == pytest.approx(np.log([c / d, a * d / (b * c)]), abs=1e-4)
    assert covariance[1, 1] ** 0.5 == pytest.approx(
        (1 / a + 1 / b + 1 / c + 1 / d) ** 0.5, rel=0.08
    )


def test_linked_predictors_follow_the_bivariate_normal():
    population = Population([binary("a", 0.3), binary("b", 0.2, "a", 0.6)], "y", np.zeros(()))
    both = stats.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]]).cdf(stats.norm.ppf([0.3, 0.2]))
    expected = [[0.5 + both, 0.2 - both], [0.3 - both, both]]
    np.testing.assert_allclose(population.weight(), expected, atol=0.002)


def test_summaries_measure_what_numpy_and_scipy_do():
    generator, study = np.random.default_rng(0), Study("A study", 400)
    ill = np.repeat([0.0, 1.0], [250, 150])
    x = generator.normal(ill / 4)
    cohort = WeightedPatients({"x": x, "ill": ill}, np.ones(400))
    quartile = Quantile("", study, "x", 0.75, 0, 400, 0.001).compare(cohort)[1]
    assert quartile == pytest.approx(np.quantile(x, 0.75), abs=0.01)
    p_value = stats.mannwhitneyu(x[ill == 1], x[ill == 0], use_continuity=False).pvalue
    test = RankTest("", study, "x", "ill", Count(150, 400), p_value, 1)
    assert test.compare(cohort)[2] == pytest.approx(0, abs=1e-6)


def test_another_cohort_is_compared_at_its_own_level():
    cohort = WeightedPatients(
        {"old": np.repeat([0, 1], 2), "ill": np.tile([0, 1], 2)}, np.array([9, 1, 6, 4])
    )
    # Tripling the odds takes the cohort from 25% to 50%, and its older half from 4:6 to 12:6.
    share = Share("", Study("A study", 60), {"ill": 1}, Count(20, 30), 0.5, among={"old": 1})
    assert share.compare(cohort) == pytest.approx((2 / 3, 2 / 3, 0), abs=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_simulated_figures_are_within_sampling_error_of_the_published_ones(name):
    rows = compare(checks_of(name), get_condition(name).example_rows(100_000, 7))
    gaps = pd.Series({label: abs(gap) for label, *_, gap in rows})
    # The one figure that contradicts a larger study is labelled so, and cannot be met with it.
    set_aside = gaps.index[gaps.index.str.contains("set aside")]
    assert len(set_aside) == (name == "ibd-covid")
    gaps = gaps.drop(set_aside)
    assert len(gaps) > 20
    assert gaps.max() < 2.6, gaps.idxmax()
    assert (gaps < 2).mean() > 0.94


def table_2():
    checks = list(registry.SPECIFICATION.summaries)
    for code, size in enumerate(registry.GROUPS.values()):
        among, onset = {"died_5y": code}, paper.AGE_AT_ONSET[code]
        checks.append(Mean("", paper.PAPER, "age_at_onset", *onset, size, among=among))
        checks.append(Share("", paper.PAPER, {"sex": 0}, paper.FEMALE[code], among=among))
        checks += [
            Share("", paper.PAPER, {name: 1}, counts[code], among=among)
            for name, counts in paper.FINDINGS.items()
        ]
    return checks


def test_the_simulated_registry_has_the_papers_table_2():
    gaps = [abs(gap) for *_, gap in compare(table_2(), simulate_registry(100_000, 7))]
    assert len(gaps) == 37
    assert max(gaps) < 2


def test_a_ratio_that_we_converted_is_not_called_published():
    table = get_condition("ibd-covid").load_performance().panels[0].table.set_index("Figure")
    ratios = table[table.index.str.contains("odds ratio")]
    assert ratios["Published"].tolist() == ["–", "–", "–", "0.90", "–", "–", "–"]
    assert ratios.loc["Integrin antagonist, adjusted odds ratio", "Converted by us"] == "2.18"


def test_the_comparison_notices_a_cohort_with_no_signal():
    cohort = simulate_registry(20_000, 0)
    cohort["died_5y"] = cohort["died_5y"].to_numpy()[::-1]
    assert sum(abs(gap) > 3 for *_, gap in compare(table_2(), cohort)) > 5


@pytest.mark.parametrize("name", NAMES)
def test_simulated_patients_are_complete_eligible_and_seeded(name):
    condition = get_condition(name)
    cohort = condition.example_rows(5000, 3)
    columns = [field.name for field in (*condition.fields, condition.outcome.field)]
    assert cohort[columns].notna().all(axis=None)
    assert cohort.equals(condition.example_rows(5000, 3))
    assert not cohort.equals(condition.example_rows(5000, 4))
    assert len(condition.example_rows(1, 0)) == 1
    table = Table.from_rows(format_values(cohort, table_fields(condition)))
    assert read_rows(condition, table).problems.empty


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("joint-damage", ("peak", "velocity_index")),
        ("ssc", ("mrss", "subset")),
        ("ibd-covid", ("age", "comorbidities")),
        ("ibd-covid", ("age", "asa")),
    ],
)
def test_predictors_go_together_even_within_one_outcome(name, pair):
    condition = get_condition(name)
    cohort = condition.example_rows(20_000, 0)
    spared = cohort[cohort[condition.outcome.field.name] == 0]
    assert spared[list(pair)].corr().iloc[0, 1] > 0.08


def test_5_asa_looks_harmful_only_until_age_is_allowed_for():
    cohort = get_condition("ibd-covid").example_rows(200_000, 0)

    def risk_ratio(patients):
        risks = (patients["outcome"] > 0).groupby(patients["asa"]).mean()
        return risks[1] / risks[0]

    assert risk_ratio(cohort) > 1.7
    assert risk_ratio(cohort[cohort["age"].between(50, 54)]) == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize(("name", "size"), [("joint-damage", 84), ("ssc", 524), ("ibd-covid", 525)])
def test_performance_is_that_of_a_study_of_the_real_size(name, size):
    performance = get_condition(name).load_performance()
    assert performance.study_size == size
    assert next(iter(performance.risks)) == "This calculator"
    for label, risks in performance.risks.items():
        assert risks.mean() == pytest.approx(performance.outcome.mean(), abs=0.06), label
    shown = performance.panels[0].table
    assert shown["Figure"].tolist() == [check.label for check in checks_of(name)]
