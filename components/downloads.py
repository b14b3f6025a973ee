"""Buttons that save a figure or a table. The browser makes the file, so the server keeps none."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

_SCRIPT = Path(__file__).with_name("downloads.js").read_text(encoding="utf-8")
_STYLES = """
.pg-save { display: flex; justify-content: flex-end; gap: 0.2rem; }
.pg-save button { min-height: 24px; padding: 0 0.4rem; border: 0; background: none; color: inherit;
  opacity: 0.8; font: inherit; font-size: 0.78rem; text-decoration: underline; cursor: pointer; }
@media print { .pg-save { display: none; } }
"""
DOWNLOADS = f"<style>{_STYLES}</style><script>{_SCRIPT}</script>"
"""A page with any of these buttons holds this once."""
_LONGEST_NAME = 70
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]+%?(?: \([\d.+−% to]+\))?$))")


def file_stem(description: str) -> str:
    """A file's name, from the first sentence of what it shows."""
    words = re.findall(r"[^\W_]+", re.split(r"\. |;", description.lower())[0].replace("'", ""))
    return "-".join(words)[:_LONGEST_NAME].strip("-") or "prognostica"


def figure_buttons(description: str) -> str:
    """For the figure that stands just before them."""
    kinds = {"svg": "SVG", "png": "PNG for print"}
    return _row(_button(label, description, kind) for kind, label in kinds.items())


def table_button(description: str, rows: Iterable[Sequence[str]]) -> str:
    """For these rows, the headers first. No cell can act as a formula in a spreadsheet."""
    text = io.StringIO()
    csv.writer(text).writerows(["'" * bool(_FORMULA.match(c)) + c for c in row] for row in rows)
    # As percent-escapes, no sanitiser or parser on the way can alter the text.
    return _row([_button("CSV", description, "csv", f' data-text="{quote(text.getvalue())}"')])


def _button(label: str, description: str, kind: str, content: str = "") -> str:
    stem = escape(file_stem(description))
    return (
        f'<button type="button" data-save="{kind}" data-name="{stem}"{content} '
        f'title="Download {stem}.{kind}">{label}</button>'
    )


def _row(buttons: Iterable[str]) -> str:
    return f'<div class="pg-save">{"".join(buttons)}</div>'
