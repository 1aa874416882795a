import json
import multiprocessing
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import examples
from support.archives import wheel_files, write_folder, write_wheel, write_zip

import sdkgen
from sdkgen.cli import main
from sdkgen.linediff.selection import FileSelection
from sdkgen.tree import MemoryTree

MODULE = "class Bucket:\n" + "".join(f"    field_{number} = {number}\n" for number in range(20))
ORCHARDS = examples.SCHEMAS["orchard-1.0.0"], examples.SCHEMAS["orchard-2.0.0"]


def run(*arguments):
    return CliRunner().invoke(main, ["diff", *map(str, arguments)], catch_exceptions=False)


def folders(tmp_path, old, new):
    return write_folder(tmp_path / "old", old), write_folder(tmp_path / "new", new)


@pytest.fixture
def wheels(tmp_path):
    return (
        write_wheel(tmp_path, {"acme/bucket.py": MODULE, "acme/same.py": "", "zeta/gone.py": "1\n"}, "1.0"),
        write_wheel(tmp_path, {"acme/bucket.py": MODULE.replace("= 10", "= 99"), "acme/same.py": ""}, "2.0"),
    )


LISTING = """\
acme 1.0__py3-none-any.whl → 2.0__py3-none-any.whl

Files changed (6)

acme/bucket.py +1 -1
zeta/gone.py +0 -1
{acme-1.0.dist-info → acme-2.0.dist-info}/METADATA +1 -1
acme-2.0.dist-info/RECORD +5 -0
acme-1.0.dist-info/RECORD +0 -6
{acme-1.0.dist-info → acme-2.0.dist-info}/WHEEL +0 -0
"""


def test_the_list_comes_first_and_then_the_hunks(wheels):
    assert run(*wheels, "--stat").stdout == LISTING
    result = run(*wheels)
    assert result.exit_code == 0
    assert result.stdout.startswith(LISTING + "\nacme/bucket.py\n\n@@ -9,7 +9,7 @@ class Bucket:\n")


def test_a_renamed_wheel_gives_the_same_report(wheels):
    old, new = wheels
    assert run(old, new.rename(new.with_name("acme (1).zip")), "--stat").stdout == LISTING


def test_json(wheels):
    report = json.loads(run(*wheels, "--format", "json").stdout)
    assert report["format_version"] == 1
    assert [
        [file[key] for key in ("path", "old_path", "status", "added", "removed")]
        for file in report["files"][:4]
    ] == [
        ["acme/bucket.py", "acme/bucket.py", "changed", 1, 1],
        ["zeta/gone.py", "zeta/gone.py", "removed", 0, 1],
        ["acme-2.0.dist-info/METADATA", "acme-1.0.dist-info/METADATA", "renamed", 1, 1],
        ["acme-2.0.dist-info/RECORD", None, "added", 5, 0],
    ]
    folded = json.loads(run(*wheels, "--format", "json", "--fold").stdout)
    assert [file["path"] for file in folded["files"]] == ["acme/bucket.py", "zeta/gone.py"]
    assert {rule["rule"]: rule["lines"] for rule in folded["folded"]} == {"record": 11, "version": 1}


@pytest.mark.parametrize(("kept", "statuses"), [(12, ["renamed"]), (8, ["added", "removed"])])
def test_a_rename_keeps_half_the_file(kept, statuses):
    lines = [f"line {number:02}\n".encode() for number in range(20)]
    old = MemoryTree({"a/old.py": b"".join(lines)})
    new = MemoryTree({"a/new.py": b"".join(lines[:kept]) + b"".join(lines[kept:]).upper()})
    assert [file.status for file in sdkgen.diff(old, new).files] == statuses


@pytest.mark.parametrize(
    ("glob", "selected"),
    [("*.py", True), ("s3", True), ("s3/*", True), ("acme/**/*.py", True), ("acme/s3/**/*.py", True)]
    + [("bucket.py", True), ("/acme/s3/", True), ("/s3", False), ("bucket", False), ("*.pyi", False)],
)
def test_globs(glob, selected):
    assert FileSelection(include=[glob])("acme/s3/bucket.py") == selected
    assert FileSelection(exclude=[glob])("acme/s3/bucket.py") != selected


def test_include_and_exclude(wheels):
    assert "Files changed (1)\n\nacme/" in run(*wheels, "--include", "*.py", "--exclude", "zeta").stdout
    assert "no file to compare" in run(*wheels, "--include", "typo").stderr


def test_fail_on_any(tmp_path, wheels):
    assert run(*wheels, "--fail-on", "any").exit_code == 1
    assert run(wheels[0], wheels[0], "--fail-on", "any").exit_code == 0
    only_stamps = write_wheel(tmp_path, {"a.py": ""}, "3.0"), write_wheel(tmp_path, {"a.py": ""}, "4.0")
    assert run(*only_stamps, "--fail-on", "any", "--fold").exit_code == 0


def test_a_patch_is_never_folded(wheels):
    result = run(*wheels, "--format", "patch", "--fold")
    assert result.stdout_bytes == run(*wheels, "--format", "patch").stdout_bytes
    assert "+Version: 2.0" in result.stdout
    assert "--fold does not apply" in result.stderr


def test_a_problematic_release_gets_its_reasons(tmp_path, wheels):
    tampered = write_zip(
        tmp_path / "t.whl", wheel_files({"acme/bucket.py": MODULE}) | {"acme/bucket.py": "1"}
    )
    for options in ([], ["--fold"]):
        report = run(wheels[0], tampered, *options).stdout
        assert "Potentially problematic release.\n  - acme/bucket.py does not match its hash" in report


def test_text_from_a_package_cannot_act_on_a_terminal(tmp_path):
    hostile = "\x1b[2J\x9b\u202e\rhidden\x08"
    old, new = (
        write_wheel(tmp_path, {"a.py": "1\n"}),
        write_wheel(tmp_path, {"a.py": hostile, "\x1b\n": "1"}, "2"),
    )
    for options in ([], ["--fold"], ["--jobs", "2"]):
        report = run(old, new, *options).stdout
        assert "\\x1b[2J\\x9b\\u202e\\rhidden\\x08" in report
        assert all(line.isprintable() for line in report.split("\n"))


def test_colour_only_when_asked(wheels):
    assert "\x1b[31m-    field_10 = 10\x1b[0m\n\x1b[32m+" in run(*wheels, "--color", "always").stdout
    assert "\x1b" not in run(*wheels).stdout


def test_other_line_ends_are_named(tmp_path):
    sides = folders(tmp_path, {"a.py": MODULE}, {"a.py": MODULE.replace("\n", "\r\n")})
    assert "a.py +21 -21 (line ends: LF → CRLF)" in run(*sides).stdout
    assert "Files changed (0)" in run(*sides, "--fold").stdout


def test_an_existing_report_survives_a_failed_run(tmp_path, wheels):
    report = tmp_path / "report.txt"
    assert run(*wheels, "--stat", "-o", report).stdout == ""
    result = run(wheels[0], tmp_path / "missing.whl", "-o", report)
    assert (result.exit_code, report.read_text("utf-8")) == (2, LISTING)
    assert "missing.whl" in result.stderr
    assert "nowhere" in run(*wheels, "-o", tmp_path / "nowhere/report.txt").stderr


def test_two_large_files_with_no_line_in_common():
    old, new = (
        MemoryTree({"a.py": b"".join(b"%b_%d = 1\n" % (side, n) for n in range(200_000))})
        for side in (b"a", b"b")
    )
    result = sdkgen.diff(old, new, fold=True, unfolded=True)
    assert [(file.added, file.removed) for file in (*result.files, *result.unfolded)] == [
        (200_000, 200_000)
    ] * 2


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_the_result_does_not_depend_on_jobs(tmp_path, method):
    old = write_wheel(tmp_path, {f"a/{n}.py": MODULE * 9 for n in range(9)})
    new = write_wheel(tmp_path, {f"a/{n}.py": MODULE.replace("= 1", f"= é{n}") * 9 for n in range(9)}, "2")
    program = f"import multiprocessing as m, sdkgen.cli as c; m.set_start_method({method!r}); c.main()"
    command = [sys.executable, "-c", program, "diff", old, new, "--fold", "--jobs", "2"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C"})
    assert done.stdout == run(old, new, "--fold", "--jobs", "1").stdout_bytes, done.stderr


def test_the_users_git_settings_change_nothing(tmp_path):
    sides = folders(tmp_path, {"a.py": MODULE * 50 + "1\n"}, {"a.py": MODULE * 50 + "2\n"})
    settings = {"git/attributes": "* diff=own\n", "git/config": '[diff "own"]\nxfuncname = "field.*"\n'}
    environment = os.environ | {"XDG_CONFIG_HOME": str(write_folder(tmp_path / "settings", settings))}
    done = subprocess.run(
        [sys.executable, "-m", "sdkgen", "diff", *sides], capture_output=True, env=environment
    )
    assert b" @@ class Bucket:\n" in done.stdout


def test_a_reader_that_leaves_early_is_no_error_and_keeps_the_verdict(tmp_path):
    sides = folders(tmp_path, {}, {"a.py": MODULE * 3000})
    command = [sys.executable, "-m", "sdkgen", "diff", *sides, "--fail-on", "any"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_a_terminal_gets_colour_through_the_pager(tmp_path, wheels):
    pty = pytest.importorskip("pty")
    environment = {"PATH": os.environ["PATH"], "PAGER": "tee 'paged here'", "TERM": "xterm"}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    primary, terminal = pty.openpty()
    try:
        command = [sys.executable, "-m", "sdkgen", "diff", *wheels, "--stat"]
        subprocess.run(command, stdout=terminal, env=environment, cwd=tmp_path, check=True)
    finally:
        os.close(primary)
        os.close(terminal)
    assert b"acme/bucket.py \x1b[32m+1" in (tmp_path / "paged here").read_bytes()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_library_call_changes_no_setting_of_libgit2_in_the_callers_process(tmp_path, jobs):
    program = """
import os, sys, pygit2, sdkgen

def option(*arguments, caller=os.getpid(), real=pygit2.option):
    assert os.getpid() != caller
    real(*arguments)

pygit2.option = option
files = sdkgen.diff(*sys.argv[2:], jobs=int(sys.argv[1])).files
print(*(file.added for file in files))
"""
    text = "".join(f"line_{number}\n" for number in range(5000))
    old, new = folders(
        tmp_path, {"a.py": text, "b.py": text}, {"a.py": text + "a\n", "b.py": "b\nc\n" + text}
    )
    done = subprocess.run([sys.executable, "-c", program, jobs, old, new], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1 2\n", "")


def test_the_extension_of_the_output_chooses_the_format(wheels, tmp_path):
    run(*wheels, "-o", tmp_path / "diff.json")
    run(*wheels, "-o", tmp_path / "text.json", "--format", "text")
    assert json.loads((tmp_path / "diff.json").read_bytes())["files"]
    assert (tmp_path / "text.json").read_bytes() == run(*wheels).stdout_bytes


def test_stray_bytes_are_escaped_even_if_together_they_would_be_a_character(tmp_path):
    old, new = write_wheel(tmp_path, {"a.py": "1\n"}), write_wheel(tmp_path, {"a.py": b"\xc3 \x9b2J\n"}, "2")
    assert b"+\\xc3 \\x9b2J\n" in run(old, new).stdout_bytes
