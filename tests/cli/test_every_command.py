"""Promises that hold for every command."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from support.providers import run, write_schema

import sdkgen

COMMANDS = [
    "generate new.json -o out --dialect 3.170",
    "check new.json old",
    "diff old new --api --fold",
    "diff old new.json --format patch",
    "rewrite old --diff",
    "extract new",
    "audit new",
]
# Work is only split when it is large, so one module of `old` is.
PADDING = "# " + "x" * (5 << 20) + "\n"
SPAWNING = "import multiprocessing; multiprocessing.set_start_method('spawn')"
IMPATIENT = "import sdkgen.cli.terminal; sdkgen.cli.terminal._QUIET_SECONDS = 0"


@pytest.fixture(autouse=True)
def sdks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("old", "new"):
        sdkgen.generate(write_schema(tmp_path / f"{name}.json", description=name), name, dialect="3.170")
    (tmp_path / "old/pulumi_acme/notes.py").write_text(PADDING)


def started_after(setup, command):
    return [sys.executable, "-c", f"{setup}; from sdkgen.cli import main; main()", *command.split()]


@pytest.mark.parametrize("command", COMMANDS[2:6])
def test_spawned_workers_give_the_same_report(command):
    spawned = subprocess.run(started_after(SPAWNING, f"{command} --jobs 2"), capture_output=True)
    alone = run(*command.split(), "--jobs", 1)
    assert alone.stdout_bytes
    assert (spawned.returncode, spawned.stdout) == (alone.exit_code, alone.stdout_bytes), spawned.stderr


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_terminal_is_shown_progress_and_left_clean(command):
    screen, terminal = os.openpty()
    subprocess.run(started_after(IMPATIENT, command), stdout=subprocess.DEVNULL, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux reports the end
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    *drawn, last = shown.split(b"\r\x1b[K")
    assert any(re.fullmatch(rb"[A-Z].* \d+/\d+", line) for line in drawn)
    assert not re.search(rb"\d+/\d+", last)


def test_a_pipe_is_shown_no_progress():
    assert subprocess.run(started_after(IMPATIENT, COMMANDS[0]), capture_output=True).stderr == b""


def test_a_renamed_wheel_serves_wherever_an_sdk_does(tmp_path):
    wheel = sdkgen.generate("new.json", "dist", wheel=True, version="1.0.0").path.rename("download (1)")
    box = {"$ref": "/acme/v1.0.0/schema.json#/resources/acme:index:Box"}
    write_schema(
        tmp_path / "user.json", name="shelf", resources={"shelf:index:Row": {"properties": {"box": box}}}
    )
    for command in (["audit"], ["extract"], ["check", "new.json"], ["validate", "user.json", "--ref"]):
        result = run(*command, wheel)
        assert result.exit_code == 0, result.output
