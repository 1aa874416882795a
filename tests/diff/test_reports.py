"""What `diff` takes from the API comparison, the audit and the other formats."""

import html
import json
import logging

import pytest
from click.testing import CliRunner
from support import examples

import sdkgen
from sdkgen.cli import main
from sdkgen.support.errors import Problem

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


REPORTS = ["text", "json", "markdown", "html"]


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
@pytest.mark.parametrize("options", [("--include", "py.typed"), ("--exclude", "*.py")])
def test_a_partial_report_says_what_limited_it(form, options):
    report = run(OLD, NEW, "--api", *options, "--format", form).stdout

    assert "No API change in the selected files" in report
    assert report.index("No API change") < report.index("Partial report") < report.index(" ".join(options))
    assert "verdict info" not in report
    assert "unknown" in report[report.index("Version bump") :][:30]


def test_json_a_patch_and_a_plain_diff_say_what_limited_them():
    options = OLD, NEW, "--include", "tree.py", "--exclude", "x"
    report = json.loads(run(*options, "--format", "json").stdout)

    assert (report["partial"], report["include"], report["exclude"]) == (True, ["tree.py"], ["x"])
    assert "limited by --include tree.py --exclude x" in run(*options, "--format", "patch").stderr
    assert "limited by --include tree.py --exclude x" in run(*options).stdout
    assert "Partial" not in run(OLD, NEW).stdout


@pytest.mark.parametrize("form", REPORTS)
@pytest.mark.parametrize(
    ("globs", "warning"),
    [(["tre.py"], "leave no file to compare"), (["tree.py", "tre.py"], "matches no file")],
)
def test_every_format_warns_of_a_mistyped_glob(form, globs, warning):
    result = run(OLD, NEW, *(f"--include={glob}" for glob in globs), "--format", form)

    assert warning in result.stderr
    assert warning in result.stdout
    assert "No file changed." not in result.stdout


@pytest.mark.parametrize("form", REPORTS)
@pytest.mark.parametrize("command", [["audit"], ["diff", "--audit", "old"]])
def test_every_format_has_the_warnings_of_the_audit_and_the_download(tmp_path, monkeypatch, command, form):
    def download(requirement):
        logging.getLogger("sdkgen").warning(Problem("no index can be reached", requirement, warning=True))
        return tmp_path / "new"

    for folder in ("old", "new"):
        sdkgen.generate(OLD, tmp_path / folder)
    for path in (tmp_path / "new").rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setattr("sdkgen.sources.download.download", download)

    result = CliRunner().invoke(main, [*command, "pulumi-orchard==1.0.0", "--format", form])

    assert "lines end in CRLF" in html.unescape(result.stdout)
    assert "no index can be reached" in result.stdout
    assert command != ["audit"] or str(tmp_path) not in result.stdout  # a diff names its sides


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize("inner", ["", "pulumi_orchard"])
def test_an_unexplained_line_is_printed_once(tmp_path, form, inner):
    for folder in ("old", "new"):
        sdkgen.generate(OLD, tmp_path / folder)
    path = tmp_path / "new/pulumi_orchard/tree.py"
    path.write_bytes(path.read_bytes().replace(EDIT, b"        print('new')\n" + EDIT, 1))

    report = run(tmp_path / "old" / inner, tmp_path / "new" / inner, "--audit", "--format", form).stdout

    assert report.count("print('new')") == 1
