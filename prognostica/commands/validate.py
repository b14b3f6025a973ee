"""Measure a column of risks against outcomes."""

import argparse
import json

from prognostica.commands.arguments import add_table, table_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    add_table(parser)
    parser.add_argument(
        "--risk",
        required=True,
        action="append",
        metavar="COLUMN",
        help="from any model, or a score; repeat to compare",
    )
    parser.add_argument("--outcome", required=True, metavar="COLUMN", help="what happened")
    parser.add_argument("--time", metavar="COLUMN", help="time to the outcome or last contact")
    parser.add_argument(
        "--horizon", type=float, metavar="H", help="when the risks apply, in the time's unit"
    )
    parser.add_argument("--entry", metavar="COLUMN", help="time at which each was first seen")
    parser.add_argument(
        "--threshold", type=float, default=0.5, metavar="T", help="risk to flag (default 0.5)"
    )
    parser.add_argument(
        "--resamples", type=int, default=2000, metavar="N", help="for the bootstrap (default 2000)"
    )
    parser.add_argument("--percent", action="store_true", help="the risks run from 0 to 100")
    for flag, meaning in (("--event", "occurred"), ("--non-event", "did not occur")):
        text = f"a value which means that the outcome {meaning}; repeat for several"
        parser.add_argument(flag, action="append", default=[], metavar="VALUE", help=text)
    parser.add_argument("--id", metavar="COLUMN", help="where a patient has several rows")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica import api

    names = (
        "risk",
        "outcome",
        "threshold",
        "resamples",
        "percent",
        "event",
        "non_event",
        "id",
        "time",
        "horizon",
        "entry",
    )
    result = api.validate(
        options.file, **{name: getattr(options, name) for name in names}, **table_options(options)
    )
    print(json.dumps(result.to_dict(), indent=1) if options.json else result)
