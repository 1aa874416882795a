"""Work that is shared with forked copies of the process."""

import os
import signal
import sys
import time

import pytest

from sdkgen.support import parallel
from sdkgen.support.errors import SdkgenError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are not forked here")


@pytest.fixture(autouse=True)
def _forked_and_tidy(monkeypatch):
    monkeypatch.setattr(parallel, "workers_are_forked", lambda: True)
    opened = os.listdir("/proc/self/fd")
    yield
    assert os.listdir("/proc/self/fd") == opened


@pytest.mark.parametrize(("tasks", "jobs"), [(2, 2), (1000, 3), (1000, 12)])
def test_results_come_in_order_from_every_process(tasks, jobs):
    results = parallel.parallel_map(
        lambda factor, task: (factor * task, os.getpid()), 3, range(tasks), jobs=jobs
    )
    assert [product for product, _ in results] == list(range(0, 3 * tasks, 3))
    processes = {process for _, process in results}
    assert (len(processes), os.getpid() in processes) == (jobs, True)
    assert not any(os.path.exists(f"/proc/{process}") for process in processes - {os.getpid()})


@pytest.mark.parametrize("in_memory", [True, False])
def test_a_large_result_arrives_whole(in_memory, monkeypatch):
    if not in_memory:
        monkeypatch.delattr(os, "memfd_create", raising=False)
    assert parallel.parallel_map(bytes.__mul__, b"ab", [1, 5_000_000], jobs=2) == [b"ab", b"ab" * 5_000_000]


@pytest.mark.parametrize("slow", [0, 1])
def test_the_first_tasks_error_is_raised_even_if_it_comes_last(slow):
    def fail(_, task):
        if task >= slow:
            time.sleep(0.1 if task == slow else 0)
            raise ValueError(task)

    with pytest.raises(ValueError, match=f"^{slow}") as raised:
        parallel.parallel_map(fail, None, range(10), jobs=2)
    assert (", in fail\n" in "".join(getattr(raised.value, "__notes__", ()))) == bool(slow)


def test_a_dead_worker_is_an_error():
    def die(parent, _):
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(SdkgenError, match="a worker process died"):
        parallel.parallel_map(die, os.getpid(), range(10), jobs=2)


def test_an_interrupt_does_not_wait_for_workers():
    def work(parent, _):
        if os.getpid() == parent:
            raise KeyboardInterrupt
        signal.pause()

    with pytest.raises(KeyboardInterrupt):
        parallel.parallel_map(work, os.getpid(), range(10), jobs=2)
