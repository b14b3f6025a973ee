"""Reading and writing the files that a user names."""

import os
import secrets
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from prognostica.data.errors import InputError


def read_up_to(path: Path, limit: int) -> bytes:
    """A file's content, cut one byte past the limit: enough to show that it is too large."""
    try:
        with path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            return stream.read(min(size or limit, limit) + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def check_destination(path: Path, *inputs: Path | None) -> None:
    """Refuse, before any work, a name that cannot be written or would replace an input."""
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if path.is_file() and any(one and one.is_file() and one.samefile(path) for one in inputs):
        raise InputError(f"Writing to {path} would replace an input. Choose another name.")


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the earlier one whole."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        with _endings_delayed():
            _replace(path.resolve(), content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(target: Path, content: bytes) -> None:
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    # Should a power cut leave this file behind, it is in plain sight.
    draft = target.with_name(f"{target.name[:50]}.unfinished-{secrets.token_hex(4)}")
    try:
        if not _write_unnamed(target if mode is None else draft, content, mode):
            with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as stream:
                stream.write(content)
        if draft.exists():
            if mode is not None:
                draft.chmod(mode)
            os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _write_unnamed(path: Path, content: bytes, mode: int | None) -> bool:
    """Name a file only once it is whole, so that a killed process leaves none. Linux alone can."""
    if not hasattr(os, "O_TMPFILE"):
        return False
    with suppress(OSError):
        descriptor = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, mode or 0o666)
        with open(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            # Python follows the link only if it is given a descriptor; an absolute path ignores it.
            os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
        return True
    return False


@contextmanager
def _endings_delayed() -> Iterator[None]:
    """Put off a request to end the process until no draft is left."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    endings = [
        one for one in signal.Signals if on_main_thread and one.name in ("SIGTERM", "SIGHUP")
    ]
    received: list[int] = []
    handlers = {
        one: signal.signal(one, lambda number, _: received.append(number)) for one in endings
    }
    try:
        yield
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
        for number in received:
            signal.raise_signal(number)
