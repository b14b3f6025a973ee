"""What the model knows about every substitution. No feature depends on a severity."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from prognostica.data.store import read_arrays, read_frame
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.residues import load_residues

_OUTLIER = 4


@dataclass(frozen=True)
class Feature:
    """One input, which belongs to one family and feeds one factor of the kernel."""

    name: str
    family: str
    factor: str
    weight: float
    values: np.ndarray
    """Broadcasts to (positions, amino acids)."""


def load_features(
    gene: Gene,
    consurf: np.ndarray | None = None,
    confidence: np.ndarray | None = None,
    scan: np.ndarray | None = None,
) -> list[Feature]:
    """Every feature. The arguments are others' values, which are never stored.

    Without ConSurf's rates or a scan's scores, those are left out. Without AlphaFold's confidence,
    our own estimate of it stands in.
    """
    model = read_frame(gene.target("surroundings"), "residues.parquet")
    model["confidence"] = model["expected_confidence"] if confidence is None else confidence
    native = reference_residues(gene)
    scales = read_arrays(gene.target("surroundings"), "amino_acids.npz")
    esm = {
        key: array.astype(float)
        for key, array in read_arrays(gene.target("esm"), "esm2.npz").items()
    }
    around = read_arrays(gene.target("surroundings"), "closeness.npz")["neighbour"].astype(float)
    # A residue with no neighbour at all stands in for its own surroundings.
    np.fill_diagonal(around, 1e-3)
    around /= around.sum(axis=1, keepdims=True)
    reachable, edge = _single_base_changes(gene)
    rows = [
        *_conservation(gene, esm, around, consurf),
        *_burial(gene, model, scales, native, around),
        *_change(scales, native, np.exp(esm["masked"])),
        *_measured(scan),
    ]
    typical = reachable & ~gene.shed[:, None]
    features = [
        Feature(name, family, factor, weight, _standardised(values, typical))
        for name, family, factor, weight, values in rows
    ]
    unfolded = model["unfolded"].to_numpy()
    return [
        *features,
        Feature("last base of an exon", "exon_edge", "exon_edge", 1, edge),
        Feature("unfolded", "structure", "unfolded", 1, unfolded[:, None].astype(float)),
    ]


def reference_residues(gene: Gene) -> np.ndarray:
    """Each position's own amino acid, as an index into AMINO_ACIDS."""
    return np.array([AMINO_ACIDS.index(code) for code in gene.reference.protein])


def log_odds(gene: Gene, log_probabilities: np.ndarray) -> np.ndarray:
    """ESM-2's log-odds of each amino acid against the reference residue."""
    return (
        log_probabilities
        - log_probabilities[np.arange(gene.length), reference_residues(gene), None]
    )


def _conservation(
    gene: Gene, esm: dict[str, np.ndarray], around: np.ndarray, consurf: np.ndarray | None
) -> Iterator[tuple[Any, ...]]:
    entropy = {}
    for mode in ("masked", "unmasked"):
        entropy[mode] = -(np.exp(esm[mode]) * esm[mode]).sum(axis=1, keepdims=True)
        yield f"{mode} log-odds", "language_model", "conservation", 1.3, log_odds(gene, esm[mode])
        yield f"{mode} log-probability", "language_model", "conservation", 1.3, esm[mode]
        yield f"{mode} entropy", "language_model", "conservation", 1.3, entropy[mode]
    yield "entropy nearby", "language_model", "conservation", 1, around @ entropy["masked"]
    yield "masked log-odds", "language_model", "tolerance", 1, log_odds(gene, esm["masked"])
    yield "unmasked log-probability", "language_model", "tolerance", 1, esm["unmasked"]
    if consurf is not None:
        # ConSurf covers the crystal structure alone. Elsewhere, ESM-2's entropy predicts it.
        known = ~np.isnan(consurf)
        line = np.polyfit(entropy["masked"][known, 0], consurf[known], 1)
        rates = np.where(known[:, None], consurf[:, None], np.polyval(line, entropy["masked"]))
        yield "ConSurf rate", "alignment", "conservation", 2.5, rates


def _burial(
    gene: Gene,
    model: pd.DataFrame,
    scales: dict[str, np.ndarray],
    native: np.ndarray,
    around: np.ndarray,
) -> Iterator[tuple[Any, ...]]:
    crystal = load_residues(gene)
    exposure = model["exposure"].fillna(0.8)
    buried = {
        "exposure": np.sqrt(exposure),
        "crystal exposure": np.sqrt(crystal["exposure"].reset_index(drop=True).fillna(exposure)),
        "side-chain area": np.sqrt(model["side_chain_area"]),
        **model[["depth", "within_8", "within_14", "confidence"]],
    }
    held = {
        "positive phi": model["phi"] > 0,
        "domain contacts": np.log1p(model["domain_contacts"]),
        **model[["side_chain_bonds", "backbone_bonds", "disulphide", "to_other_domain"]],
    }
    nearby = {
        f"{name} nearby": around @ scales[name][native]
        for name in ("hydrophobicity", "charge", "volume")
    }
    central = crystal[["degree", "betweenness", "closeness", "constraint"]]
    groups: list[tuple[str, float, Any]] = [
        ("structure", 1.2, buried),
        ("structure", 0.8, held),
        ("structure", 1, nearby),
        ("network", 0.5, central),
    ]
    for family, weight, columns in groups:
        for name, values in columns.items():
            yield name, family, "burial", weight, pd.Series(values).to_numpy(float)[:, None]


def _change(
    scales: dict[str, np.ndarray], native: np.ndarray, profile: np.ndarray
) -> Iterator[tuple[Any, ...]]:
    def step(name: str) -> np.ndarray:
        return scales[name] - scales[name][native, None]

    proline = np.array([code == "P" for code in AMINO_ACIDS], dtype=float)
    change = {
        "BLOSUM62": scales["blosum"][native],
        "amino-acid distance": scales["distance"][native],
        "from glycine": native[:, None] == AMINO_ACIDS.index("G"),
        "to proline": proline,
        "to a charge": np.abs(scales["charge"]),
        "strand propensity": scales["strand"],
        **{f"{name} gained": step(name) for name in ("volume", "hydrophobicity", "helix")},
    }
    for name in ("volume", "hydrophobicity", "charge"):
        change[f"{name} changed"] = np.abs(step(name))
        unusual = np.abs(scales[name] - profile @ scales[name][:, None])
        yield f"unusual {name}", "language_model", "change", 0.8, unusual
    for name, values in change.items():
        yield name, "chemistry", "change", 0.8, values
    for name, weight in {"hydrophobicity": 1, "volume": 1, "charge": 0.5, "strand": 0.4}.items():
        yield f"new {name}", "chemistry", "new_residue", weight, scales[name]
    yield "to a charge", "chemistry", "new_residue", 0.6, np.abs(scales["charge"])
    yield "to proline", "chemistry", "new_residue", 0.5, proline


def _measured(scan: np.ndarray | None) -> Iterator[tuple[Any, ...]]:
    for at, scores in enumerate(() if scan is None else scan):
        residue = pd.DataFrame(scores).mean(axis=1).to_numpy()[:, None]
        filled = np.where(np.isnan(scores), residue, scores)
        yield f"assay {at}", "measured", "measured", 3, filled
        yield f"assay {at} at the residue", "measured", "measured", 1.5, residue
        yield f"assay {at}", "measured", "assays", 1, filled


def _single_base_changes(gene: Gene) -> tuple[np.ndarray, np.ndarray]:
    """Which substitutions one base can make, and the share of those bases that end an exon."""
    reference = gene.reference
    routes, at_edge = np.zeros((2, gene.length, len(AMINO_ACIDS)))
    for row in range(gene.length):
        for base, _, new in reference.single_base_changes(row + 1):
            if new in AMINO_ACIDS and new != reference.protein[row]:
                routes[row, AMINO_ACIDS.index(new)] += 1
                at_edge[row, AMINO_ACIDS.index(new)] += base in reference.exon_ends
    return routes > 0, at_edge / np.maximum(routes, 1)


def _standardised(values: np.ndarray, typical: np.ndarray) -> np.ndarray:
    values = np.atleast_2d(values).astype(float)
    sample = np.broadcast_to(values, typical.shape)[typical]
    scores = (values - np.nanmean(sample)) / np.nanstd(sample)
    return np.nan_to_num(scores).clip(-_OUTLIER, _OUTLIER)
