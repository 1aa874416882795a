"""What `diff` takes from the API comparison, the audit and the other formats."""

import json

import pytest
from click.testing import CliRunner
from support import examples

import sdkgen
from sdkgen.cli import main

OLD, NEW = examples.SCHEMAS["orchard-1.0.0"], examples.SCHEMAS["orchard-2.0.0"]
EDIT = b"        if not isinstance(opts, pulumi.ResourceOptions):\n"


def run(*arguments):
    return CliRunner().invoke(main, ["diff", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def test_api_takes_the_place_of_the_lines_unless_they_are_asked_for():
    alone, both = run(OLD, NEW, "--api").stdout, run(OLD, NEW, "--api", "--stat").stdout
    assert "Version bump: major" in alone
    assert "Files changed" not in alone
    assert both.startswith(alone)
    assert "Files changed" in both
    report = json.loads(run(OLD, NEW, "--api", "--format", "json").stdout)
    assert (report["format_version"], report["bump"]) == (1, "major")


@pytest.mark.parametrize("form", ["text", "patch", "json", "markdown", "html"])
def test_fail_on_breaking_works_in_every_format(form):
    broken, same = (run(OLD, new, "--fail-on", "breaking", "--format", form) for new in (NEW, OLD))
    assert (broken.exit_code, same.exit_code) == (1, 0)
    assert "tree.py" in broken.stdout


def test_findings_are_ignored_by_option_and_by_settings(tmp_path):
    findings = json.loads(run(OLD, NEW, "--api", "--format", "json").stdout)["findings"]
    first, *others = sorted({finding["rule"] for finding in findings if finding["severity"] == "breaking"})
    (tmp_path / "sdkgen.toml").write_text(f"[api]\nignore = {json.dumps(others)}\n")
    gate = OLD, NEW, "--api", "--fail-on", "breaking"
    assert run(*gate).exit_code == 1
    assert run(*gate, "--ignore", first).exit_code == 0
    assert run(*gate, "--ignore", first, "--config", "").exit_code == 1


def test_the_api_of_two_package_folders(tmp_path):
    for schema, folder in ((OLD, "old"), (NEW, "new")):
        sdkgen.generate(schema, tmp_path / folder)
    found = sdkgen.diff(tmp_path / "old/pulumi_orchard", tmp_path / "new/pulumi_orchard", api=True).api
    assert found.findings == sdkgen.diff(OLD, NEW, api=True).api.findings


def test_the_audit_shows_only_what_is_new_and_unexplained(tmp_path):
    def insert(path, line):
        path.write_bytes(path.read_bytes().replace(EDIT, line + EDIT, 1))

    for schema, folder in ((OLD, "old"), (NEW, "new")):
        sdkgen.generate(schema, tmp_path / folder)
        insert(tmp_path / folder / "pulumi_orchard/tree.py", b"        print('in both')\n")
    assert sdkgen.diff(tmp_path / "old", tmp_path / "new", audit=True).unexplained == []

    insert(tmp_path / "new/pulumi_orchard/provider.py", b"        print('only in new')\n")
    (tmp_path / "new/pulumi_orchard/extra.py").write_text("import socket\n")
    result = sdkgen.diff(tmp_path / "old", tmp_path / "new", audit=True)
    assert [file.path for file in result.unexplained] == [
        "pulumi_orchard/extra.py",
        "pulumi_orchard/provider.py",
    ]
    report = run(tmp_path / "old", tmp_path / "new", "--audit", "--api").stdout
    assert "Potentially problematic release." in report
    assert "+        print('only in new')" in report
    assert "+        print('in both')" not in report
