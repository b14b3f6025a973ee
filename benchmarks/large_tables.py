"""`score --explain` on tables at the limit of 1,000,000 rows: its time and its peak memory."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import inputs
from benchmarks.timing import BASELINES, PROGNOSTICA, Pair, Run, require_close, run
from prognostica.models.conditions import NAMES

ROWS = 1_000_000


def large_tables(folder: Path) -> Iterator[Pair]:
    """Each condition against pandas' round trip, then awkward files against the clean one."""
    ours, theirs, results = (folder / name for name in ("ours.csv", "theirs.csv", "results"))
    runs = {}
    for name in NAMES:
        source = inputs.patients(folder, name, ROWS)
        scored = runs[name] = _score(name, source, ours)
        written = pd.read_csv(ours, low_memory=False).loc[:, "risk":]
        require_close("The number of rows", len(written), ROWS, 0)
        written.to_feather(results)
        baseline = run(
            (sys.executable, BASELINES / "pandas_round_trip.py", source, results, theirs)
        )
        work = f"`score {name} --explain`, {ROWS:,} rows"
        yield Pair(work, scored.seconds, baseline.seconds, 1 / 3)
        yield Pair(f"{work}, peak memory against the budget", scored.megabytes, 600, 1, "MB")
        tenth = _score(name, inputs.patients(folder, name, ROWS // 10), ours).megabytes
        yield Pair(
            f"{work}, peak memory against a tenth as many", scored.megabytes, tenth, None, "MB"
        )
    yield from _awkward(folder, runs["joint-damage"])


def _awkward(folder: Path, clean: Run) -> Iterator[Pair]:
    name, changed = "joint-damage", folder / "changed.csv"
    source = folder / f"{name}-{ROWS}.csv"
    changed.write_text(source.read_text().replace(",", ";").replace(".", ","))
    commas = _score(name, changed, folder / "ours.csv")
    yield Pair("Decimal commas, against the clean file", commas.seconds, clean.seconds, 1.5)
    cells = pd.read_csv(source, dtype=str, keep_default_na=False)
    cells.assign(age="old", target_joint="maybe").to_csv(changed, index=False)
    faulty = _score(name, changed, folder / "ours.csv")
    yield Pair("Two problems in every row, against none", faulty.seconds, clean.seconds, 1.5)
    for count, budget in ((200_000, 500), (ROWS, 600)):
        cells.head(count).to_csv(changed, index=False)
        workbook = _score(name, changed, folder / "ours.xlsx")
        work = f"{count:,} rows to `.xlsx`, peak memory against the budget"
        yield Pair(work, workbook.megabytes, budget, 1, "MB", f"{workbook.seconds:.0f} s")


def _score(name: str, source: Path, output: Path) -> Run:
    return run((*PROGNOSTICA, "score", name, source, "--explain", "-o", output))
