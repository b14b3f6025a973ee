"""Write a printable report for each sample of a VCF or a table of variants."""

import argparse
import sys
from pathlib import Path

from prognostica.commands.arguments import add_condition, add_table, table_options
from prognostica.data.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    add_condition(parser)
    add_table(parser)
    parser.add_argument("--model", type=Path, metavar="M", help="a file saved by `train`")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("reports"),
        metavar="FOLDER",
        help="default: reports",
    )


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica import api
    from prognostica.api.conditions import find_condition
    from prognostica.api.inputs import TableOptions, read_input
    from prognostica.components.variants.samples import samples_of
    from prognostica.data import files
    from prognostica.models.variants.by_gene import ByGene
    from prognostica.models.variants.score_table import ScoreTable

    name, folder = options.condition, options.output
    condition = api.load_model(options.model, name) if options.model else find_condition(name)
    model = condition.load_model()
    if not isinstance(model, ScoreTable | ByGene):
        raise InputError("Reports are written for a gene's variants. For this model, use `score`.")
    chosen: TableOptions = table_options(options)  # type: ignore[assignment]
    read = read_input(options.file, condition.inputs, condition, chosen)
    samples = samples_of(condition, model, read.table, read.match, read.conventions)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    for sample in samples:
        files.check_destination(folder / sample.file_name, options.file, options.model)
    for sample in samples:
        files.write_file(folder / sample.file_name, sample.report_html(condition, model).encode())
        print(folder / sample.file_name)
    print(f"Reports written: {len(samples):,}.", *read.notes, file=sys.stderr)
