"""The usual way to show a molecule in Streamlit: py3Dmol in an iframe, redrawn on each rerun.

It draws the viewer's own atoms, colours and mesh, from cached inputs and a cached local script.
"""

import os

import py3Dmol
import streamlit as st

from prognostica.components.viewer.colourings import by_severity
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.viewer.molecule import load_molecule
from prognostica.models.variants.viewer.scores import mean_scores, worst_scores

SCORES = {"Mean severity": mean_scores, "Worst severity": worst_scores}


@st.cache_resource
def inputs(choice: str) -> tuple[str, dict[int, str]]:
    """The PDB text, and each residue's colour."""
    molecule = load_molecule(F8, "crystal")
    colouring = by_severity(choice, SCORES[choice](load_built_in(F8)))
    colours = {
        F8.to_legacy(position): colouring.palette[colouring.levels[position - 1]]
        for position in molecule.centres()
    }
    return molecule.upright_pdb(), colours


st.title("Baseline")
choice = st.selectbox("Colour by", list(SCORES))
pdb, colours = inputs(choice)
view = py3Dmol.view(width=700, height=463, js=os.environ["VIEWER_SCRIPT_ADDRESS"])
view.setDefaultCartoonQuality(5)
view.addModel(pdb, "pdb")
scheme = {"prop": "resi", "map": colours}
view.setStyle({"cartoon": {"colorscheme": scheme, "arrows": True, "thickness": 0.85}})
view.zoomTo()
finished = f"$3Dmolpromise.then(() => document.body.dataset.colouring = '{choice}')"
st.iframe(f"{view.write_html()}<script>{finished}</script>", height=480)
