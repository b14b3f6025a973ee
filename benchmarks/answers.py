"""What reading the reported cases and the laboratories' consensus adds to `score`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Pair, alternate

_WEEKLY_LIST = ("c.6506G>A", "Inv22", "del exons 2-4", "c.3637del", "IVS5+5G>A", "R2166X")
_BARE = "import os, sys; os.environ['PROGNOSTICA_SOURCES'] = sys.argv.pop(1); "
_SCORE = "import runpy; runpy.run_module('prognostica', run_name='__main__')"


def answers(folder: Path) -> Iterator[Pair]:
    """A short list with the fetched sources, beside the same from a bare clone."""
    (table := folder / "variants.csv").write_text("\n".join(("variant", *_WEEKLY_LIST)))
    fetched, bare = alternate(
        (sys.executable, "-c", _SCORE, "score", "fviii", table),
        (sys.executable, "-c", _BARE + _SCORE, folder, "score", "fviii", table),
        times=3,
    )
    if "list not fetched" in fetched.output:
        raise RuntimeError("This benchmark needs the sources: run `prognostica fetch`.")
    yield Pair("`score fviii` with reported cases, against none", fetched.seconds, bare.seconds, 2)
