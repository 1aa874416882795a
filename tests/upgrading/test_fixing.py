"""Programs before and after `fix`."""

import subprocess
import sys

import pytest
from support.sdks import from_parts

from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces
from sdkgen.upgrading.analysis import find, fix

HEAD = "import pulumi\nimport pulumi_acme as acme\n"

SAFE = {
    "a keyword and its list": (
        'acme.Box("a", sub_rule = {"port": 1}, hosts=["h"], zone="z")  # kept\n',
        'acme.Box("a", sub_rules = [{"port": 1}], host="h", zone=["z"])  # kept\n',
    ),
    "None stays None": ('acme.Box("a", sub_rule=None)\n', 'acme.Box("a", sub_rules=None)\n'),
    "keys keep their spelling and quotes": (
        """s = {'maxAge': 1}\nt = {}\nt["max_age"] = 2\nacme.Box("a", spec=s, by_name={"k": t})\n""",
        """s = {'maxAges': [1]}\nt = {}\nt["max_ages"] = [2]\nacme.Box("a", spec=s, by_name={"k": t})\n""",
    ),
    "out of a list over several lines": (
        'acme.Box(\n    "a",\n    logs=[\n        acme.LogArgs(\n            target="""a\n        b""",\n'
        "        ),\n    ],\n)\n",
        'acme.Box(\n    "a",\n    logs=acme.LogArgs(\n        target="""a\n        b""",\n    ),\n)\n',
    ),
    "out of a list with a comment": (
        'acme.Box("a", hosts=[\n    "h",  # why\n])\n',
        'acme.Box("a", host=(\n    "h"  # why\n))\n',
    ),
    "out of a list in a variable": (
        'one = ["h"]\nacme.Box("a", hosts=one)\n',
        'one = ["h"]\nacme.Box("a", host=one[0])\n',
    ),
    "through kwargs": (
        'def make(**k):\n    acme.Box("a", **k)\nmake(hosts=("h",))\n',
        'def make(**k):\n    acme.Box("a", **k)\nmake(host="h")\n',
    ),
    "positions": ('acme.get_key(("me"), None)\n', 'acme.get_key(owner=("me"), opts=None)\n'),
    "an enum member and a class": (
        'acme.Box("a", shade=acme.Shade.DARK, cover=acme.CoverArgs(width=1))\n',
        'acme.Box("a", shade=acme.Shade.DEEP, cover=acme.BoxCoverArgs(width=1))\n',
    ),
    "reads": (
        'b = acme.Box("a")\nb.sub_rule.port, b.hosts[0], b.logs[0].target\n',
        'b = acme.Box("a")\nb.sub_rules[0].port, b.host, b.logs.target\n',
    ),
    "paths, settings and tokens": (
        'acme.Box("a", opts=pulumi.ResourceOptions(ignore_changes=["subRule.port", "logs[0].target"]))\n'
        'pulumi.Config("acme").get("proxyUrl") == "acme:index:Tin"\n',
        'acme.Box("a", opts=pulumi.ResourceOptions(ignore_changes=["subRules[0].port", "logs.target"]))\n'
        'pulumi.Config("acme").get("proxyURL") == "acme:index:Can"\n',
    ),
    "attributes": (
        'acme.Tin("a", acme.TinArgs())\nacme.yard.Gate.get("g", "id")\nx: "acme.Tin"\n',
        'acme.Can("a", acme.CanArgs())\nacme.net.Gate.get("g", "id")\nx: "acme.Can"\n',
    ),
    "an imported name": (
        'from pulumi_acme import Box, Tin  # kept\ndef f(t: "Tin") -> Tin:\n    return Tin("Tin")\n',
        'from pulumi_acme import Box, Can  # kept\ndef f(t: "Can") -> Can:\n    return Can("Tin")\n',
    ),
    "an imported name whose successor is taken": (
        'from pulumi_acme import Tin\nCan = Tin("a")\n',
        'from pulumi_acme import Can as Tin\nCan = Tin("a")\n',
    ),
    "an imported name whose successor is imported": (
        'from pulumi_acme import (\n    Can,\n    Tin,\n)\nTin("a")\n',
        'from pulumi_acme import (\n    Can,\n)\nCan("a")\n',
    ),
    "an imported name that is passed on": (
        'from pulumi_acme import Tin\n__all__ = ["Tin"]\n',
        'from pulumi_acme import Can as Tin\n__all__ = ["Tin"]\n',
    ),
    "an import from a module that is gone": (
        'def f():\n    from pulumi_acme.yard import Gate as G, GateArgs\n    G("g", GateArgs())\n',
        "def f():\n    from pulumi_acme.net import Gate as G\n    from pulumi_acme.net import GateArgs\n"
        '    G("g", GateArgs())\n',
    ),
    "an imported module": (
        'from pulumi_acme import yard, Box\nnet = yard.Gate("g")\n',
        'from pulumi_acme import Box\nfrom pulumi_acme import net as acme_net\nnet = acme_net.Gate("g")\n',
    ),
    "a dotted import": (
        'import pulumi_acme.yard\npulumi_acme.yard.Gate("g")\n',
        'import pulumi_acme\npulumi_acme.net.Gate("g")\n',
    ),
    "an unused import": ("if 1:\n    from pulumi_acme import Crate\n", "if 1:\n    pass\n"),
    "newer syntax": ('def f[T](): acme.Tin(f"{T["a"]}")\n', 'def f[T](): acme.Can(f"{T["a"]}")\n'),
}

UNSAFE = {
    "a guess": ('acme.Box("a", title=1)\n', 'acme.Box("a", heading=1)\n'),
    "a keyword": ('acme.Box("a", legacy=True, label="l")\n', 'acme.Box("a", label="l")\n'),
    "the last keyword": ('acme.Box("a", legacy=(True))\n', 'acme.Box("a")\n'),
    "the only keyword": ("acme.BoxArgs(legacy=True,)\n", "acme.BoxArgs()\n"),
    "a keyword's line": (
        'acme.Box(\n    "a",\n    legacy=True,  # why\n'
        '    sub_rules=[{\n        "old_flag": "x",\n    }],\n)\n',
        'acme.Box(\n    "a",\n    # why\n    sub_rules=[{\n    }],\n)\n',
    ),
    "a value that may be None": (
        'def f(zone=None):\n    acme.Box("a", zone=zone)\n',
        'def f(zone=None):\n    acme.Box("a", zone=[zone])\n',
    ),
    "a path": (
        'acme.Box("a", opts=pulumi.ResourceOptions(ignore_changes=["legacy", "label"]))\n',
        'acme.Box("a", opts=pulumi.ResourceOptions(ignore_changes=["label"]))\n',
    ),
}

NEVER = {
    "a resource whose URN would change": 'acme.net.Pipe("a")\n',
    "a token that may be a resource's type": 'pulumi.CustomResource("acme:index:Tin", "a")\n',
    "a list of two": 'acme.Box("a", hosts=["a", "b"])\n',
    "a key that another call needs": 'k = {"sub_rule": {}}\nacme.Box("a", **k)\nacme.Jar("j", size=1, **k)\n',
    "a key that the program reads": 'k = {"hosts": ["h"]}\nacme.Box("a", **k)\nk["hosts"]\n',
    "a dict that is exported": 'k = {"max_age": 1}\nacme.Box("a", spec=k)\npulumi.export("k", k)\n',
    "a dict that is also a map": 'k = {"max_age": 1}\nacme.Box("a", spec=k, label=k)\n',
    "a read of two classes": 'for r in (acme.Box("a"), acme.Jar("j", size=1)):\n    r.sub_rule.port\n',
}


def fixed(project, upgrades, unsafe):
    outcome = fix(project, upgrades, unsafe)
    again = fix(project.with_contents(outcome.contents), upgrades, unsafe)
    assert (again.contents, again.left) == ({}, outcome.left)
    return outcome


@pytest.mark.parametrize("name", SAFE)
def test_safe_fixes(name, project_of, upgrades):
    before, after = SAFE[name]
    outcome = fixed(project_of(HEAD + before), upgrades, unsafe=False)
    assert outcome.contents["main.py"].decode() == HEAD + after
    assert outcome.left.findings == ()
    assert all(each.fix.safe and each.fix.applied for each in outcome.applied)


@pytest.mark.parametrize("name", UNSAFE)
def test_unsafe_fixes_are_made_only_when_asked_for(name, project_of, upgrades):
    before, after = UNSAFE[name]
    project = project_of(HEAD + before)
    assert fixed(project, upgrades, unsafe=False).contents == {}
    assert fixed(project, upgrades, unsafe=True).contents["main.py"].decode() == HEAD + after


@pytest.mark.parametrize("name", NEVER)
def test_what_is_left_for_a_person(name, project_of, upgrades):
    outcome = fixed(project_of(HEAD + NEVER[name]), upgrades, unsafe=True)
    assert outcome.contents == {}
    assert [each.fix for each in outcome.left.findings] == [None]


def test_a_module_that_another_file_imports_is_left(project_of, upgrades):
    project = project_of('import sdk\nsdk.yard.Gate("a")\n# file: sdk.py\nfrom pulumi_acme import yard\n')
    outcome = fixed(project, upgrades, unsafe=True)
    assert (outcome.contents, [each.file for each in outcome.left.findings]) == ({}, ["sdk.py"])


def test_a_name_that_another_file_imports_stays(project_of, upgrades):
    project = project_of('from sdk import Tin\nTin("a")\n# file: sdk.py\nfrom pulumi_acme import Tin\n')
    assert fixed(project, upgrades, unsafe=False).contents == {
        "sdk.py": b"from pulumi_acme import Can as Tin\n"
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_stay(encoding, line_end, project_of, upgrades):
    def saved(text):
        return (f"# coding: {encoding.removesuffix('-sig')}\n{text}").replace("\n", line_end).encode(encoding)

    before = 'from pulumi_acme import Box, yard\n\x0c\nif 1:\n\tBox("é", hosts=[\n\t\t"é"\n\t]), yard.Gate'
    after = "from pulumi_acme import Box\nfrom pulumi_acme import net\n"
    after += '\x0c\nif 1:\n\tBox("é", host="é"), net.Gate'
    assert fixed(project_of(saved(before)), upgrades, unsafe=False).contents == {"main.py": saved(after)}


def test_silenced_and_unwanted_findings_are_not_fixed(project_of, upgrades):
    project = project_of(f"{HEAD}acme.Tin  # sdkgen: ignore\nacme.Shade.DARK\n")
    assert fix(project, upgrades, wanted=lambda finding: finding.rule != "enum-member-renamed").contents == {}
    assert find(project, upgrades).silenced == 1


def test_finding_does_not_import_libcst():
    program = "import sys, sdkgen.upgrading.analysis; sys.exit('libcst' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_package_with_another_name(project_of):
    parts = {"resources": {"acme:net:Gate": {}}}
    sdks = from_parts(**parts), from_parts(language={"python": {"packageName": "acme_sdk"}}, **parts)
    before = (
        "import pulumi_acme, pulumi_acme.net as n\nfrom pulumi_acme.net import Gate\npulumi_acme.net.Gate\n"
    )
    after = "import acme_sdk as pulumi_acme, acme_sdk.net as n\nfrom acme_sdk.net import Gate\n"
    after += "pulumi_acme.net.Gate\n"
    outcome = fixed(project_of(before), [Comparison(*open_surfaces(*sdks))], unsafe=False)
    assert (outcome.contents, outcome.left.findings) == ({"main.py": after.encode()}, ())
