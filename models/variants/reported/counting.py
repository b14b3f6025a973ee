"""Build step: how many of the listed, distinct variants of each group were reported as severe."""

from collections import Counter, defaultdict
from pathlib import Path

from prognostica.data.sources import source_path
from prognostica.data.store import write_json
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.labels import NOT_REPORTED
from prognostica.models.variants.reported.entries import named_variant
from prognostica.models.variants.reported.groups import groups

_COUNTED_AS = {
    "severe": "severe",
    **dict.fromkeys(("mild", "moderate", "mild/moderate"), "milder"),
    NOT_REPORTED: "unreported",
}


def build(gene: Gene, out: Path) -> None:
    """Write `classes.json`. Entries are grouped just as a variant that is asked about is."""
    listed = gene.reported_in.read_entries(source_path(gene.reported_in.source_file))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for cdna, protein, severity in (
        listed[["cdna", "protein", "severity"]].drop_duplicates().to_numpy()
    ):
        if variant := named_variant(gene, cdna, protein):
            for name in groups(variant):
                counts[name][_COUNTED_AS.get(severity, "mixed")] += 1
    write_json(out / "classes.json", {name: dict(counts[name]) for name in sorted(counts)})
