"""Entering a variant, and choosing between readings of it."""

from typing import NamedTuple

import streamlit as st

from prognostica.components.frame import plain
from prognostica.models.conditions.f8.condition import CONDITION, VARIANT
from prognostica.models.core.condition import Numbering
from prognostica.models.variants.names import Reading, read_variant

HANDED_OVER = "fviii_variant"
"""Another page opens the calculator on a variant by putting its name under this key."""
_TEXT = "fviii.variant"
_NUMBERING = "fviii.numbering"
_AUTOMATIC = "Automatic"
_NUMBERINGS: dict[str, Numbering] = {_AUTOMATIC: None, "HGVS": "hgvs", "Legacy": "legacy"}
EXAMPLES = {
    **{title: row["variant"] for title, row in CONDITION.examples.items()},
    "Example: a name that fits both numberings": "Ile288Thr",
    "Example: a nonsense change": "R2166X",
    "Example: a splice site": "IVS5+5G>A",
    "Example: the intron 22 inversion": "Inv22",
}


class Entered(NamedTuple):
    """What the user typed and chose, and how it was read."""

    text: str
    numbering: str
    reading: Reading


def variant_entry() -> Entered:
    """Draw the inputs and read them."""
    state = st.session_state
    if HANDED_OVER in state:
        _fill(state.pop(HANDED_OVER))
    state.setdefault(_NUMBERING, _AUTOMATIC)
    # Not read while it is typed: "R2169D" is on the way to "R2169del".
    text = st.text_input(
        VARIANT.label,
        key=_TEXT,
        help=VARIANT.help,
        placeholder="c.6506G>A or p.Arg2169His, then Enter",
        autocomplete="off",
        persist_state="session",
    ).strip()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.segmented_control(
            "Protein numbering",
            list(_NUMBERINGS),
            key=_NUMBERING,
            required=True,
            help="HGVS counts from the start codon. Legacy counts from the mature protein, so its "
            "numbers are 19 lower. Automatic reads a p. name as HGVS, and a bare name in the one "
            "numbering that fits.",
            persist_state="session",
        )
        st.menu_button(
            "Examples",
            list(EXAMPLES),
            key="fviii.example",
            icon=":material/school:",
            on_click=lambda: _fill(EXAMPLES[state["fviii.example"]]),
        )
    numbering = state[_NUMBERING]
    reading = read_variant(text, _NUMBERINGS[numbering]) if text else Reading(None)
    return Entered(text, numbering, reading)


def offer_choices(reading: Reading) -> None:
    """Say why a name was not read, or what else it may mean, with a button for each reading."""
    if reading.problem:
        st.warning(f"**No result:** {plain(reading.problem)}.", icon=":material/block:")
    elif reading.choices:
        st.warning(f"**Check the numbering.** {plain(reading.remark)}.", icon=":material/help:")
    for at, choice in enumerate(reading.choices):
        st.button(
            plain(choice.label),
            key=f"fviii.choice.{at}",
            on_click=_fill,
            args=(choice.text,),
            width="stretch",
        )


def _fill(text: str) -> None:
    # A numbering chosen for the last variant must not reinterpret this one.
    st.session_state.update({_TEXT: text, _NUMBERING: _AUTOMATIC})
