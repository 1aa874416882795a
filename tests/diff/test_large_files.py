"""A small wheel can hold millions of lines. No report may keep an object for each."""

import subprocess

import pytest
from support.archives import write_zip
from support.capped import only_linux, run_capped

pytestmark = only_linux

LINES = 4_500_000
REPORTS = ["--color=always", "--fold", "--format=patch", "--format=markdown", "--format=html"]


def diff_within(megabytes, folder, old, new, option):
    wheels = (
        write_zip(folder / name, {"a/__init__.py": "", **files})
        for name, files in (("a.whl", old), ("b.whl", new))
    )
    done = run_capped("diff", *wheels, option, "--jobs=1", megabytes=megabytes, stdout=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("option", REPORTS)
def test_a_file_removed_and_a_file_added(tmp_path, option):
    diff_within(300, tmp_path, {"a/old.txt": "a\n" * LINES}, {"b/new.csv": "bb\n" * LINES}, option)


@pytest.mark.parametrize("option", REPORTS)
def test_one_huge_line(tmp_path, option):
    diff_within(300, tmp_path, {"a/a.txt": "a " * LINES}, {"a/a.txt": "b " * LINES}, option)


def test_folding_a_million_edits_takes_no_more_than_finding_them(tmp_path):
    diff_within(600, tmp_path, {"a/a.txt": "a\n" * 2_000_000}, {"a/a.txt": "a\nb\n" * 1_000_000}, "--fold")
