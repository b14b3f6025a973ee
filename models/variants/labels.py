"""From reports of severity to one label for each protein change."""

import numpy as np
import pandas as pd

CLASSES = ("mild", "moderate", "severe")
NOT_REPORTED = "not reported"


def merge_reports(reports: pd.DataFrame) -> pd.DataFrame:
    """One row per protein change, in order of `position` and `mutant`.

    `mildest` and `worst` span the classes that any report names, as indices into CLASSES, and
    `grade` is their mean over reports. `severe` is 1 where every report says severe, 0 where none
    does, and missing where they are mixed or conflict. Each source has a column `in_<source>`.
    """
    named = [classes_named(text) for text in reports["severity"]]
    sources = {f"in_{name}": reports["source"] == name for name in reports["source"].unique()}
    graded = reports.assign(
        mildest=[min(grades) for grades in named],
        worst=[max(grades) for grades in named],
        grade=[np.mean(grades) for grades in named],
        reports=1,
        **sources,
    )
    labels = graded.groupby(["position", "mutant"], as_index=False).agg(
        {
            "mildest": "min",
            "worst": "max",
            "grade": "mean",
            "reports": "sum",
            "measured": "any",
            **dict.fromkeys(sources, "any"),
            "year": "min",
        }
    )
    labels["severe"] = np.select([labels["mildest"] == 2, labels["worst"] < 2], [1, 0], np.nan)
    return labels


def classes_named(severity: str) -> list[int]:
    """The indices into CLASSES of a severity such as "mild/moderate"."""
    return [CLASSES.index(name) for name in severity.split("/")]
