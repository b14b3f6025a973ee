"""Files to take away. Each is made only when its button is pressed."""

import base64
import textwrap
from html import escape
from pathlib import Path

import numpy as np
import streamlit as st

from prognostica.components.frame import DISCLAIMER
from prognostica.components.viewer.stage import BEAD_RADIUS, View, caption
from prognostica.data.export import to_csv
from prognostica.data.sources import viewer_script
from prognostica.models.core.model import Evidence
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.molecule import (
    NO_SCORE,
    Molecule,
    available_kind,
    load_molecule,
)
from prognostica.models.variants.viewer.scores import all_scores

_REMARK_WIDTH = 68


def download_menu(table: ScoreTable, view: View, score_name: str, scores: np.ndarray) -> None:
    """The view as a picture or a page, `scores` as a PDB file, and the whole table."""
    gene = table.gene
    kind, script = available_kind(gene), viewer_script()
    stem = gene.file_stem if kind == "crystal" else f"{gene.file_stem}-schematic"
    with st.popover("Download", icon=":material/download:"), st.container(gap="xsmall"):
        # The viewer hears this button and makes the picture in the browser.
        st.button("Picture (PNG)", key="structure_picture", width="stretch")
        st.caption("The molecule as you see it, with its legend.")
        st.download_button(
            "py3Dmol page (HTML)",
            lambda: standalone_page(load_molecule(gene, kind), view, script) if script else "",
            f"{stem}.html",
            "text/html",
            on_click="ignore",
            disabled=script is None,
            width="stretch",
        )
        st.caption("Turns in any browser, offline." if script else "Fetch 3Dmol.js first.")
        st.download_button(
            "Structure with scores (PDB)",
            lambda: scored_pdb(load_molecule(gene, kind), score_name, scores, table.evidence),
            f"{stem}.pdb",
            "chemical/x-pdb",
            on_click="ignore",
            width="stretch",
        )
        st.caption(f"{score_name}, in the B-factor column.")
        st.download_button(
            "All scores (CSV)",
            lambda: to_csv(all_scores(table)),
            f"{gene.file_stem}-scores.csv",
            "text/csv",
            on_click="ignore",
            width="stretch",
        )
        st.caption("Every substitution, with its interval or why it has no score.")


def scored_pdb(molecule: Molecule, name: str, scores: np.ndarray, evidence: Evidence) -> str:
    """A PDB file whose remarks say what its numbers are."""
    gene = molecule.gene
    has_leader = molecule.positions.min() <= gene.legacy_offset
    below_one = f", or {gene.legacy_offset + 1} to a negative one" * bool(has_leader)
    remarks = (
        f"{caption(gene, molecule.kind)}.",
        f"B-factor column: {name}, in percent; {NO_SCORE:.0f} means no score.",
        f"{evidence.label}. A score assumes that the variant causes {gene.disease_name}.",
        f"Residue numbers are legacy: add {gene.legacy_offset} for HGVS{below_one}.",
        *(gene.structure.engineered.values() if molecule.kind == "crystal" else []),
        DISCLAIMER,
    )
    lines = [line for remark in remarks for line in textwrap.wrap(remark, _REMARK_WIDTH)]
    return molecule.scored_pdb(scores, lines).encode("ascii", "replace").decode()


def standalone_page(molecule: Molecule, view: View, script: Path) -> str:
    """The view as one HTML file, with 3Dmol.js inside it."""
    gene = molecule.gene
    import py3Dmol

    colouring = view.colouring
    faded = [_faded(colour) for colour in colouring.palette] if view.sites else colouring.palette
    colours = {
        gene.to_legacy(position): (colouring.palette if position in view.sites else faded)[
            colouring.levels[position - 1]
        ]
        for position in molecule.centres()
        if gene.domain_of(position).name not in view.hidden
    }
    shown, scheme = {"resi": list(colours)}, {"colorscheme": {"prop": "resi", "map": colours}}
    inline = f"data:text/javascript;base64,{base64.b64encode(script.read_bytes()).decode()}"
    viewer = py3Dmol.view(width="100%", height="78vh", js=inline)
    viewer.setDefaultCartoonQuality(5)
    viewer.addModel(molecule.upright_pdb(), "pdb")
    viewer.setStyle({}, {})
    if molecule.kind == "schematic":
        viewer.setStyle(shown, {"sphere": {**scheme, "radius": BEAD_RADIUS[view.style]}})
    elif view.style == "Surface":
        viewer.addSurface(py3Dmol.MS, scheme, shown)
    else:
        viewer.setStyle(shown, {"cartoon": {**scheme, "arrows": True, "thickness": 0.85}})
    sites = [number for number in map(gene.to_legacy, view.sites) if number in colours]
    if sites and view.style == "Cartoon":
        radius = 1.6 if molecule.kind == "crystal" else 2.4
        viewer.addStyle({"resi": sites}, {"sphere": {**scheme, "radius": radius}})
    viewer.zoomTo(shown)
    return (
        '<!doctype html><html lang="en-GB"><meta charset="utf-8">'
        f"<title>{escape(gene.protein_title)} in 3D</title>"
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<body style="margin:0;font:15px system-ui,sans-serif;color:#1C2A31">'
        f'{viewer.write_html()}<div style="margin:0 1rem">{_legend(view, molecule)}</div>'
    )


def _faded(colour: str) -> str:
    """A third of the colour over the page's white, as on screen."""
    return "#" + bytes(round(255 - (255 - part) / 3) for part in bytes.fromhex(colour[1:])).hex()


def _legend(view: View, molecule: Molecule) -> str:
    colouring = view.colouring
    html = f"<b>{escape(view.gene.protein_title)}. {escape(colouring.title)}</b>"
    if colouring.scale:
        ticks = "".join(f"<span>{escape(tick)}</span>" for tick in colouring.ticks)
        html += (
            '<div style="display:flex;justify-content:space-between;max-width:24rem;'
            f"padding-top:14px;background:linear-gradient(90deg,{','.join(colouring.scale)}) "
            f'0 2px/100% 10px no-repeat">{ticks}</div>'
        )
    for label, colour in colouring.swatches:
        html += f' <span style="color:{colour}">&#9632;</span> {escape(label)}'
    notes = [caption(view.gene, molecule.kind), *([view.evidence.label] if view.evidence else [])]

    return f"{html}<p>{escape('. '.join(notes))}. {escape(view.note)} {DISCLAIMER}</p>"
