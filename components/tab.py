"""The browser's half of a session.

After a lost connection Streamlit may hand the tab a new session in silence, with some answers
kept and others not. The script redraws the page, sees the new token, and starts afresh.
"""

import secrets
from pathlib import Path

import streamlit as st

from prognostica.components.downloads import DOWNLOADS

_SCRIPT = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("tab.js", "address.js")
)


def watch_tab() -> None:
    """Draw the scripts, the session's token and the button that redraws. None is visible."""
    token = st.session_state.setdefault("tab_token", secrets.token_hex(8))
    with st.container(key="pg-unseen-tab"):
        st.html(
            f'<i class="pg-session" data-token="{token}"></i><script>{_SCRIPT}</script>',
            unsafe_allow_javascript=True,
        )
        st.html(DOWNLOADS, unsafe_allow_javascript=True)
        st.button("Redraw", key="pg-redraw")
