"""Sections under a calculator. A closed one imports and draws nothing."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from prognostica.components.loading import shared
from prognostica.models.core.condition import Panel
from prognostica.models.core.deferred import Deferred


def section(title: str, draw: Callable[[], object]) -> None:
    """A folded section whose content is drawn only while it is open."""
    fold = st.expander(title, key=f"section.{title}", on_change="rerun")
    if fold.open:
        with fold:
            draw()


def tables_section(title: str, module: str, *panels: str) -> None:
    """A section of the panels that a condition's evidence module gives by these names."""

    def draw() -> None:
        for name in panels:
            panel = shared(_panel, module, name)
            st.markdown(f"**{panel.title}.** {panel.text}")
            if len(panel.table.columns) > 2:
                table(panel.table, panel.title)
            else:
                # A table would squeeze whole sentences into a narrow column.
                rows = panel.table.itertuples(index=False)
                st.markdown("\n".join(f"- **{about}.** {text}" for about, text in rows))

    section(title, draw)


def table(frame: pd.DataFrame, alt: str) -> None:
    """A table of our own text, which wraps."""
    st.table(frame, border="horizontal", hide_index=True, alt=alt)


def _panel(module: str, name: str) -> Panel:
    panel: Panel = Deferred(f"{module}:{name}")()
    return panel
