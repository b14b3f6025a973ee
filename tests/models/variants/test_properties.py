"""The parser against Biotite's translation, over the whole gene, and on mangled text."""

import random
import re
import time
from itertools import product

import pytest
from biotite.sequence import NucleotideSequence, ProteinSequence
from hypothesis import given
from hypothesis import strategies as st

from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.names import Effect, read_variant
from prognostica.models.variants.reference import AMINO_ACIDS

CODING, PROTEIN = F8.reference.coding, F8.reference.protein
SEEDS = (
    *("NM_000132.4(F8):c.6506G>A (p.Arg2169His)", "p.(Ile288Thr)", "R2150H", "c.6505_6507del"),
    *("c.6506_6507delinsAC", "p.Ile1213Phefs*5", "IVS5+5G>A", "c.(143+1_144-1)_(265+1_266-1)dup"),
    *("c.7054_*3del", "c.-3_2dup", "p.*2352Argext*34", "p.Ile2168_Arg2169insGly", "c.1_2insA"),
    *("intron 22 inversion", "del exons 2-4", "c.7055_7056insTTT", "c.6115+3_6del", "C1648T"),
)


def translate(bases):
    whole = NucleotideSequence(bases[: len(bases) // 3 * 3]).translate(complete=True)
    return "".join(str(whole).partition("*")[:2])


def one_letter(names):
    threes = re.findall("[A-Z][a-z]{2}", names)
    return "".join("*" if x == "Ter" else ProteinSequence.convert_letter_3to1(x) for x in threes)


def protein_named_by(variant):
    """Apply the HGVS name to the reference; for a frameshift, up to its first new residue."""
    name, old = variant.change, PROTEIN + "*"
    start, end = variant.position - 1, variant.last or variant.position
    if name == "=":
        return old
    if name == "dup":
        return old[:end] + old[start:]
    if name.startswith("ins"):
        return old[: start + 1] + one_letter(name) + old[start + 1 :]
    if "fs" in name:
        return old[:start] + one_letter(name[:3])
    return "".join((old[:start] + one_letter(name) + old[end:]).partition("*")[:2])


def test_small_edits_give_the_protein_that_translation_gives():
    chance, seen = random.Random(1), set()
    for _ in range(2500):
        low, high = chance.choice(F8.reference.exon_limits())
        first = chance.randint(max(low, 4), high - 16)
        last = first + chance.choice([0, 1, 2, 2, 5, 8])
        new = "".join(chance.choices("ACGT", k=chance.choice([1, 2, 3, 3, 6])))
        before, old, after = CODING[: first - 1], CODING[first - 1 : last], CODING[last:]
        turned = str(NucleotideSequence(old).reverse().complement())
        text, middle = chance.choice(
            [
                (f"c.{first}_{last}del", ""),
                (f"c.{first}_{last}dup{old}", old * 2),
                (f"c.{last}_{last + 1}ins{new}", old + new),
                (f"c.{first}_{last}delins{new}", new),
                (f"c.{first}_{last}inv", turned),
            ]
        )
        if middle == old or (first == last and text.endswith("inv")):
            continue
        variant, expected = read_variant(F8, text).variant, translate(before + middle + after)
        seen.add(variant.effect)
        if variant.effect is Effect.FRAMESHIFT:
            assert expected.startswith(protein_named_by(variant)), text
            assert expected[variant.position - 1] != PROTEIN[variant.position - 1], text
            length = len(expected) - variant.position + 1 if expected.endswith("*") else "?"
            assert variant.change.endswith(f"Ter{length}"), text
        else:
            assert protein_named_by(variant) == expected, text
        differences = sum(a != b for a, b in zip(expected, PROTEIN, strict=False))
        is_missense = len(expected) == F8.length + 1 and differences == 1
        assert (variant.effect is Effect.MISSENSE) == is_missense, text
        again = read_variant(F8, f"HGVS {variant.hgvs}").variant
        assert (again.effect, again.hgvs) == (variant.effect, variant.hgvs), text
    assert len(seen) == 5


def test_every_base_change_gives_the_residue_that_translation_gives():
    for base in range(4, 3 * F8.length + 1):
        start = (base - 1) // 3 * 3
        new = "ACGT".replace(CODING[base - 1], "")[base % 7 % 3]
        variant = read_variant(F8, f"c.{base}{CODING[base - 1]}>{new}").variant
        expected = translate(CODING[start : base - 1] + new + CODING[base : start + 3])
        assert variant.position == start // 3 + 1
        assert (one_letter(variant.change) or PROTEIN[start // 3]) == expected


@pytest.mark.parametrize("numbering", [None, "hgvs", "legacy"])
def test_no_name_is_read_as_another_residue_and_the_short_cut_changes_nothing(numbering):
    chance = random.Random(2)
    for position in range(2, F8.length + 1):
        old, new = PROTEIN[position - 1], chance.choice(AMINO_ACIDS + "*")
        written = numbering or chance.choice(["hgvs", "legacy"])
        number = position if written == "hgvs" else position - (20 if position < 20 else 19)
        if chance.random() < 0.5 and new != "*":
            old, new = (ProteinSequence.convert_letter_1to3(code) for code in (old, new))
        text = f"{'p.' * (written == 'hgvs' and chance.random() < 0.5)}{old}{number}{new}"
        reading = read_variant(F8, text, numbering)
        assert reading == read_variant(F8, f"F8 {text}", numbering)
        offered = [read_variant(F8, choice.text).variant.position for choice in reading.choices]
        assert reading.variant.position == position if reading.variant else position in offered
        assert reading.variant or (numbering is None and len(offered) > 1)


def test_the_numberings_are_inverses():
    assert [F8.to_legacy(position) for position in (1, 19, 20, F8.length)] == [-19, -1, 1, 2332]
    assert all(F8.from_legacy(F8.to_legacy(at)) == at for at in range(1, F8.length + 1))


def check(text):
    reading = read_variant(F8, text)
    assert bool(reading.variant) != bool(reading.problem), text
    assert all(read_variant(F8, choice.text).variant for choice in reading.choices), text
    variant = reading.variant
    if variant:
        assert bool(variant.legacy) == variant.hgvs.startswith("p."), text
        assert set(variant.exons) <= set(range(1, 27)), text
        assert bool(variant.mutant) == (variant.effect is Effect.MISSENSE), text
    return variant


def test_mangled_names_never_raise_and_never_land_on_a_residue_that_they_do_not_name():
    chance, scored = random.Random(3), 0
    pieces = [*"0123456789acgtx*?=+-_>().,;[] ", "del", "ins", "dup", "inv", "fs", "p.", "Ter", ""]
    for _ in range(30_000):
        text = chance.choice(SEEDS)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 1, 3]) :]
        variant = check(text)
        if variant and variant.mutant:
            scored += 1
            numbers = set(map(int, re.findall("[0-9]+", text)))
            named = {variant.position, abs(F8.to_legacy(variant.position)), *variant.span}
            assert numbers & named, text
    assert scored > 100


def test_edits_at_the_ends_of_the_gene_and_of_exons_never_raise():
    points = [
        "1",
        "2",
        "3",
        "4",
        "143",
        "144",
        "143+1",
        "144-2",
        "7051",
        "7053",
        "7054",
        "7055",
        "7056",
        "*1",
        "*3",
        "-1",
        "?",
        "(1_2)",
        "0",
    ]
    edits = [
        "del",
        "dup",
        "inv",
        "insA",
        "insTAA",
        "delinsT",
        "delinsTAA",
        "delinsATGA",
        "ins3",
        "del3",
        "A>G",
        "dupinsA",
    ]
    for start, end, edit in product(points, ["", *points], edits):
        check(f"c.{start}{end and '_'}{end}{edit}")


@given(st.text(max_size=60))
def test_any_text_is_answered(text):
    check(text)


@pytest.mark.parametrize("unit", ["a", "1", "( ", "c.1_", "inv22 1 ", "p.", "ex1-", "ter", "1+"])
@pytest.mark.parametrize("start", ["", "c.6506del", "p.Arg2169ins", "inv22 "])
def test_long_repeats_are_answered_quickly(start, unit):
    began = time.process_time()
    check((start + unit * 500)[:499] + "!")
    assert time.process_time() - began < 0.5
