"""One patient's result in words and HTML: for the page, the printout and the notes."""

from dataclasses import dataclass
from functools import cached_property
from html import escape

import pandas as pd

from components import result
from components.frame import evidence_html
from components.summary import summary_html
from data.fields import Field
from models.condition import Condition, RiskModel
from models.scoring import Patient

_LOCAL_SENTENCE = (
    "Going by your centre's data, about {count} of 100 patients with these findings would have "
    "this outcome."
)


@dataclass(frozen=True)
class Account:
    """A patient who has a result, with the model that gave it."""

    condition: Condition
    model: RiskModel
    patient: Patient

    def card_html(self) -> str:
        """The result under its evidence label, with its cautions."""
        label, cautions = evidence_html(self.model.evidence), result.notes_html(self._caveats)
        return f'<div class="pg-result">{label}{self._body}{cautions}</div>'

    def printout_html(self) -> str:
        """The printable summary."""
        entered = self._answers(self.condition.inputs)
        body = f'<div class="pg-result">{self._body}</div>'
        return summary_html(self.condition, self.model.evidence, entered, body, self._caveats)

    def note_line(self) -> str:
        """The result as a line that still makes sense when pasted elsewhere."""
        prediction = self.patient.prediction
        facts = [(title, result.percent(share)) for title, share in self._shares.items()]
        facts += [(f.label, f.describe(self.patient.row[f.name])) for f in self._used]
        facts += self._findings
        return " ".join(
            (
                f"{self.condition.outcome.label}: {result.percent(prediction['risk'])}",
                f"(95% interval {result.interval_text(prediction)}).",
                "; ".join(f"{label}: {value}" for label, value in facts) + ".",
                f"{self.model.evidence.label}.",
                *self._caveats[:1],
                "Prognostica, not a medical device.",
            )
        )

    @property
    def subject(self) -> str:
        """The required inputs and the risk, which name the printout's file."""
        row, required = self.patient.row, [f for f in self.condition.fields if f.required]
        entered = " ".join(f"{field.name} {row[field.name]:g}" for field in required)
        return f"{entered} risk {round(100 * self.patient.prediction['risk'])}"

    @cached_property
    def _body(self) -> str:
        condition, patient, outcome = self.condition, self.patient, self.condition.outcome
        assert patient.explanation
        risk = patient.prediction["risk"]
        whose = "Your centre's average" if self._is_local else "Study average"
        headline = result.headline_html(
            outcome.label, patient.prediction, self.model.average, whose
        )
        sentence = result.sentence(_LOCAL_SENTENCE if self._is_local else condition.sentence, risk)
        people = result.people_html(
            self._shares or {outcome.opposite: 1 - risk, outcome.label: risk}
        )
        details = {field.label: field.describe(patient.row[field.name]) for field in self._used}
        return (
            f'<div class="pg-split"><div>{headline}<p>{escape(sentence)}</p></div>{people}</div>'
            f"{result.drivers_html(patient.explanation, details)}"
            f"{result.facts_html(self._findings)}{result.notes_html(self._unknowns)}"
        )

    @property
    def _is_local(self) -> bool:
        return self.model.evidence.kind == "local"

    @property
    def _caveats(self) -> tuple[str, ...]:
        # The study's limits do not describe a model fitted to other patients.
        return () if self._is_local else self.condition.caveats

    @property
    def _used(self) -> list[Field]:
        return [field for field in self.condition.fields if field.name in self.model.inputs]

    @property
    def _shares(self) -> dict[str, float]:
        predicted = self.patient.prediction
        return {title: predicted[n] for n, title in self.condition.shares.items() if n in predicted}

    @property
    def _findings(self) -> list[tuple[str, str]]:
        found = [(label, self.patient.row[name]) for name, label in self.condition.findings.items()]
        return [(label, text) for label, text in found if isinstance(text, str) and text]

    @property
    def _unknowns(self) -> list[str]:
        notes = []
        if blank := [field.label for field in self._used if pd.isna(self.patient.row[field.name])]:
            notes.append(f"Unknown, so averaged over, with a wider interval: {'; '.join(blank)}.")
        if len(self._answers(self.condition.screening)) < len(self.condition.screening):
            notes.append("Some eligibility questions are unanswered, so eligibility is assumed.")
        return notes

    def _answers(self, fields: tuple[Field, ...]) -> list[tuple[str, str]]:
        row = self.patient.row
        return [(f.label, f.describe(row[f.name])) for f in fields if not pd.isna(row[f.name])]
