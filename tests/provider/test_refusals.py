"""Under a dialect, sdkgen stops where that release does, and only there."""

import json
from pathlib import Path

import pytest
from support.providers import run, write_schema

import sdkgen

CASES = {path.stem: json.loads(path.read_text()) for path in Path(__file__).with_name("cases").iterdir()}
EXTENSION = CASES["extension-with-base-token"]
CASES |= {
    "extension-with-own-token": EXTENSION | {"resources": {"myext:index:Thing": {}}},
    "allowed-provider-method": CASES["provider-method"] | {"allowedPackageNames": ["pulumi"]},
    "closed-range": {"name": "p", "language": {"python": {"requires": {"pulumi": ">=3.150.0,<4.0.0"}}}},
    "spaced-range": {"name": "p", "language": {"python": {"requires": {"pulumi": ">=3.150.0, <4.0.0"}}}},
    "provider-alias": {"name": "p", "provider": {"aliases": ["pulumi:providers:q"]}},
    "under-index": {"name": "p", "resources": {"p:index/sub:R": {}}},
    "provider-version": {"name": "p", "provider": {"inputProperties": {"version": {"type": "string"}}}},
    "hyphen": {"name": "p", "types": {"p:index:A-b": {"type": "object"}}},
}


def schema(case):
    Path("schema.json").write_text(json.dumps(CASES[case]))
    return "schema.json"


@pytest.mark.parametrize(
    ("case", "refusing", "accepting"),
    [
        ("alias-as-string", ["3.143", "3.157"], ["3.158", None]),
        ("provider-alias", ["3.157"], ["3.158"]),
        ("provider-method", ["3.159"], ["3.160", None]),
        ("allowed-provider-method", [], ["3.159"]),
        ("open-pulumi-range", ["3.206"], ["3.207", None]),
        ("spaced-range", ["3.206"], ["3.207"]),
        ("closed-range", [], ["3.143"]),
        ("dangling-doc-reference", ["3.247", "latest"], ["3.246", None, "sdkgen-0.1.0"]),
        ("extension-with-base-token", ["3.250", "3.257", None], ["3.251", "3.256"]),
        ("extension-with-own-token", ["3.251", "3.256"], ["3.257", None]),
        ("under-index", ["3.231"], ["3.230", None]),
        ("provider-version", ["3.232"], ["3.231", None]),
        ("hyphen", ["3.143", "latest"], [None]),
    ],
)
def test_a_release_stops_only_where_upstreams_does(case, refusing, accepting):
    for dialect in refusing:
        with pytest.raises(sdkgen.SdkgenError):
            sdkgen.generate(schema(case), "refused", dialect=dialect)
        assert not Path("refused").exists()
    for dialect in accepting:
        assert sdkgen.generate(schema(case), f"sdk-{dialect}", dialect=dialect).created
        assert sdkgen.validate("schema.json", dialect=dialect).ok


def test_each_command_names_the_place_and_the_releases_that_accept_it():
    sdkgen.generate(schema("open-pulumi-range"), "sdk")
    for command, status in ((["generate", "-o", "sdk"], 2), (["check", "sdk"], 2), (["validate"], 1)):
        result = run(command[0], "schema.json", *command[1:], "--dialect", "3.204")
        assert result.exit_code == status
        assert "schema.json#/language/python/requires/pulumi" in result.output
        assert "give a --dialect from 3.207 on" in result.output


@pytest.mark.parametrize(
    ("case", "dialect"),
    [
        ("alias-as-string", "3.159"),
        ("open-pulumi-range", "3.207"),
        ("closed-range", "3.200"),
        ("extension-with-own-token", "3.258"),
        ("extension-with-base-token", "3.253"),
    ],
)
def test_the_dialect_that_is_detected_accepts_the_schema(case, dialect):
    wheel = sdkgen.generate(schema(case), "dist", dialect=dialect, wheel=True).path
    checked = sdkgen.check("schema.json", wheel)
    assert checked.ok
    assert sdkgen.generate("schema.json", "again", dialect=checked.detected["--dialect"]).created

    extracted = sdkgen.extract(wheel)
    Path("extracted.json").write_text(json.dumps(extracted.schema))
    assert run("generate", "extracted.json", "-o", "extracted", *extracted.options).exit_code == 0


@pytest.mark.parametrize("version", [{}, {"version": "1.0.0"}])
@pytest.mark.parametrize(("input_types", "named"), [(None, False), ("classes-and-dicts", True)])
def test_only_input_types_says_that_another_package_has_typed_dicts(version, input_types, named):
    clay = {"type": "object", "properties": {"kind": {"type": "string"}}}
    soil = {"name": "soil", "types": {"soil:index:Clay": clay}, **version}
    Path("soil.json").write_text(json.dumps(soil | {"language": {"python": {"inputTypes": input_types}}}))
    pot = {
        "type": "object",
        "properties": {"clay": {"$ref": "/soil/v1.0.0/schema.json#/types/soil:index:Clay"}},
    }
    box = {"inputProperties": {"pot": {"$ref": "#/types/acme:index:Pot"}}}
    write_schema(Path("schema.json"), types={"acme:index:Pot": pot}, resources={"acme:index:Box": box})
    sdkgen.generate("schema.json", "sdk", refs=["soil.json"], dialect="3.220")
    assert ("pulumi_soil.ClayArgsDict" in Path("sdk/pulumi_acme/_inputs.py").read_text()) == named
