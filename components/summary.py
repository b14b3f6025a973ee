"""The printable summary, and the line to copy into notes."""

import datetime
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from prognostica.components.form import typed_answers
from prognostica.components.frame import DISCLAIMER, STYLES, citation_html, evidence_html
from prognostica.components.result import facts_html, notes_html
from prognostica.components.tab import as_attribute
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import Evidence

_PAPER = """
body { font: 11pt/1.4 system-ui, sans-serif; color: #1c2a31; max-width: 46rem; margin: 2rem auto;
  padding: 0 1rem; print-color-adjust: exact; }
h1 { font-size: 1.4rem; margin: 0 0 0.3rem; } h2 { font-size: 1rem; margin: 1rem 0 0.3rem; }
footer { font-size: 0.8rem; margin-top: 1rem; border-top: 1px solid #ccc; }
main > .pg-facts { grid-template-columns: auto 1fr auto 1fr; }
@media screen and (max-width: 44rem) { main > .pg-facts { display: block; }
  main > .pg-facts dd { max-width: none; margin-bottom: 0.3rem; } }
.pg-help { display: none; }
@page { margin: 15mm; }
@media print { html { font-size: 10pt; } body { margin: 0; font-size: 1rem; max-width: none; }
  button { display: none; } }
"""


class Card(NamedTuple):
    """A result as HTML, in the order in which it is read."""

    headline: str
    """The answer, which stays in view while the form scrolls."""
    meaning: str
    """What it means and rests on, and any caution without which it would mislead."""
    details: str


class Result(ABC):
    """One case's result, from which its card, its note and its printout are all drawn."""

    condition: Condition

    @property
    @abstractmethod
    def evidence(self) -> Evidence:
        """What the result rests on."""

    @property
    @abstractmethod
    def subject(self) -> str:
        """A few words that name the printout's file."""

    @property
    @abstractmethod
    def card(self) -> Card:
        """The result as the page shows it."""

    @abstractmethod
    def note_line(self) -> str:
        """The result as a line that still makes sense when pasted elsewhere."""

    @abstractmethod
    def _printed(self) -> tuple[Sequence[tuple[str, str]], str, Sequence[str]]:
        """What was entered, the result as HTML, and any cautions that it does not hold."""

    def printout_html(self) -> str:
        """One self-contained page that repeats the inputs."""
        inputs, result, cautions = self._printed()
        body = f"<h2>Entered</h2>{facts_html(inputs)}<h2>Result</h2>{result}"
        return printable_page(self.condition, body, [self.evidence], cautions)

    def section_html(self, more: Sequence[tuple[str, str]] = ()) -> str:
        """The printout's own part, with `more` inputs, for a page that holds several results."""
        inputs, result, cautions = self._printed()
        return f"{facts_html([*more, *inputs])}{result}{notes_html(cautions)}"


def printable_page(
    condition: Condition, body: str, evidence: Sequence[Evidence], cautions: Sequence[str]
) -> str:
    """A self-contained page around results, with what they rest on."""
    audience = condition.audience and f"<p><b>Who it is for.</b> {escape(condition.audience)}</p>"
    rests_on = "".join(f"<p>{evidence_html(one)} {escape(one.detail)}</p>" for one in evidence)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(condition.title)}</title><style>{STYLES}{_PAPER}</style><main>"
        '<button style="float:right" onclick="print()">Print</button>'
        f"<h1>{escape(condition.title)}</h1>"
        f"{audience}"
        f"{body}<h2>Evidence and limits</h2>{rests_on}"
        f"{notes_html(cautions)}</main><footer><p>{citation_html(condition.citation)}</p>"
        f"<p>{DISCLAIMER} "
        f"Calculated on {datetime.date.today():%d %B %Y}.</p></footer></html>"
    )


def take_away(result: Result) -> None:
    """The note line that Copy takes, and the summary's download, named after its subject.

    Neither button uses what is on screen, which may be the last patient's. `tab.js` turns each
    click into a run of the calculator, and copies or saves what that run answers.
    """
    condition, note, subject = result.condition, result.note_line(), result.subject
    name = re.sub(r"[^\w.+]+", "-", f"{condition.name} {subject}", flags=re.ASCII).strip("-")
    typed = typed_answers(condition)
    st.html(
        f'<div class="pg-note" data-typed="{as_attribute(typed)}"><b>Line for the notes</b>'
        f"<p>{escape(note)}</p></div>"
    )
    asked = st.button("Printable summary", key="pg-print", icon=":material/print:")
    with st.container(key="pg-unseen-answer"):
        if asked:
            answer = {
                "typed": typed,
                "note": note,
                "summary": result.printout_html(),
                "name": f"{name}.html",
            }
            st.html(
                f'<i class="pg-answer" data-token="{secrets.token_hex(8)}" '
                f'data-answer="{as_attribute(answer)}"></i>'
            )
