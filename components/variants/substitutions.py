"""Every substitution at one residue, as bars that appear at once and print."""

from html import escape

import numpy as np

from prognostica.components import result
from prognostica.components.variants.prediction import Prediction
from prognostica.models.variants.labels import NOT_REPORTED
from prognostica.models.variants.reference import AMINO_ACIDS, FULL_NAMES
from prognostica.models.variants.reported.entries import Reports


def substitutions_html(prediction: Prediction, reports: Reports | None) -> str:
    """The 19 scores from highest to lowest, with the entered one marked."""
    table, position = prediction.table, prediction.variant.position
    gene = table.gene
    risks, lows, highs = (array[position - 1] for array in (table.risk, table.low, table.high))
    reachable = {mutant for *_, mutant in gene.reference.single_base_changes(position)}
    entries = [*reports.same, *reports.nearby] if reports else []
    rows = ""
    for at in np.argsort(-risks, kind="stable")[: np.isfinite(risks).sum()]:
        mutant, risk = AMINO_ACIDS[at], risks[at]
        score = {"risk": risk, "risk_low": lows[at], "risk_high": highs[at]}
        reported = dict.fromkeys(e.severity for e in entries if e.variant.mutant == mutant)
        listed = "; ".join(reported).replace(NOT_REPORTED, "ungraded").capitalize()
        is_entered = mutant == prediction.variant.mutant
        interval = result.interval_text(score)
        rows += (
            ('<tr class="variant-entered" aria-current="true">' if is_entered else "<tr>")
            + f'<th scope="row">{FULL_NAMES[mutant].capitalize()}{" †" * (mutant in reachable)}'
            f'</th><td class="variant-figure">{escape(result.percent(risk))}</td>'
            '<td class="variant-track">'
            f'<div role="img" aria-label="{escape(interval)}" '
            f'title="95% interval {escape(interval)}">{result.scale_html(score)}</div></td>'
            + (f"<td>{escape(listed)}</td>" if reports else "")
            + "</tr>"
        )
    columns = [
        "Becomes",
        "Severe",
        "95% interval",
        *([f"In {gene.reported_in.acronym}"] if reports else []),
    ]
    header = "".join(f'<th scope="col">{name}</th>' for name in columns)
    return (
        f'<h2 class="variant-title">All 19 substitutions at {gene.hgvs_name(position)} '
        f"<small>{escape(table.evidence.label)}</small></h2>"
        f'<table class="variant-table variant-substitutions"><thead><tr>{header}</tr></thead>'
        f"<tbody>{rows}</tbody></table>"
        "<p><small>Bars run from 0 to 100%. † One base change is enough.</small></p>"
    )
