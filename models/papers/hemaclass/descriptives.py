"""Build step: all that the paper describes before it trains a classifier."""

from itertools import combinations
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import f_oneway, tukey_hsd

from prognostica.data.store import write_json
from prognostica.models.conditions.f8.champ import OF_2020, read_champ
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.papers.hemaclass import agreement
from prognostica.models.papers.hemaclass.boxes import box_summary
from prognostica.models.papers.hemaclass.dataset import FEATURES, substitution_table, training_table
from prognostica.models.variants.labels import CLASSES
from prognostica.models.variants.residues import load_contacts, load_residues
from prognostica.models.variants.structure import describe_residues, read_atoms

TORSION_STEP = 10


def build(out: Path) -> None:
    """Write one JSON file of aggregates for each topic."""
    residues, variants = load_residues(F8), training_table()
    networks = {"paper": agreement.paper_network(), "ours": nx.Graph(load_contacts(F8).tolist())}
    published = substitution_table().groupby("position").first()
    champ = read_champ(OF_2020)
    reported = {*champ.loc[champ["variant_class"] == "missense", "position"], *variants["position"]}
    files = {
        "network": {
            **agreement.compare_networks(networks["paper"], networks["ours"]),
            "measures": agreement.compare_measures(published, residues, networks["paper"]),
        },
        "distance": agreement.compare_distances(),
        "features": describe_variants(variants),
        "connectivity": {name: by_degree(graph, reported) for name, graph in networks.items()},
        "torsions": compare_torsions(residues[residues["in_structure"]]),
    }
    for name, content in files.items():
        write_json(out / f"{name}.json", content)


def describe_variants(variants: pd.DataFrame) -> dict[str, Any]:
    """Class sizes, and each feature by severity with one variant a residue, as in Figure 1b."""
    once = variants.drop_duplicates("position")
    severe = variants["severity"].eq("severe").groupby(variants["position"])
    return {
        "variants": variants["severity"].value_counts().to_dict(),
        "positions": once["severity"].value_counts().to_dict(),
        "complete": variants.dropna()["severity"].value_counts().to_dict(),
        "shared_residues": int((severe.size() > 1).sum()),
        "mixed_residues": int((severe.nunique() > 1).sum()),
        "features": {name: compare_classes(once[name], once["severity"]) for name in FEATURES},
    }


def compare_classes(values: pd.Series, severity: pd.Series) -> dict[str, Any]:
    """Box-plot summaries, one-way ANOVA and Tukey's p for each pair of classes."""
    groups = [values[severity == name].dropna().to_numpy() for name in CLASSES]
    anova, tukey = f_oneway(*groups), tukey_hsd(*groups).pvalue
    between = anova.statistic * (len(groups) - 1)
    return {
        "boxes": dict(zip(CLASSES, map(box_summary, groups), strict=True)),
        "p": anova.pvalue,
        "explained": between / (between + sum(map(len, groups)) - len(groups)),
        "tukey": {f"{CLASSES[a]} {CLASSES[b]}": tukey[a, b] for a, b in combinations(range(3), 2)},
    }


def by_degree(graph: nx.Graph, reported: set[int]) -> dict[str, np.ndarray]:
    """For each degree from 0: how many residues have it, and how many of them are `reported`."""
    positions, degrees = np.array(list(graph.degree)).T
    hits = np.bincount(degrees, weights=np.isin(positions, list(reported)))
    return {"residues": np.bincount(degrees), "reported": hits.astype(int)}


def compare_torsions(crystal: pd.DataFrame) -> dict[str, Any]:
    """The Ramachandran plot of the same residues in the crystal and in AlphaFold's model."""
    crystal = crystal.dropna(subset=["phi", "psi"])
    predicted = describe_residues(read_atoms(F8, F8.structure.predicted_file)).loc[crystal.index]
    glycine = np.array([F8.reference.residue(position) == "G" for position in crystal.index])
    edges = np.arange(-180, 181, TORSION_STEP)
    plots = {}
    for name, angles in {"crystal": crystal[~glycine], "alphafold": predicted[~glycine]}.items():
        counts = np.histogram2d(angles["phi"], angles["psi"], bins=[edges, edges])[0]
        phi, psi = np.nonzero(counts)
        plots[name] = {
            "n": len(angles),
            "positive_phi": (angles["phi"] > 0).mean(),
            "phi": edges[phi] + TORSION_STEP // 2,
            "psi": edges[psi] + TORSION_STEP // 2,
            "count": counts[phi, psi].astype(int),
        }
    return plots
