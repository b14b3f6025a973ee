"""The built-in table, its saved form, and its update with a centre's variants."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from prognostica.data.errors import InputError
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.metrics.discrimination import auc
from prognostica.models.variants import retraining
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import ScoreTable, load_built_in


@pytest.fixture(scope="module")
def table():
    return load_built_in(F8)


def variants(mask):
    rows, mutants = np.nonzero(mask)
    return pd.DataFrame({"position": rows + 1, "mutant": mutants})


def test_every_missense_change_has_a_score_and_nothing_else_does(table):
    native = np.array(list(F8.reference.protein))[:, None] == np.array(list(AMINO_ACIDS))
    native[0] = True
    np.testing.assert_array_equal(np.isnan(table.risk), native)


def test_classes_sum_to_one_and_explanations_to_the_risk(table):
    every = variants(~np.isnan(table.risk)).set_axis(np.arange(2350 * 19)[::-1])
    predicted, explained = table.predict(every), table.explain(every)
    shares = predicted[["p_mild", "p_moderate", "p_severe"]]
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert (shares > 0).all(axis=None)
    total = explained.baseline + explained.contributions.sum(axis=1)
    pd.testing.assert_series_equal(total, predicted["risk"], check_names=False, atol=1e-9)
    assert explained.baseline == pytest.approx(table.average, abs=0.03)


def test_intervals_are_wider_where_evidence_is_thin(table):
    width = table.high - table.low
    folded = np.nanmedian(width[~F8.shed])
    for name in ("B", "Signal"):
        assert np.nanmedian(width[name == F8.domain_names]) > folded + 0.1


def test_a_row_that_is_not_missense_is_refused(table):
    with pytest.raises(ValueError, match="only missense"):
        table.predict(pd.DataFrame({"position": [0], "mutant": [-1]}))


def test_saving_changes_nothing(table):
    restored = ScoreTable.from_data(F8, table.to_data(), F8.evidence)
    for name in ("risk", "low", "high", "p_mild", "in_training", "grey_zone", "baseline"):
        np.testing.assert_array_equal(getattr(restored, name), getattr(table, name))
    np.testing.assert_equal(restored.contributions, table.contributions)


@pytest.mark.parametrize(
    "damage",
    [
        {"risk": None},
        {"low": np.zeros((3, 20), dtype=int)},
        {"high": np.zeros((2351, 20), dtype=int)},
        {"p_mild": np.full((2351, 20), 0.5)},
        {"baseline": 1},
        {"drivers": ["one"] * 6},
        {"grey_zone": [0.7, 0.3]},
        {"average": float("nan")},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_a_damaged_table_is_refused(table, damage):
    with pytest.raises(ValueError, match="score table"):
        ScoreTable.from_data(F8, table.to_data() | damage, F8.evidence)


def test_new_variants_keep_their_built_in_risk_when_held_out(table):
    new = variants(~np.isnan(table.risk) & ~table.in_training)[::50]
    expected = table.predict(new)["risk"]
    np.testing.assert_allclose(table.held_out_risk(new), expected, atol=1e-3)


def test_training_variants_are_not_judged_on_their_own_labels(sources, table):
    labels = read_labels().dropna(subset="severe")
    held_out = auc(labels["severe"], table.held_out_risk(labels))
    assert 0.77 < held_out < 0.84
    assert auc(labels["severe"], table.predict(labels)["risk"]) > held_out + 0.05

    train, test = labels[::2], labels[1::2]
    severity = train["severe"].map({1: "severe", 0: "mild/moderate"})
    again = retraining.fit(F8, train, severity).risk(test)
    np.testing.assert_allclose(again, table.held_out_risk(test), atol=1e-3)


def test_retraining_learns_a_local_pattern_and_explains_it(table):
    new = ~np.isnan(table.risk) & ~table.in_training
    centre = variants(new & np.isin(F8.domain_names, ["C1", "C2"])[:, None])[::15]
    severe = centre["position"] >= 2192
    train, test = centre[::2], centre[1::2]
    fitted = retraining.fit(F8, train, severe[::2].map({True: "severe", False: "mild"}))
    assert auc(severe[1::2], table.predict(test)["risk"]) < 0.6
    assert auc(severe[1::2], fitted.risk(test)) > 0.8

    evidence = replace(F8.evidence, kind="local")
    local = ScoreTable.from_data(F8, fitted.table(evidence).to_data(), evidence)
    np.testing.assert_allclose(local.predict(test)["risk"], fitted.risk(test), atol=1e-3)
    moved = local.predict(test)["risk"] - table.predict(test)["risk"]
    effect = local.explain(test).contributions[retraining.LOCAL_DRIVER]
    np.testing.assert_allclose(effect, moved, atol=1e-3)
    np.testing.assert_array_equal(local.in_training, table.in_training)


def test_reports_of_the_tested_variants_are_ignored(table):
    centre = variants(~np.isnan(table.risk))[::1000]
    tested = centre[:5]
    risks = [
        retraining.fit(
            F8, centre, pd.Series("mild", centre.index).mask(centre.index < 5000, own), tested
        )
        for own in ("mild", "severe")
    ]
    np.testing.assert_array_equal(risks[0].risk(tested), risks[1].risk(tested))


def test_too_many_variants_are_refused(table):
    centre = variants(~np.isnan(table.risk) & ~table.in_training)[: retraining.MAX_VARIANTS + 1]
    with pytest.raises(InputError, match="at most 5,000"):
        retraining.fit(F8, centre, pd.Series("mild", centre.index))
