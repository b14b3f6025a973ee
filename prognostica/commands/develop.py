"""Develop a new model from any table."""

import argparse

from prognostica.commands.arguments import add_table, table_options
from prognostica.commands.train import add_comparison, comparison_options, save_and_print


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    add_table(parser)
    parser.add_argument("--outcome", required=True, metavar="COLUMN")
    parser.add_argument("--predictors", required=True, metavar="A,B,C", action="append")
    parser.add_argument("--time", metavar="COLUMN", help="to the outcome or last contact")
    parser.add_argument("--horizon", type=float, metavar="H", help="in the unit of --time")
    parser.add_argument("--time-unit", choices=("days", "months", "years"))
    parser.add_argument("--centre", metavar="COLUMN", help="also leave each centre out")
    parser.add_argument("--id", metavar="COLUMN", help="of IDs, if a patient has several rows")
    for flag, meaning in (("--event", "the outcome"), ("--non-event", "no outcome")):
        parser.add_argument(
            flag, action="append", default=[], metavar="VALUE", help=f"that means {meaning}"
        )
    parser.add_argument(
        "--kind",
        action="append",
        default=[],
        metavar="COLUMN=KIND",
        help="read a predictor as number, score, bands, category or yes-no",
    )
    parser.add_argument("--title", default="", metavar="TEXT", help="of the calculator")
    add_comparison(parser)


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica import api
    from prognostica.data.files import check_destination

    check_destination(options.output, options.file)
    result = api.develop(
        options.file,
        outcome=options.outcome,
        time=options.time,
        horizon=options.horizon,
        time_unit=options.time_unit,
        centre=options.centre,
        id=options.id,
        event=options.event,
        non_event=options.non_event,
        kinds=dict(text.rpartition("=")[::2] for text in options.kind),
        title=options.title,
        **comparison_options(options),
        **table_options(options),
    )
    save_and_print(result, options)
