"""Scoring a whole genome's VCF, against only iterating over it with cyvcf2."""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from isal import isal_zlib

from benchmarks.timing import PROGNOSTICA, Pair, alternate, require_close

RECORDS = 5_000_000
MOST_MEGABYTES = 300
_CONTIGS = (*map(str, range(1, 23)), "X")
_ITERATE = "import sys, cyvcf2; print(sum(1 for _ in cyvcf2.VCF(sys.argv[1])))"
_BLOCK = 65_280


def genome(folder: Path, times: int = 3) -> Iterator[Pair]:
    """Both sides are whole processes, so ours includes its start and the scoring."""
    path = folder / "genome.vcf.gz"
    with path.open("wb") as stream:
        for text in _text():
            for at in range(0, len(text), _BLOCK):
                stream.write(_bgzf(text[at : at + _BLOCK]))
        stream.write(bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000"))
    ours, baseline = alternate(
        (*PROGNOSTICA, "score", "fviii", path), (sys.executable, "-c", _ITERATE, path), times
    )
    require_close("records", RECORDS, int(baseline.output), 0)
    require_close("findings", ours.output.count("p.Arg2169His"), 1, 0)
    work = f"Score a compressed VCF of {RECORDS:,} records"
    yield Pair(work, ours.seconds, baseline.seconds, 0.5, note="against iterating with cyvcf2")
    yield Pair(work, ours.megabytes, MOST_MEGABYTES, 1, "MB", "against the limit")


def _text() -> Iterator[bytes]:
    lines = ["##fileformat=VCFv4.2", *(f"##contig=<ID={name}>" for name in _CONTIGS)]
    lines += ["##reference=GRCh37", '##FORMAT=<ID=GT,Number=1,Type=String,Description="">']
    for kind, key in (("INFO", "DP"), ("INFO", "MQ"), ("FORMAT", "DP"), ("FORMAT", "GQ")):
        lines.append(f'##{kind}=<ID={key},Number=1,Type=Integer,Description="">')
    yield "\n".join(
        (*lines, "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS1\n")
    ).encode()
    generator = np.random.default_rng(0)
    rests = [
        f"\trs{number * 9973}\t{'ACGT'[number % 4]}\t{'CGTA'[number % 4]}\t{number % 997}\tPASS\t"
        f"DP={number % 61};MQ={number % 59}\tGT:DP:GQ\t0/1:{number % 61}:{number % 99}\n"
        for number in range(50_000)
    ]
    for name, part in zip(
        _CONTIGS, np.array_split(np.arange(RECORDS - 1), len(_CONTIGS)), strict=True
    ):
        positions = np.sort(generator.integers(1, 154_000_000, len(part))).tolist()
        picks = generator.integers(len(rests), size=len(part)).tolist()
        yield "".join(
            f"{name}\t{at}{rests[pick]}" for at, pick in zip(positions, picks, strict=True)
        ).encode()
    yield b"X\t154091426\t.\tC\tT\t99\tPASS\tDP=30\tGT\t1\n"


def _bgzf(text: bytes) -> bytes:
    packed = isal_zlib.compress(text, wbits=-15)
    header = bytes.fromhex("1f8b08040000000000ff060042430200") + struct.pack("<H", len(packed) + 25)
    return header + packed + struct.pack("<II", isal_zlib.crc32(text), len(text))
