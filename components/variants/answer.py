"""The parts of an answer that every class has: its share, inhibitors and links."""

from html import escape

from prognostica.components import result
from prognostica.components.frame import link_html
from prognostica.models.variants.answer import Answer, links
from prognostica.models.variants.names import Variant


def verdict_html(verdict: str) -> str:
    """A verdict as a label."""
    words = verdict.lower()
    return f'<b class="variant-verdict variant-{words.replace(" ", "-")}">Verdict: {words}</b>'


def lead_html(answer: Answer) -> str:
    """Why a verdict that comes from no model was given, or "" if there is none."""
    return f"<p>{escape(answer.lead)}.</p>" if answer.verdict else ""


def shares_html(answer: Answer) -> str:
    """The finest group, in figures."""
    if not answer.shares:
        return ""
    own = answer.shares[-1]
    label = (
        f"{own.severe} of {own.database}'s {own.counted} distinct {own.group} "
        "are reported as severe"
    )
    figures = dict(zip(("risk", "risk_low", "risk_high"), own.share, strict=True))
    return (
        f'<div class="variant-share">{result.headline_html(label, figures)}</div>'
        "<p>This is a share of distinct variants, not of patients, and no prediction for this "
        "one.</p>"
    )


def share_limits(answer: Answer) -> list[str]:
    """The wider groups in words, and what the finest leaves out."""
    return [
        *(f"{share}." for share in reversed(answer.shares[:-1])),
        *(
            f"Left out of the share: {own.mixed} reported as both severe and milder, "
            f"and {own.unreported} with no reported severity."
            for own in answer.shares[-1:]
        ),
    ]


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
