"""The reports, options and exit statuses of `sdkgen upgrade`."""

import json
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from support.archives import write_folder
from support.providers import run, snapshot

STACK = "config:\n  acme:zone: a\n  acme:region: b\n"


@pytest.fixture
def upgrade(project):
    files = {"requirements.txt": "pulumi-acme==1.0.0\n", "Pulumi.dev.yaml": STACK}
    write_folder(project, files | {"lib/old.py": "if 1:\n\t'数'; from pulumi_acme import Crate\nCrate\n"})
    return lambda *arguments: run("upgrade", *arguments)


def test_text(upgrade):
    done = upgrade()
    lines = done.stdout.splitlines()
    assert done.exit_code == 1
    assert lines[0] == "pulumi-acme 1.0.0 (requirements.txt) → 2.0.0 (the newest release)"
    start = next(place for place, line in enumerate(lines) if line.startswith("lib/old.py:2:31: crashes: "))
    assert lines[start + 1 : start + 3] == [
        "  2 |     '数'; from pulumi_acme import Crate",
        "    |                                   ^^^^^",
    ]
    assert start < lines.index("Pulumi.dev.yaml:3:3: none: `acme:region` is deprecated [property-deprecated]")
    assert lines[-2:] == ["2 breaking findings (2 crashes) in 4 files; 1 warning.", "`--fix` fixes 1."]


def test_fix_says_what_is_left_and_what_to_install(upgrade):
    done = upgrade("--fix")
    fixed, left = done.stdout.split("Left for you:")
    assert (done.exit_code, "Pulumi.dev.yaml:2:3" in fixed, "lib/old.py" in left) == (1, True, True)
    assert left.endswith("version in requirements.txt.\nTo install: pip install pulumi-acme==2.0.0\n")


def test_json(upgrade):
    (report,) = [json.loads(upgrade("--fix", "--format", "json").stdout)]
    assert report["packages"][0].items() >= {"name": "pulumi-acme", "old": "1.0.0", "new": "2.0.0"}.items()
    keys = ("file", "line", "column", "rule", "severity", "effect", "message", "fix")
    assert all(finding.keys() >= set(keys) for finding in report["findings"])
    assert report["findings"][-1]["fix"] == {
        "summary": "wrap the value in a list",
        "safe": True,
        "applied": True,
    }
    assert (report["format_version"], report["unfollowed"]) == (1, [])


def test_diff_is_a_patch_and_writes_nothing(upgrade, project):
    before = snapshot(project)
    done = upgrade("--diff", "--fix")
    assert (done.exit_code, snapshot(project)) == (1, before)
    subprocess.run(["git", "apply"], input=done.stdout_bytes, check=True)
    assert (project / "Pulumi.dev.yaml").read_text() == STACK.replace(" a\n", " [a]\n")


def test_github(upgrade, project, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.parent))
    (project / "lib/old.py").rename(project / "a,b%\n::error::c.py")
    lines = upgrade("--format", "github").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::error", "::warning", "::notice"]
    assert lines[1].startswith(
        "::error file=project/a%2Cb%25%0A%3A%3Aerror%3A%3Ac.py,line=2,col=31,endColumn=36,"
    )
    assert lines[0].endswith("::`acme:zone` is now a list%0Afix: wrap the value in a list")


def test_a_programs_text_stays_text(upgrade, project):
    (project / "<b>.py").write_text("from pulumi_acme import Crate  # `` <img src=x> [a](b) @all \x1b[2J\n")
    assert "\x1b" not in upgrade().stdout
    page = MarkdownIt().render(upgrade("--format", "markdown").stdout)
    assert "&lt;img src=x&gt; [a](b) @all" in page
    assert not any(markup in page for markup in ("<img", "<a ", "<b>", "\x1b"))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--ignore", "lib", "--ignore", "single-became-list"], 0),
        (["--ignore", "./lib/old.py", "--ignore", "single-became-list:Pulumi.*.yaml"], 0),
        (["--ignore", "*.py", "--ignore", "single-became-list:lib"], 1),
        (["--ignore", "lib", "--fix"], 0),
        (["--ignore", "lib", "--fix", "--fail-on", "any"], 1),
        (["--fail-on", "deploys,types"], 0),
        (["--fail-on", "none"], 1),
        (["--fail-on", "crash"], 2),
        (["--ignore", "single-became-lists"], 2),
        (["--ignore", "pulumi_acme.Crate"], 2),
        (["--unsafe"], 2),
        (["nowhere"], 2),
        (["--to", "lib"], 2),
    ],
)
def test_exit_status(upgrade, arguments, status):
    assert upgrade(*arguments).exit_code == status


def test_an_ignored_finding_is_not_fixed(upgrade, project):
    upgrade("--fix", "--ignore", "Pulumi.dev.yaml")
    assert (project / "Pulumi.dev.yaml").read_text() == STACK


def test_a_file_that_does_not_parse_is_named_in_every_format(upgrade, project):
    (project / "broken.py").write_text("def (:\n")
    for form in ("text", "json", "markdown", "github"):
        assert "broken.py" in upgrade("--format", form).stdout


@pytest.mark.parametrize("name", ["__main__.py", "requirements.txt", "Pulumi.dev.yaml", "Pulumi.yaml"])
def test_the_report_never_replaces_an_input(upgrade, project, name):
    before = snapshot(project)
    assert (upgrade("--fix", "-o", name).exit_code, snapshot(project)) == (2, before)


def test_a_report_in_the_project_can_be_written_again(upgrade, project):
    assert [upgrade("-o", "report.json").exit_code for _ in range(2)] == [1, 1]
    assert json.loads((project / "report.json").read_text())["findings"]


def test_finding_imports_only_what_it_runs(project, sides):
    program = "import sys, sdkgen.cli; sdkgen.cli.main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", program, "upgrade", "--from", sides["old"], "--to", sides["new"]]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "sdkgen.upgrading.analysis" in loaded
    assert {
        "jinja2",
        "libcst",
        "pygit2",
        "jsonschema",
        "yaml",
        "unearth",
        "packaging.requirements",
    }.isdisjoint(loaded)
