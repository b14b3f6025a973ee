"""Updating in a process of its own, at low priority, so that it delays nobody's calculator.

Patient data reaches that process through a pipe: never a file, the environment or a command line.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import prognostica
from prognostica.models.training.update import STOPPED, Settings, Update
from prognostica.models.validation.cohort import Cohort

MAX_RUNNING = max(1, (os.cpu_count() or 1) // 2)

_slots = threading.BoundedSemaphore(MAX_RUNNING)
# From here the worker finds this very package, in a checkout as when it is installed.
_ROOT = Path(prognostica.__file__).parents[1]
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass
class Status:
    """A job's progress. Once it has `ended`, there is a result or an error unless cancelled."""

    progress: float = 0.0
    process: subprocess.Popen[bytes] | None = None
    """None while the job waits its turn."""
    result: Update | None = None
    error: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class Job:
    """One update, started at once or when a slot frees. Dropping the job cancels it."""

    def __init__(self, cohort: Cohort, settings: Settings) -> None:
        self.status = Status()
        self.cancel = weakref.finalize(self, _cancel, self.status)
        request = pickle.dumps((cohort, settings))
        threading.Thread(target=_queue, args=(request, self.status), daemon=True).start()


def _cancel(status: Status) -> None:
    status.cancelled.set()
    if status.process:
        status.process.kill()


def _queue(request: bytes, status: Status) -> None:
    try:
        while not status.cancelled.is_set():
            if _slots.acquire(timeout=0.2):
                try:
                    return _run(request, status)
                finally:
                    _slots.release()
    finally:
        if not (status.result or status.error or status.cancelled.is_set()):
            status.error = STOPPED
        status.ended.set()


def _run(request: bytes, status: Status) -> None:
    # A traceback could quote a patient's value, so the worker's errors reach no log.
    with (
        suppress(OSError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(
            [sys.executable, "-m", "prognostica.models.training.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=_ROOT,
            env=os.environ | _ONE_THREAD,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        ) as process,
    ):
        assert process.stdin
        assert process.stdout
        status.process = process
        if status.cancelled.is_set():
            process.kill()
        process.stdin.write(request)
        process.stdin.flush()
        # Both ends of this pipe are our own code, so its pickles can be trusted.
        while not (status.result or status.error):
            vars(status).update(pickle.load(process.stdout))
