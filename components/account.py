"""One patient's result in words and HTML: for the page, the printout and the notes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape

import pandas as pd

from prognostica.components import result
from prognostica.components.frame import evidence_html
from prognostica.components.summary import Card, Result
from prognostica.data.fields import Field
from prognostica.models.core.condition import Condition, OtherEstimates
from prognostica.models.core.equations.model import REFERENCE, EquationModel
from prognostica.models.core.model import Evidence, RiskModel
from prognostica.models.core.scoring import Patient, not_counted
from prognostica.models.core.what_if import widths_if_known

_VAGUE = "Too uncertain for one figure"
_NARROWER = 0.02
_LOCAL_SENTENCE = (
    "Going by your centre's data, about {count} of 100 patients with these findings would have "
    "this outcome."
)


@dataclass(frozen=True)
class Account(Result):
    """A patient who has a result, with the model that gave it."""

    condition: Condition
    model: RiskModel
    patient: Patient

    @cached_property
    def card(self) -> Card:
        """The answer, its sentence under the evidence label, and then all the rest."""
        prediction, caveats = self.patient.prediction, (self.evidence.caveat, *self._caveats)
        return Card(
            result.headline_html(self._label, prediction, as_range=self._is_vague),
            self._meaning,
            f"{self._body}{result.notes_html(caveats)}{self._beside}",
        )

    @property
    def evidence(self) -> Evidence:
        return self.model.evidence

    def _printed(self) -> tuple[Sequence[tuple[str, str]], str, Sequence[str]]:
        entered = self._describe(self._entered(self.condition.inputs))
        body = f"{self.card.headline}{self._meaning}{self._body}{self._beside}"
        return entered, f'<div class="pg-result">{body}</div>', self._caveats

    def note_line(self) -> str:
        """The result as a line that still makes sense when pasted elsewhere."""
        prediction = self.patient.prediction
        interval = result.interval_text(prediction)
        people = reversed(result.whole_people(self._shares).items())
        facts = [(title, result.percent(count / 100)) for title, count in people]
        facts += self._details.items()
        facts += self._findings
        return " ".join(
            (
                *([f"{_VAGUE}."] * self._is_vague),
                f"{self._label}: {result.percent(prediction['risk'])}",
                f"(95% interval {interval})." if interval else f"({result.NO_INTERVAL.lower()}).",
                *(f"{label}: {risk}." for label, risk in self._qualifiers),
                f"{_listed(facts)}.",
                *self._not_counted,
                f"{self.model.evidence.label}.",
                self.evidence.caveat,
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

    @property
    def _label(self) -> str:
        era = "" if self._is_local else self.condition.era
        return f"{self.condition.outcome.label} {era}".rstrip()

    @property
    def _is_vague(self) -> bool:
        return result.says_little(self.patient.prediction)

    @cached_property
    def _meaning(self) -> str:
        template = _LOCAL_SENTENCE if self._is_local else self.condition.sentence
        said = escape(result.sentence(template, self.patient.prediction, as_range=self._is_vague))
        if self._is_vague:
            said = f"<b>{_VAGUE}.</b> {said} {self._what_would_narrow()}"
        qualifiers = "".join(
            f'<p class="pg-qualifier">{escape(label)}: <b>{escape(risk)}</b></p>'
            for label, risk in self._qualifiers
        )
        return f"<p>{said}</p>{qualifiers}{evidence_html(self.evidence)}"

    def _what_would_narrow(self) -> str:
        prediction, widths = (
            self.patient.prediction,
            widths_if_known(self.model, self.patient.values),
        )
        name = min(widths, key=widths.__getitem__, default="")
        if not name or prediction["risk_high"] - prediction["risk_low"] - widths[name] < _NARROWER:
            return "No further input would narrow it much."
        return f"Entering <b>{escape(self.model.inputs[name])}</b> would narrow it most."

    @cached_property
    def _body(self) -> str:
        patient, outcome = self.patient, self.condition.outcome
        assert patient.explanation
        risk = patient.prediction["risk"]
        whose = "Your centre's average" if self._is_local else "Study average"
        shares = self._shares or {outcome.opposite: 1 - risk, outcome.label: risk}
        return (
            f"{result.comparison_html(patient.prediction, self.model.average, whose)}"
            f"{result.people_html(shares)}"
            f"{result.drivers_html(patient.explanation, self._details)}"
            f"{result.facts_html(self._findings)}"
            f"{result.notes_html([*self._not_counted, *self._unknowns])}"
        )

    @cached_property
    def _others(self) -> OtherEstimates | None:
        if self._is_local or not self.condition.other_estimates:
            return None
        return self.condition.other_estimates(self.patient.values, self.patient.prediction)

    @property
    def _other_risks(self) -> list[tuple[str, str]]:
        risks = self._others.risks if self._others else {}
        return [(label, result.risk_text(risk)) for label, risk in risks.items()]

    @property
    def _qualifiers(self) -> list[tuple[str, str]]:
        return self._other_risks if self._others and self._others.qualifies else []

    @property
    def _beside(self) -> str:
        if not (others := self._others):
            return ""
        risks = "" if others.qualifies else result.facts_html(self._other_risks)
        return (
            f'<div class="pg-beside"><p><b>{escape(others.title)}</b></p>{risks}'
            f"{result.notes_html([others.reason])}</div>"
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

    @cached_property
    def _details(self) -> dict[str, str]:
        """What the model took each of its inputs to be, by label."""
        row, assumed = self.patient.row, self.patient.assumed
        return {
            field.label: "taken as " * (field.name in assumed) + field.describe(row[field.name])
            for field in self._used
        }

    @cached_property
    def _findings(self) -> list[tuple[str, str]]:
        condition, row = self.condition, self.patient.row
        if condition.conclude:
            row = row | condition.conclude(self.model, self.patient.values).iloc[0].to_dict()
        labels = {**condition.findings, **condition.conclusions}
        found = [(label, row[name]) for name, label in labels.items()]
        return [(label, text) for label, text in found if isinstance(text, str) and text]

    @property
    def _not_counted(self) -> list[str]:
        given = [field.name for field in self._entered(self.condition.fields)]
        ignored = self._describe(not_counted(self.condition, self.model, given))
        return [f"Entered, but not counted in the risk ({_listed(ignored)})."] if ignored else []

    @property
    def _unknowns(self) -> list[str]:
        notes, screening = [], self.condition.screening
        if isinstance(self.model, EquationModel):
            start = self.model.reference_patient
            described = ((f.label, f.describe(start[f.name])) for f in self._used)
            notes.append(f"{REFERENCE}: {'; '.join(map(' '.join, described))}.")
        if blank := [field.label for field in self._used if pd.isna(self.patient.row[field.name])]:
            notes.append(f"Unknown, which widens the interval: {'; '.join(blank)}.")
        for field in map(self.condition.input, self.patient.assumed):
            notes.append(f"{field.label} was not given, and is {self._details[field.label]}.")
        if len(self._entered(screening)) < len(screening):
            notes.append("Some eligibility questions are unanswered, so eligibility is assumed.")
        return notes

    def _entered(self, fields: Sequence[Field]) -> list[Field]:
        row, assumed = self.patient.row, self.patient.assumed
        return [f for f in fields if not (pd.isna(row[f.name]) or f.name in assumed)]

    def _describe(self, fields: Sequence[Field]) -> list[tuple[str, str]]:
        return [(field.label, field.describe(self.patient.row[field.name])) for field in fields]


def _listed(facts: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{label}: {value}" for label, value in facts)
