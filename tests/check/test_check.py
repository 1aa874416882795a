import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from support import corpus
from support.archives import write_wheel
from support.providers import run, snapshot, write_schema

import sdkgen
from sdkgen.sources import open_source

UPSTREAM = {"dialect": "3.185", "tool_name": "pulumi-language-python", "version": "1.2.0-alpha.7"}


@pytest.fixture(autouse=True)
def schema(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_schema(tmp_path / "schema.json")


def generated(**options):
    return sdkgen.generate("schema.json", "my sdk", **options).path


def drift(sdk, **options):
    return {entry.path: entry.status for entry in sdkgen.check("schema.json", sdk, **options).drift}


@pytest.mark.parametrize("wheel", [False, True])
@pytest.mark.parametrize(
    "options",
    [{}, {"tool_name": "mine"}, {"dialect": "3.240"}, {"dialect": "3.148", "tool_name": "sdkgen"}, UPSTREAM],
    ids=str,
)
def test_options_are_detected(options, wheel):
    result = sdkgen.check("schema.json", generated(wheel=wheel, **options))
    assert result.drift == []
    assert result.detected.get("--version") == options.get("version")
    assert result.detected.get("--tool-name", "sdkgen") == options.get("tool_name", "sdkgen")
    assert ("--dialect" in result.detected) == ("dialect" in options)


@pytest.mark.parametrize("options", [{}, UPSTREAM], ids=["own", "dialect"])
def test_drift_is_listed_and_the_printed_command_mends_it(schema, options):
    write_schema(schema, "index:Box", "net/v1:Rule", "index:Gone")
    sdk = generated(**options)
    write_schema(schema)
    box = sdk / "pulumi_acme/box.py"
    box.write_text(box.read_text().replace("Boxes.", "Crates."))
    (sdk / "pulumi_acme/net/v1/rule.py").unlink()
    (sdk / "pulumi_acme/provider.py").write_text("replaced = True\n")
    before = snapshot(sdk)
    result = run("check", "schema.json", sdk)
    assert (result.exit_code, snapshot(sdk)) == (1, before)
    for line in (
        "edited  pulumi_acme/box.py",
        "stale   pulumi_acme/gone.py",
        "missing pulumi_acme/net/v1/rule.py",
    ):
        assert line in result.stdout
    assert "-        Crates.\n+        Boxes.\n" in result.stdout
    assert run(*shlex.split(result.stdout.splitlines()[-1])[1:]).exit_code == 0
    assert run("check", "schema.json", sdk).exit_code == 0


def test_the_diff_is_bounded_and_safe_on_a_terminal(schema):
    tokens = [f"index:Box{number}" for number in range(30)]
    write_schema(schema, *tokens)
    sdk = generated()
    for path in sdk.glob("*/box*.py"):
        path.write_text(("\x1b[2J" + "x" * 1000 + "\n") * 500)
    output = run("check", schema, sdk, color=True).stdout
    assert output.count("edited") == 30
    assert len(output) < 60_000
    assert "\x1b" not in output


def test_another_release_is_said_in_a_line():
    result = run("check", "schema.json", generated(**UPSTREAM), "--dialect", "3.259")
    assert result.exit_code == 1
    assert "another generator release: --dialect 3.185 matches" in result.stdout
    assert "edited" not in result.stdout


def test_a_real_change_is_not_blamed_on_the_release(schema):
    sdk = generated(**UPSTREAM)
    write_schema(schema, description="New.")
    assert sdkgen.check(schema, sdk, dialect="3.259").matching_dialect is None


def test_a_version_in_the_schema_or_an_option_outranks_the_sdks(schema):
    sdk = generated(version="1.0.0")
    stamped = {"pulumi_acme/pulumi-plugin.json": "edited", "pyproject.toml": "edited"}
    stamped["pulumi_acme/_utilities.py"] = "edited"
    assert drift(sdk, version="2.0.0") == stamped
    write_schema(schema, version="2.0.0")
    assert drift(sdk) == stamped
    assert sdkgen.check(schema, generated()).detected == {}


def test_a_bare_check_fails_where_a_bare_generate_would_change_files(tmp_path):
    generated(dialect="3.185")
    (tmp_path / "sdkgen.toml").write_text('schema = "schema.json"\noutput = "my sdk"\n')
    result = run("check")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "  sdkgen generate")


def test_what_a_checkout_gathers_is_no_drift():
    sdk = generated()
    for path in filter(os.path.isfile, sdk.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    code = (sdk / "pulumi_acme/box.py").read_bytes()
    litter = [
        "go.mod",
        "README.md",
        ".gitignore",
        ".git/HEAD",
        "pulumi_acme/__pycache__/box.pyc",
        "pulumi_acme/mine.py",
    ]
    copies = ["build/lib/pulumi_acme/old.py", ".sdkgen-staging/new/pulumi_acme/box.py"]
    for path in litter + copies:
        (sdk / path).parent.mkdir(parents=True, exist_ok=True)
        (sdk / path).write_bytes(code if path in copies else b"x\n")
    result = run("check", "schema.json", sdk)
    assert result.exit_code == 0, result.stdout
    assert "CRLF" in result.stdout
    assert "pulumi_acme/mine.py" in result.stdout


@pytest.mark.parametrize("place", ["my sdk/pulumi_acme", "."])
def test_the_package_folder_or_a_folder_above_the_project(schema, place):
    generated()
    write_schema(schema, "index:Box", "net/v1:Rule", "index:Crate")
    result = sdkgen.check(schema, place)
    assert [entry.path for entry in result.drift] == ["pulumi_acme/__init__.py", "pulumi_acme/crate.py"]
    assert result.mend[3:] == ["-o", "my sdk"]


def test_an_empty_folder_misses_everything(tmp_path):
    (tmp_path / "empty").mkdir()
    assert set(drift("empty").values()) == {"missing"}
    assert run("check", "schema.json", "absent").exit_code == 2


def test_drift_with_one_cause_names_it(schema):
    sdk = generated(**UPSTREAM)
    support = sdk / "pulumi_acme/_utilities.py"
    support.write_text("".join(support.read_text().splitlines(keepends=True)[:3]))
    for project in [*sdk.glob("setup.py"), *sdk.glob("pyproject.toml")]:
        project.write_text(re.sub(r"pulumi>=[0-9.]+", "pulumi>=3.136.0", project.read_text()))
    assert "its generator is older than 3.143" in run("check", schema, sdk).stdout
    write_schema(schema, name="other", resources={})
    assert (
        "holds the package pulumi_acme, and the schema gives pulumi_other" in run("check", schema, sdk).stdout
    )


def test_only_a_wheel_that_another_tool_built_is_mended_by_force(schema, tmp_path):
    ours = generated(wheel=True)
    files = {path: content for path, content in open_source(ours).items() if ".dist-info" not in path}
    write_schema(schema, description="New.")
    assert sdkgen.check(schema, ours).mend[-1] == "--wheel"
    assert sdkgen.check(schema, write_wheel(tmp_path, files)).mend[-2:] == ["--wheel", "--force"]


def test_arguments_in_the_other_order(schema):
    result = run("check", generated(), schema)
    assert (result.exit_code, "sdkgen check SCHEMA SDK" in result.stderr) == (2, True)


def test_the_printed_command_does_not_drop_detected_overlays(schema, tmp_path):
    (tmp_path / "overlay").mkdir()
    (tmp_path / "overlay/extra.py").write_text("one = 1\n")
    sdk = generated(overlay="overlay")
    before = snapshot(sdk)
    command = sdkgen.check(write_schema(schema, description="New."), sdk).mend[1:]
    assert (run(*command).exit_code, snapshot(sdk)) == (2, before)
    assert run(*(word.replace("OVERLAY_DIR", "overlay") for word in command)).exit_code == 0
    assert drift(sdk, overlay="overlay") == {}


def test_a_renamed_wheel_is_checked_with_its_requirements(schema):
    wheel = generated(wheel=True).rename("download (1)")
    assert drift(wheel) == {}
    write_schema(schema, language={"python": {"pyproject": {"enabled": True}, "requires": {"attrs": ">=20"}}})
    assert [entry.remark for entry in sdkgen.check(schema, wheel).drift] == ["lacks attrs>=20"]
    write_schema(schema, language={"python": {"pyproject": {"enabled": True}, "requires": {"semver": ">=3"}}})
    result = sdkgen.check(schema, wheel)
    assert (result.drift, "semver>=3" in result.warnings[0].message) == ([], True)


def test_overlays_are_detected_or_compared(tmp_path):
    (tmp_path / "overlay").mkdir()
    (tmp_path / "overlay/extra.py").write_text("one = 1\n")
    sdk = generated(overlay="overlay")
    (sdk / "pulumi_acme/extra.py").write_text("two = 2\n")
    result = sdkgen.check("schema.json", sdk)
    assert (result.drift, result.overlays) == ([], ["extra.py"])
    assert drift(sdk, overlay="overlay") == {"pulumi_acme/extra.py": "edited"}


@pytest.mark.parametrize("wheel", [False, True])
def test_spawned_workers_find_the_same(schema, wheel):
    arguments = ["check", str(schema), str(generated(wheel=wheel))]
    write_schema(schema, description="New.")
    program = "import multiprocessing as m; m.set_start_method('spawn'); from sdkgen.cli import main; main()"
    command = [sys.executable, "-c", program, *arguments, "--jobs", "2"]
    spawned = subprocess.run(command, capture_output=True, text=True)
    assert (spawned.returncode, spawned.stdout) == (1, run(*arguments).stdout)


def test_the_pre_commit_hook_fails_on_drift(schema, tmp_path):
    (tmp_path / "sdkgen.toml").write_text('schema = "schema.json"\noutput = "my sdk"\n')
    hooks = {
        hook["id"]: hook for hook in yaml.safe_load((corpus.ROOT / ".pre-commit-hooks.yaml").read_text())
    }
    command = shlex.split(hooks["sdkgen-check"]["entry"])[1:]
    generated()
    assert run(*command).exit_code == 0
    write_schema(schema, description="New.")
    assert run(*command).exit_code == 1
