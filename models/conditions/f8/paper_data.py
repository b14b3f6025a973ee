"""The files that come with the Hema-Class paper (Lopes et al. 2021), in HGVS numbering.

Each frame names its substitutions by `position` and `mutant`, an index into AMINO_ACIDS.
"""

import warnings

import numpy as np
import pandas as pd

from prognostica.data.sources import source_path
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.reference import AMINO_ACIDS, THREE_LETTERS

TRAINING = "hemaclass_training.tsv"
PREDICTIONS = "hemaclass_predictions.RData"
ALANINE_SCANS = {"A2": "alanine_scan_a2.tsv", "C2": "alanine_scan_c2.tsv"}
_INDEX = {THREE_LETTERS[code].lower(): index for index, code in enumerate(AMINO_ACIDS)}


def read_training() -> pd.DataFrame:
    """The paper's 443 variants, with its own columns too."""
    return _named(pd.read_csv(source_path(TRAINING), sep="\t"))


def read_predictions() -> pd.DataFrame:
    """The paper's features and published scores: `naive_bayes`, `tree` and their mean, `score`."""
    import rdata

    with warnings.catch_warnings():
        # The workspace holds R classes that have no Python counterpart, and that we do not read.
        warnings.simplefilter("ignore", UserWarning)
        workspace = rdata.read_rda(source_path(PREDICTIONS))
    bayes, tree = (workspace[name].rename(columns=str) for name in ("nb", "dt"))
    scores = _named(bayes.drop(columns=["prob.Severe", "prob.Others"]).reset_index(drop=True))
    scores["naive_bayes"] = bayes["prob.Severe"].to_numpy()
    scores["tree"] = tree["prob.Severe"].to_numpy()
    return scores.assign(score=(scores["naive_bayes"] + scores["tree"]) / 2)


def read_consurf() -> np.ndarray:
    """Each position's rank by ConSurf's rate of evolution, from the paper's files, or NaN."""
    rates = read_predictions().groupby("position")["consurfDB"].first()
    return rates.rank().reindex(range(1, F8.length + 1)).to_numpy()


def read_alanine_scans() -> pd.DataFrame:
    """Each scanned residue's `domain`, `residue`, `activity` and `antigen` (% of wild type)."""
    names = {
        "Residue_Num": "position",
        "Residue": "residue",
        "Activity": "activity",
        "Antigen": "antigen",
    }
    scans = [
        pd.read_csv(source_path(file), sep="\t")[list(names)].assign(domain=domain)
        for domain, file in ALANINE_SCANS.items()
    ]
    scanned = pd.concat(scans, ignore_index=True).rename(columns=names)
    return scanned.assign(mutant=AMINO_ACIDS.index("A"))


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    mutants = frame["aa2"].astype(str).str.lower().map(_INDEX)
    return frame.assign(position=frame["AA_HGVS"].astype(int), mutant=mutants.astype(int))
