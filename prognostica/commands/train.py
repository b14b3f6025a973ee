"""Update a model with a centre's own outcomes."""

import argparse
import csv
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prognostica.commands.arguments import add_condition, add_table, table_options

if TYPE_CHECKING:
    from prognostica.api.results import TrainingResult

_MAX_PROCESSES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    add_condition(parser)
    add_table(parser)
    parser.add_argument(
        "--predictors", metavar="A,B,C", action="append", help="more columns for retraining"
    )
    parser.add_argument("--no-retraining", action="store_true", help="compare recalibrations only")
    add_comparison(parser)


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica import api
    from prognostica.data.files import check_destination

    check_destination(options.output, options.file, Path(options.condition))
    result = api.train(
        options.condition,
        options.file,
        retrain=not options.no_retraining,
        **comparison_options(options),
        **table_options(options),
    )
    save_and_print(result, options)


def add_comparison(parser: argparse.ArgumentParser) -> None:
    """How to compare the methods, and what to do with the result."""
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="M", help="model file")
    parser.add_argument(
        "--repeats", type=int, metavar="N", help="of 5-fold cross-validation (default 3 or 1)"
    )
    parser.add_argument("--method", metavar="NAME", help="save this one, not the recommended one")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def comparison_options(options: argparse.Namespace) -> dict[str, Any]:
    """Those arguments and the predictors, as the API takes them."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A header that holds a comma can be given in double quotes.
    named = csv.reader(vars(options).get("predictors") or (), skipinitialspace=True)
    return {
        "predictors": [name for row in named for name in row if name],
        "repeats": options.repeats,
        "method": options.method,
        "processes": min(cores or 1, _MAX_PROCESSES),
    }


def save_and_print(result: TrainingResult, options: argparse.Namespace) -> None:
    """Write the model file, and then the comparison."""
    result.model.save(options.output)
    print(json.dumps(result.to_dict(), indent=1) if options.json else result)
