"""Draws schemas with awkward names and text. Each must import, and send each value under its schema name."""

import os
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from support.running import run_program, write_tree
from support.sdks import (
    RESOLVE_EVERYTHING,
    STRING,
    assert_compiles,
    from_parts,
    ref,
)

from sdkgen.support.errors import InvalidSchemaError, SdkgenError

ROUNDS = int(os.environ.get("SDKGEN_FUZZ_ROUNDS", "4"))
SEED = int(os.environ.get("SDKGEN_FUZZ_SEED", "1"))
SCHEMAS_PER_PROCESS = 12  # importing Pulumi costs more than all the rest


def one_of_the_words(words):
    return st.sampled_from(words.split())


property_names = one_of_the_words(
    """opts opts_ resourceName resource_name Pulumi _builtins _utilities builtins warnings _warnings super
    isinstance dict list str int property self args kwargs value get items keys values ID Urn lambda lambda_
    print None fooBar foo_bar FooBar foo-bar __stamp __dict__ __props__ __args__ $type $name getProvider
    _internal_init 3d \ufb01le file \u210c staticmethod sys outputs keywords aliasOpts it's a"b a\\b"""
) | st.text("aAbB_-.$1é", min_size=1, max_size=4)
definition_names = one_of_the_words(
    """Foo foo FooArgs FooArgsDict FooInitArgs FooResult FooOutput AwaitableFooResult Foo.Bar Foo_Bar Outputs
    Typing Sequence Mapping Optional Union Any Enum TypedDict Literal None True TypeError _Inputs _Enums Vars
    Config Net __Hidden _FooState List Dict Str Warnings Pulumi Sys Overload Isinstance"""
)
module_names = one_of_the_words(
    "index index index index net net/deep config outputs typing utilities builtins sys foo provider lambda"
)
tokens = st.builds("acme:{}:{}".format, module_names, definition_names)
texts = st.lists(
    st.sampled_from(
        ["'", '"', '"""', "\\", "\\u", "\\N", "\n", "\r", "\0", "\x1b", " ", "é", "a", "{{", "#", "*"]
    ),
    max_size=4,
).map("".join)


@st.composite
def schemas(draw):
    def distinct(size):
        return st.lists(tokens, min_size=1, max_size=size, unique_by=str.lower)

    types, callables = draw(distinct(4)), draw(distinct(5))
    cut, split = draw(st.integers(1, len(types))), draw(st.integers(1, len(callables)))
    objects, enums, resources, functions = types[:cut], types[cut:], callables[:split], callables[split:]
    named = st.sampled_from([*map(ref, types), *(ref(token, "resources") for token in resources)])
    maps = st.builds(lambda element: {"type": "object", "additionalProperties": element}, named)
    other_types = named | maps

    def documented(definition, may_be_deprecated=True):
        deprecation = draw(texts) if may_be_deprecated and draw(st.booleans()) else ""
        return definition | {"description": draw(texts), "deprecationMessage": deprecation}

    def properties():
        kinds = st.just(STRING) | other_types | st.builds(lambda text: STRING | {"default": text}, texts)
        drawn = draw(st.dictionaries(property_names, kinds, max_size=5))
        return {name: documented(kind) for name, kind in drawn.items()}

    def resource():
        shared = properties()
        state = {"properties": shared} if draw(st.booleans()) else None
        return documented(
            {"inputProperties": shared, "properties": properties() | shared, "stateInputs": state}
        )

    def function():
        outputs = draw(maps | st.just({"properties": properties()}))
        return documented({"inputs": {"properties": properties()}, "outputs": outputs})

    def enum():
        values = draw(st.lists(texts | property_names, min_size=1, max_size=4))
        return documented(STRING | {"enum": [{"value": value} for value in values]}, False)

    def method(token):
        inputs = properties()
        # Upstream wants `__self__` to sort first.
        inputs = {name: kind for name, kind in inputs.items() if name > "__self__"}
        outputs = draw(other_types | st.just({"properties": properties()})) | {"plain": draw(st.booleans())}
        return documented(
            {"inputs": {"properties": inputs | {"__self__": ref(token, "resources")}}, "outputs": outputs}
        )

    definitions = {token: resource() for token in resources}
    method_names = [
        name for name in draw(st.lists(property_names, max_size=2)) if name.isascii() and name.isidentifier()
    ]
    owner = definitions[resources[0]]
    owner["methods"] = {
        name: f"{resources[0]}/{name}" for name in method_names if name not in owner["properties"]
    }
    return {
        "types": {
            token: documented({"type": "object", "properties": properties()}, False) for token in objects
        }
        | {token: enum() for token in enums},
        "resources": definitions,
        "functions": {token: function() for token in functions}
        | {token: method(resources[0]) for token in sorted(owner["methods"].values())},
        "config": {"variables": properties()},
        "language": {"python": {"compatibility": draw(st.sampled_from(["", "tfbridge20", "kubernetes20"]))}},
    }


# Finds resources and functions as a user would, among the package's attributes, and calls them by keyword.
# A parameter's position gives its schema name, as parameters are sorted by that.
USE_EVERYTHING = """
import importlib, inspect, re, types

def public(module):
    for value in list(vars(module).values()):
        yield value
        if isinstance(value, types.ModuleType) and value.__name__.startswith(module.__name__ + "."):
            if hasattr(value, "__path__"):
                yield from public(value)

def keywords(function, skip, names):
    parameters = list(inspect.signature(function).parameters)[skip:]
    return {parameter: name for parameter, name in zip(parameters, names) if name is not None}

result = {}
for package, definitions in plan.items():
    for value in {id(value): value for value in public(importlib.import_module(package))}.values():
        if inspect.isclass(value) and issubclass(value, pulumi.CustomResource):
            if (names := definitions.get(value.pulumi_type)) is not None:
                made = value(value.pulumi_type, **keywords(value._internal_init, 3, names))
                getters = [each.fget for each in vars(value).values() if isinstance(each, property)]
                read = {get._pulumi_name: inspect.unwrap(get)(made) for get in getters}
                result[value.pulumi_type] = [read[name] for name in names if name is not None]
        elif inspect.isfunction(value):
            token = re.search(r"invoke\\w*\\('(.*?)'", inspect.getsource(value))[1]
            value(**keywords(value, 0, definitions[token]))
"""


def renamed(value, name):
    """The schema under another package name, so that many can be loaded into one process."""
    if isinstance(value, dict):
        return {renamed(key, name): renamed(item, name) for key, item in value.items()}
    return value.replace("acme:", name + ":") if isinstance(value, str) else value


def string_inputs(definition):
    """Each input's name in order, or None for those that take no string."""
    inputs = (
        definition["inputProperties"]
        if "inputProperties" in definition
        else definition["inputs"]["properties"]
    )
    return [name if inputs[name].get("type") == "string" else None for name in sorted(inputs)]


def string_inputs_by_token(definitions):
    methods = {token for each in definitions.values() for token in each.get("methods", {}).values()}
    return {token: string_inputs(each) for token, each in definitions.items() if token not in methods}


@seed(SEED)
@settings(
    max_examples=ROUNDS,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.data())
def test_every_value_reaches_the_provider_under_its_schema_name(data):
    plan, imported = {}, []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(SCHEMAS_PER_PROCESS):
            name = f"acme{number}"
            drawn = data.draw(schemas())
            schema = renamed(drawn, name)
            try:
                sdk = from_parts(name=name, **schema)
            except InvalidSchemaError:
                continue
            assert_compiles(sdk)
            write_tree(sdk, Path(folder))
            definitions = schema["resources"] | schema["functions"]
            plan[sdk.package_dir] = string_inputs_by_token(definitions)
            imported += write_if_accepted(drawn, f"upstream{number}", folder)

        assert len(plan) > SCHEMAS_PER_PROCESS // 2
        source = f"plan = {plan}\npackages = list(plan)\n{USE_EVERYTHING}\n{RESOLVE_EVERYTHING}"
        source += "".join(f"\nimport {package}" for package in imported)
        results = {token: {"unread": {}} for definitions in plan.values() for token in definitions}
        seen = run_program(source, folder, results=results)

    for token, names in (item for definitions in plan.values() for item in definitions.items()):
        expected = {name: name for name in names if name is not None}
        if calls := [call["args"] for call in seen.calls if call["token"] == token]:
            assert calls == [expected, expected], token
        else:
            assert seen.inputs(token) == expected, token
            assert seen.result[token] == list(expected), token


def write_if_accepted(schema, name, folder):
    """Under a dialect sdkgen may refuse, but what it accepts must compile and import."""
    try:
        sdk = from_parts("latest", name=name, **renamed(schema, name))
    except SdkgenError:
        return []
    assert_compiles(sdk)
    write_tree(sdk, Path(folder))
    return [sdk.package_dir]
