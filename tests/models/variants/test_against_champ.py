"""Every row of CHAMP, whose curators named each variant independently of this code."""

import gzip
import json

import pandas as pd
import pytest
from scipy.stats import binomtest

from prognostica.data.tables import read_file
from prognostica.models.conditions.f8.champ import read_champ
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.names import Effect, read_variant
from prognostica.models.variants.reported.entries import load_catalogue
from prognostica.models.variants.reported.shares import class_shares

EXPECTED = {
    "Missense": {Effect.MISSENSE, Effect.START_CODON},
    "Nonsense": {Effect.NONSENSE},
    "Frameshift": {Effect.FRAMESHIFT, Effect.NONSENSE, Effect.STOP_LOSS},
    "Splice site change": {Effect.SPLICE, Effect.DEEP_INTRONIC},
    "Synonymous": {Effect.SYNONYMOUS},
    "Small structural change (in-frame, <50 bp)": {Effect.IN_FRAME, Effect.MISSENSE},
    "Large structural change (>50 bp)": {Effect.LARGE, Effect.INVERSION},
    "Promoter": {Effect.UPSTREAM},
    "5'UTR": {Effect.UPSTREAM},
    "3'UTR": {Effect.DOWNSTREAM},
}


@pytest.fixture(scope="module")
def champ(sources):
    table = read_file(sources / "champ_2020.xlsx", (), sheet="CHAMP Mutation List", header_row=1)
    rows = (
        table.cells.frame().set_axis(table.headers, axis=1).apply(lambda column: column.str.strip())
    )
    names = rows["HGVS cDNA"].where(rows["HGVS cDNA"] != "Not reported", rows["HGVS Protein"])
    variants = [read_variant(F8, name).variant for name in names]
    return rows.assign(
        variant=pd.Series(variants, dtype=object),
        severity=rows["Reported \nSeverity"].str.lower(),
    )


@pytest.fixture(scope="module")
def missense(champ):
    return champ[[bool(variant and variant.mutant) for variant in champ["variant"]]]


def test_the_reference_protein_is_uniprots(sources):
    entry = json.loads(gzip.decompress((sources / "uniprot_P00451.json.gz").read_bytes()))
    entry = entry[0] if isinstance(entry, list) else entry
    assert F8.reference.protein == entry["sequence"]


def test_only_malformed_or_compound_names_are_unread(champ):
    unread = champ[champ["variant"].isna()]
    assert len(unread) <= 9
    assert "Missense" not in set(unread["Mutation Type"])


def test_classes_agree(champ):
    read = champ.dropna(subset="variant")
    pairs = zip(read["variant"], read["Mutation Type"], strict=True)
    odd = [variant for variant, listed in pairs if variant.effect not in EXPECTED[listed]]
    # CHAMP files some deletions of whole exons as frameshifts or splice changes.
    assert len([variant for variant in odd if variant.effect is not Effect.LARGE]) <= 6
    assert len(odd) <= 18
    assert all(variant.at_exon_edge for variant in odd if variant.mutant)


def test_protein_names_agree(champ):
    named = champ[[bool(v and v.position > 1 and v.change != "=") for v in champ["variant"]]]
    named = named[named["HGVS Protein"] != ""]
    ours = pd.Series([v.hgvs.replace("Ter", "*") for v in named["variant"]], index=named.index)
    # Stops beyond the reference's own are not computed.
    differ = (ours != named["HGVS Protein"]) & ~ours.str.endswith("?")
    assert len(named) > 3100
    assert differ[named["Mutation Type"] == "Missense"].sum() == 2
    assert differ.mean() < 0.01


@pytest.mark.parametrize(
    ("column", "ours"),
    [
        ("Mature Protein", lambda variant: variant.legacy),
        ("Exon", lambda variant: str(variant.exons[0])),
        ("Domain", lambda variant: F8.domain_of(variant.position).name),
    ],
)
def test_legacy_names_exons_and_domains_agree(missense, column, ours):
    assert (missense["variant"].map(ours) == missense[column]).mean() > 0.99


def test_no_bare_name_in_champ_resolves_in_the_wrong_numbering(missense):
    resolved = 0
    for variant, *names in missense[["variant", "HGVS Protein", "Mature Protein"]].to_numpy():
        for name in {names[0].removeprefix("p."), names[1]} & {variant.hgvs[2:], variant.legacy}:
            read = read_variant(F8, name).variant
            assert read is None or read.hgvs == variant.hgvs
            resolved += read is not None
    assert resolved > 2800


@pytest.mark.parametrize(
    ("text", "listed"),
    [("R2166X", "nonsense"), ("c.3637del", "frameshift"), ("del exon 2", "large structural")],
)
def test_class_shares_are_near_those_of_champs_own_classes(sources, text, listed):
    champ = read_champ()
    counts = champ[champ["variant_class"].str.startswith(listed)]["severity"].value_counts()
    graded = counts.reindex(["mild", "moderate", "mild/moderate", "severe"]).sum()
    share = class_shares(read_variant(F8, text).variant)[0]
    # CHAMP counts a frameshift that stops at once as a frameshift, and HGVS as nonsense.
    assert share.counted == pytest.approx(graded, rel=0.15)
    assert share.share.value == pytest.approx(counts["severe"] / graded, abs=0.02)
    interval = binomtest(share.severe, share.counted).proportion_ci(method="wilson")
    assert share.share[1:] == pytest.approx(interval, abs=1e-4)


def test_every_entry_is_found_under_its_own_name(champ, sources, monkeypatch):
    monkeypatch.setenv("PROGNOSTICA_CHAMP", str(sources / "champ_2020.xlsx"))
    catalogue = load_catalogue(F8)
    for variant, severity in champ.dropna(subset="variant")[["variant", "severity"]].to_numpy():
        assert severity in [entry.severity for entry in catalogue.reports(variant).same], variant


def test_a_residues_other_entries_are_kept_apart(champ, sources, monkeypatch):
    monkeypatch.setenv("PROGNOSTICA_CHAMP", str(sources / "champ_2020.xlsx"))
    reports = load_catalogue(F8).reports(read_variant(F8, "p.Arg2169His").variant)
    listed = champ["HGVS Protein"][champ["HGVS Protein"].str.startswith("p.Arg2169")]
    assert {entry.variant.hgvs for entry in reports.same} == {"p.Arg2169His"}
    assert len(reports.nearby) == (listed != "p.Arg2169His").sum() > 0
