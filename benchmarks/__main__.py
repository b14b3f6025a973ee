"""`python -m benchmarks [NAME ...]` prints each comparison as a row of a Markdown table."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    answers,
    browser,
    censored,
    classroom,
    commands,
    development,
    genome,
    large_tables,
    libraries,
)

BENCHMARKS = {
    "genome": genome.genome,
    "first-result": browser.first_result,
    "changed-input": browser.changed_input,
    "recolouring": browser.recoloured,
    "pages": browser.other_pages,
    "score": commands.score,
    "large-tables": large_tables.large_tables,
    "answers": answers.answers,
    "validate": commands.validate,
    "censored": censored.censored,
    "train": commands.train,
    "develop": development.develop,
    "growth": commands.growth,
    "libraries": libraries.libraries,
    "classroom": classroom.classroom,
}


def main() -> int:
    """Run the chosen benchmarks. The exit status is 1 if a target is missed."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(unknown)}")
    print("| Work | Ours | Baseline | Ratio | Target | Met |\n|---|--:|--:|--:|--:|---|")
    missed = False
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            for pair in BENCHMARKS[name](Path(folder)):
                print(pair, flush=True)
                missed |= not pair.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
