"""Beside the molecule: the chosen residue, or else the most sensitive ones."""

from collections.abc import Callable
from html import escape
from pathlib import Path

import numpy as np
import streamlit as st

from prognostica.components.result import percent
from prognostica.components.viewer import handed_over
from prognostica.components.viewer.close_up import absence
from prognostica.components.viewer.colourings import severity_colour
from prognostica.components.viewer.heat_map import BY_CHEMISTRY
from prognostica.models.variants.ranking import known_instead, withheld
from prognostica.models.variants.reference import AMINO_ACIDS, THREE_LETTERS
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.molecule import neighbours
from prognostica.models.variants.viewer.scores import caveat, mean_scores, most_sensitive

KEY = "structure_panel"
RANKED = 12
_STYLES = Path(__file__).with_name("panel.css").read_text(encoding="utf-8")
# One element stands in for some thirty buttons, which keeps a change of colours quick.
_SCRIPT = """
export default function ({ parentElement, data, setTriggerValue }) {
  const panel = parentElement.querySelector(".panel");
  if (panel.shown !== data.html) {
    const hadFocus = Boolean(parentElement.activeElement);
    panel.innerHTML = panel.shown = data.html;
    if (hadFocus) panel.querySelector("h2").focus({ preventScroll: true });
  }
  panel.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) setTriggerValue(button.name, button.value);
  };
}
"""


def side_panel(
    table: ScoreTable,
    position: int | None,
    hidden: tuple[str, ...],
    on_choose: Callable[[int | None], None],
    calculator: st.Page,
) -> None:
    """Draw the panel. A click on a substitution opens it in the calculator."""

    def chosen() -> None:
        value = st.session_state[KEY].residue
        if value:
            on_choose(int(value) if value.isdecimal() else None)

    html = _residue(table, position) if position else _ranking(table, hidden)
    component = st.components.v2.component(
        KEY, html='<div class="panel"></div>', css=_STYLES, js=_SCRIPT
    )
    clicked = component(
        key=KEY, data={"html": html}, on_residue_change=chosen, on_variant_change=lambda: None
    )
    if clicked.variant:
        st.session_state[handed_over(table.gene)] = clicked.variant
        st.switch_page(calculator)


def _ranking(table: ScoreTable, hidden: tuple[str, ...]) -> str:
    rows = "".join(
        f'<button class="rank" name="residue" value="{position}">'
        f"<b>{table.gene.residue_name(position)}</b> "
        f"<span>{table.gene.domain_of(position).name}</span> "
        f'<i><i style="width:{score:.1%};background:{severity_colour(score)}"></i></i>'
        f"<span>{escape(percent(score))}</span></button>"
        for position, score in most_sensitive(table, RANKED, hidden).items()
    )
    return (
        '<h2 tabindex="-1">Most sensitive residues</h2>'
        "<p>The highest mean scores over all 19 substitutions, in the domains shown. "
        f"Choose one here or on the molecule.</p>{rows}"
    )


def _residue(table: ScoreTable, position: int) -> str:
    gene = table.gene
    exons = " and ".join(map(str, gene.reference.exons_of(position)))
    html = (
        f'<header><h2 tabindex="-1">{gene.residue_name(position)}</h2>'
        '<button class="back" name="residue" value="none">Back to most sensitive</button></header>'
        f"<p>Legacy {gene.legacy_name(position)} · {gene.domain_of(position).in_words} "
        f"· exon {exons}</p>"
    )
    means = mean_scores(table)
    if position in neighbours(gene):
        exposure = load_residues(gene)["exposure"][position]
        facts = {
            "mean score": _mean_text(means[position - 1]),
            "exposed": f"{exposure:.0%}",
            "neighbours": len(neighbours(gene)[position]),
        }
        figures = "".join(f"<div><b>{value}</b> {label}</div>" for label, value in facts.items())
        html += f'<div class="facts">{figures}</div>'
        if note := gene.structure.engineered.get(position) or caveat(gene, position):
            html += f'<p class="caveat">{note}</p>'
    else:
        html += f'<p class="caveat">{absence(gene, position)} {caveat(gene, position)}</p>'
    if withheld(gene, position):
        html += "".join(f"<p>{escape(fact)}.</p>" for fact in known_instead(gene, position))
    if not np.isnan(means[position - 1]):
        tiles = "".join(_tile(table, position, mutant) for mutant in BY_CHEMISTRY)
        html += (
            "<h3>Score of each substitution</h3><p>Choose one to open it in the calculator.</p>"
            f'<div class="tiles">{tiles}</div>'
        )
    if position in neighbours(gene):
        chips = "".join(
            f'<button name="residue" value="{other}" '
            f'title="Mean score {_mean_text(means[other - 1])}">'
            f'<i style="background:{severity_colour(means[other - 1])}"></i>'
            f"{gene.residue_name(other)}</button>"
            for other in neighbours(gene)[position]
        )
        html += f'<h3>Neighbours, coloured by mean score</h3><div class="chips">{chips}</div>'
    return html


def _mean_text(mean: float) -> str:
    return "none" if np.isnan(mean) else escape(percent(mean))


def _tile(table: ScoreTable, position: int, mutant: str) -> str:
    cell = position - 1, AMINO_ACIDS.index(mutant)
    if np.isnan(table.risk[cell]):
        return f'<div class="same">{THREE_LETTERS[mutant]} <small>normal</small></div>'
    risk, low, high = (escape(percent(part[cell])) for part in (table.risk, table.low, table.high))
    name, colour = table.gene.hgvs_name(position, mutant), severity_colour(table.risk[cell])
    return (
        f'<button name="variant" value="HGVS {name}" '
        f'title="{name}: {risk} (95% interval {low} to {high})" '
        f'style="--score:{colour}">{THREE_LETTERS[mutant]} <b>{risk}</b></button>'
    )
