"""The paper's variants and features, as its classifiers saw them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prognostica.models.conditions.f8.paper_data import read_predictions, read_training

# The paper's files spell two of their columns in two ways.
_NAMES = {
    "AA_dist": "distance",
    "psi": "psi",
    "phi": "phi",
    "bfactor": "b_factor",
    "areaSAS": "area",
    "areaSES": "excluded_area",
    "kdHydrophobicity": "hydrophobicity",
    "kdHydrophibicity": "hydrophobicity",
    "ConsurfDB": "conservation",
    "consurfDB": "conservation",
    "degree": "degree",
    "betweenness": "betweenness",
    "closeness": "closeness",
    "burts": "constraint",
    "pr": "pagerank",
    "auth": "authority",
    "kcore": "core",
}
FEATURES = list(dict.fromkeys(_NAMES.values()))


@dataclass(frozen=True)
class Variants:
    """Variants with every feature."""

    features: np.ndarray
    severe: np.ndarray
    position: np.ndarray


def training_table() -> pd.DataFrame:
    """All of the paper's variants: `position`, `mutant`, `severity` and FEATURES."""
    table = read_training().rename(columns=_NAMES)
    table["severity"] = table["Calculated_Severity"].str.lower()
    return table[["position", "mutant", "severity", *FEATURES]]


def training_variants() -> Variants:
    """The variants that the paper trained on: those with no missing feature."""
    table = training_table().dropna()
    severe = (table["severity"] == "severe").to_numpy(dtype=int)
    return Variants(table[FEATURES].to_numpy(dtype=float), severe, table["position"].to_numpy())


def substitution_table() -> pd.DataFrame:
    """The other substitutions, with FEATURES, Hema-Class's score as `published`, and its parts."""
    table = read_predictions().rename(
        columns={**_NAMES, "score": "published", "tree": "decision_tree"}
    )
    return table[["position", "mutant", "published", "decision_tree", "naive_bayes"]].join(
        table[FEATURES].astype(float)
    )
