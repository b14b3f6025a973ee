"""The 3D view as a Streamlit component. A rerun sends colours and choices, never the molecule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from prognostica.components.viewer.colourings import Colouring
from prognostica.components.viewer.routes import FOLDER
from prognostica.data.sources import viewer_script
from prognostica.models.core.model import Evidence
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.viewer.molecule import Kind, available_kind

BEAD_RADIUS = {"Cartoon": 1.45, "Surface": 3.3}
"""By style, where a residue is drawn as one bead."""
_LOADER = f"""
export default function (component) {{
  import(new URL("{FOLDER}/viewer.js", location.href)).then((viewer) => viewer.mount(component))
    .catch(() => {{
      component.parentElement.querySelector(".pv-slot").textContent =
        "The viewer could not be loaded. Reload the page to try again.";
    }});
}}
"""


@dataclass(frozen=True)
class View:
    """What the user chose to see."""

    gene: Gene
    colouring: Colouring
    evidence: Evidence | None = None
    """Set when the colours are a model's scores."""
    style: str = "Cartoon"
    hidden: Sequence[str] = ()
    """Names of the domains to leave out."""
    sites: Sequence[int] = ()
    selected: int | None = None
    zoom: int = 0
    """The camera moves to the selected residue when this changes, and at no other time."""
    note: str = ""


def caption(gene: Gene, kind: Kind) -> str:
    """What is drawn."""
    if kind == "crystal":
        return gene.structure.caption
    return "Schematic of the residue contact network, not the atomic structure"


def draw(
    view: View,
    key: str,
    on_pick: Callable[[int, bool], None] | None = None,
    chart: str = "",
) -> None:
    """Draw the molecule; without `on_pick`, as a close-up that waits for the rest of its page.

    `on_pick` gets a clicked position, and whether the click was on the Plotly chart whose key is
    `chart` rather than on the molecule.
    """

    gene = view.gene

    def picked() -> None:
        click = st.session_state[key].picked
        if on_pick and click:
            on_pick(int(click["position"]), bool(click["charted"]))

    kind = available_kind(gene)
    data = {
        **vars(view),
        "colouring": vars(view.colouring),
        "evidence": view.evidence and {"label": view.evidence.label, "kind": view.evidence.kind},
        "name": key,
        "gene": {"title": gene.protein_title, "stem": gene.file_stem},
        "molecule": gene.target(kind),
        "library": viewer_script() is not None,
        "caption": caption(gene, kind),
        "compact": on_pick is None,
        "beadRadius": BEAD_RADIUS[view.style],
        "chart": chart,
    }
    component = st.components.v2.component(
        "structure_viewer",
        html='<div class="pv-slot" style="min-height:22rem">Loading the molecule…</div>',
        js=_LOADER,
        # Plotly keeps its styles in the document's head.
        isolate_styles=False,
    )
    component(key=key, data=data, on_picked_change=picked)
