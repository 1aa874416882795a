"""`diff --api --fail-on breaking`, from the main branch or the last release to the schema."""

import json
import subprocess
from pathlib import Path

import pytest
from support import corpus
from support.providers import run, write_schema

import sdkgen

SCHEMA = Path("provider/schema.json")
GATE = ["--api", "--fail-on", "breaking"]


@pytest.fixture(autouse=True)
def schema(in_scratch):
    SCHEMA.parent.mkdir()
    write_schema(SCHEMA)


def assert_gates(old):
    assert run("diff", old, SCHEMA, *GATE).exit_code == 0
    write_schema(SCHEMA, "index:Box", "net/v1:Rule", "index:Crate")
    assert run("diff", old, SCHEMA, *GATE).exit_code == 0
    write_schema(SCHEMA, "net/v1:Rule")
    result = run("diff", old, SCHEMA, *GATE)
    assert result.exit_code == 1 and "Box" in result.stdout and "generator" not in result.stdout


def test_against_the_main_branch():
    commit = "-c user.name=a -c user.email=a@example.com commit -qm first"
    for command in ("init -q", "add .", commit, "update-ref refs/remotes/origin/main HEAD"):
        subprocess.run(["git", *command.split()], check=True)
    assert_gates(f"origin/main:{SCHEMA}")


@pytest.mark.parametrize("kind", ["wheel", "sdist"])
@pytest.mark.parametrize("dialect", [None, "3.150"])
def test_against_the_latest_release_with_its_overlays(index, kind, dialect):
    Path("extra").mkdir()
    Path("extra/tools.py").write_text("def dig():\n    pass\n")
    sdkgen.generate(SCHEMA, index, version="1.1.0", dialect=dialect, overlay="extra", **{kind: True})
    sdkgen.generate(write_schema(Path("old.json"), "index:Gone"), index, version="1.0.0", wheel=True)
    assert "tools.py" in sdkgen.diff("pulumi-acme==latest", SCHEMA).caveats[0]
    assert "pulumi_acme/tools.py" in [file.path for file in sdkgen.diff(SCHEMA, "pulumi-acme==latest").files]
    assert_gates("pulumi-acme==latest")


@pytest.mark.parametrize(("floor", "cause"), [("3.0.0", "older than 3.143"), ("3.165.0", "newer than this")])
def test_every_report_says_when_the_generator_may_be_the_cause(floor, cause):
    sdkgen.generate(SCHEMA, "sdk", dialect="3.220", tool_name="pulumi-language-python")
    Path("sdk/pulumi_acme/_utilities.py").write_text("import another_time\n")
    project = Path("sdk/pyproject.toml")
    project.write_text(project.read_text().replace("pulumi>=3.165.0", f"pulumi>={floor}"))
    for form in ("text", "markdown", "html", "json", "patch"):
        result = run("diff", "sdk", SCHEMA, "--api", "--format", form)
        assert cause in (result.stderr if form == "patch" else result.stdout)
    assert sdkgen.diff("sdk", "sdk").caveats == []


@pytest.mark.conformance
def test_against_published_releases():
    schema = corpus.CORPUS / "schemas/tls-5.1.1.json"
    same, old = (
        json.loads(run("diff", f"pulumi-tls=={version}", schema, "--api", "--format", "json").stdout)
        for version in ("5.1.1", "4.4.0")  # the second has no wheel
    )
    assert (same["findings"], same["caveats"]) == ([], [])
    assert old["findings"] and "older than 3.143" in old["caveats"][0]
