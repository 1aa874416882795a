"""action.yml's shell steps, run as GitHub runs them, with a `gh` that only takes notes."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.corpus import ROOT
from support.providers import run, write_schema

import sdkgen

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
GH = """\
#!/bin/sh
echo "$@" >> "$RUNNER_TEMP/gh"
case "$*" in
  *--jq*) printf '%s' "$EARLIER_COMMENTS" ;;
  *) for last; do :; done; cp "${last#body=@}" "$RUNNER_TEMP/body"; exit "${GH_STATUS:-0}" ;;
esac
"""


def git(line):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *line.split()], check=True)


class Runner:
    def __init__(self, temp):
        self.temp = temp
        scripts = {"gh": GH, "sdkgen": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m sdkgen "$@"\n'}
        (temp / "bin").mkdir(parents=True)
        for name, script in scripts.items():
            (temp / "bin" / name).write_text(script)
            (temp / "bin" / name).chmod(0o755)
        self.context = {
            **{f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()},
            "steps.python.outputs.python-path": sys.executable,
            "steps.install.outputs.sdkgen": str(temp / "bin/sdkgen"),
            "github.event.pull_request.number": "7",
        }

    def step(self, name, inputs=None, **variables):
        def expanded(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.context[found[1]], text)

        step, output = STEPS[name], self.temp / "output"
        self.context |= {f"inputs.{key}": value for key, value in (inputs or {}).items()}
        output.write_text("")
        environment = {
            **os.environ,
            "PATH": f"{self.temp / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_WORKSPACE": os.getcwd(),
            "GITHUB_REPOSITORY": "acme/provider",
            "GITHUB_BASE_REF": "main",
            **{key: expanded(value) for key, value in step["env"].items()},
            **variables,
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        folder = expanded(step.get("working-directory", "."))
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        for key, _, value in (line.partition("=") for line in output.read_text().splitlines()):
            self.context[f"steps.{name}.outputs.{key}"] = value
        return done


@pytest.fixture
def runner(tmp_path, monkeypatch):
    """In a shallow checkout of a pull request that removes the resource Box, and leaves the SDK as it was."""
    Path("origin/my provider").mkdir(parents=True)
    monkeypatch.chdir("origin/my provider")
    sdkgen.generate(write_schema(Path("schema.json")), "sdk")
    Path("requirements.txt").write_text("pulumi-acme==1.0.0\n")
    Path("Pulumi.yaml").write_text("name: farm\nruntime: python\n")
    Path("__main__.py").write_text("from pulumi_acme import Box\n")
    for line in ("init -q -b main ..", "add .", "commit -qm first", "checkout -qb change"):
        git(line)
    write_schema(Path("schema.json"), "net/v1:Rule")
    Path("requirements.txt").write_text("pulumi-acme==2.0.0\n")
    git("commit -qam second")
    git(f"clone -q --depth=1 {(tmp_path / 'origin').as_uri()} ../../checkout")
    monkeypatch.chdir(tmp_path / "checkout")
    made = Runner(tmp_path / "temp")
    made.context["inputs.working-directory"] = "my provider"
    return made


def test_check(runner):
    done = runner.step("run", {"schema": "schema.json", "sdk": "sdk"})
    assert done.returncode == 1 and "::error file=my provider/sdk/pulumi_acme/box.py," in done.stdout
    assert runner.step("run", {"args": "--exclude box.py\n--exclude __*.py"}).returncode == 0


def test_api_fails_and_keeps_one_comment(runner):
    assert runner.step("run", {"command": "api", "schema": "schema.json"}).returncode == 1
    assert runner.step("comment").returncode == 0
    marker, _, report = (runner.temp / "body").read_text().partition("\n\n")
    assert marker.startswith("<!-- sdkgen ") and "Box" in report
    assert report == (runner.temp / "summary").read_text()

    refused = runner.step("comment", EARLIER_COMMENTS="12\n15", GH_STATUS="1")
    assert refused.returncode == 0 and refused.stdout.startswith("::warning")
    assert re.findall(r"--method (\S+ \S+)", (runner.temp / "gh").read_text()) == [
        "POST repos/acme/provider/issues/7/comments",
        "PATCH repos/acme/provider/issues/comments/12",
    ]
    assert runner.step("run", {"fail-on": "never"}).returncode == 0


def test_upgrade(runner, index):
    for version, revision in (("1.0.0", "main"), ("2.0.0", "change")):
        git(f"-C ../origin checkout -q {revision}")
        sdkgen.generate("../origin/my provider/schema.json", index, version=version, wheel=True)
    shutil.rmtree("my provider/sdk")
    done = runner.step("run", {"command": "upgrade", "lock": "requirements.txt"})
    assert done.returncode == 1 and "::error file=my provider/__main__.py,line=1," in done.stdout
    assert runner.step("run", {"fail-on": "never"}).returncode == 0


@pytest.mark.parametrize(
    "inputs",
    [
        {"command": "generate"},
        {"command": "api"},
        {"command": "api", "schema": "schema.json"},
        {"command": "api", "schema": "schema.json", "against": "absent.json", "fail-on": "never"},
        {"sdk": "sdk"},
    ],
    ids=str,
)
def test_a_step_that_cannot_run_fails_and_has_nothing_to_comment(runner, inputs):
    assert runner.step("run", inputs, GITHUB_BASE_REF="").returncode == 2
    assert "steps.run.outputs.report" not in runner.context


def test_the_manuals_makefile_runs():
    *_, makefile = re.findall(r"(?s)```make\n(.*?)```", (ROOT / "docs/from-gen-sdk.md").read_text())
    Path("provider").mkdir()
    Path("overlays/python").mkdir(parents=True)
    write_schema(Path("provider/schema.json"))
    for line in re.findall(r"\tsdkgen (.*)", makefile):
        assert run(*line.replace("$(VERSION)", "1.4.0").split()).exit_code == 0
    for sdk in ("sdk/python", "dist/pulumi_acme-1.4.0.tar.gz", "dist/pulumi_acme-1.4.0-py3-none-any.whl"):
        assert sdkgen.check("provider/schema.json", sdk).ok


@pytest.mark.action
def test_it_installs_its_own_checkout(runner):
    assert runner.step("install", PYTHONPATH="").returncode == 0
    assert "/sdkgen." in runner.context["steps.install.outputs.sdkgen"]
    assert runner.step("run", {"schema": "schema.json", "sdk": "sdk"}, PYTHONPATH="").returncode == 1


@pytest.mark.action
def test_actionlint_passes_the_action_and_the_manuals_workflows():
    """It reads only workflows, so the action's steps are also given as one."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows = [json.dumps({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})]
    for page in (ROOT / "docs").glob("*.md"):
        for block in re.findall(r"(?s)```yaml\n(.*?)```", page.read_text(encoding="utf-8")):
            if "OWNER/sdkgen@TAG" in block:
                parsed = yaml.load(block.replace("OWNER/sdkgen@TAG", "./"), yaml.BaseLoader)
                whole = {"on": "pull_request", "jobs": {"example": job | {"steps": parsed}}}
                workflows.append(json.dumps(parsed if "jobs" in parsed else whole))
    assert len(workflows) > 2
    git("init -q")
    shutil.copy(ROOT / "action.yml", ".")
    Path(".github/workflows").mkdir(parents=True)
    for number, text in enumerate(workflows):
        Path(f".github/workflows/{number}.yml").write_text(yaml.dump(json.loads(text), width=1000))
    assert shutil.which("shellcheck")  # without it, actionlint passes over the scripts
    subprocess.run(["actionlint"], check=True)
