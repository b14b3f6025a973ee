"""Build step: how many of EAHAD's patients in each class had an inhibitor."""

from pathlib import Path

from prognostica.data.store import write_json
from prognostica.models.conditions.f9.eahad import read_cases


def build(out: Path) -> None:
    """Write `inhibitors.json`: by severity and class, those with one, with a status, and in all."""
    cases = read_cases().dropna(subset="grade")
    counts = {
        name: {
            str(effect).lower(): [int(status.sum()), status.count(), len(status)]
            for effect, status in rows.groupby("effect")["inhibitor"]
        }
        for name, rows in (
            ("severe", cases.query("grade == 2")),
            ("non-severe", cases.query("grade < 2")),
        )
    }
    write_json(out / "inhibitors.json", counts)
