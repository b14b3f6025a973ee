"""Build step: how many of CHAMP's distinct variants of each class were reported as severe."""

from pathlib import Path

import pandas as pd
from statsmodels.stats.proportion import proportion_confint

from prognostica.data.store import write_json
from prognostica.models.conditions.f8.champ import NOT_REPORTED, read_champ


def build(out: Path) -> None:
    """Write `classes.json`."""
    champ = read_champ().drop_duplicates(["cdna", "protein", "severity"])
    classes = dict(list(champ.groupby("variant_class")["severity"]))
    splice = classes["splice site change"]
    offset = pd.to_numeric(champ["cdna"].str.extract(r"^c\.\d+[+-](\d+)[ACGT]>", expand=False))
    groups = {
        "nonsense": classes["nonsense"],
        "frameshift": classes["frameshift"],
        "splice": splice,
        "splice_invariant": splice[offset <= 2],
        "splice_further": splice[offset > 2],
    }
    write_json(out / "classes.json", {name: _count(group) for name, group in groups.items()})


def _count(severity: pd.Series) -> dict[str, float]:
    severe = int((severity == "severe").sum())
    milder = int(severity.isin(["mild", "moderate", "mild/moderate"]).sum())
    unreported = int((severity == NOT_REPORTED).sum())
    low, high = proportion_confint(severe, severe + milder, method="wilson")
    return {
        "severe": severe,
        "milder": milder,
        "mixed": len(severity) - severe - milder - unreported,
        "unreported": unreported,
        "low": round(low, 4),
        "high": round(high, 4),
    }
