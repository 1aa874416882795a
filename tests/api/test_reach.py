"""Breaks that no declaration shows. Each is confirmed by running a program on both versions."""

import pytest
from support.running import run_program, write_tree
from support.sdks import STRING, edited, from_parts, in_and_out, object_of, ref

from sdkgen.api.compare import compare
from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces
from sdkgen.tree import MemoryTree

VENT, HOP = "acme:brew:Vent", "acme:brew:Hop"
SDK = MemoryTree(
    from_parts(
        "3.185",
        resources={"acme:brew:Tank": in_and_out(vent=ref(VENT), hop=ref(HOP))},
        functions={"acme:brew:getTank": {"inputs": object_of(), "outputs": object_of(id=STRING)}},
        types={VENT: object_of(a=STRING, inner=ref(VENT)), HOP: {"type": "string", "enum": [{"value": "a"}]}},
        overlays={"brew/written.py": b"class Kettle: ...\n"},
    )
)
PROGRAM = """
import pulumi_acme as acme
tank = acme.brew.Tank("t", acme.brew.TankArgs(vent=acme.brew.VentArgs(a="a"), hop=acme.brew.Hop.A))
acme.brew.get_tank(), acme.brew.get_tank_output(), acme.brew.Kettle()
result = tank.vent.a
"""


def changed(module, old, new=""):
    return edited(SDK, f"pulumi_acme/{module}.py", old.encode(), new.encode())


def without(module):
    return MemoryTree({path: SDK[path] for path in SDK if path != f"pulumi_acme/{module}.py"})


BREAKS = {
    "a dropped line": (changed("brew/__init__", "from .tank import *"), "export-removed", "brew.Tank"),
    "dropped inputs": (changed("brew/__init__", "from ._inputs import *"), "export-removed", "brew.VentArgs"),
    "dropped enums": (changed("brew/__init__", "from ._enums import *"), "export-removed", "brew.Hop"),
    "a dropped overlay": (changed("brew/__init__", "from .written import *"), "class-removed", "brew.Kettle"),
    "an overlay's __all__": (
        changed("brew/written", "class", "__all__ = []\nclass"),
        "class-removed",
        "brew.Kettle",
    ),
    "an emptied __all__": (changed("brew/tank", "['TankArgs', 'Tank']", "[]"), "export-removed", "brew.Tank"),
    "a lost Args class": (changed("brew/tank", "['TankArgs', ", "["), "export-removed", "brew.TankArgs"),
    "a lost form": (
        changed("brew/get_tank", "    'get_tank_output',\n"),
        "export-removed",
        "brew.get_tank_output",
    ),
    "a lost subpackage": (
        changed("__init__", "brew = _utilities.lazy_import('pulumi_acme.brew')", "pass"),
        "module-unexported",
        "brew",
    ),
    "no utilities": (without("_utilities"), "import-broken", "_utilities"),
    "no overlay file": (without("brew/written"), "import-broken", "brew.written"),
    "a name taken by an overlay": (
        changed("brew/written", "class", "class Tank: ...\nclass"),
        "name-taken-over",
        "brew.Tank",
    ),
    "a name taken by a variable": (
        changed("brew/__init__", "from . import outputs", "from . import outputs\nTank = None"),
        "name-taken-over",
        "brew.Tank",
    ),
    "a lost import": (
        changed("brew/tank", "from ._enums import *"),
        "annotation-unresolved",
        "brew.Tank.hop",
    ),
    "outputs without itself": (
        changed("brew/outputs", "from . import outputs"),
        "annotation-unresolved",
        "brew.outputs.Vent.inner",
    ),
    "a wrong name": (
        changed("brew/tank", "'outputs.Vent'", "'outputs.Flue'"),
        "annotation-unresolved",
        "brew.Tank.vent",
    ),
}


def test_the_program_works(tmp_path):
    assert run_program(PROGRAM, write_tree(SDK, tmp_path)).inputs("t") == {"hop": "a", "vent": {"a": "a"}}


@pytest.mark.parametrize("case", BREAKS)
def test_what_is_out_of_reach_is_breaking(case, tmp_path):
    new, rule, path = BREAKS[case]
    report = compare(SDK, new)
    found = {(each.rule, each.path, each.severity, each.effect) for each in report.findings if each.places}
    assert (rule, f"pulumi_acme.{path}", "breaking", "crashes") in found
    assert report.not_compared == ()
    with pytest.raises(AssertionError, match="Traceback"):
        run_program(PROGRAM, write_tree(new, tmp_path))


@pytest.mark.parametrize(
    "case", [case for case, (_, _, path) in BREAKS.items() if path.count(".") and "file" not in case]
)
def test_one_symbol_shows_it_too(case):
    new, rule, path = BREAKS[case]
    symbol = ".".join(["pulumi_acme", *path.split(".")[: 3 if "outputs" in path else 2]])
    assert rule in [change.rule for change in Comparison(*open_surfaces(SDK, new)).of(symbol).changes]


@pytest.mark.parametrize("case", ["a dropped line", "a lost import", "no utilities", "a lost subpackage"])
def test_what_was_broken_before_or_is_mended_breaks_nothing(case):
    broken = BREAKS[case][0]
    assert compare(broken, broken).findings == ()
    assert not compare(broken, SDK).is_breaking


def test_an_unexported_resource_is_still_compared():
    hidden = BREAKS["a dropped line"][0]
    assert [each.successor for each in compare(SDK, hidden).findings] == ["pulumi_acme.brew.tank.Tank"]
    retyped = edited(hidden, "pulumi_acme/brew/tank.py", b"'acme:brew:Tank'", b"'acme:brew:Vat'")
    assert [each.rule for each in compare(hidden, retyped).findings] == ["token-changed"]
