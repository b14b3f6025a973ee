"""Slow, seeded work whose small results are committed under `data/built`.

Beside its files, a target records the fingerprint of its code and the checksum of every data file
that it opened. It is out of date once any of those differs.
"""

import hashlib
import shutil
import sys
import tempfile
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from prognostica.data import sources, store
from prognostica.data.errors import InputError
from prognostica.models.build.fingerprint import Fingerprint
from prognostica.models.core.deferred import Deferred

_SOURCE = "sources/"


def fingerprint(work: Deferred) -> Fingerprint:
    """Of a target's code. Reading and fetching are left out, since the files read are recorded."""
    return Fingerprint(work, work.path.partition(".")[0], opaque=(store.__name__, sources.__name__))


def is_current(name: str, work: Deferred) -> bool:
    """Whether the target's files are whole and were built from today's code and data."""
    try:
        record = store.read_record(name)
        for file in record["files"]:
            store.read_bytes(name, file)
        same_data = all(_checksum(path) == then for path, then in record["read"].items())
    except InputError, OSError, KeyError:
        return False
    return same_data and record["code"] == fingerprint(work).digest


def build(name: str, work: Deferred) -> None:
    """Rebuild one target. Its earlier files stay in place until the new ones are complete."""
    code, destination = fingerprint(work).digest, store.BUILT / name
    try:
        for abandoned in store.BUILT.glob(f".{name}.*"):
            shutil.rmtree(abandoned)
        workspace = tempfile.TemporaryDirectory(prefix=f".{name}.", dir=store.BUILT)
    except OSError as error:
        raise InputError(f"Cannot write to {store.BUILT}: {error.strerror}.") from error
    with workspace as folder:
        fresh = Path(folder, "fresh")
        fresh.mkdir()
        # In a new process no cache can hide a file that the work reads.
        try:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                opened = process.submit(_files_opened_by, work, fresh).result()
        except BrokenExecutor as error:
            raise InputError(f"Building {name} stopped unexpectedly.") from error
        paths = filter(None, map(_recorded_name, sorted(opened)))
        store.write_record(fresh, code, {path: _checksum(path) for path in sorted(paths)})
        if destination.exists():
            destination.rename(Path(folder, "earlier"))
        fresh.rename(destination)


def _files_opened_by(work: Deferred, out: Path) -> set[Path]:
    opened = set()

    def note(event: str, arguments: tuple) -> None:
        if event == "open" and isinstance(arguments[0], str | Path):
            opened.add(Path(arguments[0]))

    sys.addaudithook(note)
    work(out)
    return {path.resolve() for path in list(opened) if not path.is_relative_to(out)}


def _recorded_name(path: Path) -> str:
    """A source's or data file's name in a record, or "" for any other file."""
    if path.name in sources.manifest() and path == (sources.sources_folder() / path.name).resolve():
        return _SOURCE + path.name
    data = store.BUILT.parent.resolve()
    is_data = path.suffix not in (".py", ".pyc") and "__pycache__" not in path.parts
    is_index = path.name in (store.RECORD, sources.MANIFEST.name)
    return (
        path.relative_to(data).as_posix()
        if path.is_relative_to(data) and is_data and not is_index
        else ""
    )


def _checksum(name: str) -> str:
    if name.startswith(_SOURCE):
        return sources.manifest()[name.removeprefix(_SOURCE)].sha256
    return hashlib.sha256((store.BUILT.parent / name).read_bytes()).hexdigest()
