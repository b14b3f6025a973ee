"""One severity label per protein change, from CHAMP and the Hema-Class training set."""

import pandas as pd

from prognostica.models.conditions.f8.champ import OF_2022, read_champ
from prognostica.models.conditions.f8.paper_data import read_training
from prognostica.models.variants.labels import NOT_REPORTED, merge_reports
from prognostica.models.variants.reference import AMINO_ACIDS


def read_reports(edition: str = OF_2022) -> pd.DataFrame:
    """Every missense report that states a severity.

    The columns are `position`, `mutant`, `severity`, `source`, `year` and `measured`, which says
    whether a factor VIII level came with it.
    """
    champ = read_champ(edition)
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


def read_labels(edition: str = OF_2022) -> pd.DataFrame:
    """The labelled protein changes of both sources, with this edition of CHAMP."""
    labels = merge_reports(read_reports(edition))
    # CHAMP's undated entries come from the older HAMSTeRS list. The paper's own have no date.
    return labels.assign(datable=labels["in_champ"])
