"""What a benchmark row holds, and the commands that rows are made of."""

import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import Job


class Row(NamedTuple):
    """One piece of work. Its targets compare it with `baseline`, a peer or other work of ours."""

    work: str
    job: Job
    baseline: Job | None = None
    at_least: float | None = None  # times as fast
    aim: float | None = None
    within: float | None = None  # times as slow, at most
    memory_share: float | None = None  # of the baseline's, at most
    most_megabytes: float | None = None
    most_seconds: float | None = None


def sdkgen(*arguments, label="sdkgen", **settings) -> Job:
    return Job(label, [[Path(sysconfig.get_path("scripts"), "sdkgen"), *arguments]], **settings)


def script(name: str, *arguments) -> list:
    """The command that runs one of the scripts beside this file."""
    return [sys.executable, Path(__file__).with_name(name), *arguments]
