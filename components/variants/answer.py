"""The parts of an answer that every class has: its share, inhibitors and links."""

from html import escape

from prognostica.components import result
from prognostica.models.variants.answer import Answer, links
from prognostica.models.variants.names import Variant

_NEW_TAB = 'target="_blank" rel="noopener noreferrer"'


def lead_html(answer: Answer) -> str:
    """A verdict that comes from no model, or "" if there is none."""
    if not answer.verdict:
        return ""
    words = answer.verdict.lower()
    return (
        f'<p class="variant-verdict variant-{words.replace(" ", "-")}"><b>Verdict: {words}</b><br>'
        f"<small>{escape(answer.lead)}.</small></p>"
    )


def shares_html(answer: Answer) -> str:
    """The finest group as a headline, and the wider ones in words."""
    if not answer.shares:
        return ""
    *wider, own = answer.shares
    label = (
        f"{own.severe} of {own.database}'s {own.counted} distinct {own.group} "
        "are reported as severe"
    )
    figures = dict(zip(("risk", "risk_low", "risk_high"), own.share, strict=True))
    limits = [
        *(f"{share}." for share in reversed(wider)),
        "These are shares of distinct variants, not of patients, and no prediction for this one.",
        f"Left out of the headline: {own.mixed} reported as both severe and milder, "
        f"and {own.unreported} with no reported severity.",
    ]
    headline = result.headline_html(label, figures)
    return f'<div class="variant-share">{headline}</div>{result.notes_html(limits)}'


def inhibitors_html(answer: Answer) -> str:
    """Each figure with its population and source."""
    heading = '<h2 class="variant-title">Inhibitor risk <small>share of patients</small></h2>'
    rows = "".join(
        f"<li><b>{risk.figure}</b> ({risk.interval}) {escape(risk.population)} "
        f"<small>({escape(risk.source)})</small></li>"
        for risk in answer.inhibitors
    )
    figures = f'<ul class="variant-inhibitors">{rows}</ul>'
    return heading + (figures if rows else f"<p>{escape(answer.inhibitor_note)}.</p>")


def links_html(variant: Variant) -> str:
    """Plain links: nothing is requested until one is clicked."""
    anchors = " · ".join(link_html(name, address) for name, address in links(variant).items())
    return f'<p class="variant-links">Look it up in {anchors}</p>'


def link_html(words: str, address: str) -> str:
    """A link that opens beside the calculator, and does not say where it came from."""
    return f'<a href="{escape(address)}" {_NEW_TAB}>{escape(words)}</a>'
