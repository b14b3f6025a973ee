"""The `prognostica` command. Each handler imports only what it needs, to start quickly."""

import argparse
import gc
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from prognostica import ROOT
from prognostica.data.errors import InputError
from prognostica.models.conditions import NAMES

_CONDITION = f"{', '.join(NAMES)}, or the path of a model file"
_MAX_PROCESSES = 8


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # At the default of 700, a fifth of start-up goes on collecting during imports.
    gc.set_threshold(30_000)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives redirected output a code page that lacks signs such as "≥".
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        return options.handler(options) or 0
    except InputError as error:
        print(f"prognostica: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("prognostica: interrupted; unfinished work was discarded.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="prognostica", description="With no command, start the dashboard."
    )
    parser.add_argument("--port", type=int, metavar="N", help="port to serve on (default 8501)")
    parser.set_defaults(handler=_serve)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    score = commands.add_parser("score", help="add a risk to every row of a table")
    score.add_argument("condition", metavar="CONDITION", help=_CONDITION)
    score.add_argument("file", type=Path, help="CSV, TSV or Excel")
    score.add_argument("--explain", action="store_true", help="add what drove each risk")
    score.add_argument("--model", type=Path, metavar="M", help="a file saved by `train`")
    score.add_argument("--numbering", choices=("hgvs", "legacy"), help="of F8 protein names")
    score.add_argument("-o", "--output", type=Path, metavar="OUT", help="a .csv or .xlsx file")
    score.set_defaults(handler=_score)

    validate = commands.add_parser("validate", help="measure a column of risks against outcomes")
    validate.add_argument("file", type=Path, help="CSV, TSV or Excel")
    validate.add_argument("--risk", required=True, metavar="COLUMN", help="from any model")
    validate.add_argument("--outcome", required=True, metavar="COLUMN", help="what happened")
    validate.add_argument(
        "--threshold", type=float, default=0.5, metavar="T", help="risk to flag (default 0.5)"
    )
    validate.add_argument(
        "--resamples", type=int, default=2000, metavar="N", help="for the bootstrap (default 2000)"
    )
    validate.add_argument("--percent", action="store_true", help="the risks run from 0 to 100")
    for flag, meaning in (("--event", "occurred"), ("--non-event", "did not occur")):
        text = f"a value which means that the outcome {meaning}; repeat for several"
        validate.add_argument(flag, action="append", default=[], metavar="VALUE", help=text)
    validate.add_argument("--id", metavar="COLUMN", help="where a patient has several rows")
    validate.add_argument("--json", action="store_true", help="print one JSON object")
    validate.set_defaults(handler=_validate)

    train = commands.add_parser("train", help="update a model with a centre's own outcomes")
    train.add_argument("condition", metavar="CONDITION", help=_CONDITION)
    train.add_argument("file", type=Path, help="CSV, TSV or Excel, with outcomes")
    train.add_argument("-o", "--output", type=Path, required=True, metavar="M", help="model file")
    train.add_argument(
        "--repeats", type=int, metavar="N", help="of 5-fold cross-validation (default 3 or 1)"
    )
    train.add_argument("--method", metavar="NAME", help="save this one, not the recommended one")
    train.add_argument("--no-retraining", action="store_true", help="compare recalibrations only")
    train.add_argument("--numbering", choices=("hgvs", "legacy"), help="of F8 protein names")
    train.add_argument("--json", action="store_true", help="print one JSON object")
    train.set_defaults(handler=_train)

    fetch = commands.add_parser("fetch", help="download the outside sources")
    fetch.add_argument("--viewer", action="store_true", help="only the 3D viewer's script")
    fetch.set_defaults(handler=_fetch)

    build = commands.add_parser("build", help="recompute what is built under data/")
    build.add_argument("target", nargs="?", help="by default, every target that is out of date")
    build.set_defaults(handler=_build)
    return parser


def _serve(options: argparse.Namespace) -> None:
    from prognostica.components.server.internals import run_server

    run_server(ROOT / "app.py", options.port)


def _score(options: argparse.Namespace) -> None:
    from prognostica import api
    from prognostica.data import export, files

    condition = options.condition
    if options.output:
        files.check_destination(options.output, options.file, options.model, Path(condition))
    if options.model:
        condition = api.load_model(options.model, condition)
    scored = api.score(
        condition, options.file, explain=options.explain, numbering=options.numbering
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


def _validate(options: argparse.Namespace) -> None:
    from prognostica import api

    names = ("risk", "outcome", "threshold", "resamples", "percent", "event", "non_event", "id")
    result = api.validate(options.file, **{name: getattr(options, name) for name in names})
    print(json.dumps(result.to_dict(), indent=1) if options.json else result)


def _train(options: argparse.Namespace) -> None:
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
        numbering=options.numbering,
        processes=min(cores or 1, _MAX_PROCESSES),
    )
    result.model.save(options.output)
    print(json.dumps(result.to_dict(), indent=1) if options.json else result)


def _fetch(options: argparse.Namespace) -> int:
    from prognostica.data import sources

    files = [sources.VIEWER_SCRIPT] if options.viewer else None
    failures = sources.fetch(files, lambda file: print(f"Fetching {file}", flush=True))
    for failure in failures:
        print(f"prognostica: {failure}", file=sys.stderr)
    if not failures and not options.viewer:
        print(f"Every source is in {sources.sources_folder()} and matches its checksum.")
    return 1 if failures else 0


def _build(options: argparse.Namespace) -> None:
    from prognostica.models.build import build, is_current
    from prognostica.models.build.targets import TARGETS

    if options.target and options.target not in TARGETS:
        raise InputError(f"There is no target {options.target}. Choose from {', '.join(TARGETS)}.")
    for name in [options.target] if options.target else TARGETS:
        if options.target or not is_current(name, TARGETS[name]):
            print(f"Building {name}", flush=True)
            build(name, TARGETS[name])
        else:
            print(f"{name} is up to date")
