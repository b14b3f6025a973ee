"""`score fviii`, and the condition's declaration."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from prognostica.data.columns import match_columns
from prognostica.data.tables import Table, read_file
from prognostica.models.conditions.f8.condition import CONDITION
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.core.outcomes import read_outcomes, table_fields
from prognostica.models.core.scoring import score_table
from prognostica.models.variants.reference import AMINO_ACIDS


@pytest.fixture(scope="module")
def model():
    return CONDITION.load_model()


def score(model, numbering=None, **columns):
    table = Table.from_rows(pd.DataFrame(columns))
    return score_table(CONDITION, table, model, conventions={"numbering": numbering}).results


def test_the_command_scores_missense_rows_and_explains_the_rest(prognostica, model, tmp_path):
    names = ["c.6506G>A", "r2150h", "Ile288Thr", "", "R2166X", "Inv22", "p.Lys2169His"]
    pd.DataFrame({"id": "007", "Mutation": names}).to_csv(tmp_path / "in.csv", index=False)
    run = prognostica("score", "fviii", tmp_path / "in.csv", "--explain")
    rows = pd.read_csv(io.StringIO(run.stdout), dtype=str, keep_default_na=False)
    assert list(rows.columns[:6]) == ["id", "Mutation", "risk", "risk_low", "risk_high", "problem"]
    assert rows["Mutation"].tolist() == names
    expected = model.risk[2168, AMINO_ACIDS.index("H")]
    assert rows["risk"][:2].astype(float).tolist() == pytest.approx([expected] * 2)
    assert set(rows["risk"][2:]) == {""}
    assert set(rows["hgvs"][:2]) == {"p.Arg2169His"}
    assert set(rows["legacy"][:2]) == {"Arg2150His"}
    causes = ["ambiguous", "required", "nonsense", "intron 22 inversion", "is Arg"]
    for cause, problem in zip(causes, rows["problem"][2:], strict=True):
        assert problem.startswith("variant: ")
        assert cause in problem


@pytest.mark.parametrize(("numbering", "position"), [("hgvs", 288), ("legacy", 307)])
def test_the_numbering_option_settles_an_ambiguous_name(model, numbering, position):
    row = score(model, numbering, variant=["Ile288Thr"]).iloc[0]
    assert row["hgvs"] == f"p.Ile{position}Thr"
    assert row["risk"] == pytest.approx(model.risk[position - 1, AMINO_ACIDS.index("T")])


def test_cautions_travel_with_the_row(model):
    names = ["p.Asp1260Gly", "c.5219G>C", "p.Ile288Thr", "R2166X", "p.Glu1701Lys", "c.6506G>A"]
    notes = score(model, variant=names)["variant_note"].tolist()
    expected = ["cut away", "splicing", "p.Ile307Thr", "distinct nonsense", "weaker"]
    assert all(words in note for words, note in zip(expected, notes, strict=False))
    assert notes[-1].startswith("Of CHAMP's distinct missense variants in the C1 domain")


def test_a_training_variant_has_a_held_out_risk_from_the_built_in_model_alone(model):
    names = ["c.6506G>A", "p.Arg2169Trp", "Inv22"]
    rows = score(model, variant=names)
    assert rows["in_training"][:2].tolist() == ["yes", "no"]
    # It is reported as worse than its neighbours suggest, which pulls the fitted score up.
    assert rows["held_out_risk"][0] < rows["risk"][0]
    local = score(replace(model, evidence=replace(model.evidence, kind="local")), variant=names)
    assert local["held_out_risk"].isna().tolist() == [True, False, True]
    assert local["held_out_risk"][1] == rows["held_out_risk"][1] == rows["risk"][1]


def test_a_protein_column_stands_in_and_cross_checks(model):
    alone = score(model, **{"HGVS Protein": ["p.Arg2169His"]})
    both = score(model, cDNA=["Not reported", "c.6506G>A"], protein=["R2169H", "R2169C"])
    assert alone["risk"][0] == both["risk"][0]
    assert np.isnan(both["risk"][1])
    assert "disagree" in both["problem"][1]


def test_a_table_with_nothing_to_score_is_answered(model):
    results = score(model, variant=["Inv22", "?"])
    assert results["risk"].isna().all()
    assert results["variant_class"].tolist() == ["intron 22 inversion", ""]


def test_mixed_severities_that_include_severe_are_left_out():
    written = ["SEVERE", "mild", "Mild/moderate", "moderate to mild", "Moderate/Severe", "", "?"]
    table = Table.from_rows(pd.DataFrame({"variant": "R2169H", "Reported Severity": written}))
    match = match_columns(list(table.cells.columns), table_fields(CONDITION))
    events = read_outcomes(CONDITION, table, match)["event"]
    np.testing.assert_array_equal(events, [1, 0, 0, 0, np.nan, np.nan, np.nan])


def test_examples_are_new_variants_with_outcomes_drawn_from_the_model(model):
    rows = CONDITION.example_rows(3000, 1)
    values = CONDITION.derive(rows, {})
    assert not model.in_training[values["position"] - 1, values["mutant"]].any()
    expected = model.predict(values)[list(CONDITION.shares)].mean().tolist()
    assert np.bincount(rows["severity"].astype(int)) / 3000 == pytest.approx(expected, abs=0.03)


def test_champ_loads_as_published(sources, model):
    table = read_file(sources / "champ_2020.xlsx", table_fields(CONDITION))
    match = match_columns(list(table.cells.columns), table_fields(CONDITION))
    results = score_table(CONDITION, table, model, match).results
    listed, scored = table.cells.frame(), results["risk"].notna()
    assert len(results) == 3756
    assert (scored == (results["problem"] == "")).all()
    assert (results["hgvs"] == listed["HGVS Protein"].str.strip())[scored].all()
    missense = listed["Mutation Type"] == "Missense"
    # Seven start-codon changes, one misfiled nonsense change, two rows whose names disagree.
    unranked = results["f8_domain"].isin(["B", "Signal"]) & (results["variant_class"] == "missense")
    assert not (scored & unranked).any()
    assert (missense & ~scored & ~unranked).sum() == 10
    assert "outcome could not be read" not in set(
        read_outcomes(CONDITION, table, match)["left_out"]
    )


@pytest.mark.parametrize("kind", ["real", "local"])
def test_no_model_gives_a_risk_in_the_signal_peptide_or_b_domain(model, kind):
    model = replace(model, evidence=replace(model.evidence, kind=kind))
    names = [f"HGVS {F8.hgvs_name(position, 'W')}" for position in (19, 20, 759, 760, 1667, 1668)]
    rows = score(model, variant=names)
    barred = [True, False, False, True, True, False]
    for column in ("risk", "risk_high", "p_severe", "held_out_risk", "verdict"):
        assert rows[column].isna().tolist() == barred
    assert rows["problem"].str.contains("cannot rank").tolist() == barred


@pytest.mark.parametrize("header", ["Gene", "SYMBOL", "Gene.refGene", "Hugo_Symbol", "Gene(s)"])
def test_only_rows_of_f8_are_read(model, header):
    genes = ["F8", "F9", "F9", "VWF", "f8 (NM_000132.4)", "F8A1", "", ""]
    names = ["c.6506G>A", "c.677G>A", "c.571C>T", "c.677G>A", *["c.6506G>A"] * 3, "F8 c.6506G>A"]
    rows = score(model, **{header: genes, "HGVS cDNA": names})
    read = [True, False, False, False, True, False, False, True]
    assert rows["risk"].notna().tolist() == (rows["hgvs"] != "").tolist() == read
    assert rows["problem"][3].startswith('gene: "VWF" is not F8')


def test_a_blank_gene_is_f8_where_no_other_is_named(model):
    assert score(model, gene=["F8", ""], variant="c.6506G>A")["risk"].notna().all()
