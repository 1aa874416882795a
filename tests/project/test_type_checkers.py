"""The example SDKs pass mypy and pyright, and both reject a program that misuses them."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from support.running import write_tree
from support.sdks import STRING, finely_split, from_parts, object_of, ref

from sdkgen.tree import open_tree

pytestmark = pytest.mark.typecheck

IMPORTS = """\
import hedge_row_almanac as almanac
import pulumi
import pulumi_farmstand as farmstand
import pulumi_orchard as orchard
"""
RIGHT = """\
tree = orchard.Tree("a", variety=orchard.Variety.GALA, location={"field": "east", "row_number": 1})
orchard.Tree("b", orchard.TreeArgs(variety=tree.variety, location=orchard.LocationArgs(field=tree.id)))
orchard.irrigation.Sprinkler("c", tree_id=tree.id, interval=12, window=[{"start": "06:00", "minutes": 5}])
height: pulumi.Output[int] = tree.height_cm
kilograms: float = orchard.get_harvest(field="east").kilograms
region: str = orchard.config.region
verify: bool = orchard.config.verify_tls
stand = farmstand.Stand("d", trees=[tree], payment={"kind": "cash"}, staffed=True)
price: pulumi.Output[float] = stand.quote(kilograms=2)
is_open: bool = stand.is_open()
almanac.Station("e", sensor_list=[{"kind": "rain"}])
degrees: float = almanac.to_fahrenheit(100)
"""
WRONG = """\
orchard.Beehive("misspelt", feild="east")
orchard.Beehive("mistyped", field="east", frames="ten")
orchard.Tree("no such key", variety=orchard.Variety.GALA, location={"field": "east", "row": 1})
orchard.Tree("no such member", variety=orchard.Variety.RED_DELICIOUS)
orchard.LocationArgs(row_number=1)
orchard.get_harvest(field=3)
orchard.get_harvest(field="east").kilos
name: pulumi.Output[str] = orchard.Beehive("wrong output", field="east").frames
farmstand.Stand("not plain", trees=[], staffed=pulumi.Output.from_input(True))
almanac.records.v1.get_extremes(station="hill")
"""
# Statements in function bodies that keep upstream's bytes. They work, and a checker cannot see why.
UNTYPED_PLUMBING = r"__args__(\[.*\])? = .*|__props__,|__props__\.__dict__.*Output\.(secret|from_input)\(.*"


def mypy(folder):
    command = [sys.executable, "-m", "mypy", "--config-file=", "--python-version=3.10", "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    found = re.findall(r"^(.+?):(\d+): error: (.*)", done.stdout, re.MULTILINE)
    return [(path, int(line), message) for path, line, message in found]


def pyright(folder):
    command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable, "."]
    offline = os.environ | {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}  # or it looks for a newer release
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=offline)
    return [
        (os.path.relpath(found["file"], folder), found["range"]["start"]["line"] + 1, found["message"])
        for found in json.loads(done.stdout)["generalDiagnostics"]
        if found["severity"] == "error"
    ]


def faults_of_the_sdks(errors, folder):
    def source(path, line):
        return (folder / path).read_text().splitlines()[line - 1].strip()

    return [
        (path, line, message)
        for path, line, message in errors
        if path != "wrong.py" and not re.fullmatch(UNTYPED_PLUMBING, source(path, line))
    ]


def copy_packages(projects, folder):
    for project in projects:
        (marker,) = project.glob("*/py.typed")
        shutil.copytree(marker.parent, folder / marker.parent.name)


@pytest.mark.parametrize("is_lazy", [False, True])
@pytest.mark.parametrize("checker", [mypy, pyright])
def test_only_the_wrong_lines_are_reported(checker, is_lazy, sdks, tmp_path, tmp_path_factory):
    projects = [sdks[name] for name in ("orchard-2.0.0", "farmstand", "almanac")]
    if is_lazy:
        projects = [
            write_tree(finely_split(open_tree(each)), tmp_path_factory.mktemp("lazy")) for each in projects
        ]
    copy_packages(projects, tmp_path)
    (tmp_path / "right.py").write_text(IMPORTS + RIGHT)
    (tmp_path / "wrong.py").write_text(IMPORTS + WRONG)
    errors = checker(tmp_path)
    assert faults_of_the_sdks(errors, tmp_path) == []
    lines = (IMPORTS + WRONG).splitlines()
    assert {lines[line - 1] for path, line, _ in errors if path == "wrong.py"} == set(WRONG.splitlines())


MIXED = """\
import pulumi
import pulumi_kiln as sdk

later: pulumi.Output[str] = pulumi.Output.concat("a", "b")
sdk.Oven("a", sdk.OvenArgs(outer={"inner": {"tag_name": "x"}}))
sdk.Oven("b", outer=sdk.OuterArgs(inner={"tag_name": later}, more=[{}, sdk.InnerArgs()]))
oven = sdk.Oven("c", outer={"inner": sdk.InnerArgs(tag_name="x"), "more": [sdk.InnerArgs()]})
oven.fire(outer={"inner": sdk.InnerArgs()})
sdk.OuterArgs().inner = {"tag_name": "x"}
sdk.find_oven(filters=[FILTER(by={"name": "a"}), {"by": TEST(name="a")}])
sdk.find_oven_output(filters=[{"by": {"name": later}, "values": [later]}], names=[later])
sdk.find_oven_output(filters=[FILTER(by=TEST(name=later))], outer={"inner": {"tag_name": later}})
plain: FILTERDict = {"by": {"name": "a"}}
sdk.find_oven_output(filters=[plain])
name: str = TEST(name="a").name
read: pulumi.Input[sdk.InnerArgs | None] = sdk.OuterArgs().inner
sdk.find_oven(filters=[{"by": {"name": later}}])  # wrong
sdk.find_oven_output(filters=[{"by": {"name": 1}}])  # wrong
sdk.find_oven_output(filters=[{"by": {"nme": later}}])  # wrong
sdk.OuterArgs(inner={"tag": "x"})  # wrong
"""


@pytest.mark.parametrize("compatibility", ["", "tfbridge20"])
@pytest.mark.parametrize("checker", [mypy, pyright])
def test_classes_dicts_and_outputs_mix(checker, compatibility, tmp_path):
    def named(name):
        return ref(f"kiln:index:{name}")

    def list_of(items):
        return {"type": "array", "items": items}

    outer, result = {"outer": named("Outer")}, object_of(found=STRING)
    types = {
        "Inner": object_of(tagName=STRING),
        "Outer": object_of(inner=named("Inner"), more=list_of(named("Inner"))),
        "Test": object_of(name=STRING) | {"required": ["name"]},
        "Filter": object_of(by=named("Test"), values=list_of(STRING)),
    }
    sdk = from_parts(
        name="kiln",
        language={"python": {"compatibility": compatibility}},
        types={f"kiln:index:{name}": spec for name, spec in types.items()},
        resources={
            "kiln:index:Oven": {"inputProperties": outer, "methods": {"fire": "kiln:index:Oven/fire"}}
        },
        functions={
            "kiln:index:Oven/fire": {
                "inputs": object_of(__self__=ref("kiln:index:Oven", "resources"), **outer)
            },
            "kiln:index:findOven": {
                "inputs": object_of(filters=list_of(named("Filter")), names=list_of(STRING), **outer),
                "outputs": result,
            },
        },
    )
    write_tree({path: sdk[path] for path in sdk if path.startswith("pulumi_kiln/")}, tmp_path)
    suffix = "Args" if compatibility else ""
    program = MIXED.replace("FILTER", f"sdk.Filter{suffix}").replace("TEST", f"sdk.Test{suffix}")
    (tmp_path / "wrong.py").write_text(program)
    errors, lines = checker(tmp_path), program.splitlines()
    assert faults_of_the_sdks(errors, tmp_path) == []
    reported = {lines[line - 1] for path, line, _ in errors if path == "wrong.py"}
    assert reported == {line for line in lines if line.endswith("# wrong")}


@pytest.mark.parametrize("checker", [mypy, pyright])
def test_the_older_orchard_passes(checker, sdks, tmp_path):
    copy_packages([sdks["orchard-1.0.0"]], tmp_path)
    assert faults_of_the_sdks(checker(tmp_path), tmp_path) == []
