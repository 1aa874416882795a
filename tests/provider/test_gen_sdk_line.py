"""A line that was written for `pulumi package gen-sdk`."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support.corpus import ROOT
from support.engine import offline_environment
from support.examples import SCHEMAS
from support.providers import run, snapshot, write_schema

import sdkgen

COMPONENT = Path(__file__).with_name("cases") / "component.json"


def executable(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("--language python --out gen", "gen/python"),
        ("--language=python -o gen/", "gen/python"),
        ("--language python", "sdk/python"),
        ("--out gen", "gen/python"),
        ("--language python -o gen/python", "gen/python"),
        ("-o gen", "gen"),
    ],
)
def test_the_folder_is_gen_sdks(line, folder):
    assert run("generate", COMPONENT, "--version", "v1.2.3", *line.split()).exit_code == 0
    assert [path.parent for path in Path().rglob("pulumi_web")] == [Path(folder)]


def test_overlays_are_under_python_also_in_the_settings():
    for name in ("extra/python/tools.py", "extra/nodejs/tools.py"):
        executable(Path(name), f"WHERE = {name!r}\n")
    write_schema(Path("schema.json"))
    assert run("generate", "schema.json", "--out", "a", "--overlays", "extra").exit_code == 0
    assert "extra/python" in Path("a/python/pulumi_acme/tools.py").read_text()

    Path("sdkgen.toml").write_text(
        'schema = "schema.json"\nlanguage = "python"\nout = "b"\noverlays = "extra"'
    )
    assert [run(*line).exit_code for line in (["generate"], ["check"], ["generate", "-o", "c"])] == [0, 0, 0]
    assert snapshot(Path("a/python")) == snapshot(Path("b/python")) == snapshot(Path("c"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--language nodejs", "only python, not 'nodejs'"),
        ("--language all --out sdk", "only python"),
        ("--out a -o b", "not both"),
        ("-o a --overlay b --overlays c", "not both"),
        ("sdk -o a", "takes parameters"),
    ],
)
def test_what_cannot_be_meant_writes_nothing(line, cause):
    result = run("generate", COMPONENT, *line.split())
    assert (result.exit_code, os.listdir()) == (2, [])
    assert cause in result.stderr


@pytest.mark.parametrize("dialect", [[], ["--dialect", "3.220"]])
def test_a_local_sdk_has_its_version_and_check_detects_it(dialect):
    run("generate", COMPONENT, "-o", "sdk", "--local", *dialect)
    assert 'VERSION = "0.3.0"' in Path("sdk/setup.py").read_text()
    assert json.loads(Path("sdk/pulumi_web/pulumi-plugin.json").read_text())["version"] == "0.3.0"

    checked = run("check", COMPONENT, "sdk")
    assert checked.exit_code == 0 and "Detected: --local" in checked.stdout
    assert run("check", COMPONENT, "sdk", "--no-local").exit_code == 1
    assert sdkgen.diff("sdk", COMPONENT).files == []
    assert sdkgen.audit("sdk", schema=COMPONENT).clean
    Path("sdk/pulumi_web/site.py").unlink()
    assert run(*sdkgen.check(COMPONENT, "sdk").mend[1:]).exit_code == 0
    assert sdkgen.check(COMPONENT, "sdk", local=True).ok


def test_settings_say_whether_it_is_local():
    settings = f"schema = {json.dumps(str(COMPONENT))}\noutput = 'sdk'\n"
    Path("sdkgen.toml").write_text(settings + "local = true")
    assert (run("generate").exit_code, run("check").exit_code) == (0, 0)
    Path("sdkgen.toml").write_text(settings)
    assert run("check").exit_code == 1


def test_local_needs_a_version():
    with pytest.raises(sdkgen.SdkgenError, match="--local needs a version"):
        sdkgen.generate(write_schema(Path("schema.json")), "sdk", local=True)


@pytest.fixture
def pulumi_calls(tmp_path, monkeypatch):
    """A `pulumi` that notes its arguments and prints the schema."""
    script = f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\ncat {shlex.quote(str(COMPONENT))}\n'
    monkeypatch.setenv("PATH", f"{executable(tmp_path / 'tools/pulumi', script).parent}:{os.environ['PATH']}")
    (tmp_path / "calls").touch()
    return lambda: (tmp_path / "calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("source", "file", "content"),
    [
        ("pulumi-resource-web", "pulumi-resource-web", "\x7fELF"),
        ("bin/provider", "bin/provider", "#!/bin/sh\n"),
        ("plugin", "plugin/PulumiPlugin.yaml", "runtime: python\n"),
        ("web", "web/pulumi-resource-web", "\x7fELF"),
    ],
)
def test_only_three_commands_ask_a_provider_for_its_schema(tmp_path, pulumi_calls, source, file, content):
    executable(Path(file), content)
    for line in (["generate", source, "one", "-o", "sdk"], ["check", source, "sdk"], ["validate", source]):
        assert run(*line).exit_code == 0
    asked = f"package get-schema -- {tmp_path / source}"
    assert pulumi_calls() == [f"{asked} one", asked, asked]

    run("diff", source, "sdk"), run("audit", "sdk", "--schema", source), run("extract", source)
    run("validate", SCHEMAS["farmstand"], "--ref", source)
    assert len(pulumi_calls()) == 3


def test_an_executable_schema_is_only_read(pulumi_calls):
    for name in ("pulumi-resource-web", "pulumi-resource-web.json"):
        assert sdkgen.validate(executable(Path(name), COMPONENT.read_text())).ok
    assert pulumi_calls() == []


def test_what_stops_the_asking_is_named(tmp_path, monkeypatch):
    executable(Path("provider"), "\x7fELF")
    monkeypatch.setenv("PATH", str(tmp_path / "tools"))
    assert "`pulumi`, which is not on PATH" in run("generate", "provider", "-o", "sdk").stderr
    executable(tmp_path / "tools/pulumi", "#!/bin/sh\necho 'error: no handshake' >&2; exit 255\n")
    result = run("validate", "provider")
    assert result.exit_code == 2 and "no handshake" in result.stderr
    assert "a program, not a schema" in run("diff", "provider", COMPONENT).stderr


@pytest.mark.engine
@pytest.mark.parametrize("source", ["./orchard/pulumi-resource-orchard", "./orchard"])
def test_the_same_line_gives_the_same_files_from_a_real_provider(tmp_path, monkeypatch, source):
    for name, value in offline_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    provider = shlex.join([sys.executable, str(ROOT / "tests/project/orchard_provider.py")])
    executable(Path("orchard/pulumi-resource-orchard"), f'#!/bin/sh\nexec {provider} "$@"\n')
    executable(Path("extra/python/tools.py"), "SPADES = 2\n")
    line = [source, "--language", "python", "--overlays", "extra", "--version", "2.0.0", "--out"]

    subprocess.run(["pulumi", "package", "gen-sdk", *line, "theirs"], check=True)
    assert run("generate", *line, "ours").exit_code == 0
    theirs, ours = ({path.relative_to(top) for path in Path(top).rglob("*.py")} for top in ("theirs", "ours"))
    assert ours == theirs
    assert run("check", source, "ours/python").exit_code == run("validate", source).exit_code == 0
    assert sdkgen.check(SCHEMAS["orchard-2.0.0"], "ours/python").ok
