import threading
import time

import psutil
import pytest

from prognostica.models.training import jobs
from prognostica.models.training.comparison import compare_methods
from prognostica.models.training.jobs import Job
from prognostica.models.training.update import STOPPED, Settings
from tests.models.training.cohorts import cohort_of, example

LONG = Settings(100, 0.4)


@pytest.fixture
def cohort():
    return cohort_of("joint-damage", example("joint-damage"))


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_job_gives_the_same_result_as_a_direct_call(cohort):
    settings = Settings(1, 0.4, retrain=False)
    job = Job(cohort, settings)
    until(job.status.ended.is_set)
    assert job.status.result.candidates == compare_methods(cohort, settings).candidates
    assert list(job.status.result.files) == ["built_in", "intercept", "slope"]
    assert job.status.progress > 0.5


def test_jobs_queue_run_at_low_priority_and_stop_when_cancelled_or_dropped(cohort, monkeypatch):
    monkeypatch.setattr(jobs, "_slots", threading.BoundedSemaphore(1))
    first = Job(cohort, LONG)
    until(lambda: first.status.process)
    second = Job(cohort, LONG)
    worker = psutil.Process(first.status.process.pid)
    until(lambda: worker.nice() > psutil.Process().nice() or worker.nice() == 19)
    assert worker.cmdline()[1:] == ["-m", "prognostica.models.training.worker"]
    assert second.status.process is None

    first.cancel()
    until(lambda: second.status.process)
    assert not worker.is_running()
    assert (first.status.result, first.status.error) == (None, "")

    status = second.status
    second = None
    until(status.ended.is_set)
    assert status.process.poll() is not None


def test_a_worker_that_dies_is_reported(cohort):
    job = Job(cohort, LONG)
    until(lambda: job.status.process)
    job.status.process.kill()
    until(job.status.ended.is_set)
    assert job.status.error == STOPPED
