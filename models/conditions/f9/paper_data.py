"""The files that come with the HemB-Class paper (Lopes et al. 2022), in HGVS numbering."""

import numpy as np
import pandas as pd

from prognostica.data.sources import source_path
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.variants.reference import AMINO_ACIDS, THREE_LETTERS

CLASSIFIERS = ("random_forest", "xg_boost")
_INDEX = {THREE_LETTERS[code].lower(): index for index, code in enumerate(AMINO_ACIDS)}


def substitutions(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows whose protein name is a missense change of F9, with its `position` and `mutant`."""
    parts = rows[column].str.lower().str.extract(r"p\.\(?([a-z]{3})(\d+)([a-z]{3})")
    named = rows.assign(
        native=parts[0].map(_INDEX), position=parts[1].astype(float), mutant=parts[2].map(_INDEX)
    ).dropna(subset=["native", "mutant"])
    named = named.astype(dict.fromkeys(("native", "position", "mutant"), int))
    fits = named["position"].map(F9.reference.residue) == [
        AMINO_ACIDS[at] for at in named["native"]
    ]
    return named[fits & (named["position"] > 1) & (named["native"] != named["mutant"])]


def read_consurf() -> np.ndarray:
    """Each position's rank by ConSurf's rate of evolution, from the paper's files, or NaN."""
    features = pd.read_csv(source_path("hembclass_all_features.tsv"), sep="\t")
    return features.groupby("AA_HGVS")["consurfDB"].first().rank().reindex(F9.positions).to_numpy()


def read_predictions() -> pd.DataFrame:
    """The published scores of CLASSIFIERS, by position and mutant, outside their training set."""

    def read(file: str, separator: str) -> pd.DataFrame:
        rows = substitutions(pd.read_csv(source_path(file), sep=separator), "Protein_Change")
        return rows.groupby(["position", "mutant"]).first()

    scores = {name: read(f"hembclass_pred_{name}.csv", ",")["prob.Severe"] for name in CLASSIFIERS}
    return pd.DataFrame(scores).drop(read("hembclass_training.tsv", "\t").index, errors="ignore")
