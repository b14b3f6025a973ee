"""Reading and writing the files that a user names."""

import io
import os
import secrets
import shutil
import signal
import stat
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from prognostica.data.errors import InputError

Chunk = bytes | memoryview


def read_up_to(path: Path, limit: int) -> bytes:
    """A file's content, cut one byte past the limit: enough to show that it is too large."""
    try:
        with path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            return stream.read(min(size or limit, limit) + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


class _Remembered(io.RawIOBase):
    """A stream that keeps what is read of it, up to a limit, since a pipe is read only once."""

    def __init__(self, stream: BinaryIO, limit: int) -> None:
        self._stream, self._limit, self.kept = stream, limit, bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self._stream.read(len(buffer))
        buffer[: len(content)] = content
        self.kept += content[: self._limit - len(self.kept)]
        return len(content)


def read_or_decline[Read](
    path: Path, limit: int, reader: Callable[[BinaryIO], Read | None]
) -> Read | bytes:
    """What `reader` makes of a file or a pipe. If it declines after a look, as `read_up_to`."""
    try:
        with path.open("rb") as stream:
            seen = _Remembered(stream, min(limit, 1 << 20))
            read = reader(io.BufferedReader(seen))
            if read or not path.is_file():
                return read or bytes(seen.kept) + stream.read(limit + 1 - len(seen.kept))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    # Joining the rest to what was kept would hold the file twice.
    return read_up_to(path, limit)


def check_destination(path: Path, *inputs: Path | None) -> None:
    """Refuse, before any work, a name that cannot be written or would replace an input."""
    with _writing(path):
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        if path.is_file() and any(
            os.path.isfile(one or "") and path.samefile(one or "") for one in inputs
        ):
            raise InputError(f"Writing to {path} would replace an input. Choose another name.")
        if path.is_file() or not path.exists():
            _check_replaceable(path)
            # Only trying shows what a full disk, a quota or a network share will allow.
            with tempfile.TemporaryFile(dir=path.resolve().parent, buffering=0) as trial:
                trial.write(b"\n")


def check_room(path: Path, size: int) -> None:
    """Refuse a file of about this size where the disk has no room for it."""
    with _writing(path):
        if path.is_file() or not path.exists():
            free = shutil.disk_usage(path.resolve().parent).free
            if free < size:
                raise InputError(
                    f"Cannot write {path}: it needs about {size / 10**6:,.1f} MB, "
                    f"and the disk has {free / 10**6:,.1f} MB free."
                )


def write_file(path: Path, content: bytes | Iterable[Chunk]) -> None:
    """Replace a file in one step, so that a failure leaves the earlier one whole."""
    chunks = [content] if isinstance(content, bytes) else content
    with _writing(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                stream.writelines(chunks)
        else:
            _check_replaceable(path)
            _replace(path.resolve(), chunks)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _check_replaceable(path: Path) -> None:
    # Renaming another file over this one would need no leave to write to it.
    with suppress(FileNotFoundError):
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only.")


def _replace(target: Path, chunks: Iterable[Chunk]) -> None:
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    # Should a power cut leave this file behind, it is in plain sight.
    draft = target.with_name(f"{target.name[:50]}.unfinished-{secrets.token_hex(4)}")
    with ExitStack() as stack:
        descriptor = _open_unnamed(target.parent, mode or 0o666)
        if descriptor is not None:
            stream = stack.enter_context(open(descriptor, "wb"))
            stream.writelines(chunks)
            stream.flush()
        stack.enter_context(_endings_delayed())
        stack.callback(draft.unlink, missing_ok=True)
        if descriptor is None:
            with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as stream:
                stream.writelines(chunks)
        else:
            # Python follows the link only if it is given a descriptor; an absolute path ignores it.
            name = target if mode is None and not target.exists() else draft
            os.link(f"/proc/self/fd/{descriptor}", name, src_dir_fd=descriptor)
        if draft.exists():
            if mode is not None:
                draft.chmod(mode)
            os.replace(draft, target)


def _open_unnamed(folder: Path, mode: int) -> int | None:
    """A file to be named once whole, so that a killed process leaves none. Linux alone can."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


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
