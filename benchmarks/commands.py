"""`score`, `validate` and `train` against their baselines, and at ten times the usual size."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks import inputs
from benchmarks.timing import BASELINES, PROGNOSTICA, Command, Pair, alternate, require_close, run
from prognostica.models.conditions import NAMES


def score(folder: Path) -> Iterator[Pair]:
    """100,000 rows, against pandas reading the file and writing the same output."""
    ours, theirs, results = (folder / name for name in ("ours.csv", "theirs.csv", "results"))
    for name in NAMES:
        source = inputs.patients(folder, name, 100_000)
        for flags, target in (((), 3), (("--explain",), 5)):
            command = (*PROGNOSTICA, "score", name, source, "-o", ours, *flags)
            run(command)
            pd.read_csv(ours, low_memory=False).loc[:, "risk":].to_feather(results)
            baseline = (sys.executable, BASELINES / "pandas_round_trip.py", source, results, theirs)
            timed = alternate(command, baseline, times=3)
            pd.testing.assert_frame_equal(
                *(pd.read_csv(f, low_memory=False) for f in (ours, theirs))
            )
            work = " ".join(("score", name, *flags))
            yield Pair(f"`{work}`, 100,000 rows", timed[0].seconds, timed[1].seconds, target)


def validate(folder: Path) -> Iterator[Pair]:
    """1,000 rows and 10,000 resamples, against a scikit-learn loop."""
    source = inputs.risks(folder, 1000)
    baseline = (sys.executable, BASELINES / "sklearn_bootstrap.py", source, 0.3, 10_000)
    ours, theirs = alternate(_validation(source), baseline, times=1)
    found = json.loads(ours.output)
    for name, value in json.loads(theirs.output).items():
        # The two draw different resamples, so only the estimates can agree closely.
        require_close(name, found[name], value, 0.01 if name.endswith(("_low", "_high")) else 1e-4)
    yield Pair("`validate`, 1,000 rows, 10,000 resamples", ours.seconds, theirs.seconds, 1 / 20)


def train(folder: Path) -> Iterator[Pair]:
    """500 rows, against nested GridSearchCV with the same algorithms, grids and splits."""
    source = inputs.patients(folder, "joint-damage", 500, blanks=0.04)
    baseline = (sys.executable, "-m", "benchmarks.baselines.nested_grid_search", source)
    ours, theirs = alternate(_training(source), baseline, times=1)
    methods = json.loads(ours.output)["methods"]
    gaps = [abs(methods[name]["auc"] - auc) for name, auc in json.loads(theirs.output).items()]
    require_close("The largest gap in AUC", max(gaps), 0, 0.01)
    note = f"AUCs within {max(gaps):.3f}"
    yield Pair("`train joint-damage`, 500 rows", ours.seconds, theirs.seconds, 1 / 2, note=note)


def growth(folder: Path) -> Iterator[Pair]:
    """Each command on ten times the rows, against itself on the usual number."""

    def scoring(name: str, output: str, count: int) -> Command:
        source = inputs.patients(folder, name, count)
        return (*PROGNOSTICA, "score", name, source, "--explain", "-o", folder / output)

    jobs: dict[str, tuple[int, Callable[[int], Command]]] = {
        "score fviii --explain": (100_000, partial(scoring, "fviii", "out.csv")),
        "score ibd-covid --explain": (100_000, partial(scoring, "ibd-covid", "out.csv")),
        "score ssc --explain -o out.xlsx": (10_000, partial(scoring, "ssc", "out.xlsx")),
        "validate": (1000, lambda count: _validation(inputs.risks(folder, count))),
        "train joint-damage": (
            500,
            lambda count: _training(inputs.patients(folder, "joint-damage", count)),
        ),
    }
    for name, (count, command) in jobs.items():
        large, usual = alternate(command(10 * count), command(count), times=1)
        work = f"`{name}`, {10 * count:,} rows against {count:,}"
        note = f"{large.megabytes:.0f} against {usual.megabytes:.0f} MB"
        yield Pair(work, large.seconds, usual.seconds, 10, note=note)


def _validation(source: Path) -> Command:
    columns = ("--risk", "risk", "--outcome", "outcome", "--threshold", 0.3)
    return (*PROGNOSTICA, "validate", source, *columns, "--resamples", 10_000, "--json")


def _training(source: Path) -> Command:
    return (
        *PROGNOSTICA,
        "train",
        "joint-damage",
        source,
        "-o",
        source.with_suffix(".json"),
        "--json",
    )
