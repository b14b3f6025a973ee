"""Timing whole processes, and the rows in which results are reported."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Thread

import psutil

ROOT = Path(__file__).parents[1]
PROGNOSTICA = (sys.executable, "-m", "prognostica")
BASELINES = ROOT / "benchmarks" / "baselines"

Command = Sequence[object]


@dataclass(frozen=True)
class Pair:
    """Our figure beside a baseline's. The target is the largest ratio of the two that passes."""

    work: str
    ours: float
    baseline: float
    target: float | None
    unit: str = "s"
    note: str = ""

    @property
    def met(self) -> bool:
        """Whether the target holds."""
        return self.target is None or self.ours <= self.target * self.baseline

    def __str__(self) -> str:
        def spell(ratio: float) -> str:
            faster = self.unit != "MB" and (self.target or 1) < 1
            return f"{1 / ratio:.3g}× faster" if faster else f"{ratio:.2f}×"

        figures = [f"{value:.3g} {self.unit}" for value in (self.ours, self.baseline)]
        verdict = [spell(self.target), "yes" if self.met else "**no**"] if self.target else ["", ""]
        work = f"{self.work} ({self.note})" if self.note else self.work
        return f"| {' | '.join([work, *figures, spell(self.ours / self.baseline), *verdict])} |"


@dataclass(frozen=True)
class Run:
    """One finished process."""

    seconds: float
    megabytes: float
    output: str


def run(command: Command) -> Run:
    """Time a command from its start to its exit."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, cwd=ROOT)
        sizes = [0]
        Thread(target=_watch_memory, args=(psutil.Process(process.pid), sizes)).start()
        process.wait()
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed: {errors.read().decode()}")
        return Run(seconds, max(sizes) / 2**20, output.read().decode())


def _watch_memory(process: psutil.Process, sizes: list[int]) -> None:
    # Sampled, because the kernel's own peak starts from that of the parent process.
    with suppress(psutil.NoSuchProcess):
        while True:
            sizes.append(process.memory_info().rss)
            time.sleep(0.05)


def alternate(ours: Command, baseline: Command, times: int) -> tuple[Run, Run]:
    """The median run of each, taken in turns so that both meet the same conditions."""
    runs = [(run(ours), run(baseline)) for _ in range(times)]
    first, second = (
        Run(median(r.seconds for r in side), median(r.megabytes for r in side), side[0].output)
        for side in zip(*runs, strict=True)
    )
    return first, second


def require_close(name: str, ours: float, baseline: float, tolerance: float) -> None:
    """Stop if the two sides did not compute the same thing."""
    if not abs(ours - baseline) <= tolerance:
        raise RuntimeError(f"{name}: ours is {ours}, the baseline's is {baseline}")
