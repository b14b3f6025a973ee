"""Finding a residue from what was typed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.viewer.search import find_residue


@pytest.mark.parametrize(
    "text",
    [
        *("2169", " arg 2169 ", "R2169", "p.Arg2169", "p.(Arg2169)", "HGVS 2169", "legacy 2150"),
        *("Arg2150", "c.6506G>A", "p.Arg2169His", "Arg2150His", "p.Arg2169Ter"),
    ],
)
def test_usual_spellings_find_the_residue(text):
    assert find_residue(F8, text).position == 2169


@pytest.mark.parametrize("text", ["Ile288", "Ile288Thr"])
def test_a_name_that_fits_both_numberings_is_not_guessed(text):
    found = find_residue(F8, text)
    assert (found.position, found.others) == (None, (288, 307))


@pytest.mark.parametrize("text", ["288", "p.Ile288", "p.Ile288Thr"])
def test_what_is_read_as_hgvs_still_offers_the_legacy_reading(text):
    found = find_residue(F8, text)
    assert (found.position, found.others) == (288, (307,))


@pytest.mark.parametrize(
    ("text", "cause", "offered"),
    [
        ("0", "no residue 0", ()),
        ("2352", "no residue 2352", ()),
        ("Trp2169", "not the residue at 2169", (2169, 2188)),
        ("p.Arg2150", "only legacy", (2169,)),
        ("intron 22 inversion", "no single residue", ()),
        ("9" * 5000, "Not found", ()),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_miss_names_its_cause(text, cause, offered):
    found = find_residue(F8, text)
    assert (found.position, found.others) == (None, offered)
    assert cause in found.message


@given(st.integers(1, F8.length))
def test_every_residue_is_found_by_either_name(position):
    assert find_residue(F8, F8.hgvs_name(position)).position == position
    assert find_residue(F8, f"legacy {F8.legacy_name(position)}").position == position


@given(st.text() | st.from_regex(r"(legacy |p\.|c\.)?[A-Za-z]{0,3}-?\d{1,5}[A-Za-z>*]{0,3}"))
def test_any_text_gives_real_residues_or_a_message(text):
    found = find_residue(F8, text)
    assert found.position or found.message
    assert all(1 <= position <= F8.length for position in (found.position or 1, *found.others))
