"""Write a regression or points model as one offline HTML calculator."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("condition", metavar="CONDITION", help="a saved or typed-in model's path")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="HTML")


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica.api.conditions import find_condition
    from prognostica.components.equations.offline import offline_calculator
    from prognostica.data.files import check_destination, write_file

    check_destination(options.output, Path(options.condition))
    condition = find_condition(options.condition)
    write_file(options.output, offline_calculator(condition, condition.load_model()).encode())
