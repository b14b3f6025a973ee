"""Files going in and out of the page, in memory only."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from prognostica.components.frame import plain
from prognostica.components.server.internals import forget_upload
from prognostica.data import export
from prognostica.data.errors import InputError
from prognostica.data.tables import Table


def upload(
    label: str,
    key: str,
    types: Sequence[str] | None,
    limit: int,
    accept: Callable[[bytes, str], None],
) -> None:
    """Hand one file to `accept` and forget it. If that refuses it, show why and change nothing."""
    widget = f"{key}_{st.session_state.get(f'{key}_count', 0)}"

    def receive() -> None:
        file = st.session_state[widget]
        if file is None:
            return
        st.session_state[f"{key}_count"] = st.session_state.get(f"{key}_count", 0) + 1
        forget_upload(file.file_id)
        try:
            accept(file.getvalue(), file.name)
        except InputError as error:
            st.session_state[f"{key}_refusal"] = str(error)

    st.file_uploader(label, types, key=widget, on_change=receive, max_upload_size=limit // 10**6)
    if refusal := st.session_state.pop(f"{key}_refusal", ""):
        st.error(plain(refusal))


def download(
    label: str, content: Callable[[], bytes | str], name: str, primary: bool = False
) -> None:
    """A file that is made only when asked for."""
    st.download_button(
        label,
        content,
        name,
        key=f"download {name} {label}",
        icon=":material/download:",
        on_click="ignore",
        type="primary" if primary else "secondary",
    )


def download_table(
    label: str, frame: Callable[[], pd.DataFrame], stem: str, source: Table | None = None
) -> None:
    """A table as CSV and as Excel. `source` is the user's table, if its cells are among these."""
    download(f"{label} (CSV)", lambda: export.to_csv(frame()), f"{stem}.csv")
    try:
        # A refusal that waited for the click could not be shown.
        if source:
            export.check_fits_excel(source)
    except InputError as error:
        st.caption(plain(str(error)))
    else:
        download(f"{label} (Excel)", lambda: export.to_excel(frame()), f"{stem}.xlsx")
