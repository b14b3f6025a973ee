"""One variant's result in words and HTML: for the page, the printout and the notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from prognostica.components import result
from prognostica.components.summary import Result
from prognostica.components.variants.entry import Entered
from prognostica.components.variants.identity import identity, other_names_line
from prognostica.components.variants.other_classes import (
    class_evidence,
    class_facts,
    class_html,
    class_title,
)
from prognostica.components.variants.prediction import Prediction, predict, prediction_html
from prognostica.components.variants.reports import find_reports, reported_line, reports_html
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import Evidence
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

    @property
    def evidence(self) -> Evidence:
        return self.prediction.table.evidence if self.prediction else class_evidence(self.variant)

    @property
    def subject(self) -> str:
        return self.variant.hgvs or self.variant.class_name

    def card_html(self) -> str:
        return f'<div class="pg-result variant-scored">{self._body()}</div>'

    def evidence_html(self) -> str:
        """What was understood, then what has been reported."""
        reading = self.entered.reading
        remark = [f"{reading.remark}."] if reading.remark and not reading.choices else []
        return (
            f'<div class="pg-result variant-identity">{result.facts_html(identity(self.variant))}'
            f"{result.notes_html(remark)}{reports_html(self.variant, self.reports)}</div>"
        )

    def note_line(self) -> str:
        """The result in one line, with every caution that belongs to it."""
        variant, prediction = self.variant, self.prediction
        names = ", ".join(dict.fromkeys(filter(None, (variant.cdna, variant.hgvs))))
        legacy = f" (legacy {variant.legacy})" if variant.legacy else ""
        remark = self.entered.reading.remark
        parts = [
            f"{variant.gene.symbol} {names or variant.class_name}{legacy}.",
            other_names_line(variant),
            remark and f"{remark}.",
        ]
        parts.append(reported_line(self.reports))
        if prediction is None:
            said = (class_title(variant), *notes.cautions(variant), *class_facts(variant))
            parts += [f"{text}." for text in said]
        else:
            parts += [
                f"If it causes {variant.gene.disease_name}, chance that it is severe: "
                f"{result.percent(prediction.risks['risk'])} "
                f"(95% interval {result.interval_text(prediction.risks)}); "
                f"{prediction.verdict.lower()}.",
                *(f"{caution}." for caution in prediction.cautions),
                prediction.table.evidence.label,
            ]
        line = " ".join(filter(None, parts)).removesuffix(".")
        return f"{line} (Prognostica; not a medical device)."

    def _printed(self) -> tuple[Sequence[tuple[str, str]], str, Sequence[str]]:
        entered = self.entered
        inputs = [("As typed", entered.text), ("Protein numbering", entered.numbering)]
        inputs += identity(self.variant)
        if entered.reading.remark:
            inputs.append(("Note", entered.reading.remark))
        body = reports_html(self.variant, self.reports) + self._body()
        return inputs, f'{STYLE}<div class="pg-result variant-scored">{body}</div>', ()

    def _body(self) -> str:
        if self.prediction is None:
            return class_html(self.variant)
        return prediction_html(self.condition, self.prediction)


def look_up(
    condition: Condition, entered: Entered, variant: Variant, table: ScoreTable
) -> VariantResult:
    """The reports and, for a change that is scored, the prediction."""
    reports = find_reports(variant)
    reported = [entry.severity for entry in reports.same] if reports else []
    prediction = predict(variant, table, reported) if notes.is_scored(variant) else None
    return VariantResult(condition, entered, variant, reports, prediction)
