"""However a run ends, nothing is lost."""

import errno
import itertools
import os
import signal
import subprocess
import sys
import textwrap

import pytest
from support.providers import run, snapshot, write_schema

import sdkgen
from sdkgen.output import locking

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def change(tmp_path):
    """A schema that changes, adds and removes files in a folder; that folder, before and after."""
    schema = write_schema(tmp_path / "schema.json")
    out = sdkgen.generate(schema, tmp_path / "out").path
    write_schema(schema, "index:Box", "index:Crate", "dns:Zone", description="New.")
    return schema, out, snapshot(out), snapshot(sdkgen.generate(schema, tmp_path / "fresh").path)


def in_process(preparation, schema, out, *options):
    """Runs the command in a process group of its own. It returns once no member holds the pipes open."""
    program = f"import os, signal\n{textwrap.dedent(preparation)}\nfrom sdkgen.cli import main\nmain()"
    command = [sys.executable, "-c", program, "generate", schema, "-o", out, *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, start_new_session=True)


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("error", [PermissionError(errno.EACCES, "Permission denied"), KeyboardInterrupt()])
def test_a_failure_at_any_move_changes_nothing(change, monkeypatch, error, after):
    schema, out, before, expected = change
    real = os.replace
    for failing in itertools.count():
        calls = itertools.count()

        def move(source, target, calls=calls, failing=failing):
            fails = next(calls) == failing
            if after or not fails:
                real(source, target)
            if fails:
                raise error

        monkeypatch.setattr(os, "replace", move)
        monkeypatch.setattr(os, "rename", move)
        result = run("generate", schema, "-o", out)
        if result.exit_code == 0:
            break
        assert (result.exit_code, snapshot(out)) == (2, before)
        assert "Permission denied" in result.stderr or "interrupted" in result.stderr
    assert failing > 5
    assert snapshot(out) == expected


def test_a_disk_without_hard_links(change, monkeypatch):
    def link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    schema, out, _, expected = change
    monkeypatch.setattr(os, "link", link)
    sdkgen.generate(schema, out)
    assert snapshot(out) == expected


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_full_disk(change, tmp_path, jobs):
    schema, out, before, _ = change
    limit = """
        import resource, sys
        sys.dont_write_bytecode = True
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    """
    for folder in (out, tmp_path / "new/sdk"):
        result = in_process(limit, schema, folder, "--jobs", jobs)
        assert result.returncode == 2, result.stderr
        assert "cannot write the SDK: File too large" in result.stderr
    assert snapshot(out) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("folder", ["", "pulumi_acme"])
def test_a_read_only_folder(change, folder):
    schema, out, before, _ = change
    (out / folder).chmod(0o555)
    if os.access(out / folder, os.W_OK):
        pytest.skip("permissions do not bind this user")
    result = run("generate", schema, "-o", out)
    (out / folder).chmod(0o755)
    assert (result.exit_code, "Permission denied" in result.stderr, snapshot(out)) == (2, True, before)


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the sabotage")
@pytest.mark.parametrize(
    ("act", "words"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", "worker process died"),
        ("os.killpg(0, signal.SIGINT)", "interrupted"),
    ],
)
def test_a_dead_worker_and_ctrl_c(change, act, words):
    schema, out, before, _ = change
    sabotage = f"""
        from sdkgen.output.staging import Staging
        signal.signal(signal.SIGINT, signal.default_int_handler)
        write, parent = Staging.write, os.getpid()
        Staging.write = lambda self, path, data: write(self, path, data) if os.getpid() == parent else {act}
    """
    result = in_process(sabotage, schema, out, "--jobs", "2")
    assert (result.returncode, words in result.stderr, "Traceback" in result.stderr) == (2, True, False)
    assert snapshot(out) == before


@posix_only
@pytest.mark.parametrize("moves", [0, 1, 3, 6])
def test_a_killed_run_leaves_whole_files_and_the_next_heals_it(change, moves):
    schema, out, before, expected = change
    sabotage = f"""
        real, left = os.replace, iter(range({moves}, -1, -1))
        def replace(source, target):
            if "sdkgen-staging" in str(source) and not next(left):
                os.kill(os.getpid(), signal.SIGKILL)
            real(source, target)
        os.replace = replace
    """
    assert in_process(sabotage, schema, out).returncode == -signal.SIGKILL
    found = {path: content for path, content in snapshot(out).items() if not path.startswith(".sdkgen-")}
    assert all(content in (before.get(path), expected.get(path)) for path, content in found.items())
    assert found.keys() >= before.keys() & expected.keys()
    sdkgen.generate(schema, out)
    assert snapshot(out) == expected


def test_a_second_run_on_one_folder_is_told_so(change, monkeypatch):
    schema, out, before, _ = change
    monkeypatch.setattr(locking, "_PATIENCE_SECONDS", 0)
    with locking.claimed(out):
        result = run("generate", schema, "-o", out)
    assert (result.exit_code, "another run" in result.stderr, snapshot(out)) == (2, True, before)


def test_spawned_workers_write_the_same(change):
    schema, out, _, expected = change
    spawn = "import multiprocessing; multiprocessing.set_start_method('spawn')"
    result = in_process(spawn, schema, out, "--jobs", "2")
    assert (result.returncode, result.stderr) == (0, "")
    assert snapshot(out) == expected


def test_an_invalid_schema_changes_nothing(change):
    schema, out, before, _ = change
    result = run("generate", write_schema(schema, "../..:Box"), "-o", out)
    assert (result.exit_code, snapshot(out)) == (2, before)


def test_an_output_that_is_a_file(change):
    schema = change[0]
    assert "not a folder" in run("generate", schema, "-o", schema).stderr
