"""Generated source, read back into declarations."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import examples
from support.sdks import STRING, from_file, from_parts, in_and_out, object_of, ref

from sdkgen.sdk.modules import scan_blocks, scan_index, scan_module, split_blocks
from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation
from sdkgen.sdk.syntax.literals import parse_default, unescape

every_dialect = pytest.mark.parametrize("release", [None, "3.148", "3.163", "3.185", "3.233", "latest"])
PARTS = {
    "types": {
        "acme:index:Rule": object_of(maxAge={"type": "integer", "default": 3, "description": 'A "\\" day.'}),
        "acme:index:Tier": {
            "type": "string",
            "enum": [{"value": "it's\thot", "name": "Hot", "description": "Warm."}],
        },
    },
    "resources": {
        "acme:index:Bucket": {
            **in_and_out(
                apiKey={**STRING, "secret": True, "default": "k", "defaultInfo": {"environment": ["A", "B"]}},
                rules={"type": "array", "items": ref("acme:index:Rule"), "replaceOnChanges": True},
                zone={**STRING, "deprecationMessage": "Gone."},
            ),
            "requiredInputs": ["zone"],
            "aliases": [{"type": "acme:old:Bucket"}],
            "description": "Holds things.",
            "deprecationMessage": "Use Vault.",
        }
    },
    "functions": {
        "acme:index:getBucket": {
            "description": "Finds one.\n\n:param str other: Not a parameter.",
            "inputs": {
                "properties": {"byName": {**STRING, "description": "One.\n\nTwo."}, "hint": STRING},
                "required": ["byName"],
            },
            "outputs": {"properties": {"id": STRING}},
        }
    },
    "config": {"variables": {"maxTries": {"type": "integer", "default": 2}}},
}


@cache
def source(path, release=None):
    return from_parts(release, **PARTS)["pulumi_acme/" + path]


@every_dialect
def test_resource(release):
    module = scan_module(source("bucket.py", release))
    (resource,), (args,) = module.resources, module.classes

    assert (resource.token, resource.args_class, resource.kind) == (
        "acme:index:Bucket",
        "BucketArgs",
        "custom",
    )
    assert (resource.description, resource.deprecation) == ("Holds things.", "Use Vault.")
    assert resource.keywords == ("api_key", "rules", "zone")
    assert (resource.secret_inputs, resource.secret_outputs) == (("api_key",), ("apiKey",))
    assert (resource.aliases, resource.replace_on_changes) == (("acme:old:Bucket",), ("rules[*]",))
    zone, api_key, rules = args.members
    assert (zone.required, zone.deprecation) == (True, "Gone.")
    assert (api_key.wire_name, api_key.default, api_key.environment) == ("apiKey", "k", ("A", "B"))
    element = TypeNode("named", "RuleArgs", takes_output=True)
    assert rules.type == TypeNode("list", items=(element,), optional=1, takes_output=True)
    assert module.unread == []


@every_dialect
def test_function(release):
    (function,) = scan_module(source("get_bucket.py", release)).functions

    assert (function.name, function.token) == ("get_bucket", "acme:index:getBucket")
    assert function.description == "Finds one.\n\n:param str other: Not a parameter."
    assert [(p.wire_name, p.required, p.description) for p in function.parameters] == [
        ("byName", True, "One.\n\nTwo."),
        ("hint", False, ""),
    ]
    assert (function.result_class, function.has_plain_form, function.has_output_form) == (
        "GetBucketResult",
        True,
        True,
    )


@every_dialect
def test_types_config_and_registration(release):
    (rule,) = scan_module(source("outputs.py", release)).classes
    assert (rule.role, rule.warns_of_keys) == ("output", True)
    assert (rule.members[0].default, rule.members[0].description) == (3, 'A "\\" day.')
    (tier,) = scan_module(source("_enums.py", release)).enums
    assert [(m.name, m.value, m.description) for m in tier.members] == [("HOT", "it's\thot", "Warm.")]
    (variable,) = scan_module(source("config/vars.py", release)).config
    assert (variable.wire_name, variable.default) == ("maxTries", 2)
    index = scan_index(source("__init__.py", release))
    assert (index.exports, index.children) == (["_enums", "bucket", "get_bucket", "provider"], ["config"])
    assert [(entry.token, entry.name) for entry in index.registrations] == [("acme:index:Bucket", "Bucket")]


@pytest.mark.parametrize("name", examples.SCHEMAS)
@pytest.mark.parametrize("release", [None, "3.250"])
def test_blocks_read_alone_as_in_their_module(name, release):
    sdk = from_file(examples.SCHEMAS[name], release, examples.refs(name))
    for path in sdk:
        if "/" in path and path.endswith(".py") and not path.endswith("_utilities.py"):
            blocks, whole = split_blocks(sdk[path]), scan_module(sdk[path])
            assert b"".join(block.source for block in blocks) == sdk[path]
            assert [found for block in blocks for found in scan_blocks([block]).classes] == whole.classes
            assert whole.unread == [], path


def test_windows_line_ends_change_nothing():
    assert scan_module(source("bucket.py").replace(b"\n", b"\r\n")) == scan_module(source("bucket.py"))


@pytest.mark.parametrize(
    ("old", "new", "block", "line"),
    [
        (b"import pulumi\n", b"import pulumi\nx = 1\n", "", "x = 1"),
        (b"    @zone.setter", b"    evil()\n    @zone.setter", "BucketArgs", "evil()"),
        (b"= _utilities.first_set(", b"= evil(", "BucketArgs", "evil(_utilities.get_env('A', 'B'), 'k')"),
        (b'\n@pulumi.type_token("', b'\nclass Mine:\n    pass\n@pulumi.type_token("', "Mine", "class Mine:"),
    ],
)
def test_says_what_it_cannot_read(old, new, block, line):
    module = scan_module(source("bucket.py").replace(old, new, 1))
    assert [(unread.block, unread.line) for unread in module.unread] == [(block, line)]
    assert len(module.classes[0].members) == 3


@pytest.mark.parametrize(
    "expression", ["'a' + evil() + 'b'", "'a\\' + evil()", "evil('a')", "f'{evil()}'", "1 + 1"]
)
def test_code_is_no_default(expression):
    assert parse_default(expression) is None


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "Optional[pulumi.Input[str]]",
            "pulumi.Input[Optional[_builtins.str]]",
            "Optional[pulumi.Input[builtins.str]]",
        ],
        ["'A'", "Union['A', 'ADict']", "Union['A', 'ADict', 'outputs.A']", "pulumi.InputType['A']"],
    ],
)
def test_dialects_give_one_type(spellings):
    assert len({parse_annotation(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    "text", ["evil()", "Tuple[int]", "Literal[evil()]", "Optional[" * 5000 + "int" + "]" * 5000]
)
def test_other_annotations_are_unknown(text):
    assert parse_annotation(text).kind == "unknown"


FRAGMENTS = st.sampled_from(
    [b'"""', b"\n", b"\\", b"(", b")", b"[", b"'", b"\xff", b"\r", b"\ndef ", b"\nclass ", b"    "]
)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(
    st.sampled_from(
        [
            "bucket.py",
            "get_bucket.py",
            "_inputs.py",
            "outputs.py",
            "_enums.py",
            "config/vars.py",
            "__init__.py",
        ]
    ),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 300), FRAGMENTS | st.binary(max_size=8)), max_size=5),
)
def test_damaged_source_never_crashes_or_loses_bytes(path, edits):
    damaged = source(path)
    for where, length, text in edits:
        at = 20 + int(where * len(damaged))
        damaged = damaged[:at] + text + damaged[at + length :]
    module = scan_module(damaged)
    assert b"".join(block.source for block in split_blocks(damaged)) == damaged
    assert all(member.type.kind for found in module.classes for member in found.members)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text(st.sampled_from("\"\\'\n :ax0é\0@"), max_size=30))
def test_any_text_is_read_back(text):
    text = f"A{text}z"
    prop = {**STRING, "description": "<!-- sdkgen: verbatim -->\n" + text, "default": text}
    sdk = from_parts(resources={"acme:index:Pot": {"inputProperties": {"p": prop}}})
    (member,) = scan_module(sdk["pulumi_acme/pot.py"]).classes[0].members
    assert (member.description, unescape(member.default)) == (text, text)
