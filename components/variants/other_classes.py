"""The result for a variant that gets no score: what is known of its class or its domain."""

from html import escape

from prognostica.components import result
from prognostica.components.frame import evidence_html
from prognostica.components.variants.prediction import cautions_html
from prognostica.models.core.model import Evidence
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Effect, Variant, notes
from prognostica.models.variants.ranking import known_instead
from prognostica.models.variants.reported.shares import ClassShare, class_shares

_COUNTED = "Counted from real patients' variants"
_IN_DOMAIN = Evidence(
    "real", _COUNTED, "Counts of distinct variants in the domain, and no prediction for this one."
)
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
    Effect.LARGE: "It deletes, copies, inserts or inverts more than 50 bases.",
    Effect.INVERSION: "It breaks the gene in two, so that no full-length {protein} is made.",
}


def class_title(variant: Variant) -> str:
    """The class, and that it has no score."""
    if reason := notes.withheld(variant):
        return f"No risk is given: {reason}"
    noun = variant.noun
    return f"{noun[0].upper()}{noun[1:]}: no missense score"


def class_evidence(variant: Variant) -> Evidence:
    """What the result rests on."""
    if notes.withheld(variant):
        return _IN_DOMAIN
    detail = (
        f"Counts of distinct variants in {variant.gene.reported_in.described_as}. They describe a "
        "class of variants, and are not a prediction for this one."
    )
    return Evidence("real", _COUNTED, detail) if class_shares(variant) else _NAMED


def class_facts(variant: Variant) -> list[str]:
    """What is known in place of a withheld risk."""
    return known_instead(variant.gene, variant.position) if notes.withheld(variant) else []


def class_html(variant: Variant) -> str:
    """What the class means and, where it is counted, how often it is severe."""
    title = f'<h2 class="variant-class" role="status">{escape(class_title(variant))}</h2>'
    cautions = cautions_html(notes.cautions(variant))
    if facts := class_facts(variant):
        known = "".join(f"<p>{escape(fact)}.</p>" for fact in facts)
        return f"{title}{cautions}{evidence_html(_IN_DOMAIN)}{known}"
    shares = class_shares(variant)
    meaning = _MEANINGS[variant.effect].format(protein=variant.gene.protein_name)
    body = (
        f"{title}<p>{meaning} The model scores only the replacement of one "
        f"amino acid by another.</p>{cautions}"
    )
    if not shares:
        return body
    limits = [
        "This is a share of distinct variants, not of patients, and no prediction for this one.",
        f"Left out of the class: {shares[0].mixed} variants reported as both severe and milder, "
        f"and {shares[0].unreported} with no reported severity.",
    ]
    figures = "".join(_share_html(variant.gene, share) for share in shares)
    return f"{body}{evidence_html(class_evidence(variant))}{figures}{result.notes_html(limits)}"


def _share_html(gene: Gene, item: ClassShare) -> str:
    label = (
        f"{item.severe} of {gene.reported_in.acronym}'s {item.counted} distinct {item.group} "
        "are reported as severe"
    )
    figures = {"risk": item.share, "risk_low": item.low, "risk_high": item.high}
    return f'<div class="variant-share">{result.headline_html(label, figures)}</div>'
