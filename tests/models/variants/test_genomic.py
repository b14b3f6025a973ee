"""Genomic names, rs numbers and report wording."""

import re
from dataclasses import replace
from itertools import accumulate

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prognostica
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.gene import Domain
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.names.coordinates import alignment
from prognostica.models.variants.names.equivalents import genomic_name, names_of, other_names
from prognostica.models.variants.reference import Reference
from prognostica.models.variants.reference.locus import Locus, X, read_exons

BUILDS = st.sampled_from(["GRCh37", "GRCh38"])
NAMES = ("F8", "c.6506G>A", "NC_000023.10:g.154091426C>T", "NC_000023.11:g.154863151C>T")
SPELLINGS = [
    *NAMES[1:],
    "X-154091426-C-T (GRCh37)",
    "hg38 chrX:154,863,151 C>T",
    "chrX(GRCh37):g.154091426C>T",
    "NC_000023.11:154863150:C:T",
    "LRG_555t1:c.6506G>A",
    "LRG_555:g.164573G>A",
    "NC_000023.11:g.154863151C>T NM_000132.4:c.6506G>A p.(Arg2169His)",
    "c.6506G>A r.(6506g>a) p.(Arg2169His)",
    "F8:NM_019863:exon2:c.G101A:p.R34H,F8:NM_000132:exon23:c.G6506A:p.R2169H",
    "NM_000132.4(F8):c.6506G>A (p.Arg2169His) | R2169H, R34H",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_every_spelling_gives_every_name(text):
    assert names_of(read_variant(F8, text).variant) == NAMES


@pytest.mark.parametrize(
    ("text", "cause", "offered"),
    [
        ("X-154091426-C-T", "does not say its build", ["c.6506G>A"]),
        ("NC_000023.10:g.154091426G>A", "GRCh37 has C at X:154091426", []),
        ("NC_000023.10:g.154863151C>T", "outside F8", []),
        ("NC_000023.10:g.154091426C>T GRCh38", "both GRCh37 and GRCh38", []),
        ("NC_000001.11:g.154863151C>T", "on chromosome X", []),
        ("c.6506G>A r.6430_6574del", "RNA change", []),
        ("c.6506G>A was seen in the proband", "not understood", ["c.6506G>A"]),
        ("found in F9 c.6506G>A", "not understood", []),
    ],
)
def test_a_refusal_gives_its_cause_and_any_valid_name(text, cause, offered):
    reading = read_variant(F8, text)
    assert cause in reading.problem
    assert [read_variant(F8, choice.text).variant.cdna for choice in reading.choices] == offered


def test_uncertain_limits_turn_round_on_the_minus_strand():
    variant = read_variant(F8, "NG_011403.2:g.(80027_96047)_(99154_121150)del").variant
    assert variant.cdna == "c.(2113+1_2114-1)_(5219+1_5220-1)del"
    name = "NC_000023.10:g.(154134849_154156845)_(154159952_154175972)del"
    assert (genomic_name(variant, "GRCh37"), read_variant(F8, name).variant) == (name, variant)


def test_columns_of_build_transcript_and_zygosity():
    rows = {
        "variant": ["X-154091426-C-T", "X-154863151-C-T", "c.101A>T", "c.101A>T"],
        "Assembly": ["", "hg38", "", ""],
        "Transcript": ["", "", "NM_019863.3", "NM_000132.3"],
        "Zygosity": ["het", "", "", ""],
    }
    scored = prognostica.score("fviii", pd.DataFrame(rows), build="GRCh37")
    assert scored["cdna"].tolist() == ["c.6506G>A", "c.6506G>A", "", "c.101A>T"]
    assert "NM_019863.3 is not the F8 reference" in scored["problem"][2]
    assert ["not a carrier" in note for note in scored["variant_note"][:2]] == [True, False]


def test_rs_numbers(sources):
    variant = read_variant(F8, "rs137852461").variant
    assert (names_of(variant), dict(other_names(variant))["dbSNP"]) == (NAMES, "rs137852461")
    assert "disagree" in read_variant(F8, "c.101A>T rs137852461").problem
    assert "does not list" in read_variant(F8, "rs1").problem


def test_positions_agree_with_vkgl_and_champ(sources):
    for row in pd.read_csv(sources / "vkgl_2024_F8.tsv", sep="\t").itertuples():
        variant = read_variant(F8, f"X-{row.Pos}-{row.Ref}-{row.Alt}", build="GRCh38").variant
        assert (variant.position, variant.mutant) == (row.AALoc, row.ProtChange[-1])
    champ = pd.read_csv(sources / "champ_2022.csv", dtype=str).fillna("")
    agreed = [
        f"g.{position}" in genomic_name(variant, "GRCh37")
        for cdna, position in zip(champ["HGVS cDNA"], champ["hg19 Coordinates"], strict=True)
        if re.fullmatch(r"c\.\d+[ACGT]>[ACGT]", cdna)
        and position.isdigit()
        and (variant := read_variant(F8, cdna).variant)
    ]
    assert len(agreed) > 2200
    assert agreed.count(False) <= 4


@given(BUILDS, st.data())
def test_genome_to_cdna_to_genome(build, data):
    aligned = alignment(F8, build)
    in_exon = st.integers(1, 7056).map(lambda base: abs(aligned.place(str(base))))
    position = data.draw(st.integers(*aligned.extent) | in_exon)
    readable = 0
    for old, new in ("AC", "CG", "GT", "TA"):
        name = f"{aligned.accession}:g.{position}{old}>{new}"
        if variant := read_variant(F8, name).variant:
            readable += 1
            assert genomic_name(variant, build) == name
    assert readable == (1 if aligned.coding_base(-position) else 4)


@given(BUILDS, st.integers(2200, 5100), st.integers(1, 8), st.sampled_from(["del", "dup", "insGA"]))
def test_an_indel_keeps_its_effect_and_its_name_through_the_genome(build, base, size, edit):
    variant = read_variant(F8, f"c.{base}_{base + (1 if 'ins' in edit else size)}{edit}").variant
    name = genomic_name(variant, build)
    back = read_variant(F8, name).variant
    assert (back.hgvs, genomic_name(back, build)) == (variant.hgvs, name)


PIECES = [*"_-:()?>=/[]; *+ACG0", "del", "dup", "inv", "ins", "c.", "g.", "r.", "X", "154091426"]


@settings(max_examples=600, deadline=None)
@given(
    st.sampled_from(SPELLINGS),
    st.integers(0, 40),
    st.integers(0, 9),
    st.lists(st.sampled_from(PIECES), max_size=5),
)
def test_a_damaged_name_gets_a_variant_or_a_reason(text, at, cut, pieces):
    reading = read_variant(F8, text[:at] + "".join(pieces) + text[at + cut :], build="GRCh37")
    assert names_of(reading.variant).gene if reading.variant else reading.problem


def test_a_gene_on_the_plus_strand(sources):
    record = (sources / "AK292749.1.gb").read_text()
    start, end = map(int, re.search(r"CDS +(\d+)\.\.(\d+)", record).groups())
    coding = re.sub("[^acgt]", "", record.partition("ORIGIN")[2])[start - 1 : end].upper()
    code, (_, exons) = F8.reference.genetic_code, read_exons("F9", "GRCh38")
    protein = "".join(code[coding[at : at + 3]] for at in range(0, len(coding) - 3, 3))
    locus = Locus(X, {"GRCh37": 138_612_924, "GRCh38": 139_530_765})
    sizes = [last - max(first, 139_530_765) + 1 for first, last in exons]
    domains = (Domain("All", 1, len(protein), "protein"),)
    gene = replace(F8, symbol="F9", prefix="nine", locus=locus, domains=domains)
    vars(gene)["reference"] = Reference(protein, coding, tuple(accumulate(sizes)), 0, code)
    for row in pd.read_csv(sources / "vkgl_2024_F9.tsv", sep="\t").itertuples():
        name = f"NC_000023.11:g.{row.Pos}{row.Ref}>{row.Alt}"
        variant = read_variant(gene, name).variant
        assert (variant.position, variant.mutant) == (row.AALoc, row.ProtChange[-1])
        assert genomic_name(variant, "GRCh38") == name
    assert read_variant(gene, "X-138613012-G-A", build="GRCh37").variant.cdna == "c.88+1G>A"


def test_a_genomic_name_is_given_only_where_it_can_be_read_back():
    assert genomic_name(read_variant(F8, "c.143-9142_143-7428del").variant, "GRCh37") == ""
    variant = read_variant(F8, "c.2553_2554ins13").variant
    assert read_variant(F8, genomic_name(variant, "GRCh37")).variant == variant
