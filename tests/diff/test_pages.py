"""The public diff pages of real wheels, and other published releases."""

import re
import shutil
import subprocess
import zipfile
from functools import cache

import pytest
from support import corpus
from support.providers import corpus_refs

import sdkgen
from sdkgen.report.diff_patch import patch
from sdkgen.report.diff_text import diff_text
from sdkgen.tree import MemoryTree, open_tree

pytestmark = pytest.mark.conformance

HARNESS = "harness", "0.7.7", "0.8.0"
BUILTINS_ONLY = "spotinst", "3.124.0a1753339288", "3.124.0a1753398242"
ROW = re.compile(r"^(?: *\d+\. )?(\S.* \+\d+ -\d+)$", re.MULTILINE)
FILE_HEADING = re.compile(r"\n\n(\S.*)\n\n(?=@@ )")


def wheels(name, *versions):
    return [corpus.wheel(f"pulumi-{name}=={version}") for version in versions]


@cache
def report(pair):
    return b"".join(diff_text(sdkgen.diff(*wheels(*pair)))).decode()


def page(pair, suffix=""):
    return (corpus.SHARED / "diff-pages" / f"{pair[0]}-{pair[1]}-to-{pair[2]}{suffix}.txt").read_text("utf-8")


def hunks_by_file(text):
    parts = FILE_HEADING.split(text.removesuffix("\n"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize(("pair", "count"), [(HARNESS, 354), (BUILTINS_ONLY, 76)])
def test_rows(pair, count):
    listing = report(pair).partition("\n@@ ")[0]
    assert f"\nFiles changed ({count})\n" in listing
    assert ROW.findall(listing) == ROW.findall(page(pair).partition("\n@@ ")[0])
    assert len(ROW.findall(listing)) == count


@pytest.mark.parametrize(
    ("pair", "suffix"),
    [
        (HARNESS, "-one-file"),
        (("spotinst", "3.116.0a1742970845", "3.116.0a1743132445"), ""),
        (("spotinst", "3.126.0a1761894726", "3.128.0"), ""),
    ],
)
def test_title_and_hunks(pair, suffix):
    ours, theirs = report(pair), page(pair, suffix)
    assert ours.partition("\n")[0] == theirs.partition("\n")[0]
    expected = hunks_by_file(theirs)
    assert expected
    assert {path: hunks_by_file(ours)[path] for path in expected} == expected


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_patch_turns_one_release_into_the_next(tmp_path):
    old, new = wheels(*HARNESS)
    with zipfile.ZipFile(old) as archive:
        archive.extractall(tmp_path)
    text = b"".join(patch(sdkgen.diff(old, new, patch=True).files))
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=text, cwd=tmp_path, check=True)
    assert open_tree(tmp_path) == open_tree(new)


def test_a_release_that_only_changed_generator_folds_to_nothing():
    result = sdkgen.diff(*wheels(*BUILTINS_ONLY), fold=True)
    assert result.files == []
    assert (result.folded[0].rule, result.folded[0].files) == ("private-builtins", 70)


def test_a_known_utilities_module_folds_but_not_an_edit_in_it():
    path = "pulumi_spotinst/_utilities.py"
    old, new = (open_tree(wheel)[path] for wheel in wheels("spotinst", "3.128.0", "3.138.3"))

    def fold(content):
        return sdkgen.diff(MemoryTree({path: old}), MemoryTree({path: content}), fold=True)

    assert (fold(new).files, [rule.rule for rule in fold(new).folded]) == ([], ["utilities"])
    assert (
        b"+import os, socket\n" in fold(new.replace(b"import os\n", b"import os, socket\n")).files[0].unified
    )
    [file] = fold(new.replace(b"\treturn None", b'\treturn "https://example.com"')).files
    assert (file.added, file.removed) == (1, 1)


@pytest.mark.parametrize(
    "entry",
    [
        entry
        for entry in corpus.manifest()
        if entry["match"] == "bytes" and "aws" not in str(entry.get("refs"))
    ],
    ids=lambda entry: entry["wheel"],
)
def test_a_schema_equals_its_own_wheel_without_any_option(entry):
    schema, refs = corpus.CORPUS / entry["schema"], corpus_refs(entry["schema"])
    assert sdkgen.diff(schema, corpus.wheel(entry["wheel"]), refs=refs).files == []
