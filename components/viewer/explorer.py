"""The molecule with its controls and its side panel."""

import numpy as np
import streamlit as st

from prognostica.components.frame import fetch_button, plain
from prognostica.components.viewer import colourings, stage
from prognostica.components.viewer.close_up import POSITION
from prognostica.components.viewer.downloads import download_menu
from prognostica.components.viewer.heat_map import CHART
from prognostica.components.viewer.panel import side_panel
from prognostica.data.sources import VIEWER_SCRIPT, has_source, viewer_script
from prognostica.models.variants.reference import AMINO_ACIDS, FULL_NAMES, domain_of
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.binding_sites import BINDING_SITES, load_binding_sites
from prognostica.models.variants.viewer.molecule import CRYSTAL
from prognostica.models.variants.viewer.orientation import FOLDED_DOMAINS
from prognostica.models.variants.viewer.scores import mean_scores, worst_scores
from prognostica.models.variants.viewer.search import both_names, find_residue

MEAN, WORST, ONE = "Mean severity", "Worst severity", "One substitution"
COLOURS = (MEAN, WORST, ONE, "Domain", "Exposure", "Centrality")
_AMINO_ACIDS = {FULL_NAMES[code].capitalize(): code for code in AMINO_ACIDS}
# Each acidic region comes and goes with the domain that it adjoins.
_ADJOINING = {"a1": "A1", "a2": "A2", "a3": "A3"}
_SITES_NOTE = (
    "In full colour: residues that bind other clotting factors or the membrane (Lopes et al. 2021)."
)
_SELECTED, _ZOOM, _SEARCH = "structure_selected", "structure_zoom", "structure_search"


@st.fragment
def explorer(table: ScoreTable) -> None:
    """Everything that a change of view redraws."""
    if position := st.session_state.pop(POSITION, None):
        _go_to(position)
    controls = st.container(horizontal=True, vertical_alignment="bottom", key="structure_controls")
    with controls:
        colour, detail = _colour_controls()
        style = st.segmented_control(
            "Style",
            ["Cartoon", "Surface"],
            default="Cartoon",
            required=True,
            key="style",
            bind="query-params",
        )
        hidden, sites = _filters()

    score_name, scores = _scores(table, colour, detail)
    is_score = colour in (MEAN, WORST, ONE)
    view = stage.View(
        _colouring(colour, detail, score_name, scores),
        table.evidence if is_score else None,
        style,
        hidden,
        sites,
        selected=st.session_state.get(_SELECTED),
        zoom=st.session_state.get(_ZOOM, 0),
        note=_SITES_NOTE if sites else "",
    )
    with controls, st.container(horizontal=True, horizontal_alignment="right"):
        download_menu(table, view, score_name, scores)
    left, right = st.columns([2.15, 1], gap="medium")
    with left:
        stage.draw(view, "structure_viewer", on_pick=_pick, chart=CHART)
    with right:
        _search_box()
        side_panel(table, view.selected, hidden, _go_to)


def offer_sources() -> None:
    """Say what is missing, with one button that fetches it."""
    wanted = {
        CRYSTAL: ("the atomic structure", has_source(CRYSTAL)),
        VIEWER_SCRIPT: ("the molecular viewer (3Dmol.js)", viewer_script()),
        BINDING_SITES: ("the binding sites", has_source(BINDING_SITES)),
    }
    missing = {file: adds for file, (adds, present) in wanted.items() if not present}
    if missing:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Not fetched yet: {', '.join(missing.values())}.", width="content")
            fetch_button("Fetch what is missing", list(missing), "structure_fetch")


def _colour_controls() -> tuple[str, str]:
    colour = st.selectbox(
        "Colour by",
        COLOURS,
        key="colour",
        bind="query-params",
        width=165,
        help="A severity score is the chance that a missense change gives severe disease, given "
        "that it causes haemophilia A. Each residue has 19 possible substitutions. Centrality "
        "is its importance in the network of residues that touch.",
    )
    label, options, key = {
        ONE: ("Change to", sorted(_AMINO_ACIDS), "to"),
        "Centrality": ("Measure", list(colourings.CENTRALITIES), "measure"),
    }.get(colour, ("", [], ""))
    # The slot is always there, so that the controls after it stay in place.
    slot = st.empty()
    detail = slot.selectbox(label, options, key=key, bind="query-params", width=150) if key else ""
    return colour, detail


def _filters() -> tuple[tuple[str, ...], tuple[int, ...]]:
    only = st.pills(
        "Show only these domains",
        FOLDED_DOMAINS,
        selection_mode="multi",
        key="domains",
        bind="query-params",
    )
    has_sites = has_source(BINDING_SITES)
    wants_sites = st.toggle(
        "Binding sites", key="sites", bind="query-params", disabled=not has_sites
    )
    names = (*FOLDED_DOMAINS, *_ADJOINING)
    hidden = tuple(name for name in names if only and _ADJOINING.get(name, name) not in only)
    return hidden, load_binding_sites() if wants_sites and has_sites else ()


def _scores(table: ScoreTable, colour: str, detail: str) -> tuple[str, np.ndarray]:
    """The chosen score of each residue, with its name. It is the mean unless another is chosen."""
    if colour == ONE:
        column = AMINO_ACIDS.index(_AMINO_ACIDS[detail])
        return f"Severity score of a change to {detail.lower()}", table.risk[:, column]
    if colour == WORST:
        return "Worst severity score of each residue", worst_scores(table)
    return "Mean severity score of each residue", mean_scores(table)


def _colouring(colour: str, detail: str, name: str, scores: np.ndarray) -> colourings.Colouring:
    if colour == "Domain":
        return colourings.by_domain()
    if colour == "Exposure":
        return colourings.by_exposure()
    if colour == "Centrality":
        return colourings.by_centrality(detail)
    return colourings.by_severity(name, scores, detail and f"Already {detail.lower()}")


def _search_box() -> None:
    text = st.text_input(
        "Find a residue or variant",
        key=_SEARCH,
        placeholder="2169, Arg2169 or c.6506G>A",
        icon=":material/search:",
        on_change=_search,
    )
    if not text.strip():
        return
    found = find_residue(text)
    if found.message:
        st.caption(plain(found.message))
    for position in found.others:
        st.button(
            both_names(position),
            key=f"structure_other_{position}",
            on_click=_go_to,
            args=(position,),
        )


def _search() -> None:
    text = st.session_state[_SEARCH]
    if text.strip():
        _select(find_residue(text).position, zoom=True)


def _go_to(position: int | None) -> None:
    _pick(position, zoom=True)


def _pick(position: int | None, zoom: bool) -> None:
    # What was typed, and any message about it, no longer describes the selection.
    st.session_state[_SEARCH] = ""
    _select(position, zoom)


def _select(position: int | None, zoom: bool) -> None:
    st.session_state[_SELECTED] = position
    if position and zoom:
        st.session_state[_ZOOM] = st.session_state.get(_ZOOM, 0) + 1
        name = domain_of(position).name
        domain, only = _ADJOINING.get(name, name), st.session_state.get("domains")
        if only and domain in FOLDED_DOMAINS and domain not in only:
            st.session_state["domains"] = [*only, domain]
