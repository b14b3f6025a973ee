"""Download the outside sources."""

import argparse
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("--viewer", action="store_true", help="only the 3D viewer's script")


def run(options: argparse.Namespace) -> int:
    """Carry the command out."""
    from prognostica.data import sources

    files = [sources.VIEWER_SCRIPT] if options.viewer else None
    failures = sources.fetch(files, lambda file: print(f"Fetching {file}", flush=True))
    for failure in failures:
        print(f"prognostica: {failure}", file=sys.stderr)
    if not failures and not options.viewer:
        print(f"Every source is in {sources.sources_folder()} and matches its checksum.")
    return 1 if failures else 0
