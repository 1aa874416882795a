"""For each rule: a start, a change that fires it, and a similar change that does not."""

import pytest
from support.corpus import ROOT
from support.sdks import edited, from_parts, object_of, ref

from sdkgen.api.compare import compare
from sdkgen.api.rules import RULES
from sdkgen.report.rule_tables import refreshed
from sdkgen.tree import MemoryTree

STR, INT, FLOAT = {"type": "string"}, {"type": "integer"}, {"type": "number"}
TANK, VENT, HOP = "acme:index:Tank", "acme:index:Vent", "acme:index:Hop"
NOTHING = {}


def tank(token=TANK, **fields):
    return {"resources": {token: fields}}


def takes(required=(), **properties):
    return tank(inputProperties=properties, requiredInputs=list(required))


def gives(required=(), **properties):
    return tank(properties=properties, required=list(required))


def function(*arguments, token="acme:index:getTank", **fields):
    inputs = {"properties": dict.fromkeys(arguments, STR)}
    return {"functions": {token: {"inputs": inputs, "outputs": {"properties": {"id": STR}}, **fields}}}


def enum(**members):
    values = [{"name": name, "value": value} for name, value in members.items()]
    return {"types": {HOP: {"type": "string", "enum": values}}}


def vented(side, token=VENT, **more):
    return side(vent=ref(token), **more) | {"types": {token: object_of(bore=INT), VENT: object_of(bore=INT)}}


def config(**variables):
    return {"config": {"variables": variables}}


def python(**settings):
    return {"language": {"python": settings}}


def requires(**constraints):
    return python(requires=constraints)


def list_of(item):
    return {"type": "array", "items": item}


def either(*members):
    return {"oneOf": list(members)}


def env(*names):
    return takes(a=STR | {"defaultInfo": {"environment": list(names)}})


def module_format(parts):
    return parts | {"meta": {"moduleFormat": "(.*)(?:/[^/]*)"}}


def map_of(item):
    return {"type": "object", "additionalProperties": item}


def needed(**variables):
    return {"config": {"variables": variables, "defaults": list(variables)}}


def provider(**properties):
    return {"provider": {"inputProperties": properties}}


def spec(side, field):
    return side(spec=ref(VENT)) | {"types": {VENT: object_of(**{field: INT})}}


def nested(release):
    return takes(vent=ref(VENT)) | {"types": {VENT: object_of(inner=ref(VENT))}, "release": release}


def replaced(**fields):
    deprecated = {"inputProperties": {"a": STR}, "deprecationMessage": "Use Vat instead."}
    return {"resources": {TANK: deprecated, "acme:index:Vat": fields | {"aliases": [{"type": TANK}]}}}


def served(version):
    return {"version": version, "pluginDownloadURL": f"https://example.com/v{version}"} | python(
        respectSchemaVersion=True
    )


def overlay(source):
    return {"overlays": {"written.py": source.encode()}}


def edit(module, old, new=""):
    return {"edit": (f"pulumi_acme/{module}.py", old.encode(), new.encode())}


ANY, WILL_REPLACE = {"$ref": "pulumi.json#/Any"}, STR | {"willReplaceOnChanges": True}
OLD_TANK, NEW_TANK, ALIASES = "acme:index/a:Tank", "acme:index/b:Tank", [{"type": "acme:index/a:Tank"}]
SECRET, REPLACES, DEPRECATED = (
    {**STR, key: value}
    for key, value in (("secret", True), ("replaceOnChanges", True), ("deprecationMessage", "No."))
)
CLASSES_ONLY = python(inputTypes="classes")
CASES = {
    "resource-removed": (tank(), NOTHING, tank("acme:vessel:Tank")),
    "resource-renamed": (tank(), tank("acme:index:Vat", aliases=[{"type": TANK}]), tank("acme:index:Vat")),
    "resource-added": (NOTHING, tank(), function()),
    "resource-kind-changed": (tank(), tank(isComponent=True), tank(description="A tank.")),
    "token-changed": tuple(
        map(module_format, (tank(OLD_TANK), tank(NEW_TANK), tank(NEW_TANK, aliases=ALIASES)))
    ),
    "token-aliased": tuple(
        map(module_format, (tank(OLD_TANK), tank(NEW_TANK, aliases=ALIASES), tank(NEW_TANK)))
    ),
    "alias-removed": (tank(aliases=ALIASES), tank(), tank(aliases=[*ALIASES, {"type": NEW_TANK}])),
    "alias-added": (tank(aliases=ALIASES), tank(aliases=[*ALIASES, {"type": NEW_TANK}]), tank()),
    "replacement-added": (gives(a=STR), gives(a=REPLACES), gives(a=STR, b=REPLACES)),
    "replacement-removed": (gives(a=REPLACES), gives(a=STR), gives()),
    "function-removed": (function(), NOTHING, function(token="acme:vessel:getTank")),
    "function-renamed": (
        function(),
        function(token="acme:vessel:getTank"),
        function(token="acme:index:getVat"),
    ),
    "function-added": (NOTHING, function(), tank()),
    "function-form-removed": (function(), function(plain=False), function(token="acme:index:gettank")),
    "function-form-added": (function(plain=False), function(), function("a", plain=False)),
    "function-token-changed": tuple(
        module_format(function(token=f"acme:{module}:getTank"))
        for module in ("index/a", "index/b", "other/a")
    ),
    "positional-shift": (function("b"), function("a", "b"), function("b", "c")),
    "type-removed": (takes() | enum(a="a"), takes(), takes() | enum(b="b")),
    "type-renamed": (vented(takes), vented(takes, "acme:index:Flue"), takes(vent=STR)),
    "output-type-renamed": (vented(gives), vented(gives, "acme:index:Flue"), gives(vent=STR)),
    "type-added": (takes(), takes() | enum(a="a"), vented(takes)),
    "deprecated": (tank(), tank(deprecationMessage="No."), tank(description="Deprecated.")),
    "input-removed": (takes(a=STR), takes(), takes(a=STR, b=STR)),
    "output-removed": (gives(rule=STR), gives(), gives(rules=list_of(STR))),
    "required-input-added": (takes(), takes("a", a=STR), takes("a", a=STR | {"default": "x"})),
    "input-added": (takes(), takes(a=STR), takes("a", a=STR)),
    "output-added": (gives(), gives("a", a=STR), takes(a=STR)),
    "property-renamed": (takes(policy=STR), takes(policies=list_of(STR)), takes(rules=list_of(STR))),
    "wire-name-changed": (takes(maxSize=STR), takes(max_size=STR), takes(maxSizes=STR)),
    "property-deprecated": (takes(a=STR), takes(a=DEPRECATED), takes(a=STR, b=DEPRECATED)),
    "input-became-required": (takes(a=STR), takes("a", a=STR), takes("a", a=STR | {"default": "x"})),
    "input-became-optional": (takes("a", a=STR), takes(a=STR), takes("a", a=INT)),
    "output-became-optional": (gives("a", a=STR), gives(a=STR), gives("a", a=STR, b=STR)),
    "output-became-required": (gives(a=STR), gives("a", a=STR), gives("b", a=STR, b=STR)),
    "default-changed": (takes(a=INT | {"default": 0}), takes(a=INT), takes("a", a=INT)),
    "environment-default-changed": (env("A"), env("B", "A"), env("A", "B")),
    "environment-default-added": (env("A"), env("A", "B"), env("B")),
    "constant-changed": (
        takes(a=STR | {"const": "x"}),
        takes(a=STR | {"const": "y"}),
        takes("a", a=STR | {"const": "x"}),
    ),
    "secret-dropped": (gives(a=SECRET), gives(a=STR), gives()),
    "secret-added": (takes(a=STR), takes(a=SECRET), takes(a=STR, b=SECRET)),
    "enum-member-removed": (enum(a="a", b="b"), enum(a="a"), enum(a="a", c="b")),
    "enum-member-renamed": (enum(a="a"), enum(b="a"), enum(b="b")),
    "enum-value-changed": (enum(a="a"), enum(a="b"), enum(b="a")),
    "enum-member-added": (enum(a="a"), enum(a="a", b="b"), enum(b="a")),
    "config-removed": (config(a=STR), NOTHING, config(a=INT)),
    "config-added": (config(a=STR), config(a=STR, b=STR), config(a=INT)),
    "input-class-replaced": (
        vented(takes, other=ref(VENT)),
        vented(takes, "acme:index:Flue", other=ref(VENT)),
        vented(takes, "acme:index:Flue"),
    ),
    "single-became-list": (takes(a=STR), takes(a=list_of(STR)), takes(a=list_of(INT))),
    "list-became-single": (gives(a=list_of(STR)), gives(a=STR), gives(a=INT)),
    "input-type-widened": (takes(a=either(STR, INT)), takes(a=either(STR, FLOAT)), takes(a=either(INT, STR))),
    "input-type-narrowed": (takes(a=either(STR, INT)), takes(a=STR), takes(a=either(INT, STR, list_of(STR)))),
    "output-type-narrowed": (gives(a=STR), gives(a=ref(HOP)) | enum(a="a"), gives(a=INT)),
    "output-type-widened": (gives(a=list_of(INT)), gives(a=list_of(FLOAT)), gives(a=list_of(STR))),
    "type-changed": (takes(a=INT), takes(a=STR), takes(a=FLOAT)),
    "input-became-plain": (takes(a=STR), takes(a=STR | {"plain": True}), takes(a=INT)),
    "class-removed": ("class A: ...", "class _A: ...", "from elsewhere import A"),
    "class-added": ("", "class A: ...", "class _A: ..."),
    "call-style-changed": ("def f(): ...", "async def f(): ...", "@cache\ndef f(): ..."),
    "parameter-removed": ("def f(a=1): ...", "def f(): ...", "def f(**rest): ..."),
    "parameter-renamed": ("def f(a, /, b): ...", "def f(a, /, c): ...", "def f(c, b): ..."),
    "variadic-removed": ("def f(**rest): ...", "def f(): ...", "def f(**others): ..."),
    "required-parameter-added": ("def f(): ...", "def f(*, a): ...", "def f(a=1): ..."),
    "parameter-added": ("def f(): ...", "def f(a=1): ...", "def f(a): ..."),
    "parameter-became-required": ("def f(a=1): ...", "def f(a): ...", "def f(a=2): ..."),
    "parameter-default-changed": ("def f(a='x'): ...", "def f(a='y'): ...", 'def f(a = "x"): ...'),
    "package-renamed": (
        tank(),
        tank() | python(packageName="acme"),
        tank() | python(packageName="pulumi_acme"),
    ),
    "typed-dicts-removed": (vented(takes), vented(takes) | CLASSES_ONLY, takes() | CLASSES_ONLY),
    "typed-dicts-added": (vented(takes) | CLASSES_ONLY, vented(takes), takes()),
    "python-narrowed": tuple(python(pythonRequires=text) for text in (">=3.11", ">=3.12", ">=3.10")),
    "python-widened": tuple(python(pythonRequires=text) for text in (">=3.11", ">=3.10", ">=3.11.0")),
    "requirement-added": (requires(a_b=">=1"), requires(a_b=">=1", c=">=1"), requires(**{"A-B": ">=1"})),
    "requirement-removed": (requires(a=">=1"), requires(), requires(a=">=2")),
    "requirement-narrowed": (requires(a=">=1.2"), requires(a="~=1.2"), requires(a=">=1")),
    "successor-differs": (
        takes(a=STR),
        replaced(inputProperties={"b": INT}),
        replaced(inputProperties={"a": STR, "b": INT}),
    ),
    "input-with-default-added": (takes(), takes(a=STR | {"const": "x"}), takes(a=STR)),
    "input-with-environment-added": (takes(), env("A"), takes(a=STR)),
    "provider-replacement-added": (takes(a=STR), takes(a=WILL_REPLACE), takes(a=STR, b=WILL_REPLACE)),
    "provider-replacement-removed": (takes(a=WILL_REPLACE), takes(a=STR), takes()),
    "required-config-added": (NOTHING, needed(a=STR), needed(a=STR | {"default": "x"})),
    "config-became-required": (config(a=STR), needed(a=STR), needed(a=STR | {"default": "x"})),
    "nested-dicts-rejected": (nested("3.232"), nested("3.233"), nested("3.243")),
    "mixed-inputs-rejected": (nested("3.233"), nested("3.243"), nested(None)),
    "dict-conversion-changed": (nested(None), nested("latest"), NOTHING),
    "plugin-url-changed": (served("1.0.0"), NOTHING, served("1.1.0")),
    "plugin-url-added": (NOTHING, served("1.0.0"), tank()),
    "export-removed": (tank(), tank() | edit("__init__", "from .tank import *"), NOTHING),
    "name-taken-over": (tank(), tank() | overlay("class Tank: ..."), tank() | overlay("class Vat: ...")),
    "module-unexported": (vented(gives), vented(gives) | edit("__init__", "from . import outputs"), gives()),
    "import-broken": (tank(), tank() | edit("_utilities", "def register(", "def enrol("), NOTHING),
    "annotation-unresolved": (vented(gives), vented(gives) | edit("tank", "from . import outputs"), gives()),
    "input-became-untyped": (spec(takes, "maxSize"), takes(spec=map_of(INT)), takes(spec=INT)),
    "output-became-object": (gives(spec=ANY), spec(gives, "maxSize"), spec(gives, "size")),
    "encoding-changed": (provider(a=STR), provider(a=ANY), provider(a=INT)),
    "requirement-widened": (requires(a=">=1,<2"), requires(a=">=1,<3"), requires(a="==1.*")),
}


def tree(version):
    if isinstance(version, str):
        return MemoryTree({"tools_of_mine.py": version.encode()})
    sdk = from_parts(**{key: part for key, part in version.items() if key != "edit"})
    return edited(sdk, *version["edit"]) if "edit" in version else sdk


def report_on(old, new):
    trees = tree(old), tree(new)
    return compare(*trees, with_schemas=not any(isinstance(each, MemoryTree) for each in trees))


def rules_fired(old, new):
    report = report_on(old, new)
    assert all(found.effect in RULES[found.rule].effects for found in report.findings)
    assert report.not_compared == ()
    return [finding.rule for finding in report.findings]


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    start, firing, similar = CASES[rule]
    assert rules_fired(start, firing).count(rule) == 1
    assert similar != start
    assert rule not in rules_fired(start, similar)


HOPS = enum(a="a")
NO_RESULT = {"functions": {"acme:index:run": {"inputs": {"properties": {}}}}}


def called_with(a, **rest):
    return {"functions": {"acme:index:run": {"inputs": {"properties": {"a": a}, **rest}}}}


def returning(a):
    return function(outputs={"properties": {"a": a}})


def holding(side, a):
    return side(vent=ref(VENT)) | {"types": {VENT: object_of(a=a)}}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (takes(a=STR) | HOPS, takes(a=ref(HOP)) | HOPS, ["input-type-narrowed types"]),
        (takes(a=list_of(STR)) | HOPS, takes(a=list_of(ref(HOP))) | HOPS, ["input-type-narrowed types"]),
        (takes(a=ref(HOP)) | HOPS, takes(a=STR), ["type-removed crashes", "input-type-widened none"]),
        (takes(a=FLOAT), takes(a=INT), ["input-type-narrowed crashes"]),
        (takes(a=STR), takes(a=STR | {"plain": True}), ["input-became-plain types"]),
        (takes(a=INT | {"default": 1}), takes(a=FLOAT | {"default": 1}), ["input-type-widened none"]),
        (spec(takes, "size"), takes(spec=ANY), ["type-removed crashes", "input-type-widened none"]),
        (python(pythonRequires=">=3.10"), python(pythonRequires=">=3.11"), ["python-narrowed install"]),
        ("def f(a, b): ...", "def f(a, *, b): ...", ["positional-shift crashes"]),
        # Only the schemas show these.
        (NO_RESULT, called_with(STR, required=["a"]), ["required-input-added crashes"]),
        (
            called_with(STR | {"default": "x"}),
            called_with(STR | {"default": "y"}),
            ["default-changed deploys"],
        ),
        (called_with(STR), called_with(DEPRECATED), ["property-deprecated none"]),
        (called_with(SECRET), called_with(STR), ["secret-dropped deploys"]),
        (returning(SECRET), returning(STR), ["secret-dropped deploys"]),
        (holding(gives, SECRET), holding(gives, STR), ["secret-dropped deploys"]),
        (config(a=SECRET), config(a=STR), ["secret-dropped deploys"]),
        (holding(takes, STR), holding(takes, WILL_REPLACE), ["provider-replacement-added deploys"]),
        (gives(a=either(STR, INT)), gives(a=either(STR, INT, list_of(STR))), ["output-type-widened crashes"]),
        (gives(a=either(STR, INT, list_of(STR))), gives(a=either(STR, INT)), ["output-type-narrowed none"]),
        (gives(a=either(STR, INT)), gives(a=either(INT, STR)), []),
    ],
)
def test_effects(old, new, expected):
    assert [f"{found.rule} {found.effect}" for found in report_on(old, new).findings] == expected


def test_items_that_became_plain():
    plain = takes(a=list_of(STR | {"plain": True}))
    assert rules_fired(takes(a=list_of(STR)), plain) == ["input-became-plain"]
    assert rules_fired(plain, takes(a=list_of(STR))) == []
    assert rules_fired(takes(a=list_of(STR)), takes(a=STR)) == ["list-became-single"]


def test_a_root_resource_is_the_same_type_from_any_module():
    def valve_in(module):
        valve = {"inputProperties": {"tank": ref(TANK, "resources")}}
        return {"resources": {TANK: {}, f"acme:{module}:Valve": valve}}

    assert rules_fired(valve_in("pipes"), valve_in("ducts")) == ["token-changed", "resource-renamed"]


def test_the_page_of_rules_is_fresh():
    page = (ROOT / "docs" / "api-rules.md").read_text(encoding="utf-8")
    assert page == refreshed(page)
    assert [rule.id for rule in RULES.values() if not rule.reason or f"`{rule.id}`" not in page] == []
