"""`-o` never replaces what the command reads."""

import os
import shutil
from pathlib import Path

import pytest
from support.providers import run, snapshot, write_schema

import sdkgen


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schema = write_schema(tmp_path / "schema.json")
    sdkgen.generate(schema, "sdk")
    shutil.copy(sdkgen.generate(schema, ".", wheel=True).path.rename("a.whl"), "b.whl")
    os.symlink("b.whl", "link")
    os.link("b.whl", "hard")
    os.symlink("sdk", "folder-link")
    os.link("sdk/pulumi_acme/box.py", "hard-box")
    Path("sdkgen.toml").write_text("# Settings\n")
    Path("other.toml").write_text("# Settings\n")


@pytest.mark.parametrize(
    "command",
    [
        *(f"diff a.whl b.whl -o {name}" for name in ("a.whl", "b.whl", "./sdk/../b.whl", "link", "hard")),
        *(f"diff a.whl sdk -o {name}" for name in ("sdk/README.md", "folder-link/README.md", "hard-box")),
        "diff a.whl link -o b.whl",
        "diff a.whl schema.json -o schema.json",
        "diff a.whl b.whl --ref schema.json -o schema.json",
        "diff a.whl b.whl --api -o sdkgen.toml",
        "diff a.whl b.whl --api --config other.toml -o other.toml",
        "audit a.whl -o a.whl",
        "audit sdk -o sdk/README.md",
        "audit a.whl --schema schema.json -o schema.json",
        "audit a.whl --ref . -o schema.json",
        "extract a.whl -o a.whl --force",
        "extract sdk -o sdk/pulumi_acme/pulumi-plugin.json --force",
        "extract a.whl --ref schema.json -o schema.json --force",
    ],
)
def test_an_input_is_refused(tmp_path, command):
    before = snapshot(tmp_path)
    result = run(*command.split())
    assert (result.exit_code, "would replace" in result.stderr, snapshot(tmp_path)) == (2, True, before)


def test_an_earlier_report_is_replaced():
    Path("report.txt").write_text("Earlier.")
    assert run("audit", "sdk", "-o", "report.txt").exit_code == 0
    assert Path("report.txt").read_text() == run("audit", "sdk").stdout


def test_extract_replaces_other_content_only_by_force():
    real = Path("schema.json").read_bytes()
    result = run("extract", "a.whl", "-o", "schema.json")
    assert (result.exit_code, "--force" in result.stderr, Path("schema.json").read_bytes()) == (2, True, real)
    assert run("extract", "a.whl", "-o", "schema.json", "--force").exit_code == 0
    assert Path("schema.json").read_text() == run("extract", "a.whl").stdout
    assert run("extract", "a.whl", "-o", "schema.json").exit_code == 0
