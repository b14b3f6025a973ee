"""The sample that the live topics share: its table, size and seed, each kept per user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from prognostica.components import address
from prognostica.components.frame import plain
from prognostica.components.loading import shared
from prognostica.components.methods import uploads
from prognostica.components.methods.topic import beside, simulated
from prognostica.data.errors import InputError
from prognostica.models.papers.ibd_covid.associations import check_varied
from prognostica.models.papers.ibd_covid.registry import SIZE, registry_summary
from prognostica.models.papers.ibd_covid.sampler import SummaryTable, draw

EVIDENCE = simulated("Simulated patients, as in the paper")
OWN_TABLE = "ibd_own_table"
"""The session's key for a user's summary table and its file's name."""
OWN_FILE = "summary_file"
REGISTRY_CREDIT = "Counts from Brenner et al., Gastroenterology 2020, Table 2."
_SIZES = (1_000, 2_000, 5_000, 10_000, SIZE, 50_000, 100_000)


@dataclass(frozen=True)
class Sample:
    """Patients drawn from the registry's table, or from the user's `own`."""

    summary: SummaryTable
    patients: pd.DataFrame
    own: bool

    @property
    def basis(self) -> str:
        """What each chart says that it rests on."""
        source = "your table" if self.own else "the registry's table"
        return f"{len(self.patients):,} simulated patients, from {source}"

    def choose[T](self, label: str, options: Sequence[T], key: str, first: T, **settings: Any) -> T:
        """One of the table's own names. Those from a user's file stay out of the address."""
        if self.own:
            return st.selectbox(label, options, options.index(first), **settings)
        return address.one_of(st.selectbox, label, options, key, first, **settings)

    def compare(self, rows: Iterable[Sequence[str]]) -> None:
        """The paper's results beside ours. Pass a generator: a user's table has no such rows."""
        if self.own:
            st.caption(
                "The paper's results are set beside ours when the registry's table is in use."
            )
        else:
            beside(rows)


def registry_draw() -> tuple[int, int]:
    """The size and seed for a topic that always uses the registry's table."""
    chosen = _size_and_seed()
    st.caption(REGISTRY_CREDIT)
    return chosen


def _size_and_seed() -> tuple[int, int]:
    with st.container(horizontal=True, gap="large"):
        size = address.one_of(
            st.select_slider,
            "Patients to draw",
            _SIZES,
            "patients",
            SIZE,
            format_func="{:,}".format,
            width=320,
        )
        seed = address.number(
            st.number_input,
            "Seed",
            0,
            999_999,
            0,
            "seed",
            width=160,
            help="The same seed always draws the same patients.",
        )
    return size, seed


def current_sample() -> Sample:
    """The controls, and the patients that they give."""
    size, seed = _size_and_seed()
    summary, name = st.session_state.get(OWN_TABLE) or (shared(registry_summary), "")
    if name:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Drawing from your table, {plain(name)}.", width="content")
            st.button("Use the registry's table", on_click=_forget_table)
    else:
        st.caption(REGISTRY_CREDIT)
    return Sample(summary, draw(summary, size, seed), bool(name))


def varied_sample() -> Sample | None:
    """The same, or None with a message if the patients are too few to analyse."""
    sample = current_sample()
    try:
        check_varied(sample.patients)
    except InputError as error:
        st.warning(plain(str(error)))
        return None
    return sample


def _forget_table() -> None:
    st.session_state.pop(OWN_TABLE, None)
    uploads.remove(OWN_FILE)
