"""The arguments that several commands take."""

import argparse
from pathlib import Path
from typing import Any

from prognostica.models.conditions import NAMES


def add_condition(parser: argparse.ArgumentParser) -> None:
    """The condition, and how its table names things."""
    choices = f"{', '.join(NAMES)}, or the path of a model file"
    parser.add_argument("condition", metavar="CONDITION", help=choices)
    parser.add_argument("--numbering", choices=("hgvs", "legacy"), help="of protein names")
    parser.add_argument("--build", metavar="GRCh37|GRCh38", help="of genomic positions")


def add_table(parser: argparse.ArgumentParser) -> None:
    """The table to read."""
    parser.add_argument("file", type=Path, help="CSV, TSV or Excel")


def table_options(options: argparse.Namespace) -> dict[str, Any]:
    """The arguments that say how to read the table, as the API takes them."""
    from prognostica.api.inputs import TableOptions

    return {name: vars(options).get(name) for name in TableOptions.__annotations__}
