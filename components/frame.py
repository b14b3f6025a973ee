"""What every page shares: styles, the heading, evidence labels, fetching and the footer."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

import streamlit as st

from prognostica.components.tab import watch_tab
from prognostica.data import sources
from prognostica.data.errors import InputError
from prognostica.models.core.model import Evidence

DISCLAIMER = (
    "Prognostica is a research and teaching tool, not a medical device. "
    "It gives no treatment advice."
)
STYLES = Path(__file__).with_name("styles.css").read_text(encoding="utf-8")
_DOI = re.compile(r"doi:(10\.\d+/[\w./-]*\w)(?![\w./-]*[(&])")
_NEW_TAB = 'target="_blank" rel="noopener noreferrer"'


def run_page(page: st.Page) -> None:
    """Draw a page between the shared styles and the footer."""
    st.html(f"<style>{STYLES}</style>")
    watch_tab()
    try:
        page.run()
    except InputError as error:
        st.error(plain(str(error)))
    st.caption(DISCLAIMER)


def heading(title: str, lead: str = "") -> None:
    """A page's title and its one-line purpose."""
    st.title(title, anchor=False)
    if lead:
        st.markdown(lead)


def evidence_badge(evidence: Evidence) -> None:
    """The label that says what a result rests on."""
    st.html(evidence_html(evidence))


def evidence_html(evidence: Evidence) -> str:
    """The evidence label as HTML."""
    return f'<span class="pg-evidence pg-{evidence.kind}">{escape(evidence.label)}</span>'


def cite(citation: str) -> None:
    """A source, with a link for each DOI."""
    if citation:
        st.html(f'<p class="pg-citation">{citation_html(citation)}</p>')


def citation_html(citation: str) -> str:
    """The same as HTML."""
    return _DOI.sub(lambda doi: link_html(doi[0], f"https://doi.org/{doi[1]}"), escape(citation))


def link_html(words: str, address: str) -> str:
    """A link that opens beside the page, and does not say where it came from."""
    return f'<a href="{escape(address)}" {_NEW_TAB}>{escape(words)}</a>'


def plain(text: str) -> str:
    """Text that stays text wherever Streamlit renders Markdown: use it on all that users typed."""
    escaped = "".join(
        f"\\{c}" if c.isascii() and not (c.isalnum() or c == " ") else c for c in text
    )
    # Streamlit finds links, icons and emoji after unescaping; a word joiner breaks them unseen.
    for trigger in (":", "@", "www"):
        escaped = escaped.replace(trigger, f"{trigger}\u2060")
    return escaped


def plain_label(text: str) -> str:
    """As `plain`, for a control's label, whose backslashes a screen reader would read out."""
    words = r"(?!.*(?:www|--))[^\W\d_](?:[^\W_]|[ ,.()/%'?+-]|(?<=[^\W_])_(?=[^\W_]))*"
    return text if re.fullmatch(words, text, re.IGNORECASE) else plain(text)


def fetch_button(label: str, files: Sequence[str], key: str) -> None:
    """Download these sources when the user asks, then redraw the page."""
    if problem := sources.damage(*(file for file in files if file in sources.manifest())):
        st.warning(plain(problem))
    if not st.button(label, key=key, icon=":material/download:"):
        return
    with st.spinner("Downloading and verifying"):
        failures = sources.fetch(files)
    if not failures:
        st.rerun()
    st.error("\n\n".join(map(plain, failures)))
