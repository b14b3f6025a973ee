"""Large changes and genotypes, whatever their spelling."""

import pytest

from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.names import Effect, Kind, Structural, read_variant


@pytest.mark.parametrize(
    "text",
    [
        "del exon 14",
        "large deletion, exon 14 deletion",
        "c.(2113+1_2114-1)_(5219+1_5220-1)del",
        "c.2114-?_5219+?del",
        "c.2113+1_5219+?del",
        "c.2114-1341_5220-445del",
    ],
)
def test_spellings_of_one_deletion_agree(text):
    assert read_variant(F8, text).variant.structural == Structural(
        Kind.DELETION, (14,), True, False
    )


@pytest.mark.parametrize(
    ("text", "words", "in_frame"),
    [
        ("del exons 2-4", "deletion of exons 2 to 4", False),
        ("dup exon 22", "duplication of exon 22", True),
        ("c.-171-?_143+?del", "deletion of exon 1", None),
        ("whole gene deletion", "deletion of exons 1 to 26", None),
        ("c.4231_4311del", "deletion in exon 14", True),
        ("c.2602_2603ins56", "insertion in exon 14", False),
        ("c.2114-1341_3291del", "deletion in exon 14", None),
        ("c.5999-38ins1088bp", "insertion in intron 18", None),
        ("c.-2174_-106del", "large deletion", None),
        ("c.[389-?_601+?del;1538-?_1752+?del]", "deletion of exons 4 and 11", None),
    ],
)
def test_kind_exons_and_frame(text, words, in_frame):
    structural = read_variant(F8, text).variant.structural
    assert (structural.in_words, structural.in_frame) == (words, in_frame)


@pytest.mark.parametrize(
    ("text", "zygosity"),
    [
        ("c.6506G>A", None),
        ("Hemizygous for c.6506G>A, class 5", "hemizygous"),
        ("c.6506G>A hem.", "hemizygous"),
        ("c.[6506G>A];[0]", "hemizygous"),
        ("c.[6506G>A];[6506=]", "heterozygous"),
        ("c.[6506=];[6506G>A]", "heterozygous"),
        ("carrier of c.6506G>A", "heterozygous"),
        ("c.[6506G>A];[6506G>A]", "homozygous"),
        ("c.[6506G>A];[?]", "second allele unknown"),
        ("c.6506=/G>A", "mosaic"),
        ("c.6506G=/>A", "mosaic"),
    ],
)
def test_the_stated_zygosity_is_kept(text, zygosity):
    reading = read_variant(F8, text)
    assert (reading.variant.hgvs, reading.zygosity) == ("p.Arg2169His", zygosity)
    assert ("describes" in reading.remark) == (zygosity not in (None, "hemizygous", "homozygous"))


def test_an_inversion_across_the_start_codon_destroys_it():
    assert read_variant(F8, "c.-3_3inv").variant.effect is Effect.START_CODON
