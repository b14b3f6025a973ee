"""The result for a variant that gets no score: what is known of its class or its domain."""

from html import escape

from prognostica.components import result
from prognostica.components.frame import evidence_html
from prognostica.components.summary import Card
from prognostica.components.variants.answer import (
    inhibitors_html,
    lead_html,
    share_limits,
    shares_html,
    verdict_html,
)
from prognostica.components.variants.prediction import cautions_html
from prognostica.models.core.model import Evidence
from prognostica.models.variants.answer import Answer
from prognostica.models.variants.names import Effect, Variant, notes

_COUNTED = "Counted from real patients' variants"
_NAMED = Evidence("real", "No score", "The class follows from the name and the reference sequence.")
_MEANINGS = {
    Effect.NONSENSE: "It brings in a stop codon, which cuts the protein short.",
    Effect.FRAMESHIFT: "It shifts the reading frame, which garbles the rest of the protein.",
    Effect.SPLICE: "It lies where an intron meets an exon, and may change how the RNA is spliced.",
    Effect.DEEP_INTRONIC: "It lies far from any exon. It may affect splicing, or do nothing.",
    Effect.SYNONYMOUS: "The amino acid stays the same. It may still affect splicing.",
    Effect.START_CODON: "It removes the start codon, so the protein may not be made at all.",
    Effect.STOP_LOSS: "It removes the stop codon, which lengthens the protein.",
    Effect.IN_FRAME: "It removes, adds or replaces several residues and keeps the reading frame.",
    Effect.UPSTREAM: "It lies before the coding sequence, and changes no amino acid.",
    Effect.DOWNSTREAM: "It lies after the coding sequence, and changes no amino acid.",
    Effect.INVERSION: "It breaks the gene in two, so that no full-length {protein} is made.",
}


def class_title(variant: Variant) -> str:
    """The class, and that it has no score."""
    if reason := notes.withheld(variant):
        return f"No risk is given: {reason}"
    noun = variant.noun
    return f"{noun[0].upper()}{noun[1:]}: no missense score"


def class_evidence(variant: Variant, answer: Answer) -> Evidence:
    """What the result rests on."""
    detail = (
        f"Counts of distinct variants in {variant.gene.reported_in.described_as}. They describe a "
        "class of variants, and are not a prediction for this one."
    )
    return Evidence("real", _COUNTED, detail) if answer.shares else _NAMED


def class_card(variant: Variant, answer: Answer) -> Card:
    """What the class means and, where it is counted, how often it is severe."""
    title = f'<h2 class="variant-class">{escape(class_title(variant))}</h2>'
    meaning = _MEANINGS.get(variant.effect, "").format(protein=variant.gene.protein_name)
    said = [meaning, *(f"{fact}." for fact in answer.facts)]
    label = evidence_html(class_evidence(variant, answer)) if answer.shares else ""
    limits = [*share_limits(answer), *(f"{text}." for text in answer.unchecked)]
    return Card(
        title + (answer.verdict and verdict_html(answer.verdict)),
        f"{lead_html(answer)}{cautions_html(answer.cautions)}{shares_html(answer)}{label}",
        f"<p>{escape(' '.join(filter(None, said)))}</p>{inhibitors_html(answer)}"
        f"{result.notes_html(limits)}",
    )
