import subprocess
import sys

import pytest

SCRIPT = """
import sys
from sdkgen.support.parallel import claim_process
{}
from sdkgen.linediff import compare_file

old = b"line\\n" * 9000
assert compare_file("a", old, old + b"more\\n").unified.endswith(b" line\\n+more\\n")
print("pygit2" in sys.modules)
import pygit2

assert pygit2.Patch.create_from(b"a\\n", b"b\\n").delta.status is pygit2.enums.DeltaStatus.MODIFIED
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the package has to find its DLLs")
@pytest.mark.parametrize(("claim", "is_imported"), [("claim_process()", "False"), ("", "True")])
def test_only_a_command_does_without_the_package(claim, is_imported):
    done = subprocess.run([sys.executable, "-c", SCRIPT.format(claim)], capture_output=True, text=True)
    assert done.stdout.strip() == is_imported, done.stderr
    assert done.returncode == 0, done.stderr
