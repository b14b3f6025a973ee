"""Recompute what is built under data/."""

import argparse
from importlib.util import find_spec

from prognostica.data.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare what the command takes."""
    parser.add_argument("target", nargs="?", help="by default, every target that is out of date")


def run(options: argparse.Namespace) -> None:
    """Carry the command out."""
    from prognostica.models.build import build, is_current
    from prognostica.models.build.targets import TARGETS

    if options.target and options.target not in TARGETS:
        raise InputError(f"There is no target {options.target}. Choose from {', '.join(TARGETS)}.")
    if not find_spec("biotite"):
        raise InputError('Building needs Biotite. Install it with: pip install ".[build]"')
    for name in [options.target] if options.target else TARGETS:
        if options.target or not is_current(name, TARGETS[name]):
            print(f"Building {name}", flush=True)
            build(name, TARGETS[name])
        else:
            print(f"{name} is up to date")
