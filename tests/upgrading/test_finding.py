"""Each line that must be reported ends in its effect, or in `unfollowed`. No other line may be."""

import re

import pytest
from support.sdks import STRING, from_parts

from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces
from sdkgen.tree import MemoryTree
from sdkgen.upgrading.analysis import find

HEAD = "import pulumi\nimport pulumi_acme as acme\n"
MARK = re.compile(r"# ((?:(?:crashes|deploys|types|none|unfollowed) ?)+)$")

PROGRAMS = {
    "import forms": """
import pulumi_acme
import pulumi_acme.net as wires
import pulumi_acme.yard  # crashes
from pulumi_acme import Box as Chest, Crate  # crashes
from pulumi_acme.box import Box
from pulumi_acme.net import *
from pulumi_acme import (
    Keg,
    Tin,  # crashes
)
pulumi_acme.Box("a", legacy=True)  # crashes
Chest("a", legacy=True)  # crashes
Box("a", legacy=True)  # crashes
wires.Pipe("a")  # crashes
Pipe("a")  # crashes
Wire("a")
Crate("a")
getattr(acme, "Crate")  # crashes
import importlib
importlib.import_module("pulumi_acme").Crate  # crashes
""",
    "names that only look like the SDK's": """
import other as Box
from mine import pulumi_acme
from pulumi_acme_extra import Crate
def helper(acme):
    acme.Box("a", legacy=True)
class Jar:
    legacy = 1
Box.Box("a", legacy=True), pulumi_acme.Crate, Jar().legacy, {"legacy": 1}["legacy"]
[acme.Crate for acme in (1, 2)]
acme.Jar("a", size=1, legacy="x").legacy
acme.Box("a", label="legacy", by_name={"legacy": {"name": "n"}})
tags = {"acme:index:owner": "x", "other:index:Tin": "y"}
acme = Jar()
acme.Crate
""",
    "settings": """
from pulumi_acme import config
from pulumi_acme.config import retries  # crashes
config.retries  # crashes
acme.config.region
own = pulumi.Config("acme")
own.get("proxyUrl")  # deploys
own.require_int("retries")  # crashes
own.get("region"), pulumi.Config().get("retries"), pulumi.Config("shop").get("retries")
acme.Provider("p", retries=1)  # crashes
""",
    "arguments": """
acme.get_key("me")  # deploys
acme.get_key(owner="me")
acme.get_key_output(*["me"])  # deploys
acme.get_key("me", pulumi.InvokeOptions())  # crashes deploys
acme.Jar(  # crashes
    "a",
)
acme.Jar("a", size=None)  # crashes
acme.Jar("a", size=1)
acme.Jar("a", acme.JarArgs(size=1))
acme.Jar("a", args=acme.JarArgs())  # crashes
acme.Jar.get("a", "id")
acme.Box("a", acme.BoxArgs(legacy=None))  # crashes
acme.Keg("a")  # deploys
acme.Keg("a", litres=1)
args = acme.BoxArgs()
args.legacy = True  # deploys
""",
    "types": """
acme.Box("a", zone="z")  # crashes
acme.Box("a", zone=["z"]), acme.Box("a", zone=None), acme.Box("a", logs={"target": "t"})
acme.Box("a", logs=[acme.LogArgs(target="t")])  # crashes
acme.Box("a", zone=f"{1}")  # crashes
acme.Box("a", mode="d")  # types
acme.Box("b", zone=acme.Box("a").zone)
acme.Box("b", label=acme.Box("a").zone)  # deploys
acme.Box("a", shade=acme.Shade.DARK)  # crashes
acme.Box("a", shade=acme.Shade.PALE)  # deploys
acme.Shade.GONE.value  # crashes
acme.Box("a", shade="d")
acme.Box("a", cover=acme.CoverArgs(  # crashes
    colour="c",
    hinge="h",  # crashes
))
""",
    "dicts": """
acme.Box("a", spec={
    "name": "n",
    "max_age": 1,  # crashes
    "inner": dict(oldFlag="x"),  # crashes
})
acme.Box("a", by_name={"k": {"maxAge": 1}})  # crashes
acme.Box("a", spec=acme.SpecArgs(inner={"old_flag": "x"}))  # crashes
acme.Box("a", spec={"max_age": None})  # types
spec = {"name": "n"}
acme.Box("a", spec=spec)
spec["max_age"] = 2
more = {}
if spec:
    more["legacy"] = True  # crashes
more.update(hosts=["h"])  # crashes
more.setdefault("title", 1)  # crashes
acme.Box("a", **{**more, "label": "l"} | {"zone": "z"})  # crashes
gone = {"legacy": True, "title": 1, "hosts": []}
gone.pop("legacy")
if "title" in gone:
    del gone["title"]
acme.Box("a", **{k: v for k, v in gone.items() if k != "hosts"})
kept = {"legacy": True}  # crashes
acme.Box("a", **{k: v for k, v in kept.items() if v is not None})
acme.Box("a", spec=acme.Jar("j", size=1).id.apply(lambda id: {"maxAge": 1}))  # crashes
""",
    "reads": """
box = acme.Box("a")
box.legacy  # crashes
box.spec.inner.old_flag  # crashes
box.spec["max_age"]  # crashes
box.by_name["k"].max_age  # crashes
box.logs[0].target  # crashes
box.logs.target, box.zone[0], box.label.upper()
box.zone.apply(lambda zone: zone.upper())  # crashes
pulumi.export("zone", box.zone)  # deploys
box.spec.apply(lambda spec: spec.get("max_age"))  # deploys
box.by_name.apply(lambda specs: [each.max_age for each in specs.values()])  # crashes
def age(spec):
    return spec.max_age  # crashes
box.spec.apply(age)
pulumi.Output.all(box.label, box.spec).apply(lambda both: both[1].max_age)  # crashes
pulumi.Output.all(box.label, box.spec).apply(lambda both: both[0].max_age)
pulumi.Output.all(s=box.spec).apply(lambda named: named["s"].max_age)  # crashes
acme.get_key(owner="o").a  # crashes
acme.get_key_output().apply(lambda key: key.b)
acme.Box.get("a", "id").legacy  # crashes
f"{box.legacy}"  # crashes
box.note  # none
""",
    "variables and containers": """
jar = thing = acme.Jar("j", size=1)
thing.legacy
thing = acme.Box("b")
thing.legacy  # crashes
first, second = jar, thing
first.legacy
second.legacy  # crashes
boxes = []
for name in "ab":
    boxes.append(acme.Box(name))
[each.legacy for each in boxes]  # crashes
named = {name: acme.Box(name) for name in ("a", "b")}
for name, each in named.items():
    each.legacy  # crashes
for at, (one, other) in enumerate(zip([jar], boxes)):
    one.legacy
    other.legacy  # crashes
for kind, inputs in [(acme.Jar, {"legacy": "x", "size": 1}), (acme.Box, {"label": "l"})]:
    kind("a", **inputs)
for each in (jar, thing):
    if isinstance(each, acme.Jar):
        each.legacy
previous = None
while boxes:
    if previous:
        previous.legacy  # crashes
    previous = acme.Box("b")
found = None
for name in open("names"):
    if name:
        found = acme.Box(name)
        break
found.legacy  # crashes
""",
    "functions across files": """
from lib.boxes import make, same, Shelf
import lib.boxes, functools
make("a", legacy=True)  # crashes
make("a", label="l", kept=1).legacy  # crashes
lib.boxes.make("a", spec={"maxAge": 1})  # crashes
same(acme.Jar("j", size=1)).legacy
same(acme.Box("b")).legacy  # crashes
lib.boxes.apply(acme.Box("b")).legacy  # crashes
functools.partial(make, title=1)("a")  # crashes
Shelf("s", hosts=["h"]).top.legacy  # crashes
# file: lib/__init__.py
# file: lib/boxes.py
import pulumi
from .sdk import Box
def make(name, kept=None, **rest):
    return Box(name, **rest)
def same(value):
    return value
apply = same
class Base(pulumi.ComponentResource):
    def __init__(self, name, **rest):
        super().__init__("shop:index:Shelf", name)
        self._box = make(name, **rest)
class Shelf(Base):
    def read(self):
        return self.later.legacy  # crashes
    def prepare(self):
        self.later = Box("l")
    @property
    def top(self):
        return self._box
# file: lib/sdk.py
from pulumi_acme import Box
""",
    "classes": """
from dataclasses import dataclass
from typing import NamedTuple, Optional
@dataclass
class Parts:
    jar: object
    box: object
parts = Parts(acme.Jar("j", size=1), box=acme.Box("b"))
parts.jar.legacy
parts.box.legacy  # crashes
class Labelled(acme.Box):
    def __init__(self, name, **rest):
        super().__init__(name, legacy=True, **rest)  # crashes
        self.title  # crashes
class Plain(acme.Box):
    pass
Plain("a", hosts=[])  # crashes
Labelled("a", title=1)  # crashes
class Holder(NamedTuple):
    boxes: Optional[list["acme.Box"]]
def unused(holder: Holder):
    return holder.boxes[0].legacy  # crashes
""",
    "annotations": """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from pulumi_acme import Crate  # types
def eager(tin: acme.Tin): ...  # crashes
def quoted(tin: "acme.Tin"): ...  # types
def reads(spec: pulumi.Output[acme.outputs.Spec] | None, key: acme.GetKeyResult):
    spec.max_age  # crashes
    key.a  # crashes
# file: deferred.py
from __future__ import annotations
import pulumi_acme
def deferred(tin: pulumi_acme.Tin): ...  # types
""",
    "options and tokens": """
ignored = ["label",
    "subRule.port",  # deploys
    "spec.maxAge",  # deploys
    "logs[0].target",  # deploys
    "logs",
]
acme.Box("a", opts=pulumi.ResourceOptions.merge(None, pulumi.ResourceOptions(ignore_changes=ignored)))
acme.Box("a", pulumi.ResourceOptions(replace_on_changes=["sub_rule"]))  # deploys
acme.Jar("a", size=1, opts=pulumi.ResourceOptions(ignore_changes=["legacy"]))
def transform(args):
    return args.type_ in ("acme:index:Tin", "acme:index:Box")  # deploys
pulumi.ResourceOptions(aliases=[pulumi.Alias(type_="acme:index:Tin")])
""",
    "deprecations": """
acme.Old("a")  # none
acme.Box("a", note="n")  # none
acme.Box("a", note=None)
""",
    "a program that allows for both": """
try:
    from pulumi_acme import Tin  # none
except ImportError:
    from pulumi_acme import Can as Tin
box = acme.Box("a")
if hasattr(box, "legacy"):
    box.legacy  # none
""",
    "hasattr of what is not the SDK's excuses nothing": """
class Settings:
    pass
if hasattr(Settings(), "old"):
    acme.Box("a", label="l").legacy  # crashes
    acme.Crate  # crashes
hasattr(acme, "Crate") and acme.Crate  # none
""",
    "decorators": """
import functools, third_party
def with_legacy(make):
    @functools.wraps(make)
    def wrapper(*args, **inputs):
        inputs.setdefault("legacy", True)  # crashes
        return make(*args, **inputs)
    return wrapper
def without(key):
    def decorate(make):
        def wrapper(*args, **inputs):
            inputs.pop(key, None)
            return make(*args, **inputs)
        return wrapper
    return decorate
def retried(make):
    return lambda *args, **inputs: third_party.retry(make, args, inputs)
@with_legacy
def first(name, **inputs):
    return acme.Box(name, **inputs)
@without("title")
@without("a")
@without("b")
def second(name, **inputs):
    return acme.Box(name, **inputs)
@third_party.traced
@retried
def third(name, **inputs):
    return acme.Box(name, **inputs)
first("a").title  # crashes
second("a", title=1)
second("a", hosts=[])  # crashes
third("a", hosts=[])  # crashes
class Shelf(acme.Box):
    @without("title")
    def __init__(self, **inputs):
        super().__init__("a", **inputs)
    @property
    @without("a")
    def top(self):
        return acme.Box("a")
Shelf(title=1).top.legacy  # crashes
Shelf(hosts=[])  # crashes
""",
    "code that is only known when it runs": """
import sys
acme.Box("a")
eval("acme.Crate")  # unfollowed
eval("1 + 1")
exec(sys.argv[1])  # unfollowed
__import__("pulumi_acme").Crate  # crashes
pulumi.Config("acme").get(sys.argv[2])  # unfollowed
pulumi.Config("shop").get(sys.argv[2])
def transform(args):
    args.props["label"] = "l"
    args.props["subRule"] = {}  # unfollowed
    return dict(args.props, legacy=True)  # unfollowed
""",
    "half way through the upgrade": """
acme.Box("a", sub_rules=[{"port": 1}], host="h")
acme.Box("a", sub_rules=[{"old_flag": "x"}])  # crashes
acme.Box("a", sub_rules={"port": 1})  # crashes
acme.Can("a", seal="s")  # crashes
acme.Box("a").sub_rules[0].old_flag  # crashes
""",
    "where it loses track": """
import json, third_party
inputs = json.load(open("inputs.json"))
acme.Box("a", **inputs)  # unfollowed
acme.net.Wire("a", **inputs)
acme.Box("a", spec=inputs["spec"])  # unfollowed
acme.Box("a", label=inputs["label"])
third_party.show(acme.Box("a"))  # unfollowed
third_party.show(acme.net.Wire("a"), acme.Box("a").label)
getattr(acme.net, inputs["kind"])  # unfollowed
getattr(acme.Box("a"), inputs["name"])  # unfollowed
acme.Box("a", opts=pulumi.ResourceOptions(ignore_changes=inputs["paths"]))  # unfollowed
def never_called(thing, **rest):
    thing.legacy  # unfollowed
    acme.Box("a", **rest)  # unfollowed
def called_later(**rest):
    acme.Box("a", **rest)
def caller():
    called_later(label="l")
maybe = {}
if inputs:
    maybe["size"] = 1
acme.Jar("a", **maybe)  # unfollowed
""",
    "silenced": """
acme.Box("a", legacy=True)  # sdkgen: ignore
acme.Box("a", legacy=True)  # noqa  # sdkgen: ignore[input-removed, deprecated]
acme.Box("a", legacy=True)  # sdkgen: ignore[deprecated]  # crashes
acme.Box("# sdkgen: ignore", legacy=True)  # crashes
acme.Box("a", **unknown)  # sdkgen: ignore
""",
    "newer syntax": """
type Boxes[T] = list[T]
class Shelf[T: (int, str),
            *Ts]:
    def fill[U](self, name):
        try:
            box = acme.Box(f"é{name["first"]!r:>{name["width"]}}", legacy=True)  # crashes
        except KeyError, ValueError:
            raise
        return t"é {box.label}", "a" f"{f"{box.legacy}"}"  # crashes
""",
    "imports that go round, and recursion": """
from a import box
box().legacy  # crashes
def nest(spec, depth):
    return nest({"inner": spec}, depth - 1) if depth else acme.Box("a", spec=spec)
nest({"max_age": 1}, 3)  # crashes
# file: a.py
from b import make
def box():
    return make()
# file: b.py
import pulumi_acme
from a import box
def make():
    return pulumi_acme.Box("b")
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_marked_lines_and_no_others(name, project_of, upgrades):
    project = project_of(HEAD + PROGRAMS[name])
    marked = {
        (file.file, number, line, effect)
        for file in project.files.values()
        for number, line in enumerate(file.lines, 1)
        for effect in "".join(MARK.findall(line)).split()
    }
    analysis = find(project, upgrades)
    found = {(each.file, each.line, each.source_line, each.effect.value) for each in analysis.findings}
    for file, number in ((each.file, each.line) for each in analysis.unfollowed):
        found.add((file, number, project.files[file].lines[number - 1], "unfollowed"))
    assert analysis.unparsed == ()
    assert found == marked, f"unwanted: {found - marked}; missed: {marked - found}"


def test_a_finding_points_at_the_word_and_says_what_to_write(project_of, upgrades):
    program = 'rule = {}\nacme.Box("é", sub_rule=rule).note\nacme.Old("a")\n'
    findings = find(project_of(HEAD + program), upgrades).findings
    shown = [(f.source_line[f.column - 1 : f.end_column - 1], f.rule, f.severity, f.advice) for f in findings]
    assert shown == [
        ("sub_rule", "property-renamed", "breaking", "write `sub_rules=[...]`"),
        ("note", "property-deprecated", "warning", "the SDK says: Notes are going away."),
        ("Old", "deprecated", "warning", "move to `Box`; the SDK says: Use Box instead."),
    ]


def test_a_file_that_does_not_parse_is_named_and_the_rest_go_on(project_of, upgrades):
    analysis = find(project_of(f"{HEAD}acme.Crate\n# file: bad.py\nx = 1\ndef (:\n"), upgrades)
    assert [(each.file, each.line) for each in analysis.unparsed] == [("bad.py", 2)]
    assert [each.file for each in analysis.findings] == ["main.py"]


def test_calls_that_double_at_each_level_end_and_are_admitted_to(project_of, upgrades):
    levels = "".join(f"def f{n}(**k):\n    f{n + 1}(**k)\n    f{n + 1}(**k)\n" for n in range(13))
    program = f"{HEAD}{levels}def f13(**k):\n    acme.Box('a', **k)\nf0(legacy=True)\n"
    analysis = find(project_of(program), upgrades)
    assert [each.source_line for each in analysis.findings] == ["f0(legacy=True)"]
    assert "too many calls" in analysis.unfollowed[0].reason


def test_a_helper_is_followed_at_each_of_many_calls(project_of, upgrades):
    helper = "def inner(**k):\n    acme.Box('a', **k)\ndef outer(**k):\n    inner(**k)\n"
    analysis = find(project_of(HEAD + helper + "outer(legacy=True)\n" * 1500), upgrades)
    assert (len(analysis.findings), analysis.unfollowed) == (1500, ())


def lines_found(project, old, new, release=None):
    sdks = (from_parts(release, **schema) for schema in (old, new))
    analysis = find(project, [Comparison(*open_surfaces(*sdks))])
    found = [(each.line - HEAD.count("\n"), each.effect.value) for each in analysis.findings]
    return sorted(found + [(each.line - HEAD.count("\n"), "unfollowed") for each in analysis.unfollowed])


def with_input(spec, **types):
    inputs = {"spec": spec}
    return {
        "types": {
            f"acme:index:{name}": {"type": "object", "properties": each} for name, each in types.items()
        },
        "resources": {"acme:index:Box": {"inputProperties": inputs}},
        "functions": {
            "acme:index:getBox": {"inputs": {"properties": inputs}, "outputs": {"properties": {"a": STRING}}}
        },
    }


SPEC, ANY = {"$ref": "#/types/acme:index:Spec"}, {"$ref": "pulumi.json#/Any"}


def test_a_dict_whose_type_became_any_counts_if_it_was_converted(project_of):
    fields = {"keyId": STRING, "pin": STRING | {"secret": True}, "size": STRING | {"default": "s"}}
    program = """acme.Box("a", spec={"keyId": "k", "size": "l"})
acme.Box("a", spec={"key_id": "k", "size": "l"})
acme.Box("a", spec={"keyId": "k"})
acme.Box("a", spec={"pin": "p", "size": "l"})
acme.Box("a", spec=unknown)
"""
    found = lines_found(project_of(HEAD + program), with_input(SPEC, Spec=fields), with_input(ANY))
    assert found == [(2, "deploys"), (3, "deploys"), (4, "deploys"), (5, "unfollowed")]


def test_a_plain_function_never_kept_a_secret(project_of):
    old, new = (with_input(SPEC, Spec={"pin": STRING | {"secret": secret}}) for secret in (True, False))
    program = """acme.get_box(spec={"pin": "p"}), acme.get_box(spec=acme.Spec(pin="p"))
acme.get_box_output(spec={"pin": "p"})
acme.Box("a", spec=acme.SpecArgs(pin="p"))
"""
    assert lines_found(project_of(HEAD + program), old, new) == [(2, "deploys"), (3, "deploys")]


@pytest.mark.parametrize(
    ("release", "expected"), [(None, []), ("3.185", [(1, "crashes"), (3, "unfollowed")])]
)
def test_the_runtime_refuses_a_list_in_a_union(release, expected, project_of):
    listed = {"type": "array", "items": STRING}
    program = 'acme.Box("a", spec=["s"])\nacme.get_box(spec=["s"])\nacme.Box("a", spec=unknown)\n'
    old, new = with_input(listed), with_input({"oneOf": [listed, STRING]})
    assert lines_found(project_of(HEAD + program), old, new, release) == expected


@pytest.mark.parametrize(
    ("release", "output", "expected"),
    [(None, STRING, []), ("3.185", STRING, [(1, "crashes")]), ("3.185", SPEC, [(1, "unfollowed")])],
)
def test_a_result_class_raises_on_a_union(release, output, expected, project_of):
    old, new = with_input(STRING, Spec={"a": STRING}), with_input(STRING, Spec={"a": STRING})
    for schema, spec in ((old, output), (new, {"oneOf": [output, {"type": "boolean"}]})):
        schema["functions"]["acme:index:getBox"]["outputs"] = {"properties": {"a": spec}}
    assert lines_found(project_of(HEAD + "acme.get_box()\n"), old, new, release) == expected


def test_a_name_that_another_class_takes_over_counts_if_a_call_sends_something_else(project_of):
    def schema(name):
        box = {"inputProperties": {"spec": {"$ref": f"#/types/acme:index:{name}"}, "label": STRING}}
        spec = {"type": "object", "properties": {"label": STRING, "size": STRING}}
        return {"types": {f"acme:index:{name}": spec}, "resources": {"acme:index:Box": box}}

    program = 'acme.Box("a", spec=acme.BoxArgs(label="l"))\nacme.Box("a", spec=acme.BoxArgs(size="s"))\n'
    found = lines_found(project_of(HEAD + program), schema("Box"), schema("Spec"), "3.185")
    assert found == [(1, "types"), (2, "crashes")]


def test_methods_optional_outputs_and_hand_written_code(project_of):
    def sdk(is_new):
        inputs = {"__self__": {"$ref": "#/resources/acme:index:Box"}, "slowly" if is_new else "force": STRING}
        methods = {name: f"acme:index:Box/{name}" for name in ("open", "shut")[: 2 - is_new]}
        method = {"inputs": {"properties": inputs}, "outputs": {"properties": {"log": STRING}}}
        box = {"properties": {"label": STRING}, "required": [] if is_new else ["label"], "methods": methods}
        tree = from_parts(
            resources={"acme:index:Box": box}, functions=dict.fromkeys(methods.values(), method)
        )
        extra = f"def pack(size, {'' if is_new else 'tight=False'}): ...\n"
        return MemoryTree({**tree, "pulumi_acme/extras.py": extra.encode()})

    program = """from pulumi_acme.extras import pack
box = acme.Box("a")
box.open(force="y").log
box.shut()
box.label.apply(lambda label: label.upper())
pack(1, tight=True), pack(1)
box.label.apply(lambda label: label + "s")
"""
    findings = find(project_of(HEAD + program), [Comparison(*open_surfaces(sdk(False), sdk(True)))]).findings
    assert [(each.line, each.rule) for each in findings] == [
        (5, "input-removed"),
        (6, "function-removed"),
        (7, "output-became-optional"),
        (8, "parameter-removed"),
        (9, "output-became-optional"),
    ]
