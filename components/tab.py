"""The browser's half of a session.

After a lost connection Streamlit may hand the tab a new session in silence, with some answers
kept and others not. The script redraws the page, sees the new token, and starts afresh.
"""

import json
import re
import secrets
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from prognostica.components.downloads import DOWNLOADS

_SCRIPT = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("tab.js", "address.js", "focus.js")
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


def as_attribute(value: object) -> str:
    """Data for the script, in a form that no sanitiser on the way can alter."""
    return quote(json.dumps(value))


def browser_key(key: str) -> str:
    """A control's key as its class in the page spells it."""
    return re.sub(r"[^\w-]", "-", key, flags=re.ASCII)
