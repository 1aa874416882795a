"""Runs sdkgen in a real process, under caps on memory and CPU time."""

import subprocess
import sys

import pytest

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these caps")


def run_capped(*arguments, megabytes, cpu_seconds=60, stdout=subprocess.PIPE):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    command = [sys.executable, "-m", "sdkgen", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, preexec_fn=cap)
