"""One severity label per protein change, from CHAMP and the Hema-Class training set."""

import numpy as np
import pandas as pd

from prognostica.models.conditions.f8.champ import NOT_REPORTED, read_champ
from prognostica.models.conditions.f8.paper_data import read_training
from prognostica.models.variants.reference import AMINO_ACIDS

CLASSES = ("mild", "moderate", "severe")


def read_reports() -> pd.DataFrame:
    """Every missense report that states a severity.

    The columns are `position`, `mutant`, `severity`, `source`, `year` and `measured`, which says
    whether a factor VIII level came with it.
    """
    champ = read_champ()
    # CHAMP also files start-codon changes and one nonsense change under missense.
    missense = champ["mutant"].isin(list(AMINO_ACIDS)) & (champ["position"] > 1)
    champ = champ[missense & (champ["severity"] != NOT_REPORTED)]
    champ = champ.assign(mutant=champ["mutant"].map(AMINO_ACIDS.index), source="champ")
    paper = read_training()
    # One row's protein name and position disagree, so its variant is unknown.
    paper = paper[paper["Protein_Change"].str[6:-4].astype(int) == paper["position"]]
    paper = paper.assign(severity=paper["Calculated_Severity"].str.lower(), source="paper")
    columns = ["position", "mutant", "severity", "source"]
    measured = champ.filter(like="level_").any(axis=1)
    reports = [
        champ[[*columns, "year"]].assign(measured=measured),
        paper[columns].assign(measured=True),
    ]
    return pd.concat(reports, ignore_index=True)


def merge_reports(reports: pd.DataFrame) -> pd.DataFrame:
    """One row per protein change, in order of `position` and `mutant`.

    `mildest` and `worst` span the classes that any report names, as indices into CLASSES, and
    `grade` is their mean over reports. `severe` is 1 where every report says severe, 0 where none
    does, and missing where they are mixed or conflict.
    """
    named = [classes_named(text) for text in reports["severity"]]
    graded = reports.assign(
        mildest=[min(grades) for grades in named],
        worst=[max(grades) for grades in named],
        grade=[np.mean(grades) for grades in named],
        reports=1,
        in_champ=reports["source"] == "champ",
        in_paper=reports["source"] == "paper",
    )
    labels = graded.groupby(["position", "mutant"], as_index=False).agg(
        {
            "mildest": "min",
            "worst": "max",
            "grade": "mean",
            "reports": "sum",
            "measured": "any",
            "in_champ": "any",
            "in_paper": "any",
            "year": "min",
        }
    )
    labels["severe"] = np.select([labels["mildest"] == 2, labels["worst"] < 2], [1, 0], np.nan)
    return labels


def classes_named(severity: str) -> list[int]:
    """The indices into CLASSES of a severity such as "mild/moderate"."""
    return [CLASSES.index(name) for name in severity.split("/")]


def read_labels() -> pd.DataFrame:
    """The labelled protein changes of both sources."""
    return merge_reports(read_reports())
