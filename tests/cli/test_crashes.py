"""A crash has status 2, since a script takes 1 for findings."""

import multiprocessing
import subprocess
import sys

import pytest

PROGRAM = """
import sdkgen.output.rewriting as workflow
from sdkgen.cli import main

def crash(source, **options):
    raise {error}

workflow.rewrite_source = crash
workflow._BYTES_WORTH_WORKERS = 0
main()
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("error", ["MemoryError", "RecursionError", "EOFError", "BaseException"])
def test_a_crash_exits_with_2_and_its_traceback(tmp_path, error, jobs):
    if jobs == "2" and multiprocessing.get_start_method() != "fork":
        pytest.skip("only a forked worker inherits the fault")
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text("")
    program = PROGRAM.format(error=f"{error}(chr(27) + '[2J')")
    command = [sys.executable, "-c", program, "rewrite", tmp_path, "--jobs", jobs]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert ", in crash\n" in done.stderr
    assert f"{error}: \\x1b[2J" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("error: sdkgen ")
