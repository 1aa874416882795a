"""Wall time and peak memory of whole processes, each run in a new empty folder."""

import contextlib
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil


class Job(NamedTuple):
    """Commands that are timed together, one after the other."""

    label: str
    steps: list[list[str | Path]]
    exit_codes: tuple[int, ...] = (0,)
    copies: Path | None = None  # a folder to copy to ./work beforehand, untimed
    reports_seconds: bool = False  # the figure is what the last step prints, not its own duration


class Figures(NamedTuple):
    seconds: float  # the median
    megabytes: float
    runs: int


class JobFailedError(Exception):
    pass


def measure(jobs: list[Job], budget: float, most_runs: int) -> list[Figures]:
    """Runs the jobs in turn, each about as often as fits in `budget` seconds.

    A first run warms the caches and is watched for memory. Its time counts only if it is the only run.
    """
    first_runs = [_watched_run(job) for job in jobs]
    repeats = [min(most_runs, int(budget / seconds)) for seconds, _ in first_runs]
    # Watching slows a run, so both sides of a ratio are timed unwatched, or neither is.
    repeats = [max(count, 1) for count in repeats] if any(repeats) else repeats
    times = [[] for _ in jobs]
    for turn in range(max(repeats)):
        for job, count, seconds in zip(jobs, repeats, times, strict=True):
            if turn < count:
                seconds.append(_run(job))
    return [
        Figures(statistics.median(seconds or [first]), peak / 1e6, len(seconds) or 1)
        for seconds, (first, peak) in zip(times, first_runs, strict=True)
    ]


def _run(job: Job) -> float:
    with tempfile.TemporaryDirectory(prefix="sdkgen-bench-") as folder:
        if job.copies:
            shutil.copytree(job.copies, Path(folder, "work"))
        stdout = subprocess.PIPE if job.reports_seconds else subprocess.DEVNULL
        start = time.perf_counter()
        for step in job.steps:
            done = subprocess.run(step, cwd=folder, stdout=stdout, stderr=subprocess.PIPE)
            # A crash exits with 1, as findings do.
            has_crashed = done.returncode and b"Traceback (most recent" in done.stderr
            if has_crashed or done.returncode not in job.exit_codes:
                said = done.stderr.decode(errors="replace")[-1500:]
                raise JobFailedError(f"{' '.join(map(str, step))} exited with {done.returncode}\n{said}")
        return float(done.stdout) if job.reports_seconds else time.perf_counter() - start


def _watched_run(job: Job) -> tuple[float, int]:
    samples, finished = [0], threading.Event()

    def watch():
        start = time.perf_counter()
        # Sampling costs time, so it slows down as a run gets long enough to be the only one.
        while not finished.wait(min(0.3, 0.003 + (time.perf_counter() - start) / 30)):
            samples.append(_bytes_of_children())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        seconds = _run(job)
    finally:
        finished.set()
        watcher.join()
    return seconds, max(samples)


def _bytes_of_children() -> int:
    """Proportional set size where the system has it, so that pages shared by workers count once."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            memory = child.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total
