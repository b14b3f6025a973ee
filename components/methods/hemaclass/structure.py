"""What the paper derives from the protein alone: network, distance index and backbone angles."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.methods.hemaclass.common import (
    DENSITY,
    FEATURE_MEANINGS,
    FEATURE_NAMES,
    built,
)
from prognostica.components.methods.topic import beside, explain_gap, introduce, real, text_table
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.models.variants.reference import AMINO_ACIDS, THREE_LETTERS

_CRYSTAL = real("Real structure: factor VIII crystal 2R7E")
_AAINDEX = real("Real measurements: the AAindex database")


def network() -> None:
    """Our contact network and its centralities against the paper's."""
    found = built("descriptives", "network")
    measures = found["measures"]
    introduce(
        "The residue network",
        _CRYSTAL,
        "Each residue is a node, joined to those that it touches in the crystal. Seven measures "
        "of centrality then say how much of the fold depends on it.",
    )
    shared = found["shared_edges"]
    beside(
        [
            ("Residues", f"{paper.NODES:,}", f"{found['nodes']:,}"),
            ("Contacts", f"{paper.EDGES:,}", f"{found['edges']:,}"),
            (
                "Of the paper's contacts, those that we find",
                "",
                f"{shared / found['paper_edges']:.0%}",
            ),
            ("Of our contacts, those in the paper's list", "", f"{shared / found['edges']:.0%}"),
        ]
    )
    left, right = st.columns(2, gap="large")
    with left:
        rows = [(FEATURE_NAMES[name], f"{item['spearman']:.2f}") for name, item in measures.items()]
        table = pd.DataFrame(rows, columns=["Measure", "Rank correlation with the paper's values"])
        text_table(table, "Agreement with the paper on each measure")
    with right:
        _measure_chart(measures)
    error = max(item.get("largest_error", 0) for item in measures.values())
    explain_gap(
        "The arithmetic is the same: run on the paper's own list of contacts, our code gives all "
        f"seven of its centralities to within {10 ** np.ceil(np.log10(error)):.8f}. The gap is "
        "in deciding what touches. The paper uses RINerator, which adds hydrogen atoms and rolls "
        "a probe over them; we use a distance between the other atoms, chosen to match its "
        "network best. Closeness averages over the whole protein and barely notices "
        f"({measures['closeness']['spearman']:.2f}). K-core takes only a few values, so one "
        f"contact can change it ({measures['core']['spearman']:.2f}).\n\n"
        "We count one residue more. Gln353 (legacy 334) is the last before a gap in the crystal, "
        "and touches only the residue before it. The paper's list has no contact for it."
    )


@st.fragment
def _measure_chart(measures: dict[str, Any]) -> None:
    name = address.one_of(
        st.selectbox, "Measure", measures, "measure", format_func=FEATURE_NAMES.__getitem__
    )
    st.caption(FEATURE_MEANINGS[name])
    chart = _rank_chart(measures[name], "residues", _CRYSTAL.label)
    show(chart, "hemaclass_ranks", f"{FEATURE_NAMES[name]}: our ranking against the paper's")
    st.caption("Agreement lies on the diagonal. Tied values leave some tenths empty.")


def distance() -> None:
    """The amino-acid distance index against the paper's."""
    found = built("descriptives", "distance")
    variance = np.cumsum(found["variance"])
    introduce(
        "The amino-acid distance",
        _AAINDEX,
        "Hundreds of measured properties of the 20 amino acids are reduced to principal "
        "components. The distance between two amino acids over those components is the only "
        "feature that tells two substitutions at one residue apart.",
    )
    beside(
        [
            ("Properties", f"{paper.PROPERTIES}", f"{found['properties']}"),
            ("Components", f"{paper.COMPONENTS}", f"{len(variance)}"),
            ("Variance kept", f"{paper.VARIANCE_KEPT:.0%}", f"{variance[-1]:.0%}"),
            ("Smallest and largest distance", "", "{:.2f} to {:.2f}".format(*found["range"])),
            (
                "The same in the paper's data files",
                "",
                "{:.2f} to {:.2f}".format(*found["paper_range"]),
            ),
            (f"Rank correlation over {found['n']} pairs", "", f"{found['spearman']:.2f}"),
        ]
    )
    names = [THREE_LETTERS[code] for code in AMINO_ACIDS]
    matrix = go.Heatmap(
        z=found["matrix"],
        x=names,
        y=names,
        colorscale=DENSITY,
        colorbar={"title": "Distance", "thickness": 12},
        hovertemplate="%{y} and %{x}: %{z}<extra></extra>",
    )
    left, right = st.columns(2, gap="large")
    with left:
        chart = figure([matrix], basis=_AAINDEX.label, height=440)
        chart.update_xaxes(dtick=1, tickangle=-90).update_yaxes(dtick=1, autorange="reversed")
        show(chart, "hemaclass_distances", "Our distance between each pair of amino acids")
    with right:
        chart = _rank_chart(found, "pairs", _AAINDEX.label).update_layout(height=440)
        show(chart, "hemaclass_pairs", "Our ranking of the pairs against the paper's")
    explain_gap(
        "The two indices agree only in part, and we could not recover the paper's from its "
        "description. We standardise each property and use a later edition of AAindex; the paper "
        "does not say how it scaled properties or components. Its distances lie in a narrow "
        "band, which is what happens when every component is given about the same weight. In "
        f"ours the first three carry {variance[2]:.0%} of the variance. Twenty points never need "
        f"more than {len(variance)} dimensions, so keeping that many discards nothing. The "
        "classifiers on this page use the paper's own index."
    )


def _rank_chart(agreement: dict[str, Any], things: str, basis: str) -> go.Figure:
    tenths = list(range(1, len(agreement["counts"]) + 1))
    counts = go.Heatmap(
        z=agreement["counts"],
        x=tenths,
        y=tenths,
        colorscale=DENSITY,
        colorbar={"title": things.capitalize(), "thickness": 12},
        hovertemplate=f"%{{z}} {things}<extra></extra>",
    )
    chart = figure(
        [counts], x="The paper's ranking, in tenths", y="Our ranking, in tenths", basis=basis
    )
    return chart.update_xaxes(dtick=1, showgrid=False).update_yaxes(dtick=1, showgrid=False)


def ramachandran() -> None:
    """The crystal's backbone angles, with a predicted model's as a yardstick."""
    plots = built("descriptives", "torsions")
    measures = built("descriptives", "network")["measures"]
    crystal, predicted = plots["crystal"], plots["alphafold"]
    introduce(
        "The Ramachandran plot",
        _CRYSTAL,
        "Two angles, phi and psi, describe the backbone at each residue. Atoms would collide at "
        "most combinations, so a well-resolved structure gathers in a few islands, nearly all "
        "at negative phi. Glycine, which is free to go elsewhere, is left out.",
    )
    beside(
        [
            (
                "Strained angles in the crystal",
                "Present; no count in the text",
                f"{crystal['positive_phi']:.0%} of {crystal['n']:,} residues have positive phi",
            ),
            ("The same residues in AlphaFold's model", "", f"{predicted['positive_phi']:.0%}"),
            (
                "Rank correlation with the paper's phi and psi",
                "",
                f"{measures['phi']['spearman']:.2f} and {measures['psi']['spearman']:.2f}",
            ),
        ]
    )
    basiss = {"crystal": _CRYSTAL.label, "alphafold": "Predicted structure: AlphaFold"}
    for column, (name, basis) in zip(st.columns(2, gap="large"), basiss.items(), strict=True):
        with column:
            chart = _torsion_chart(plots[name], basis)
            show(chart, f"hemaclass_{name}", f"Ramachandran plot. {basis}")
    explain_gap(
        f"We find what the paper warns of. At a resolution of {paper.RESOLUTION} Å, the crystal's "
        "backbone is scattered well outside the usual islands. Both angles are features of the "
        "classifiers, so part of what they learn from is error in the structure. The paper also "
        "checks its features against a second crystal, 6MF2, which is not in hand. AlphaFold's "
        "model stands in here, and is a prediction, not a measurement.",
        "What it means for the classifiers",
    )


def _torsion_chart(plot: dict[str, Any], basis: str) -> go.Figure:
    cells = go.Scatter(
        x=plot["phi"],
        y=plot["psi"],
        customdata=plot["count"],
        mode="markers",
        marker={"size": 3.5 * np.sqrt(plot["count"]), "color": palette.PRIMARY, "line_width": 0},
        hovertemplate="%{customdata} near phi %{x}°, psi %{y}°<extra></extra>",
    )
    chart = figure([cells], x="Phi (degrees); dot area is residues", y="Psi (degrees)", basis=basis)
    axis = {"range": [-185, 185], "dtick": 90, "showgrid": True}
    return chart.update_layout(height=420, xaxis=axis, yaxis=axis)
