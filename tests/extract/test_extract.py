"""Extract, then generate, gives the SDK back."""

import json
import re
import shlex
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from support import examples
from support.random_schemas import random_schema, schema_with_twins
from support.running import write_tree
from support.sdks import STRING, from_file, from_parts, in_and_out, object_of, options, ref

import sdkgen
from sdkgen.cli import main
from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.recover.reference import as_reference
from sdkgen.schema.bind import bind
from sdkgen.sdk.detect import detect
from sdkgen.sources.refs import RefSources
from sdkgen.tree import MemoryTree, open_tree

CASES = sorted((Path(__file__).parents[1] / "sdk" / "cases").glob("*.json"))
RELEASES = [None, "3.148", "3.163", "3.204", "3.225", "3.235", "3.247", "3.250", "latest"]
FARMSTAND, ORCHARD = examples.SCHEMAS["farmstand"], examples.SCHEMAS["orchard-2.0.0"]


def modules(tree):
    return {path: tree[path] for path in tree if path.endswith((".py", ".pyi"))}


def unverified(release, refs=(), **parts):
    package, _ = bind({"name": "acme", "version": "1.0.0", **parts}, "schema.json", RefSources(refs))
    return GeneratedSdk(package, options(release), verify=False)


def assert_round_trip(sdk, refs=()):
    extracted = sdkgen.extract(MemoryTree(sdk), refs=refs)
    schema = json.loads(json.dumps(extracted.schema))
    package, _ = bind(schema, "extracted.json", RefSources(refs))
    again = GeneratedSdk(package, options(extracted.dialect, extracted.tool_name), verify=False)
    assert modules(again) == modules(sdk)
    assert extracted.inexact == []
    return schema


@pytest.mark.parametrize("release", [None, "3.247", "3.250", "latest"])
@pytest.mark.parametrize("name", examples.SCHEMAS)
def test_examples(name, release):
    assert_round_trip(from_file(examples.SCHEMAS[name], release, examples.refs(name)), examples.refs(name))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_mended_output(case):
    assert_round_trip(from_file(case))


@pytest.mark.parametrize("seed", range(120))
def test_random_schemas(seed):
    assert_round_trip(unverified(RELEASES[seed % len(RELEASES)], **random_schema(Random(seed))))


# Each format, with the middle of a token that it leads to a module.
MODULE_FORMATS = {
    "(.*)": "{module}",
    "(.*)(?:_[^_]*)": "{module}_{name}",
    "(?:[^.]*)[.](.*)": "{name}.{module}",
    "index-(.*)": "index-{module}",
    "([^.]*)": "{module}.v1",
}


@pytest.mark.parametrize("seed", range(45))
def test_any_module_format(seed):
    random = Random(seed)
    schema = random_schema(random)
    pattern, middle = random.choice(sorted(MODULE_FORMATS.items()))
    modules = {"index": "index", "net": "indexMine", "net/v1": "net/v1", "store": "providers"}

    def moved(match):
        module = modules[match["module"].removesuffix("/" + match["name"])]
        return f'acme:{middle.format(module=module, name=match["name"])}:{match["name"]}"'

    schema = json.loads(re.sub(r'acme:(?P<module>[\w/]+):(?P<name>\w+)"', moved, json.dumps(schema)))
    schema["meta"] = {"moduleFormat": pattern}
    assert_round_trip(unverified(RELEASES[seed % len(RELEASES)], **schema))


@pytest.mark.parametrize("seed", range(20))
def test_types_that_want_one_class_name(seed):
    assert_round_trip(unverified(None, **schema_with_twins(Random(seed))))


@pytest.mark.parametrize("compatibility", ["", "tfbridge20"])
@pytest.mark.parametrize("release", RELEASES)
def test_classes_that_share_a_name(release, compatibility):
    names = ("getPart", "Cert", "Certs", "cert", "Zone")
    types = {f"acme:net/made:{name}": object_of(**{f"of{name}": STRING}) for name in names}
    uses = {f"use{number}": ref(token.replace("/", "%2F")) for number, token in enumerate(types)}
    sdk = unverified(
        release,
        meta={"moduleFormat": "(.*)(?:/[^/]*)"},
        language={"python": {"compatibility": compatibility}},
        types=types,
        resources={"acme:net/vpc:Vpc": in_and_out(**uses)},
        functions={"acme:net/getVpc:getVpc": {"inputs": object_of(**uses), "outputs": object_of(id=STRING)}},
    )
    assert_round_trip(sdk)


def test_the_schema_says_what_the_original_said():
    size = {"type": "integer", "default": 3, "description": "In bytes.", "deprecationMessage": "No."}
    original = {
        "types": {
            "acme:net:Rule": object_of(
                maxSize=size, tier={"oneOf": [STRING, ref("acme:net:Tier")], "type": "string"}
            ),
            "acme:net:Tier": {
                "type": "string",
                "enum": [{"value": "hot"}, {"name": "VeryCold", "value": "c"}],
            },
        },
        "resources": {
            "acme:net:Vpc": {
                **in_and_out(apiKey={**STRING, "secret": True}, rule=ref("acme:net:Rule")),
                "description": "A network.\n",
                "requiredInputs": ["rule"],
                "aliases": [{"type": "acme:old:Vpc"}],
            }
        },
    }
    schema = assert_round_trip(from_parts(**original))
    assert {section: schema[section] for section in original} == original


def test_types_behind_an_output_union_keep_their_classes():
    types = {f"acme:net:{name}": object_of(maxSize=STRING) for name in ("Cat", "Dog")}
    resource = {"properties": {"pet": {"oneOf": [ref(token) for token in types]}}}
    schema = assert_round_trip(from_parts(types=types, resources={"acme:index:Home": resource}))
    assert schema["types"] == types
    assert schema["resources"]["acme:index:UnrecordedUses"]["isOverlay"]


def test_a_reference_to_a_property_of_the_same_resource():
    text = "Excludes {{% ref #/resources/acme:a%2Fb:Pot/inputProperties/maxSize %}}."
    resource = {"inputProperties": {"lid": {**STRING, "description": text}, "maxSize": STRING}}
    resource["inputProperties"]["rim"] = {**STRING, "description": "See Pot.max_size."}
    schema = assert_round_trip(from_parts(resources={"acme:a/b:Pot": resource}))
    assert schema["resources"]["acme:a/b:Pot"] == resource


def test_classes_keep_an_order_that_their_names_do_not_give():
    tokens = ["acme:a:Zebra", "acme:b:Ant", "acme:b:mole", "acme:c:Bee"]
    sdk = from_parts(
        types=dict.fromkeys(tokens, object_of(x=STRING)),
        resources={"acme:a:Zoo": in_and_out(**{f"p{n}": ref(token) for n, token in enumerate(tokens)})},
        language={"python": {"moduleNameOverrides": {"b": "a", "c": "a"}}},
    )
    assert_round_trip(sdk)


def test_a_long_chain_of_types():
    types = {f"acme:index:T{n}": object_of(nextOne=ref(f"acme:index:T{(n + 1) % 2000}")) for n in range(2000)}
    assert_round_trip(
        from_parts(types=types, resources={"acme:index:Head": in_and_out(t=ref("acme:index:T0"))})
    )


@pytest.mark.parametrize("release", [None, "3.250"])
def test_an_sdk_serves_as_a_ref(release, tmp_path):
    orchard = write_tree(from_file(ORCHARD, release), tmp_path)
    assert (
        dict(from_file(FARMSTAND, release, [orchard])).keys()
        == dict(from_file(FARMSTAND, release, [ORCHARD])).keys()
    )
    from_sdk, from_schema = (modules(from_file(FARMSTAND, release, [given])) for given in (orchard, ORCHARD))
    assert from_sdk == from_schema


def test_a_ref_is_read_only_where_it_is_needed():
    class Watched(MemoryTree):
        def __getitem__(self, path):
            read.append(path)
            return super().__getitem__(path)

    read = []
    types = {f"acme:{module}:Rule": object_of(x=STRING) for module in "ab"}
    resources = {f"acme:{module}:Box": in_and_out(rule=ref(f"acme:{module}:Rule")) for module in "ab"}
    tree = Watched(from_parts(types=types, resources=resources))
    document = as_reference(tree, detect(tree))
    read.clear()
    assert document["types"]["acme:a:Rule"] == object_of(x=STRING)
    assert document["types"].get("acme:a:Other") is None
    assert not [path for path in read if "/a/" not in path]


def test_the_printed_command_gives_the_sdk_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sdk = from_file(FARMSTAND, "3.250", [ORCHARD])
    write_tree(sdk, tmp_path / "the sdk")
    extracted = CliRunner().invoke(main, ["extract", "the sdk", "-o", "my schema.json"])
    command = shlex.split(extracted.stdout.splitlines()[2])

    # The tokens of the other package were guessed, and are looked up now.
    assert command[-2] == "--ref"
    assert command[-1].startswith("pulumi-orchard==")
    generated = CliRunner().invoke(main, [*command[1:-1], str(ORCHARD)])
    assert (extracted.exit_code, generated.exit_code) == (0, 0), generated.output
    assert modules(open_tree("DIR")) == modules(sdk)


def test_standard_output_holds_only_the_schema(tmp_path):
    sdk = dict(from_parts(overlays={"mine.py": b"x = 1\n"})) | {"pulumi_acme/stray.py": b""}
    result = CliRunner().invoke(main, ["extract", str(write_tree(sdk, tmp_path))])
    assert json.loads(result.stdout)["name"] == "acme"
    assert "--overlay OVERLAYS" in result.stderr
    assert "\n  mine.py\n" in result.stderr
    assert "\n  pulumi_acme/stray.py\n" in result.stderr


@pytest.mark.parametrize("command", ["extract", "audit"])
def test_another_kind_of_package_is_refused(command, tmp_path):
    (tmp_path / "a.py").write_text("")
    result = CliRunner().invoke(main, [command, str(tmp_path)])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "not a generated Pulumi SDK" in result.stderr
