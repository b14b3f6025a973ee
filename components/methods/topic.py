"""The parts of a topic: its opening, the published result beside ours, and the gap explained."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from zlib import crc32

import pandas as pd
import streamlit as st

from prognostica.components import address
from prognostica.components.frame import evidence_badge, fetch_button
from prognostica.data.sources import has_source
from prognostica.models.core.model import Evidence

_PHONE_COLUMNS = 3
_STYLES = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def real(label: str) -> Evidence:
    """The basis of a result on real data, such as "Real patients: 415 variants"."""
    return Evidence("real", label, "")


def simulated(label: str = "Simulated patients") -> Evidence:
    """The basis of a result on patients drawn from published summaries."""
    return Evidence("published", label, "")


def introduce(title: str, evidence: Evidence, text: str) -> None:
    """A topic's heading, what it rests on, and what the method does."""
    st.header(title, anchor=False)
    evidence_badge(evidence)
    st.markdown(text)


def beside(rows: Iterable[Sequence[str]], ours: Sequence[str] = ("Ours",)) -> None:
    """Rows of text: what was measured, the published result, then one cell for each of `ours`."""
    table = pd.DataFrame(list(rows), columns=["Result", "Published", *ours])
    table["Published"] = table["Published"].replace("", "Not given")
    text_table(table, "The published results beside ours")


def text_table(table: pd.DataFrame, alt: str) -> None:
    """A small table of our own text, which wraps. Cells are Markdown.

    On a phone, each row of a wide table becomes a block of labelled values.
    """
    if len(table.columns) <= _PHONE_COLUMNS:
        st.table(table, border="horizontal", hide_index=True, alt=alt)
        return
    key = f"pg-stacked-{crc32(repr((alt, list(table.columns))).encode())}"
    labels = "".join(
        f".st-key-{key} td:nth-child({place})::before"
        f"{{content:{json.dumps(str(name), ensure_ascii=False)}}}"
        for place, name in enumerate(table.columns[1:], start=2)
    )
    st.html(f"<style>{_STYLES}@media (max-width: 640px){{{labels}}}</style>")
    with st.container(key=key):
        st.table(table, border="horizontal", hide_index=True, alt=alt)


def choice(label: str, options: Mapping[str, str], key: str, default: str = "") -> str:
    """One of a few options, which map a value to its label. The first is chosen by default."""
    return address.one_of(
        st.segmented_control,
        label,
        options,
        key,
        default or None,
        format_func=options.__getitem__,
        required=True,
        wrap=True,
    )


def explain_gap(text: str, title: str = "Why they differ") -> None:
    """What accounts for the distance between the published result and ours."""
    with st.container(border=True):
        st.markdown(f"**{title}**\n\n{text}")


def sources_ready(files: Sequence[str], adds: str, key: str) -> bool:
    """Whether these sources are here. If not, say what they would add and offer to fetch them."""
    if has_source(*files):
        return True
    st.caption(f"These results were computed ahead of time. Fetch the source data to {adds}.")
    fetch_button("Fetch the source data", files, key)
    return False
