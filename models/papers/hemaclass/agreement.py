"""Our network, residue measures and amino-acid distance against the paper's own values."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from aaindex import aaindex1
from scipy.stats import rankdata, spearmanr

from prognostica.data.sources import source_path
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants import amino_acids
from prognostica.models.variants.network import centralities
from prognostica.models.variants.reference import AMINO_ACIDS, THREE_LETTERS

CENTRALITIES = ("degree", "betweenness", "closeness", "constraint", "pagerank", "authority", "core")
RANK_BINS = 10


def paper_network() -> nx.Graph:
    """The paper's residue network, in HGVS numbering."""
    rows = pd.read_csv(source_path("hemaclass_network.tsv"), sep="\t")
    edges = rows.loc[rows["type"] == "combi", ["node1", "node2"]] + F8.legacy_offset
    return nx.Graph(edges.to_numpy().tolist())


def compare_networks(theirs: nx.Graph, ours: nx.Graph) -> dict[str, int]:
    """The size of each network, and the contacts that they share."""
    return {
        "paper_nodes": len(theirs),
        "paper_edges": theirs.number_of_edges(),
        "nodes": len(ours),
        "edges": ours.number_of_edges(),
        "shared_edges": nx.intersection(theirs, ours).number_of_edges(),
    }


def compare_measures(
    published: pd.DataFrame, ours: pd.DataFrame, theirs: nx.Graph
) -> dict[str, dict[str, Any]]:
    """Agreement on each measure. Both frames have one row per position.

    `largest_error` reruns our code on the paper's network, which separates a fault in the
    arithmetic from a difference in the contacts.
    """
    rerun = centralities(theirs).loc[published.index]
    measures = {}
    for name in (*CENTRALITIES, "area", "phi", "psi", "hydrophobicity"):
        pair = pd.concat([published[name], ours[name]], axis=1).dropna().to_numpy()
        measures[name] = rank_agreement(pair[:, 0], pair[:, 1])
        if name in CENTRALITIES:
            measures[name]["largest_error"] = (rerun[name] - published[name]).abs().max()
    return measures


def compare_distances() -> dict[str, Any]:
    """Our distance index, the variance of its components, and its agreement with the paper's."""
    sheet = pd.read_excel(source_path("hemaclass_aa_distance.xlsx"), index_col=0, engine="calamine")
    order = [THREE_LETTERS[code].lower() for code in AMINO_ACIDS]
    pairs = np.triu_indices(len(order), 1)
    published, ours = sheet.loc[order, order].to_numpy()[pairs], amino_acids.distances()
    complete = [not np.isnan(amino_acids.scale(code)).any() for code in aaindex1.record_codes()]
    return {
        **rank_agreement(published, ours[pairs]),
        "properties": sum(complete),
        # Each property has unit variance and the scores are scaled by their count.
        "variance": amino_acids.principal_components().var(axis=0).round(5),
        "matrix": ours.round(2),
        "paper_range": [published.min(), published.max()],
        "range": [ours[pairs].min(), ours[pairs].max()],
    }


def rank_agreement(published: np.ndarray, ours: np.ndarray) -> dict[str, Any]:
    """Spearman's correlation, and counts by tenth of each ranking (rows are ours)."""
    rows, columns = ((rankdata(values) - 0.5) / len(values) for values in (ours, published))
    counts = np.histogram2d(rows, columns, bins=RANK_BINS, range=[[0, 1], [0, 1]])[0]
    return {
        "n": len(ours),
        "spearman": spearmanr(published, ours).statistic,
        "counts": counts.astype(int),
    }
