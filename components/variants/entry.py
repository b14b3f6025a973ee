"""Entering a variant, and choosing between readings of it."""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st

from prognostica.components.frame import plain
from prognostica.components.viewer import handed_over
from prognostica.data.fields import Field
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Reading, read_variant
from prognostica.models.variants.names.variant import Numbering
from prognostica.models.variants.reference.locus import BUILDS

_AUTOMATIC = "Automatic"
_NUMBERINGS: dict[str, Numbering] = {_AUTOMATIC: None, "HGVS": "hgvs", "Legacy": "legacy"}


class Entered(NamedTuple):
    """What the user typed and chose, and how it was read."""

    text: str
    numbering: str
    reading: Reading
    build: str | None = None

    @property
    def conventions(self) -> dict[str, str]:
        """The same choices, for a table."""
        chosen = {"numbering": _NUMBERINGS[self.numbering], "build": self.build}
        return {name: level for name, level in chosen.items() if level}


def variant_entry(gene: Gene, field: Field) -> Entered:
    """Draw the inputs and read them."""
    state, names = st.session_state, gene.example_names
    examples = {**names.teaching_rows, **names.calculator_only}
    if handed_over(gene) in state:
        _fill(gene, state.pop(handed_over(gene)))
    state.setdefault(_key(gene, "numbering"), _AUTOMATIC)
    # Not read while it is typed: "R2169D" is on the way to "R2169del".
    text = st.text_input(
        field.label,
        key=box_key(gene),
        help=field.help,
        placeholder=f"{names.as_cdna} or {names.as_protein}, then Enter",
        autocomplete="off",
        persist_state="session",
    ).strip()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.segmented_control(
            "Protein numbering",
            list(_NUMBERINGS),
            key=_key(gene, "numbering"),
            required=True,
            help="HGVS counts from the start codon. Legacy counts from the mature protein, so its "
            f"numbers are {gene.legacy_offset} lower. Automatic reads a p. name as HGVS, and a "
            "bare name in the one numbering that fits.",
            persist_state="session",
        )
        build = st.segmented_control(
            "Genome build",
            list(BUILDS),
            key=_key(gene, "build"),
            help="For a genomic position that has no accession. It is never guessed.",
            persist_state="session",
        )
        st.menu_button(
            "Examples",
            list(examples),
            key=_key(gene, "example"),
            icon=":material/school:",
            on_click=lambda: _fill(gene, examples[state[_key(gene, "example")]]),
        )
    numbering = state[_key(gene, "numbering")]
    reading = read_variant(gene, text, _NUMBERINGS[numbering], build) if text else Reading(None)
    return Entered(text, numbering, reading, build)


def numbering_title(conventions: Mapping[str, str]) -> str:
    """A table's numbering, as the control words it."""
    return next(t for t, name in _NUMBERINGS.items() if name == conventions.get("numbering"))


def offer_choices(gene: Gene, reading: Reading) -> None:
    """A button for each thing that a name may mean."""
    if reading.choices and not reading.problem:
        st.warning(f"**Check the numbering.** {plain(reading.remark)}.", icon=":material/help:")
    for at, choice in enumerate(reading.choices):
        st.button(
            plain(choice.label),
            key=_key(gene, f"choice.{at}"),
            on_click=_fill,
            args=(gene, choice.text),
            width="stretch",
        )


def box_key(gene: Gene) -> str:
    """The key of the box in which a name is typed."""
    return _key(gene, "variant")


def _key(gene: Gene, name: str) -> str:
    return f"{gene.prefix}.{name}"


def _fill(gene: Gene, text: str) -> None:
    # A numbering chosen for the last variant must not reinterpret this one.
    st.session_state.update({box_key(gene): text, _key(gene, "numbering"): _AUTOMATIC})
