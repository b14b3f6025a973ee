"""Add a risk to every row of a table."""

import argparse
import sys
from pathlib import Path

from prognostica.commands.arguments import add_condition, add_table, table_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    add_condition(parser)
    add_table(parser)
    parser.add_argument("--explain", action="store_true", help="add what drove each risk")
    parser.add_argument("--model", type=Path, metavar="M", help="a file saved by `train`")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="a .csv or .xlsx file")


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica import api
    from prognostica.data import export, files

    condition = options.condition
    if options.output:
        files.check_destination(options.output, options.file, options.model, Path(condition))
    if options.model:
        condition = api.load_model(options.model, condition)
    scored = api.score(
        condition,
        options.file,
        explain=options.explain,
        **table_options(options),
    )
    notes = scored.attrs.pop("notes")
    if options.output is None:
        sys.stdout.buffer.write(export.to_csv(scored, for_spreadsheet=False))
        sys.stdout.buffer.flush()
    elif options.output.suffix.lower() == ".xlsx":
        files.write_file(options.output, export.to_excel(scored))
    else:
        files.write_file(options.output, export.to_csv(scored, for_spreadsheet=False))
    print(*notes, file=sys.stderr)
