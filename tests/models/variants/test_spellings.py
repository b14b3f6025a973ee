"""Names as laboratories write them, with what each must and must not be read as."""

import pytest

from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.names import Effect, read_columns, read_variant

SPELLINGS = [
    *("p.Arg2169His", "p.(Arg2169His)", "R2169H", "p.R2169H", "r2169h", "P.ARG2169HIS"),
    *("Arg2150His", "R2150H", "legacy Arg2150His", "Arg2150His (legacy)", "legacy p.Arg2150His"),
    *("c.6506G>A", "C.6506g>a", "6506G>A", "c6506G>A", "c.G6506A", "c.(6506G>A)"),
    *("NM_000132.4:c.6506G>A", "NM_000132.3:c.6506G>A", "NP_000123.1:p.Arg2169His"),
    *("NM_000132.4(F8):c.6506G>A (p.Arg2169His)", "NG_011403.1(NM_000132.3):c.6506G>A"),
    *("ENST00000360256.9:c.6506G>A", "F8:NM_000132:exon23:c.G6506A:p.R2169H"),
    *("c.[6506G>A];[0]", "c.[6506G>A];[=]", "F8 c.6506G>A, hemizygous.", "c.6506G>A, p.?"),
    *("c.6506G>A; p.Arg2150His", "p.Arg2169His (Arg2150His)", "p.Arg2169His (p.Arg2150His)"),
    *(" c. 6506 G > A\n", "Arg 2169 His", "p. Arg2169His", "pArg2169His", "R2169His"),
    *("c.6506G->A", "c.6506G\u2192A", "c.6506G&gt;A", "Arg2150\u2192His", "arginine2169histidine"),
    *("c.6506\u00a0G\uff1eA", "\u0441.6506G>\u0410", "\ufeffc.65\u200b06G>A", "R2169\u041d"),
    *("p.Arg2169delinsHis", "c.6506_6507delinsAC", "c.6506delGinsA", "c.6506_6507GT>AC"),
    *("missense variant c.6506G>A in exon 23", "F8 c. 6506G>A", "F8 p. Arg2169His"),
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_every_spelling_gives_the_same_variant(text):
    variant = read_variant(F8, text).variant
    assert (variant.effect, variant.position, variant.mutant) == (Effect.MISSENSE, 2169, "H")
    assert (variant.hgvs, variant.legacy, variant.exons) == ("p.Arg2169His", "Arg2150His", (23,))


CLASSES = {
    Effect.NONSENSE: "p.Arg2166Ter|p.Arg2166*|R2166X|Arg2147Stop|c.6496C>T|c.6505_6507delinsTGA",
    Effect.FRAMESHIFT: "c.3637delA|c.3637dup|p.Ile1213Phefs*5|I1213fs|p.Arg2169His fs|"
    "p.(Arg2169HisfsTer12)|c.6506G>AT|c.6506_6507ins13|c.6506insA|frameshift|R2169Hfs*3",
    Effect.SPLICE: "c.670+5G>A|IVS5+5G>A|c.671\u22122A>G|c.IVS5-2A>G|intron 5 +1G>T|c.668_670+2del",
    Effect.DEEP_INTRONIC: "c.670+300A>G",
    Effect.SYNONYMOUS: "p.Arg2169=|p.(Arg2169=)|R2169R|c.6507T>C|p.=|p.(=)",
    Effect.START_CODON: "p.Met1?|p.(Met1?)|Met1Val|M1V|c.1A>G|c.3G>A|Met-19Thr|c.1_3del|c.-3_2del",
    Effect.STOP_LOSS: "p.*2352Argext*34|p.Ter2352Arg|X2333R|c.7054T>C|c.7054_7056del",
    Effect.IN_FRAME: "p.Arg2169del|R2169del|R2169dup|c.6505_6507del|c.6505_6507dup|"
    "c.6507_6508insGGG|c.6504_6505delinsGA|p.Ile2168_Arg2169delinsHis",
    Effect.UPSTREAM: "c.-112G>A|c.-219del",
    Effect.DOWNSTREAM: "c.*56G>T",
    Effect.LARGE: "c.144-?_265+?del|c.(143+1_144-1)_(265+1_266-1)dup|exon 1-6 deletion|"
    "del exons 2-4|Deletion of exon 14|c.2200_2400del|c.142_145delinsAAAA|c.3000_3001insAlu",
    "intron 22 inversion": "Inv22|inv 22|intron 22 inversion|IVS22 inversion|IVS22inv|"
    "I22I|Inversion of intron 22|int22h inversion|Inv22 type 1|Inv22 (distal)|"
    "c.6429+?_6430-?inv",
    "intron 1 inversion": "Inv1|Intron 1 inversion|IVS1 inv|int1h-related inversion|"
    "c.143+?_144-?inv",
}


@pytest.mark.parametrize(
    ("text", "effect"),
    [(text, effect) for effect, texts in CLASSES.items() for text in texts.split("|")],
)
def test_other_classes_are_named_and_have_no_mutant(text, effect):
    reading = read_variant(F8, text)
    assert reading.problem == ""
    assert (reading.variant.class_name, reading.variant.mutant) == (effect, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p.Lys2169His", "residue 2169 is Arg in HGVS numbering"),
        ("c.6506C>A", "has G at c.6506, not C"),
        ("c.6505_6507delAAA", "has CGT at c.6505_6507"),
        ("c.6505_6507delCG", "holds 3 bases, not 2"),
        ("p.Arg9999His", "no residue 9999"),
        ("p.Ala0Val", "no residue 0"),
        ("c.7057A>G", "outside the coding sequence"),
        ("c.0A>G", "no 0"),
        ("c.6506G>G", "no change"),
        ("c.6506=", "no change"),
        ("c.6506+1G>A", "not the last base of an exon"),
        ("c.6505-6507del", "not the first base of an exon"),
        ("c.6507_6505del", "backwards"),
        ("c.6505_6508insA", "adjacent"),
        ("c.6506inv", "needs a range"),
        ("IVS26+1G>A", "no intron 26"),
        ("NM_019863.3:c.101G>A", "NM_019863.3 is not known as the F8 reference"),
        ("NM_0001320:c.6506G>A", "not known as the F8 reference"),
        *((text, "is not F8") for text in ("F9 c.6506G>A", "F9 del", "c.677G>A (VWF)")),
        *((f"c.6506G>A {text}", "no protein") for text in ("p.0", "p.0?", "p.(0)", "r.0")),
        *((f"c.6506G>A {text}", "says splice") for text in ("r.spl", "r.(spl?)")),
        ("c.670+5G>A p.Arg2166*", "disagree"),
        ("c.6429+5G>A p.Arg2166*", "disagree"),
        ("c.-112G>A p.Ile1213fs", "disagree"),
        ("c.144-?_265+?del p.Arg2166*", "disagree"),
        ("c.670+5G>A nonsense", "says nonsense"),
        ("c.670+5G>A exon 22", "not exon 22"),
        ("c.144-?_265+?del exon 14 deletion", "not exon 14"),
        ("del exon 2, dup exon 2", "more than one"),
        ("del exon 2, del exon 14", "more than one"),
        *((text, "no exon") for text in ("exon 99 deletion", "del exons 0-3", "Inv22 exon 27")),
        ("del exons 6-2", "backwards"),
        ("g.6506G>A", "genomic"),
        ("NG_011403.1:6506G>A", "genomic"),
        ("n.6506G>A", "not understood"),
        ("c.6506G>A p.Arg2169Cys", "disagree"),
        ("c.6506G>A p.Arg2169Ter", "disagree"),
        ("c.6506G>A p.=", "synonymous"),
        ("c.6506G>A exon 22", "exon 23, not exon 22"),
        ("c.[6506G>A;6496C>T]", "more than one"),
        ("p.Arg2169His, p.Arg612Cys", "more than one"),
        ("p.Ile288Thr; p.Ile307Thr", "more than one"),
        ("Inv22 c.6506G>A", "more than one"),
        ("Inv22 negative", "negative"),
        ("no inv22", "not understood"),
        ("R2169H/C", "not understood"),
        ("p.Arg2169His?", "not understood"),
        ("p.Arg2169His*", "not understood"),
        ("p.Arg2169Xaa", "not understood"),
        ("p.Arg2169?", "does not say"),
        ("p.Arg2169A", "cut short"),
        ("p.Arg2169", "not understood"),
        ("Arg21 69His", "not understood"),
        ("c.6,506G>A", "not understood"),
        ("c.144\u00ad2A>G", "soft hyphen"),
        ("Arg216\u2079His", "superscript"),
        ("missense", "which change"),
        ("A" * 600, "limit of 500"),
    ],
)
def test_what_cannot_be_read_names_the_cause(text, cause):
    reading = read_variant(F8, text)
    assert reading.variant is None
    assert cause in reading.problem


@pytest.mark.parametrize(
    ("text", "numbering", "position", "offered"),
    [
        ("Ile288Thr", None, None, [288, 307]),
        ("I288T", None, None, [288, 307]),
        ("Ile288Thr", "hgvs", 288, []),
        ("Ile288Thr", "legacy", 307, []),
        ("p.Ile288Thr", None, 288, [307]),
        ("p.Ile288Thr", "legacy", 307, []),
        ("HGVS p.Ile288Thr", "legacy", 288, []),
        ("legacy Ile288Thr", "hgvs", 307, []),
        ("NP_000123.1:p.Ile288Thr", None, 288, []),
        ("NP_000123.1:p.Ile288Thr", "legacy", None, [288, 307]),
        ("Ile307Thr (Ile288Thr)", None, 307, []),
        ("c.920T>C (p.Ile288Thr)", None, 307, []),
        ("p.Arg2150His", None, None, [2169]),
        ("Arg2150His", "hgvs", None, [2169]),
        ("Arg2169His", "legacy", None, [2169]),
        ("c.6506G>A", "legacy", 2169, []),
        ("Ser-1Arg", None, 19, []),
        ("Gln-18Arg", None, 2, []),
        ("legacy Ala1Val", None, 20, []),
        ("G6506A", None, None, [2169]),
    ],
)
def test_numbering_is_never_guessed(text, numbering, position, offered):
    reading = read_variant(F8, text, numbering)
    assert (reading.variant and reading.variant.position) == position
    assert [read_variant(F8, choice.text).variant.position for choice in reading.choices] == offered


def test_a_p_name_that_fits_both_numberings_names_both():
    remark = read_variant(F8, "p.Ile288Thr").remark
    assert "p.Ile288Thr" in remark
    assert "p.Ile307Thr" in remark


def test_letters_that_could_be_bases_or_amino_acids_are_not_guessed():
    # Legacy residue 1 is alanine, and base 1 is the A of the start codon.
    reading = read_variant(F8, "A1G")
    assert reading.variant is None
    offered = [read_variant(F8, choice.text).variant for choice in reading.choices]
    assert [variant.hgvs for variant in offered] == ["p.Ala20Gly", "p.Met1?"]
    assert read_variant(F8, "A1G", "legacy").variant.hgvs == "p.Ala20Gly"


@pytest.mark.parametrize(
    ("text", "at_edge"),
    [
        *(("c.5219G>C", True), ("c.5217C>T", True), ("c.5216A>T", False), ("c.5220G>T", True)),
        *(("p.Arg1740Thr", True), ("c.6506G>A", False), ("c.4C>G", False), ("c.7051T>G", False)),
    ],
)
def test_the_three_bases_at_each_inner_exon_edge_are_flagged(text, at_edge):
    assert read_variant(F8, text).variant.at_exon_edge is at_edge


def test_an_intron_is_numbered_after_the_exon_before_it():
    names = ["c.670+5G>A", "c.671-2A>G", "c.668_670+2del", "IVS25-1G>A"]
    assert [read_variant(F8, name).variant.intron for name in names] == [5, 5, 5, 25]


def test_a_protein_column_can_bar_a_score_but_not_hide_a_class():
    assert read_columns(F8, "c.6506G>A", "Arg2150His").variant.position == 2169
    assert "disagree" in read_columns(F8, "c.6506G>A", "p.Arg2169Cys").problem
    assert "disagree" in read_columns(F8, "c.6496C>T", "p.Arg2166Gln").problem
    assert read_columns(F8, "c.6496C>T", "p.Agr2166*").variant.effect is Effect.NONSENSE
    assert "disagree" in read_columns(F8, "c.670+5G>A", "p.Arg2166*").problem


@pytest.mark.parametrize(
    "text",
    [
        *("c.670+5G>A r.spl p.?", "c.670+5G>A p.(=) exon 5", "c.6496C>T p.0"),
        *("c.670+1G>T p.Gly201fs", "c.144-?_265+?del exon 2 deletion p.0?"),
    ],
)
def test_words_that_bear_a_name_out_change_nothing(text):
    assert read_variant(F8, text) == read_variant(F8, text.split()[0])


@pytest.mark.parametrize("text", ["c.6506G>A heterozygous", "c.[6506G>A];[=]"])
def test_a_result_is_not_passed_off_as_a_carriers_own(text):
    assert "not a carrier" in read_variant(F8, text).remark
