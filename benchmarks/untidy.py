"""Scoring an untidy table, beside the same table written cleanly."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import inputs
from benchmarks.timing import PROGNOSTICA, Pair, alternate


def untidy(folder: Path, count: int = 1_000_000, times: int = 3) -> Iterator[Pair]:
    """Decimal commas, and a problem in every row."""
    clean = inputs.patients(folder, "joint-damage", count)
    cells = pd.read_csv(clean, dtype="str", keep_default_na=False)
    tables = {
        "decimal commas": cells.apply(lambda column: column.str.replace(".", ",")),
        "a problem in every row": cells.assign(age="-" + cells["age"], target_joint="maybe"),
    }
    path = folder / "untidy.csv"
    for name, table in tables.items():
        table.to_csv(path, index=False, sep=";")
        ours, baseline = alternate(
            *(
                (*PROGNOSTICA, "score", "joint-damage", one, "-o", folder / "out.csv")
                for one in (path, clean)
            ),
            times=times,
        )
        yield Pair(
            f"`score`, {count:,} rows with {name}",
            ours.seconds,
            baseline.seconds,
            1.5,
            note="beside the clean file",
        )
