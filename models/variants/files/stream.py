"""A file's text in pieces, from disk or a pipe, compressed or not."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from prognostica.data.errors import InputError

MAX_BYTES = 50 * 10**9
"""Of text. One person's genome is about 1 GB as a VCF, and up to 40 GB as a gVCF."""
MAX_LINE = 20 * 10**6
CUT_SHORT = "The file is cut short or damaged. Copy or download it again."

_PIECE = 1 << 20
_OPENING = 1 << 16
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


class Text(NamedTuple):
    """The first bytes, to tell the format by, and all of it in pieces that end with a line."""

    opening: bytes
    pieces: Iterator[bytes]
    is_compressed: bool


class _Resumed(io.RawIOBase):
    """A stream that cannot be rewound, with its first bytes put back. It keeps its last ones."""

    def __init__(self, first: bytes, stream: BinaryIO) -> None:
        self._first, self._stream, self.last = io.BytesIO(first), stream, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self._first.read(len(buffer)) or self._stream.read(len(buffer))
        buffer[: len(content)] = content
        self.last = (self.last + content[-len(_BGZF_END) :])[-len(_BGZF_END) :]
        return len(content)


def open_text(stream: BinaryIO) -> Text:
    """Begin to read a stream."""
    first = stream.read(_OPENING)
    is_compressed = first.startswith(b"\x1f\x8b")
    blocks = _inflated(first, stream) if is_compressed else _plain(first, stream)
    opening = next(blocks, b"").removeprefix(b"\xef\xbb\xbf")
    if opening.startswith(b"BCF\x02"):
        raise InputError("A BCF file cannot be read. Convert it with `bcftools view`.")
    return Text(opening[:_OPENING], _whole_lines(opening, blocks), is_compressed)


def _plain(first: bytes, stream: BinaryIO) -> Iterator[bytes]:
    yield first
    yield from iter(lambda: stream.read(_PIECE), b"")


def _inflated(first: bytes, stream: BinaryIO) -> Iterator[bytes]:
    from isal import igzip, isal_zlib

    source = _Resumed(first, stream)
    try:
        with igzip.open(io.BufferedReader(source), "rb") as text:
            yield from iter(lambda: text.read(_PIECE), b"")
    except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise InputError(CUT_SHORT) from error
    # A bgzip file that is cut between two blocks is sound gzip, and lacks only its end marker.
    if first[3] & 4 and first[12:14] == b"BC" and source.last != _BGZF_END:
        raise InputError(CUT_SHORT)


def _whole_lines(rest: bytes, blocks: Iterator[bytes]) -> Iterator[bytes]:
    size = len(rest)
    for block in blocks:
        size += len(block)
        if size > MAX_BYTES:
            raise InputError(f"The file holds more than the limit of {MAX_BYTES // 10**9} GB.")
        if end := block.rfind(b"\n") + 1:
            yield rest + memoryview(block)[:end]
            rest = block[end:]
        elif len(rest := rest + block) > MAX_LINE:
            raise InputError(f"A line is longer than the limit of {MAX_LINE // 10**6} MB.")
    if rest:
        yield rest
