"""Each trait appears in the release that brought it. Published wheels confirm most; these pin the rest."""

import pickle

import pytest
from support import examples
from support.sdks import STRING, assert_compiles, from_file, from_parts, in_and_out, object_of, ref

from sdkgen import SdkgenError
from sdkgen.dialects import TRAITS, dialect_for, distinct_releases

MODE = ref("acme:index:Mode")
SCHEMA = {
    "namespace": "north",
    "provider": in_and_out(mode=MODE),
    "types": {
        "acme:index:Mode": STRING | {"enum": [{"value": "on"}]},
        "acme:index:Part": object_of(inner=ref("acme:index:PartBolt")) | {"description": "1. a\n1. b"},
        "acme:index:PartBolt": object_of(kind=STRING | {"const": "bolt"}),
        "acme:kit:Unused": object_of(),
    },
    "resources": {
        "acme:index:Kit": in_and_out(part=ref("acme:index:Part"), via={"$ref": "#/provider"})
        | {"aliases": [{"name": "old"}], "description": "See {{% ref #/types/acme:index:Mode %}}."},
        "acme:indexer:Scan": {},
        "acme:providers:Grant": {},
    },
    "functions": {"acme:index:getName": {"plain": False, "outputs": object_of(str=STRING)}},
}


def everything(minor, **parts):
    sdk = from_parts(f"3.{minor}", **parts or SCHEMA)
    return "".join(f"== {path}\n{sdk[path].decode()}" for path in sdk if not path.endswith("_utilities.py"))


@pytest.mark.parametrize(
    ("trait", "marker"),
    {
        "namespaces": "== north_acme/",
        "untyped_aliases": 'Alias(type_="")',
        "qualified_builtins": "(builtins.str, Enum)",
        "doubled_enum_import": "import builtins\nimport builtins\n",
        "pulumi_type_attribute": '):\n\n    pulumi_type = "acme:index:Kit"\n\n    @overload',
        "type_tokens": '@pulumi.type_token("acme:index:Mode")',
        "private_builtins": "@_builtins.property",
        "dicts_by_default": "Union['PartArgs', 'PartArgsDict']",
        "git_files": "== .gitattributes",
        "output_only_functions": "    'AwaitableGetNameResult',\n    'get_name_output',",
        "unguarded_dicts": "\nclass PartArgsDict(TypedDict):",
        "spaced_lead_text": "options.\n\n        :param str resource_name",
        "child_module_suffix": "/kit_.py",
        "exact_index_module": "/indexer/scan.py",
        "providers_module": "/providers/grant.py",
        "qualified_isinstance": "isinstance(str, _builtins.str)",
        "optional_inside_input": "pulumi.Input[Optional['Mode']]",
        "relative_provider": "from .provider import Provider",
        "dict_items_name_classes": "NotRequired[pulumi.Input[Optional['PartBoltArgs']]]",
        "token_order": "    'PartArgsDict',\n    'PartBoltArgs',",
        "provider_enum_strings": '__props__.__dict__["mode"] = mode\n',
        "normalised_text": "2. b",
        "doc_references": "See Mode.",
        "source_final_newline": "See Mode.\n\n        :param",
        "literal_consts": "Literal['bolt']",
        "outputs_as_inputs": "'PartArgsDict', 'outputs.Part']",
    }.items(),
)
def test_a_trait_holds_for_its_releases(trait, marker):
    schema = SCHEMA
    if trait != "relative_provider" and TRAITS[trait].since <= TRAITS["relative_provider"].since:
        # Until then, a package with a namespace could not refer to its own provider.
        kit = SCHEMA["resources"]["acme:index:Kit"] | in_and_out(part=ref("acme:index:Part"))
        schema = SCHEMA | {"resources": SCHEMA["resources"] | {"acme:index:Kit": kit}}
    since, until = TRAITS[trait].since, TRAITS[trait].until
    assert marker not in everything(since - 1, **schema)
    assert marker in everything(since, **schema)
    assert until is None or marker not in everything(until, **schema)


@pytest.mark.parametrize(
    ("minor", "expected"),
    [
        (200, "    return dict(\n        list(__ret__.values())[0])\n"),
        (203, "    return dict(\n        __ret__)\n"),
        (204, "invoke_single('acme:index:getTags', __args__, opts=opts).value\n\n    return __ret__\n"),
    ],
)
def test_results_that_are_not_objects(minor, expected):
    functions = {"acme:index:getTags": {"outputs": {"type": "object"}}}
    assert expected in everything(minor, functions=functions)
    with pytest.raises(SdkgenError, match="rejects a result that is not an object"):
        everything(199, functions=functions)


def test_multi_argument_inputs_order_the_parameters():
    function = {"inputs": object_of(a=STRING, b=STRING), "multiArgumentInputs": ["b", "a"]}
    assert "def join(b: " in everything(247, functions={"acme:index:join": function})
    with pytest.raises(SdkgenError, match="multiArgumentInputs"):
        everything(246, functions={"acme:index:join": function})


@pytest.mark.parametrize("release", distinct_releases())
def test_every_dialect_compiles(release):
    assert_compiles(from_file(examples.SCHEMAS["orchard-1.0.0"], release))


@pytest.mark.parametrize("release", ["3.142", "4.0", "newest", "3"])
def test_an_unknown_release_is_refused(release):
    with pytest.raises(SdkgenError, match="unknown dialect"):
        dialect_for(release)


def test_the_default_is_the_newest_dialect_where_no_fault_bites():
    parts = {
        "types": {"acme:index:Part": object_of(maxSize=STRING)},
        "resources": {
            "acme:index:Box": {
                "properties": {"part": ref("acme:index:Part")},
                "inputProperties": {"name": STRING},
            }
        },
    }
    default, newest = from_parts(**parts), from_parts("latest", **parts)
    modules = [path for path in newest if path.startswith("pulumi_acme/") and "_utilities" not in path]
    assert [default[path] for path in modules] == [newest[path] for path in modules]


def test_an_sdk_can_be_sent_to_a_spawned_worker():
    sdk = from_parts(**SCHEMA)
    assert dict(pickle.loads(pickle.dumps(sdk))) == dict(sdk)
