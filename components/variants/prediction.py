"""The result for a missense variant: score, verdict, three classes and explanation."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape

import numpy as np
import pandas as pd

from prognostica.components import result
from prognostica.components.frame import evidence_html
from prognostica.components.summary import Card
from prognostica.components.variants.answer import inhibitors_html, lead_html, verdict_html
from prognostica.components.variants.driver_details import driver_details
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import Explanation
from prognostica.models.variants.answer import Answer
from prognostica.models.variants.names import Variant, notes
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import ScoreTable, cells
from prognostica.models.variants.track_record import track_record


@dataclass(frozen=True)
class Prediction:
    """All that one model says of one missense variant."""

    variant: Variant
    table: ScoreTable
    risks: Mapping[str, float]
    explanation: Explanation
    verdict: str
    against: list[str]
    """A caution where the variant's own reports do not bear the verdict out."""
    record: str
    """How often such a verdict was right. With `against`, empty where another verdict stands."""
    in_training: bool


def predict(variant: Variant, table: ScoreTable, answer: Answer) -> Prediction:
    """Look a scored variant up."""
    mutant = AMINO_ACIDS.index(variant.mutant)
    values = pd.DataFrame({"position": [variant.position], "mutant": [mutant]})
    risks = table.predict(values).iloc[0].to_dict()
    verdict = str(notes.verdicts(np.array([risks["risk"]]), table.grey_zone)[0])
    reported = [entry.severity for entry in answer.entries or ()]
    return Prediction(
        variant,
        table,
        risks,
        table.explain(values),
        verdict,
        [] if answer.verdict else notes.against_reports(variant.gene, verdict, reported),
        "" if answer.verdict else track_record(table, verdict, risks["risk"]),
        bool(table.in_training[cells(values)][0]),
    )


def prediction_card(condition: Condition, prediction: Prediction, answer: Answer) -> Card:
    """The whole result. A verdict that comes from no model leads, and the score follows."""
    table, risks = prediction.table, prediction.risks
    whose = "Your centre's average" if table.evidence.kind == "local" else "Training average"
    label = f"Chance of severe disease, if it causes {table.gene.disease_name}"
    score = result.headline_html(label, risks)
    sentence = result.sentence(condition.sentence, risks)
    meaning = f"<p>{escape(sentence)}</p>{evidence_html(table.evidence)}"
    cautions = cautions_html(prediction.against + answer.cautions)
    classes = result.people_html({label: risks[name] for name, label in condition.shares.items()})
    drivers = replace(prediction.explanation, start="Average variant")
    remarks = [f"{text}." for text in (*answer.shares[-1:], *answer.unchecked)]
    details = (
        f'<div class="variant-scored">{result.comparison_html(risks, table.average, whose)}</div>'
        f"{classes}{'' if answer.verdict else _grounds_html(prediction)}{inhibitors_html(answer)}"
        f"{result.drivers_html(drivers, driver_details(prediction.variant))}"
        f"{result.notes_html([_training_note(prediction), *remarks, *condition.caveats])}"
    )
    if answer.verdict:
        details = f'<div class="variant-share">{score}</div>{meaning}{details}'
        return Card(verdict_html(answer.verdict), lead_html(answer) + cautions, details)
    return Card(score + verdict_html(prediction.verdict), cautions + meaning, details)


def cautions_html(cautions: list[str]) -> str:
    """Warnings that must not be missed."""
    return "".join(f'<p class="variant-caution">{escape(caution)}.</p>' for caution in cautions)


def _grounds_html(prediction: Prediction) -> str:
    low, high = map(result.percent, prediction.table.grey_zone)
    reason = {
        "Severe": f"The score is at or above the grey zone of {low} to {high}.",
        "Not severe": f"The score is at or below the grey zone of {low} to {high}.",
        "Uncertain": f"The score is in the grey zone of {low} to {high}.",
    }[prediction.verdict]
    return (
        f'<h2 class="variant-title">Why “{prediction.verdict.lower()}”</h2>'
        f'<p class="variant-grounds">{reason} {escape(prediction.record)}.</p>'
    )


def _training_note(prediction: Prediction) -> str:
    is_local = prediction.table.evidence.kind == "local"
    data = "the built-in model's training data" if is_local else "the training data"
    if prediction.in_training:
        return f"This variant was in {data}, so the score is not independent of its reports."
    return f"This variant was not in {data}."
