"""Update a model with a centre's own outcomes."""

import argparse
import json
import os
from pathlib import Path

from prognostica.commands.arguments import add_condition, add_table, table_options

_MAX_PROCESSES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    add_condition(parser)
    add_table(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="M", help="model file")
    parser.add_argument(
        "--repeats", type=int, metavar="N", help="of 5-fold cross-validation (default 3 or 1)"
    )
    parser.add_argument("--method", metavar="NAME", help="save this one, not the recommended one")
    parser.add_argument("--no-retraining", action="store_true", help="compare recalibrations only")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica import api
    from prognostica.data.files import check_destination

    check_destination(options.output, options.file, Path(options.condition))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    result = api.train(
        options.condition,
        options.file,
        repeats=options.repeats,
        method=options.method,
        retrain=not options.no_retraining,
        **table_options(options),
        processes=min(cores or 1, _MAX_PROCESSES),
    )
    result.model.save(options.output)
    print(json.dumps(result.to_dict(), indent=1) if options.json else result)
