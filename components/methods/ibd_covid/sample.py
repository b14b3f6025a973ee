"""The sample that the live topics share: its table, size and seed, each kept per user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from prognostica.components.frame import plain
from prognostica.components.loading import shared
from prognostica.components.methods.topic import beside, simulated
from prognostica.data.errors import InputError
from prognostica.models.papers.ibd_covid.associations import check_varied
from prognostica.models.papers.ibd_covid.registry import SIZE, registry_summary
from prognostica.models.papers.ibd_covid.sampler import SummaryTable, draw

EVIDENCE = simulated("Simulated patients, as in the paper")
OWN_TABLE = "ibd_own_table"
"""The session's key for a user's summary table and its file's name."""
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

    def compare(self, rows: Iterable[Sequence[str]]) -> None:
        """The paper's results beside ours. Pass a generator: a user's table has no such rows."""
        if self.own:
            st.caption(
                "The paper's results are set beside ours when the registry's table is in use."
            )
        else:
            beside(rows)


def size_and_seed() -> tuple[int, int]:
    """The controls, which keep their values from topic to topic."""
    with st.container(horizontal=True, gap="large"):
        size = st.select_slider(
            "Patients to draw",
            _SIZES,
            SIZE,
            format_func="{:,}".format,
            key="ibd_size",
            persist_state="session",
            width=320,
        )
        seed = st.number_input(
            "Seed",
            0,
            999_999,
            key="ibd_seed",
            persist_state="session",
            width=160,
            help="The same seed always draws the same patients.",
        )
    return size, seed


def current_sample() -> Sample:
    """The controls, and the patients that they give."""
    size, seed = size_and_seed()
    summary, name = st.session_state.get(OWN_TABLE) or (shared(registry_summary), "")
    if name:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Drawing from your table, {plain(name)}.", width="content")
            st.button("Use the registry's table", on_click=_forget_table)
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


def upload_key() -> str:
    """The uploader's key, which changes to empty it."""
    return f"ibd_table_{st.session_state.get('ibd_tables_dropped', 0)}"


def _forget_table() -> None:
    st.session_state.pop(OWN_TABLE, None)
    st.session_state["ibd_tables_dropped"] = st.session_state.get("ibd_tables_dropped", 0) + 1
