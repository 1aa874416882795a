"""What differs between Windows and Unix."""

import subprocess
import sys
import tarfile
import zipfile

import pytest
from support.providers import run, write_schema

import sdkgen
from sdkgen.support import parallel


@pytest.mark.parametrize(("platform", "expected"), [("win32", 61), ("linux", 128)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, platform, expected):
    def in_workers(function, shared, tasks, workers):
        return ((index, workers) for index in range(len(tasks)))

    monkeypatch.setattr(parallel, "_in_workers", in_workers)
    monkeypatch.setattr(sys, "platform", platform)
    assert set(parallel.parallel_map(max, 0, range(200), jobs=128)) == {expected}


@pytest.mark.parametrize(("length", "warns"), [(100, False), (190, True)])
def test_validate_warns_of_a_path_too_long_for_windows(tmp_path, length, warns):
    result = sdkgen.validate(write_schema(tmp_path / "schema.json", "net:R" + "u" * length))
    assert result.ok
    assert ["too long for Windows" in warning.message for warning in result.warnings] == [True] * warns


@pytest.mark.parametrize("new", ["new", "new.zip", "new.tar.gz", "HEAD:new"])
def test_a_patch_keeps_the_executable_bit(tmp_path, new):
    files = {"old/kept": 0o644, "old/gone.sh": 0o755, "new/kept": 0o644, "new/run.sh": 0o755, "new/a": 0o644}
    for name, mode in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name[4:] * 20 + "\n")
        (tmp_path / name).chmod(mode)
    with zipfile.ZipFile("new.zip", "w") as zipped, tarfile.open("new.tar.gz", "w:gz") as tarred:
        for path in (tmp_path / "new").iterdir():
            zipped.write(path, path.name)
            tarred.add(path, path.name)
    for command in ("init -q", "add new", "-c user.name=a -c user.email=a@example.com commit -qm new"):
        subprocess.run(["git", *command.split()], check=True)

    patch = run("diff", "old", new, "--format", "patch").stdout
    assert "deleted file mode 100755" in patch
    subprocess.run(["git", "apply", "--directory=old"], input=patch, text=True, check=True)
    is_executable = {path.name: bool(path.stat().st_mode & 0o100) for path in (tmp_path / "old").iterdir()}
    assert is_executable == {"kept": False, "run.sh": True, "a": False}
