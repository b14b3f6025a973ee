"""The missense changes that VKGL's diagnostic laboratories call likely benign. Needs the source."""

import csv
from functools import cache
from pathlib import Path

from prognostica.data.sources import has_source, source_path


def likely_benign(file: str) -> frozenset[tuple[int, str]] | None:
    """Each one's position and new residue, or None where the source has not been fetched."""
    return _read(source_path(file)) if has_source(file) else None


@cache
def _read(path: Path) -> frozenset[tuple[int, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    return frozenset(
        (int(row["AALoc"]), row["ProtChange"][-1]) for row in rows if row["Classification"] == "LB"
    )
