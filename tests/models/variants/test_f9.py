"""F9 alone, and beside F8 as `haemophilia`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from prognostica import api
from prognostica.data.errors import InputError
from prognostica.data.sources import has_source, source_path
from prognostica.data.store import read_arrays, read_frame
from prognostica.models.conditions.f9 import eahad
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.variants import retraining
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.severity.process import noise_terms

needs_sources = pytest.mark.skipif(
    not has_source(F9.reported_in.source_file, "vkgl_2024_F9.tsv"), reason="needs the sources"
)
VCF = (
    "##fileformat=VCFv4.2\n##reference=GRCh38\n"
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tAnn\tBob\n"
    "X\t139561710\t.\tC\tT\t.\tPASS\t.\tGT\t0\t1\n"
    "X\t154863151\t.\tC\tT\t.\tPASS\t.\tGT\t0/1\t0\n"
)


def scored(condition, *names, **columns):
    return api.score(condition, pd.DataFrame({"variant": names, **columns}), explain=True)


def test_every_spelling_names_one_variant():
    names = ("c.1025C>T", "Thr296Met", "T342M", "NC_000023.10:g.138643869C>T", "F9 p.Thr342Met")
    rows = scored("f9", *names)
    assert set(rows.hgvs) == {"p.Thr342Met"}
    assert rows.risk.nunique() == 1
    assert rows.grch38[0] == "NC_000023.11:g.139561710C>T"
    assert read_variant(F9, "Arg-4Gln").variant.hgvs == "p.Arg43Gln"
    assert scored("f9", "F8 c.1025C>T").risk.isna().all()


@needs_sources
def test_vkgls_positions_give_its_protein_changes():
    for row in pd.read_csv(source_path("vkgl_2024_F9.tsv"), sep="\t").itertuples():
        variant = read_variant(F9, f"X-{row.Pos}-{row.Ref}-{row.Alt}", build="GRCh38").variant
        assert (variant.position, variant.mutant) == (row.AALoc, row.ProtChange[-1])


def test_other_classes_get_only_what_the_cases_support():
    rows = scored("f9", "c.223C>T", "c.-20T>A", "del exons 2-4")
    assert rows.class_risk[0] > 0.9
    assert rows.inhibitor_risk[0] == pytest.approx(35 / 152, abs=1e-4)
    assert rows[["class_risk", "inhibitor_risk"]][1:].isna().all(axis=None)
    assert "Leyden" in rows.variant_note[1]
    assert "missense and nonsense variants only" in rows.variant_note[2]


def test_an_entry_sums_up_its_patients(tmp_path):
    cases = {
        "cDNA_variant": ["c.1025C>T"] * 4 + ["c.316G>A"] * 2 + ["c.9C>T"],
        "Protein_change": ["p.(Thr342Met)"] * 4 + ["p.(Gly106Ser)"] * 2 + ["p.(Arg226Trp)"],
        "Severity": ["Severe", "severe", "Mild", "", "Severe", "Moderate", "Mild"],
        "FIX_activity": ["<1", "12", "<1", "11-Apr", "-", "-", "7"],
        **dict.fromkeys(("Variant_effect", "FIX_antigen", "Inhibitors", "Reference"), "-"),
    }
    pd.DataFrame(cases).to_csv(tmp_path / "cases.csv")
    entries = eahad.read_entries(tmp_path / "cases.csv")
    assert entries.severity.tolist() == ["severe", "moderate/severe", "mild"]
    assert entries.cdna.tolist() == ["c.1025C>T", "c.316G>A", ""]
    assert entries.cases[0] == (
        "4 patients: 1 mild, 0 moderate, 2 severe, 1 ungraded. "
        "Factor IX activity: median <1% (range <1 to 12) in 3. Antigen not given"
    )


def test_forty_patients_weigh_more_than_two_but_their_count_is_not_stored():
    two, forty = noise_terms(pd.DataFrame({"patients": [2, 40]})).sum(axis=0)
    assert forty < two
    assert len(set(read_arrays("f9-scores", "posterior.npz")["noise"])) == 2


def test_accuracy_is_above_the_rough_trial_and_below_a_leak():
    rows = read_frame("f9-validation", "variants.parquet").dropna(subset="severe")
    assert not {"position", "mutant"} & set(rows)
    by_variant, by_residue = (roc_auc_score(rows.severe, rows[n]) for n in ("risk_0", "residue_0"))
    assert 0.756 < by_residue < by_variant < 0.86


def test_a_centres_report_moves_the_score_without_the_scan():
    built_in, at = load_built_in(F9), (299, AMINO_ACIDS.index("W"))
    values = pd.DataFrame({"position": [300], "mutant": [at[1]]})
    mild, severe = (
        retraining.fit(F9, values, pd.Series([name])).risk(values)[0] for name in ("mild", "severe")
    )
    assert mild < built_in.risk[at] < severe


def test_a_mixed_table_gets_each_genes_own_result():
    names = ("c.1025C>T", "c.6506G>A", "NM_000133.4:c.223C>T", "R2169H")
    mixed = scored("haemophilia", *names, gene=["factor IX", "F8", "", ""])
    assert mixed.gene.tolist() == ["F9", "F8", "F9", "F8"]
    columns = ["risk", "verdict", "inhibitor_risk", "class_risk"]
    for row, condition in enumerate(("f9", "fviii", "f9", "fviii")):
        alone = scored(condition, names[row])[columns].iloc[0]
        pd.testing.assert_series_equal(mixed[columns].iloc[row], alone, check_names=False)
    total = mixed.baseline + mixed.filter(like="effect: ").sum(axis=1)
    np.testing.assert_allclose(total, mixed.risk, atol=2e-6)
    assert "fits only F8" in mixed.variant_note[3]


def test_a_name_that_could_be_either_genes_is_asked_about():
    rows = scored("haemophilia", "c.1A>G", "del exons 2-4", "F9 del exons 2-4")
    assert rows.problem.str.contains("is this F8 or F9?", regex=False).tolist() == [1, 1, 0]
    assert rows.class_risk.isna().all()
    others = scored("haemophilia", "c.6506G>A", "c.6506G>A", gene=["VWF", ""])
    assert others.problem.str.startswith("gene: ").all()


def test_a_mixed_vcf_is_scored_and_reported(tmp_path, prognostica):
    (tmp_path / "panel.vcf").write_text(VCF)
    rows = api.score("haemophilia", tmp_path / "panel.vcf")
    found = rows.dropna(subset="risk")[["sample", "gene", "hgvs"]].to_numpy().tolist()
    assert found == [["Ann", "F8", "p.Arg2169His"], ["Bob", "F9", "p.Thr342Met"]]
    assert len(rows) == 4
    prognostica("report", "haemophilia", tmp_path / "panel.vcf", "-o", tmp_path)
    assert "if it causes haemophilia B" in (tmp_path / "Bob.html").read_text(encoding="utf-8")


def test_both_genes_are_validated_together_but_trained_apart():
    from prognostica.models.conditions import get_condition

    genes = {"F8": "fviii", "F9": "f9"}
    parts = [get_condition(genes[name]).example_rows(60, 1).assign(gene=name) for name in genes]
    rows = pd.concat(parts, ignore_index=True)
    rows["severity"] = rows.severity.map({0: "mild", 1: "moderate", 2: "severe"})
    found = api.validate(api.score("haemophilia", rows), risk="risk", outcome="severity")
    assert found.to_dict()["event_rate"] == pytest.approx(
        rows.severity.eq("severe").mean(), abs=0.05
    )
    with pytest.raises(InputError, match="each gene"):
        api.train("haemophilia", rows)
