"""`pulumi up` and `pulumi destroy`, with the real engine, a generated wheel and a small provider."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.engine import offline_environment
from support.examples import SCHEMAS

import sdkgen

pytestmark = pytest.mark.engine

PROGRAM = """\
import pulumi
import pulumi_orchard as orchard

best = orchard.get_harvest(field="east", variety=orchard.Variety.PINK_LADY).best_row
tree = orchard.Tree(
    "oldest",
    variety=orchard.Variety.GRANNY_SMITH,
    location={
        "field": best.field,
        "row_number": best.row_number,
        "soil": {"well_drained": False},
        "shed_code": "under-the-mat",
    },
    gate_code="open-sesame",
)
window = orchard.irrigation.WindowArgs(start="06:00", minutes=5)
daily = orchard.irrigation.Interval.DAILY
orchard.irrigation.Sprinkler("drip", tree_id=tree.id, window=[window], interval=daily)
pulumi.export("height", tree.height_cm)
pulumi.export("drained", tree.location.soil.well_drained)
pulumi.export("code", tree.gate_code)
"""


def install(wheel, site):
    shutil.rmtree(site, ignore_errors=True)
    arguments = ["install", "-q", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments], check=True)


@pytest.fixture
def pulumi(tmp_path):
    """Runs the command in a project whose program is PROGRAM."""
    schema = json.loads(SCHEMAS["orchard-2.0.0"].read_text())
    schema["types"]["orchard:index:Location"]["properties"]["shedCode"] = {"type": "string", "secret": True}
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    wheel = sdkgen.generate(tmp_path / "schema.json", tmp_path, wheel=True).path
    install(wheel, tmp_path / "site")
    project, plugin = tmp_path / "project", tmp_path / "bin" / "pulumi-resource-orchard"
    project.mkdir()
    (project / "Pulumi.yaml").write_text("name: farm\nruntime: python\n")
    (project / "__main__.py").write_text(PROGRAM)
    plugin.parent.mkdir()
    provider = shlex.join([sys.executable, str(Path(__file__).with_name("orchard_provider.py"))])
    plugin.write_text(f'#!/bin/sh\nexec {provider} "$@"\n')
    plugin.chmod(0o755)
    environment = {
        **os.environ,
        **offline_environment(tmp_path),
        "PATH": f"{plugin.parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(tmp_path / "site"),
        "PULUMI_PYTHON_CMD": sys.executable,
        "ORCHARD_JOURNAL": str(tmp_path / "journal"),
    }

    def run(*arguments):
        command = ["pulumi", "--non-interactive", *arguments]
        done = subprocess.run(
            command, cwd=project, env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_swapping_in_a_slim_sdk_changes_nothing(pulumi, tmp_path):
    pulumi("stack", "init", "test")
    pulumi("up", "--yes", "--skip-preview")
    (published,) = tmp_path.glob("*.whl")
    for programs in ([], [tmp_path / "project"]):
        slim = sdkgen.slim(published, tmp_path / "slim", programs=programs, wheel=True)
        assert (slim.kept < slim.modules) == bool(programs)
        install(slim.path, tmp_path / "site")
        steps = json.loads(pulumi("preview", "--expect-no-changes", "--json"))["changeSummary"]
        assert steps == {"same": 3}


def test_up_and_destroy(pulumi, tmp_path):
    pulumi("stack", "init", "test")
    pulumi("up", "--yes", "--skip-preview")
    outputs = json.loads(pulumi("stack", "output", "--json"))
    assert outputs == {"height": 120, "drained": "[secret]", "code": "[secret]"}  # an Output is secret whole
    (state,) = tmp_path.glob("**/.pulumi/stacks/farm/test.json")
    assert "open-sesame" not in state.read_text() and "under-the-mat" not in state.read_text()
    resources = json.loads(state.read_text())["checkpoint"]["latest"]["resources"]
    (location,) = (found["inputs"]["location"] for found in resources if found["type"].endswith(":Tree"))
    assert location["field"] == "east" and "ciphertext" in location["shedCode"]
    pulumi("destroy", "--yes", "--skip-preview")

    tree = {
        "variety": "granny-smith",
        "location": {
            "field": "east",
            "rowNumber": 7,
            "soil": {"wellDrained": False, "acidity": 6.5},
            "shedCode": {"secret": "under-the-mat"},
        },
        "rootstock": "M26",
        "gateCode": {"secret": "open-sesame"},
    }
    sprinkler = {
        "treeId": "oldest-id",
        "window": [{"start": "06:00", "minutes": 5}],
        "interval": 24,
        "litresPerMinute": 2.5,
    }
    assert [json.loads(line) for line in (tmp_path / "journal").read_text().splitlines()] == [
        ["invoke", "orchard:index:getHarvest", {"field": "east", "variety": "pink-lady"}],
        ["create", "orchard:index:Tree", tree],
        ["create", "orchard:irrigation:Sprinkler", sprinkler],
        ["delete", "drip-id", {}],
        ["delete", "oldest-id", {}],
    ]
