"""The arguments that several commands take."""

import argparse
from pathlib import Path
from typing import Any

from prognostica.models.conditions import COMMAND_NAMES


def add_condition(parser: argparse.ArgumentParser) -> None:
    """The condition, and how its table names things."""
    choices = f"{', '.join(COMMAND_NAMES)}, or the path of a model file"
    parser.add_argument("condition", metavar="CONDITION", help=choices)
    parser.add_argument("--numbering", choices=("hgvs", "legacy"), help="of protein names")
    parser.add_argument("--build", metavar="GRCh37|GRCh38", help="of genomic positions")


def add_table(parser: argparse.ArgumentParser) -> None:
    """The table, and how to read it."""
    parser.add_argument("file", type=Path, help="CSV, TSV, Excel, SPSS, Stata or SAS")
    reading = parser.add_argument_group("reading the table")
    reading.add_argument(
        "--dictionary", type=Path, metavar="D", help="a REDCap data dictionary, or a SAS catalogue"
    )
    reading.add_argument(
        "--map", dest="mapping", type=Path, metavar="M", help="a mapping saved from the dashboard"
    )
    reading.add_argument("--sheet", metavar="S", help="the name of a workbook's sheet")
    reading.add_argument("--header-row", type=int, metavar="N", help="counted from 1")


def table_options(options: argparse.Namespace) -> dict[str, Any]:
    """The arguments that say how to read the table, as the API takes them."""
    from prognostica.api.inputs import TableOptions

    return {name: vars(options).get(name) for name in TableOptions.__annotations__}
