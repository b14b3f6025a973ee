"""Every substitution's score, by position and new amino acid."""

from functools import cache
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette, plotting
from prognostica.components.viewer.colourings import NO_VALUE, domain_colours
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import AMINO_ACIDS, THREE_LETTERS
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.molecule import neighbours

CHART = "structure_heat_map"
# Small, water-avoiding, aromatic, polar, acidic and basic, so that like rows lie together.
BY_CHEMISTRY = "GAPVLIMCFYWSTNQDEHKR"


READY = "structure_heat_map_ready"
_HEIGHT = 460
_PATIENCE_MILLISECONDS = 8000
_WAIT_FOR_MOLECULE = f"""
export default function ({{ setTriggerValue }}) {{
  const limit = Date.now() + {_PATIENCE_MILLISECONDS};
  const timer = setInterval(() => {{
    if (document.querySelector('.pv-viewer[aria-busy="false"]') || Date.now() > limit)
      setTriggerValue("drawn", true);
  }}, 500);
  return () => clearInterval(timer);
}}
"""


@st.fragment
def heat_map(table: ScoreTable) -> None:
    """The zoomable map. The viewer hears clicks on it."""
    gene = table.gene
    folded = (domain for domain in gene.domains if domain.name in gene.structure.folded)
    regions = {"All": (1, gene.length)} | {one.name: (one.first, one.last) for one in folded}
    names = {domain.name: domain.in_words for domain in gene.domains}
    unranked = " and ".join(names[name] for name in gene.unranked_domains)
    blank = (
        f"The {unranked} {'are' if gene.unranked_domains[1:] else 'is'} blank, since the model "
        "cannot rank changes there; other blank"
    )
    outside = (
        " The grey line under the map marks residues outside the crystal structure, where any "
        "scores are weaker."
    ) * bool(gene.structure.crystal_file)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.subheader("Every substitution", anchor=False, width="content")
        region = address.one_of(
            st.segmented_control,
            "Region of the heat map",
            regions,
            "region",
            required=True,
            label_visibility="collapsed",
        )
    alt = "Heat map of the severity score at each position for each new amino acid"
    if st.session_state.get(READY):
        plotting.show(heat_map_figure(table, *regions[region]), CHART, alt)
    else:
        _wait_for_molecule()
    st.caption(
        "Drag across the map to zoom, double-click to zoom out, and click to find a residue in "
        f"3D. {blank if unranked else 'Blank'} cells are the reference residue.{outside}"
    )


def _wait_for_molecule() -> None:
    """Hold the map's place. Loading Plotly would keep the browser from the molecule above it."""
    placeholder = f'<div style="height:{_HEIGHT}px">Loading the map…</div>'
    name = "structure_heat_map_wait"
    component = st.components.v2.component(name, html=placeholder, js=_WAIT_FOR_MOLECULE)
    component(key=name, on_drawn_change=lambda: st.session_state.update({READY: True}))


def heat_map_figure(table: ScoreTable, first: int, last: int) -> go.Figure:
    """Positions `first` to `last`, under a strip of the domains."""
    rows = [AMINO_ACIDS.index(code) for code in BY_CHEMISTRY]
    cells = go.Heatmap(
        z=table.risk[first - 1 : last, rows].T.astype(np.float32),
        x0=first,
        y=[THREE_LETTERS[code] for code in BY_CHEMISTRY],
        zmin=0,
        zmax=1,
        colorscale=list(palette.SEVERITY_SCALE),
        colorbar={"tickformat": ".0%", "thickness": 10, "outlinewidth": 0, "xpad": 2},
        hoverongaps=False,
        hovertemplate="%{x} to %{y}: %{z:.1%}<extra></extra>",
    )
    names = {
        str(position): table.gene.residue_name(position) for position in range(first, last + 1)
    }
    limits = {"range": [first - 0.5, last + 0.5], "minallowed": first - 0.5}
    return plotting.figure(
        [cells],
        x="Residue (HGVS numbering)",
        y="New amino acid",
        basis=f"Severity score. {escape(table.evidence.label)}",
        height=_HEIGHT,
        margin={"t": 56},
        xaxis={**limits, "maxallowed": last + 0.5, "tickformat": "d", "labelalias": names}
        | {"showgrid": False, "zeroline": False, "ticklabelstandoff": 8},
        yaxis={"autorange": "reversed", "fixedrange": True, "dtick": 1, "showgrid": False},
        shapes=_strips(table.gene),
    )


@cache
def _strips(gene: Gene) -> list[dict[str, Any]]:
    def strip(first: int, last: int, bottom: float, top: float, colour: str) -> dict[str, Any]:
        place = {"x0": first - 0.5, "x1": last + 0.5, "y0": bottom, "y1": top, "yref": "paper"}
        return {"type": "rect", **place, "fillcolor": colour, "line": {"width": 0}}

    strips = []
    for domain in gene.domains:
        colour = palette.translucent(domain_colours(gene).get(domain.name, NO_VALUE), 0.45)
        has_room = domain.last - domain.first > gene.length / 25
        label = {"text": f"<b>{domain.name}</b>" if has_room else ""}
        strips.append(strip(domain.first, domain.last, 1.01, 1.07, colour) | {"label": label})
    for inside, run in groupby(range(1, gene.length + 1), key=neighbours(gene).__contains__):
        if not inside:
            positions = list(run)
            strips.append(strip(positions[0], positions[-1], -0.025, -0.01, palette.NEUTRAL))
    return strips
