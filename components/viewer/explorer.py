"""The molecule with its controls and its side panel."""

from functools import partial

import numpy as np
import streamlit as st

from prognostica.components import address
from prognostica.components.frame import fetch_button, plain
from prognostica.components.viewer import colourings, stage
from prognostica.components.viewer.close_up import POSITION
from prognostica.components.viewer.downloads import download_menu
from prognostica.components.viewer.heat_map import CHART
from prognostica.components.viewer.panel import side_panel
from prognostica.data.sources import VIEWER_SCRIPT, has_source, viewer_script
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import AMINO_ACIDS, FULL_NAMES
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.binding_sites import load_binding_sites
from prognostica.models.variants.viewer.scores import mean_scores, worst_scores
from prognostica.models.variants.viewer.search import both_names, find_residue

MEAN, WORST, ONE = "Mean severity", "Worst severity", "One substitution"
COLOURS = (MEAN, WORST, ONE, "Domain", "Exposure", "Centrality")
SECRETION = "Secretion"
_AMINO_ACIDS = {FULL_NAMES[code].capitalize(): code for code in AMINO_ACIDS}
_SELECTED, _ZOOM, _SEARCH = "structure_selected", "structure_zoom", "structure_search"
_SHOWN = "structure_gene"


@st.fragment
def explorer(table: ScoreTable, calculator: st.Page) -> None:
    """Everything that a change of view redraws."""
    gene = table.gene
    if st.session_state.get(_SHOWN, gene.prefix) != gene.prefix:
        _go_to(gene, None)
    st.session_state[_SHOWN] = gene.prefix
    if position := st.session_state.pop(POSITION, None):
        _go_to(gene, position)
    controls = st.container(horizontal=True, vertical_alignment="bottom", key="structure_controls")
    with controls:
        colour, detail = _colour_controls(gene)
        style = address.one_of(
            st.segmented_control, "Style", ["Cartoon", "Surface"], "style", required=True
        )
        hidden, sites = _filters(gene)

    score_name, scores = _scores(table, colour, detail)
    is_score = colour in (MEAN, WORST, ONE)
    view = stage.View(
        gene,
        _colouring(gene, colour, detail, score_name, scores),
        table.evidence if is_score else None,
        style,
        hidden,
        sites,
        selected=st.session_state.get(_SELECTED),
        zoom=st.session_state.get(_ZOOM, 0),
        note=f"In full colour: {gene.structure.binding_sites_in_words}." if sites else "",
    )
    with controls, st.container(horizontal=True, horizontal_alignment="right"):
        download_menu(table, view, score_name, scores)
    left, right = st.columns([2.15, 1], gap="medium")
    with left:
        stage.draw(view, "structure_viewer", on_pick=partial(_pick, gene), chart=CHART)
    with right:
        _search_box(gene)
        side_panel(table, view.selected, hidden, partial(_go_to, gene), calculator)


def offer_sources(gene: Gene) -> None:
    """Say what is missing, with one button that fetches it."""
    wanted = {
        gene.structure.drawn_file: "the atomic structure",
        VIEWER_SCRIPT: "the molecular viewer (3Dmol.js)",
        gene.structure.binding_sites_file: "the binding sites",
        gene.scan.source_file if gene.scan else "": "the measured secretion",
    }
    missing = {
        file: adds
        for file, adds in wanted.items()
        if file and not (viewer_script() if file == VIEWER_SCRIPT else has_source(file))
    }
    if missing:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Not fetched yet: {', '.join(missing.values())}.", width="content")
            fetch_button("Fetch what is missing", list(missing), "structure_fetch")


def _colour_controls(gene: Gene) -> tuple[str, str]:
    is_measured = bool(gene.scan and has_source(gene.scan.source_file))
    colour = address.one_of(
        st.selectbox,
        "Colour by",
        (*COLOURS, *[SECRETION] * is_measured),
        "colour",
        width=165,
        help="A severity score is the chance that a missense change gives severe disease, given "
        f"that it causes {gene.disease_name}. Each residue has 19 possible substitutions. "
        "Centrality is its importance in the network of residues that touch.",
    )
    label, options, key = {
        ONE: ("Change to", sorted(_AMINO_ACIDS), "to"),
        "Centrality": ("Measure", list(colourings.CENTRALITIES), "measure"),
    }.get(colour, ("", [], ""))
    # The slot is always there, so that the controls after it stay in place.
    slot = st.empty()
    detail = address.one_of(slot.selectbox, label, options, key, width=150) if key else ""
    return colour, detail


def _filters(gene: Gene) -> tuple[tuple[str, ...], tuple[int, ...]]:
    only = address.some_of("Show only these domains", gene.structure.folded, "domains")
    file = gene.structure.binding_sites_file
    has_sites = file and has_source(file)
    wants_sites = file and address.toggle("Binding sites", "sites", disabled=not has_sites)
    names = (*gene.structure.folded, *gene.structure.linkers)
    hidden = tuple(
        name for name in names if only and gene.structure.linkers.get(name, name) not in only
    )
    return hidden, load_binding_sites(gene) if wants_sites and has_sites else ()


def _scores(table: ScoreTable, colour: str, detail: str) -> tuple[str, np.ndarray]:
    """The chosen score of each residue, with its name. It is the mean unless another is chosen."""
    if colour == ONE:
        column = AMINO_ACIDS.index(_AMINO_ACIDS[detail])
        return f"Severity score of a change to {detail.lower()}", table.risk[:, column]
    if colour == WORST:
        return "Worst severity score of each residue", worst_scores(table)
    return "Mean severity score of each residue", mean_scores(table)


def _colouring(
    gene: Gene, colour: str, detail: str, name: str, scores: np.ndarray
) -> colourings.Colouring:
    if colour == "Domain":
        return colourings.by_domain(gene)
    if colour == "Exposure":
        return colourings.by_exposure(gene)
    if colour == SECRETION and gene.scan:
        return colourings.by_secretion(gene.scan)
    if colour == "Centrality":
        return colourings.by_centrality(gene, detail)
    return colourings.by_severity(name, scores, detail and f"Already {detail.lower()}")


def _search_box(gene: Gene) -> None:
    names = gene.example_names
    residue = names.as_protein[2:-3]
    text = st.text_input(
        "Find a residue or variant",
        key=_SEARCH,
        placeholder=f"{residue[3:]}, {residue} or {names.as_cdna}",
        icon=":material/search:",
        on_change=partial(_search, gene),
    )
    if not text.strip():
        return
    found = find_residue(gene, text)
    if found.message:
        st.caption(plain(found.message))
    for position in found.others:
        st.button(
            both_names(gene, position),
            key=f"structure_other_{position}",
            on_click=_go_to,
            args=(gene, position),
        )


def _search(gene: Gene) -> None:
    text = st.session_state[_SEARCH]
    if text.strip():
        _select(gene, find_residue(gene, text).position, zoom=True)


def _go_to(gene: Gene, position: int | None) -> None:
    _pick(gene, position, zoom=True)


def _pick(gene: Gene, position: int | None, zoom: bool) -> None:
    # What was typed, and any message about it, no longer describes the selection.
    st.session_state[_SEARCH] = ""
    _select(gene, position, zoom)


def _select(gene: Gene, position: int | None, zoom: bool) -> None:
    st.session_state[_SELECTED] = position
    if position and zoom:
        st.session_state[_ZOOM] = st.session_state.get(_ZOOM, 0) + 1
        name = gene.domain_of(position).name
        domain, only = gene.structure.linkers.get(name, name), st.session_state.get("domains")
        if only and domain in gene.structure.folded and domain not in only:
            address.change("domains", [*only, domain])
