"""Add a risk to every row of a table."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from prognostica.commands.arguments import add_condition, add_table, table_options
from prognostica.data.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from prognostica.data.files import Chunk

_SAMPLED_ROWS = 1000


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
    from prognostica.api.scoring import start_scoring
    from prognostica.data import export, files

    condition, output = options.condition, options.output
    if output:
        files.check_destination(output, options.file, options.model, Path(condition))
    if options.model:
        condition = api.load_model(options.model, condition)
    scoring = start_scoring(
        condition, options.file, explain=options.explain, compact=True, **table_options(options)
    )
    table, first = scoring.table, next(scoring.batches)
    batches, count = chain([first], scoring.batches), len(table.cells)
    as_workbook = output and output.suffix.lower() == ".xlsx"
    if as_workbook:
        export.check_fits_excel(table)

    def chunks(frames: Iterable[pd.DataFrame]) -> Iterator[Chunk]:
        return export.excel_chunks(frames, count) if as_workbook else export.csv_chunks(frames)

    if output:
        sample = first.head(_SAMPLED_ROWS)
        files.check_room(output, sum(map(len, chunks([sample]))) * count // max(len(sample), 1))
        files.write_file(output, chunks(batches))
    else:
        _print(chunks(batches))
    print(*scoring.notes(), file=sys.stderr)


def _print(chunks: Iterable[Chunk]) -> None:
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        # Python would otherwise try again as it exits, and add lines of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise InputError(f"Cannot write the output: {error.strerror}.") from error
