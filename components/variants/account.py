"""One variant's result in words and HTML: for the page, the printout and the notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from prognostica.components import result
from prognostica.components.summary import Card, Result
from prognostica.components.variants.answer import links_html
from prognostica.components.variants.entry import Entered
from prognostica.components.variants.identity import identity, other_names_line
from prognostica.components.variants.other_classes import (
    class_card,
    class_evidence,
    class_title,
)
from prognostica.components.variants.prediction import Prediction, predict, prediction_card
from prognostica.components.variants.reports import reported_line, reports_html
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import Evidence
from prognostica.models.variants.answer import Answer, Answers
from prognostica.models.variants.names import Variant, notes
from prognostica.models.variants.reported.entries import Reports
from prognostica.models.variants.score_table import ScoreTable

STYLE = f"<style>{Path(__file__).with_name('styles.css').read_text(encoding='utf-8')}</style>"


@dataclass(frozen=True)
class VariantResult(Result):
    """A variant that was read, with all that is known of it."""

    condition: Condition
    entered: Entered
    variant: Variant
    reports: Reports | None
    prediction: Prediction | None
    answer: Answer

    @property
    def evidence(self) -> Evidence:
        if self.prediction:
            return self.prediction.table.evidence
        return class_evidence(self.variant, self.answer)

    @property
    def subject(self) -> str:
        return self.variant.hgvs or self.variant.class_name

    @cached_property
    def card(self) -> Card:
        if self.prediction is None:
            return class_card(self.variant, self.answer)
        return prediction_card(self.condition, self.prediction, self.answer)

    def evidence_html(self) -> str:
        """What was understood, then what has been reported."""
        reading = self.entered.reading
        remark = [f"{reading.remark}."] if reading.remark and not reading.choices else []
        return (
            f'<div class="pg-result variant-identity">{result.facts_html(identity(self.variant))}'
            f"{result.notes_html(remark)}{reports_html(self.variant, self.reports)}"
            f"{links_html(self.variant)}</div>"
        )

    def note_line(self) -> str:
        """The result in one line, with every caution that belongs to it."""
        variant, prediction, answer = self.variant, self.prediction, self.answer
        names = ", ".join(dict.fromkeys(filter(None, (variant.cdna, variant.hgvs))))
        legacy = f" (legacy {variant.legacy})" if variant.legacy else ""
        remark = self.entered.reading.remark
        parts = [
            f"{variant.gene.symbol} {names or variant.class_name}{legacy}.",
            other_names_line(variant),
            remark and f"{remark}.",
        ]
        said = [answer.lead, reported_line(variant, answer)]
        if prediction is None:
            said.append(class_title(variant))
        else:
            score = (
                f"If it causes {variant.gene.disease_name}, chance that it is severe: "
                f"{result.risk_text(prediction.risks)}"
            )
            said.append(score if answer.verdict else f"{score}; {prediction.verdict.lower()}")
            said += [*prediction.against, prediction.record, prediction.table.evidence.label]
            local = [self.evidence.caveat] * (self.evidence.kind == "local")
            said += [caveat.removesuffix(".") for caveat in (*local, *self.condition.caveats[:1])]
        said += [text for text in answer.note if text != answer.lead]
        said.append(f"Inhibitor risk: {answer.inhibitor_note}")
        line = " ".join(filter(None, [*parts, *(f"{text}." for text in said if text)]))
        return f"{line.removesuffix('.')} (Prognostica; not a medical device)."

    def _printed(self) -> tuple[Sequence[tuple[str, str]], str, Sequence[str]]:
        entered = self.entered
        inputs = [("As typed", entered.text), ("Protein numbering", entered.numbering)]
        inputs += identity(self.variant)
        if entered.reading.remark:
            inputs.append(("Note", entered.reading.remark))
        body = reports_html(self.variant, self.reports) + "".join(self.card)
        body += links_html(self.variant)
        return inputs, f'{STYLE}<div class="pg-result">{body}</div>', ()


def look_up(
    condition: Condition, entered: Entered, variant: Variant, table: ScoreTable
) -> VariantResult:
    """The answer, the reports and, for a change that is scored, the prediction."""
    known = Answers(variant.gene)
    answer = known.answer(variant)
    reports = known.catalogue.reports(variant) if known.catalogue else None
    prediction = predict(variant, table, answer) if notes.is_scored(variant) else None
    return VariantResult(condition, entered, variant, reports, prediction, answer)
