"""Real upgrades of pulumi-aws, on a marked program and on two published packages. They are never run."""

import re
import shutil
import zipfile

import pytest
from support.corpus import SHARED, wheel

import sdkgen

pytestmark = pytest.mark.conformance

CASE = SHARED / "cases/upgrade/aws-6-to-7"
FIXES = [
    'get_authorization_token(registry_id="123456789012")',
    '{"kernel_specs": [{"name": "k"}]}',
    '{"kernelSpecs": [{"name": "k"}]}',
    'ignore_changes=["logging"]',
    "# This comment survives the fix.\n    assume_roles=[aws.ProviderAssumeRoleArgs(",
]


def upgrade(old="6.83.0", **options):
    return sdkgen.upgrade(old=[wheel(f"pulumi-aws=={old}")], new=[wheel("pulumi-aws==7.0.0")], **options)


def breaking(outcome):
    return [each for each in outcome.findings if each.effect in ("crashes", "deploys")]


def test_the_marked_program(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASE, tmp_path / "project", copy_function=shutil.copyfile))
    (tmp_path / "project").chmod(0o755)
    marks = {
        (path.name, number): int(mark[1])
        for path in CASE.iterdir()
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (mark := re.search(r"# BREAKS (\d+)", line))
    }
    outcome = upgrade()
    assert sorted(marks.get((each.file, each.line), 0) for each in breaking(outcome)) == list(range(1, 13))
    assert not outcome.unfollowed

    upgrade(fix=True)
    fixed = (tmp_path / "project/__main__.py").read_text()
    assert [each for each in FIXES if each not in fixed] == []
    left = [marks[each.file, each.line] for each in breaking(upgrade(fix=True))]
    assert (sorted(left), (tmp_path / "project/__main__.py").read_text()) == ([2, 3, 4, 7, 10], fixed)


@pytest.mark.parametrize(
    ("release", "old", "expected"),
    [
        ("stelvio==0.3.0a5", "6.83.0", []),
        (
            "data-engineering-pulumi-components==0.4.1",
            "5.42.0",
            [("rest_apigateway.py", 125, "input-removed")],
        ),
    ],
)
def test_other_peoples_code(release, old, expected, tmp_path, monkeypatch):
    with zipfile.ZipFile(wheel(release)) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    outcome = upgrade(old)
    assert [(each.file.rpartition("/")[2], each.line, each.rule) for each in breaking(outcome)] == expected
    assert any(each.rule == "property-deprecated" for each in outcome.findings)
    assert not outcome.unparsed
