"""A VCF's header, and the few of its records that may touch a gene."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from prognostica.data.errors import InputError
from prognostica.models.variants.files.stream import CUT_SHORT
from prognostica.models.variants.names.coordinates import Alignment
from prognostica.models.variants.reference.locus import BUILDS, Chromosome

FIXED_COLUMNS = 8
_MAX_HEADER = 50 * 10**6
_DIGITS = 10
_PADDING = bytes(32)


@dataclass(frozen=True)
class Header:
    """All before the first record."""

    text: str
    samples: tuple[str, ...]
    width: int
    """The number of columns."""

    def build(self, chromosome: Chromosome) -> str | None:
        """The build that it declares. A contig's length outranks the name of a reference."""
        contigs = {}
        for entry in re.findall(r"^##contig=<(.*)>", self.text, re.MULTILINE):
            keys = dict(re.findall(r'(\w+)="?([^,"]*)', entry))
            contigs[keys.get("ID")] = keys.get("length")
        for build, accession in chromosome.accessions.items():
            if accession in contigs:
                return build
        lengths = {str(length): build for build, length in chromosome.lengths.items()}
        for length in filter(None, map(contigs.get, chromosome.spellings)):
            if length not in lengths:
                raise InputError(
                    f"The VCF's chromosome {chromosome.name} has {length[:20]} bases, "
                    f"so its build is neither {' nor '.join(BUILDS)}."
                )
            return lengths[length]
        stated = r'^##(?:reference|assembly)=(.*)|^##contig=.*assembly="?([^,>]*)'
        found = re.findall(stated, self.text, re.MULTILINE)
        return build_in(" ".join(chain(*set(found))))


def build_in(text: str) -> str | None:
    """The one build that a text names."""
    named = [
        build
        for build, words in BUILDS.items()
        if re.search(rf"(?<![a-z0-9])(?:{words})(?![0-9])", text.lower())
    ]
    return named[0] if len(named) == 1 else None


def read_header(pieces: Iterator[bytes]) -> tuple[Header, Iterator[bytes]]:
    """The header, and the pieces that follow it."""
    text = b""
    for piece in pieces:
        if found := re.search(rb"^#CHROM\t.*\n?", piece, re.MULTILINE):
            columns = found[0].decode(errors="replace").rstrip().split("\t")
            samples = tuple(columns[FIXED_COLUMNS + 1 :])
            if len(columns) < FIXED_COLUMNS or not found[0].endswith(b"\n"):
                raise InputError(CUT_SHORT)
            if len(set(samples)) < len(samples):
                raise InputError("Two of the VCF's samples have the same name.")
            whole = (text + piece[: found.end()]).decode(errors="replace")
            return Header(whole, samples, len(columns)), chain([piece[found.end() :]], pieces)
        if len(text := text + piece) > _MAX_HEADER:
            break
    raise InputError("The VCF has no #CHROM line with tabs between its columns. Is it cut short?")


class Records:
    """Yields the line number and cells of each record that may reach a gene, and counts all."""

    def __init__(self, header: Header, pieces: Iterator[bytes], genes: Sequence[Alignment]) -> None:
        self._header, self._pieces, self._genes = header, pieces, genes
        self.count = 0
        self.ends_in_a_line = False

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        line = self._header.text.count("\n") + 1
        for piece in filter(None, self._pieces):
            self.ends_in_a_line = not piece.endswith(b"\n")
            if (
                self.ends_in_a_line
                and piece.rpartition(b"\n")[2].count(b"\t") + 1 < self._header.width
                and piece.rpartition(b"\n")[2].strip()
            ):
                raise InputError(CUT_SHORT)
            text = np.frombuffer(piece + b"\n" * self.ends_in_a_line + _PADDING, np.uint8)
            ends = np.flatnonzero(text == ord("\n"))
            starts = np.concatenate(([0], ends[:-1] + 1))
            self.count += int(np.count_nonzero(ends - starts > 1))
            near = (_near(gene, text, starts, ends) for gene in self._genes)
            for at in sorted(set(chain(*near))):
                cells = piece[starts[at] : ends[at]].decode(errors="replace").rstrip().split("\t")
                if len(cells) != self._header.width or not re.fullmatch("[0-9]{1,10}", cells[1]):
                    raise InputError(
                        f"Line {line + at:,} of the VCF is damaged: a record needs a position "
                        f"and {self._header.width} columns, with tabs between them."
                    )
                yield line + at, cells
            line += len(ends)


def _near(gene: Alignment, text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Iterator[int]:
    """The lines on the gene's chromosome that begin in it, could reach it, or are unreadable."""
    initials, (low, high) = text[starts], gene.extent
    for name in (*gene.chromosome.spellings, *gene.chromosome.accessions.values()):
        lines = np.flatnonzero(initials == ord(name[0]))
        for step, byte in enumerate(name.encode()[1:], 1):
            if len(lines):
                lines = lines[text[starts[lines] + step] == byte]
        if not len(lines):
            continue
        after = text[starts[lines] + len(name)]
        yield from lines[after == ord(" ")].tolist()
        lines = lines[after == ord("\t")]
        at, positions = starts[lines] + len(name) + 1, np.zeros(len(lines), np.int64)
        for _ in range(_DIGITS):
            digits = text[at].astype(np.int64) - ord("0")
            is_digit = (digits >= 0) & (digits <= 9)
            positions, at = np.where(is_digit, 10 * positions + digits, positions), at + is_digit
        is_damaged = (text[at] != ord("\t")) | (text[at - 1] == ord("\t"))
        # A symbolic allele can be of any length; a spelt one is no longer than its line.
        marks = np.flatnonzero(text[:-1] == ord("<"))
        marks = marks[(text[marks + 1] != ord("N")) & (text[marks + 1] != ord("*"))]
        is_symbolic = np.isin(lines, np.searchsorted(ends, marks))
        reaches = is_symbolic | (positions + ends[lines] - starts[lines] >= low)
        yield from lines[is_damaged | (reaches & (positions <= high))].tolist()
