"""Uploads that stay in the session when their topic is left. Streamlit's own are dropped."""

from typing import Any, NamedTuple

import streamlit as st

from prognostica.components.frame import plain


class Upload(NamedTuple):
    """A user's file."""

    name: str
    content: bytes


def kept_upload(label: str, key: str, **settings: Any) -> Upload | None:
    """A box for a table, and the file last put in it, until the user removes it."""
    box = f"{key}_box_{st.session_state.get(f'{key}_removed', 0)}"

    def keep() -> None:
        file = st.session_state.get(box)
        st.session_state[key] = file and Upload(file.name, file.getvalue())

    kinds = ["csv", "tsv", "txt", "xlsx", "xls"]
    in_box = st.file_uploader(label, kinds, key=box, on_change=keep, **settings)
    upload = kept(key)
    if upload and not in_box:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Your file: {plain(upload.name)}", width="content")
            st.button("Remove the file", key=f"{key}_remove", on_click=remove, args=(key,))
    return upload


def kept(key: str) -> Upload | None:
    """The file under this key, on any topic."""
    upload: Upload | None = st.session_state.get(key)
    return upload


def remove(key: str) -> None:
    """Forget the file, and empty its box by giving it a new key."""
    st.session_state.pop(key, None)
    st.session_state[f"{key}_removed"] = st.session_state.get(f"{key}_removed", 0) + 1
