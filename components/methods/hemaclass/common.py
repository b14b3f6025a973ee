"""What the Hema-Class topics share: built results, names and box plots."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from prognostica.components import palette
from prognostica.components.loading import shared
from prognostica.components.plotting import figure
from prognostica.data.store import read_frame, read_json

FEATURE_NAMES = {
    "area": "Solvent-accessible area",
    "excluded_area": "Solvent-excluded area",
    "conservation": "Conservation score",
    "degree": "Degree",
    "constraint": "Burt's constraint",
    "distance": "Amino-acid distance",
    "betweenness": "Betweenness",
    "closeness": "Closeness",
    "pagerank": "PageRank",
    "authority": "Authority score",
    "core": "K-core",
    "hydrophobicity": "Hydrophobicity",
    "b_factor": "B-factor",
    "phi": "Backbone angle phi",
    "psi": "Backbone angle psi",
}
FEATURE_MEANINGS = {
    "area": "How much of the residue water can reach, in square angstroms. Buried is near 0.",
    "excluded_area": "The residue's share of the protein's outer surface, in square angstroms.",
    "conservation": "From ConSurf. The lower it is, the less the residue varies between species.",
    "degree": "How many other residues it touches.",
    "constraint": "Low when its neighbours would be unconnected without it.",
    "distance": "How unlike the new amino acid is to the one that it replaces.",
    "betweenness": "The share of the shortest paths between residues that pass through it.",
    "closeness": "High when few steps separate it from all other residues.",
    "pagerank": "How often a random walk along contacts visits it.",
    "authority": "High when it touches residues that are themselves well connected.",
    "core": "The largest k for which it lies in a group whose members each touch k others.",
    "hydrophobicity": "How strongly the amino acid avoids water, on Kyte and Doolittle's scale.",
    "b_factor": "How blurred the residue is in the crystal, through movement or disorder.",
    "phi": "The chain's rotation just before the residue's central carbon, in degrees.",
    "psi": "The chain's rotation just after the residue's central carbon, in degrees.",
}
SCORE_NAMES = {"published": "The paper's scores", "ensemble": "Our ensemble"}
CLASS_COLOURS = {"Mild": palette.LOWERS, "Moderate": palette.NEUTRAL, "Severe": palette.EVENT}
DENSITY = [[0, palette.translucent(palette.PRIMARY, 0.04)], [1, palette.PRIMARY]]


def built(target: str, name: str) -> Any:
    """A JSON file of one of this section's targets."""
    return shared(read_json, f"methods-hemaclass-{target}", f"{name}.json")


def built_pairs(name: str) -> pd.DataFrame:
    """Scores with their outcomes, which name no variant."""
    return shared(read_frame, "methods-hemaclass-challenges", f"{name}.parquet")


def box_chart(
    boxes: Mapping[str, Mapping[str, float]], colours: Mapping[str, str], y: str, basis: str
) -> go.Figure:
    """One box for each summary, labelled with its size."""
    traces = [
        go.Box(
            x=[f"{name}<br>n = {box['n']}"],
            q1=[box["q1"]],
            median=[box["median"]],
            q3=[box["q3"]],
            lowerfence=[box["low"]],
            upperfence=[box["high"]],
            name=name,
            marker_color=colours[name],
        )
        for name, box in boxes.items()
    ]
    return figure(traces, y=y, basis=basis, showlegend=False)
