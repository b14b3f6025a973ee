"""The `prognostica` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from prognostica import ROOT
from prognostica.data.errors import InputError

_COMMANDS = ("score", "report", "validate", "train", "develop", "export", "fetch", "build")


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
    for name in _COMMANDS:
        module = import_module(f"prognostica.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(handler=module.run)
    return parser


def _serve(options: argparse.Namespace) -> None:
    # On finding Plotly, Streamlit would spend a fifth of its start on a template that we never use.
    sys.modules["plotly"] = None  # type: ignore[assignment]
    from prognostica.components.server.internals import run_server

    del sys.modules["plotly"]
    run_server(ROOT / "app.py", options.port)
