"""Build step: how many of the listed, distinct variants of each class were reported as severe."""

from pathlib import Path

import pandas as pd

from prognostica.data.store import write_json
from prognostica.models.metrics.intervals import proportion
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.labels import NOT_REPORTED


def build(gene: Gene, out: Path) -> None:
    """Write `classes.json`."""
    listed = gene.reported_in.read_entries().drop_duplicates(["cdna", "protein", "severity"])
    classes = dict(list(listed.groupby("variant_class")["severity"]))
    splice = classes["splice site change"]
    offset = pd.to_numeric(listed["cdna"].str.extract(r"^c\.\d+[+-](\d+)[ACGT]>", expand=False))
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
    _, low, high = proportion(severe, severe + milder)
    return {
        "severe": severe,
        "milder": milder,
        "mixed": len(severity) - severe - milder - unreported,
        "unreported": unreported,
        "low": round(low, 4),
        "high": round(high, 4),
    }
