"""The manual's commands run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.corpus import ROOT

from sdkgen.cli import COMMANDS
from sdkgen.dialects import TRAITS

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MAIN_JOB, TEST_COMMAND = re.findall(r"```sh\n(.*)\n```", README)
TABLE_COMMANDS = re.findall(r"\| `sdkgen (.*)` \|", README)


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "schemas", tmp_path / "schemas")
    return tmp_path


def sdkgen(*arguments, **how):
    command = [sys.executable, "-m", "sdkgen", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **how)


def test_the_main_job_runs(clone):
    """All of it but the installation, which `nox -s install` proves."""
    _, after_install = MAIN_JOB.split("pip install -q . && ")
    script = after_install.replace(".venv/bin/sdkgen", shlex.join([sys.executable, "-m", "sdkgen"]))
    printed = subprocess.run(
        ["sh", "-c", script], cwd=clone, capture_output=True, encoding="utf-8", check=True
    )
    assert "Scarecrow" in printed.stdout
    assert "Files changed" in printed.stdout


def test_ci_runs_the_test_command():
    assert TEST_COMMAND in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize("downloads", [False, pytest.param(True, marks=pytest.mark.conformance)])
def test_the_table_of_commands_runs(clone, downloads):
    shutil.copy(clone / "schemas/examples/orchard-2.0.0.json", clone / "schema.json")
    for name, version in (("old", "1.0.0"), ("new", "2.0.0")):
        sdkgen("generate", f"schemas/examples/orchard-{version}.json", "-o", name, "--wheel", cwd=clone)
        next((clone / name).glob("*.whl")).rename(clone / f"{name}.whl")
    program = "import pulumi_random" if downloads else "import pulumi_orchard"
    (clone / "__main__.py").write_text(program)
    commands = [command for command in TABLE_COMMANDS if ("==" in command) == downloads]
    assert commands
    for command in commands:
        for form in (re.sub(r"\[.*\]", "", command), re.sub(r"[][]", "", command)):
            done = sdkgen(*form.split(), cwd=clone)
            assert done.returncode == 0, done.stdout + done.stderr


def test_the_python_example_runs(clone):
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text())[1]
    printed = subprocess.run(
        [sys.executable, "-c", example], cwd=clone, capture_output=True, text=True, check=True
    )
    assert "breaking pulumi_orchard.Scarecrow" in printed.stdout


def test_the_examples_with_the_orchard_print_what_they_show(clone):
    pages = "".join(
        (ROOT / "docs" / name).read_text("utf-8") for name in ("generating.md", "output-folder.md")
    )
    examples = re.findall(r"(?s)```console\n\$ sdkgen (.*?)\n(.*?)```", pages)
    assert len(examples) == 3
    for command, shown in examples:
        assert sdkgen(*command.split(), cwd=clone).stdout.replace(os.sep, "/") == shown


@pytest.mark.parametrize(
    ("command", "page"),
    [
        ("generate", "generating.md"),
        ("diff", "diffs.md"),
        ("upgrade", "upgrade.md"),
        ("slim", "slim.md"),
        ("rewrite", "rewrite.md"),
        ("extract", "extract-and-audit.md"),
        ("audit", "extract-and-audit.md"),
        ("validate", "schemas.md"),
    ],
)
def test_a_commands_page_has_all_of_its_options(command, page):
    options = re.findall(r"(?m)^  (-o|(?:-\w, )?--[\w-]+)", sdkgen(command, "--help").stdout)
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    names = {option.rpartition(" ")[2] for option in options} - {"--help"}
    assert names
    assert [name for name in sorted(names) if not re.search(rf"[` ]{name}\b", text)] == []


def test_the_shell_completes_commands():
    asked = {"_SDKGEN_COMPLETE": "bash_complete", "COMP_WORDS": "sdkgen ", "COMP_CWORD": "1"}
    assert sdkgen(env=os.environ | asked).stdout.split() == [f"plain,{command}" for command in COMMANDS]


def test_help_imports_nothing_heavy():
    program = (
        "import sys, sdkgen.cli; sdkgen.cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "click" in loaded
    assert {"jinja2", "msgspec", "libcst", "pygit2", "jsonschema", "deepdiff", "yaml"}.isdisjoint(loaded)


def test_the_dialects_page_lists_every_trait():
    page = (ROOT / "docs/dialects.md").read_text(encoding="utf-8")
    for trait in TRAITS.values():
        assert re.search(
            rf"\| 3\.{trait.since}\b.*{re.escape(trait.summary[1:])} \| {'yes' * trait.cosmetic} \|", page
        )


def test_the_readme_lists_every_page():
    assert {page.name for page in PAGES[1:]} == set(re.findall(r"(?m)^\| \[.*\]\(docs/(.*\.md)\)", README))


def test_the_architecture_page_has_the_layers_that_are_checked():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    packages = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("\n## ")[1]
    rows = [set(re.findall(r"`(\w+)`", cell)) for cell in re.findall(r"(?m)^\| (`.*?) \|", packages)]
    assert rows == [set(layer.split(" | ")) for layer in contract["layers"]]


def anchors(page: Path):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor
