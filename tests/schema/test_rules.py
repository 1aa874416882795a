"""Each rule of the schema language: where it is reported, and how gravely."""

import json

import pytest
from support import corpus, examples
from support.providers import corpus_refs, run

import sdkgen
from sdkgen.schema.bind import bind
from sdkgen.support.errors import InvalidSchemaError

STRING = {"type": "string"}
BASE = {"baseProvider": {"name": "base", "version": "1.0.0"}, "parameter": "e30="}
SELF = {"__self__": {"$ref": "#/resources/a:m:R"}}
PROPERTY = "/resources/a:m:R/properties/p"


def problems_of(document):
    try:
        return bind({"name": "a"} | document, "s.json")[1]
    except InvalidSchemaError as error:
        return list(error.problems)


def resource(**spec):
    return {"resources": {"a:m:R": spec}}


def prop(**spec):
    return resource(properties={"p": spec})


def method(token="a:m:R/go", inputs=SELF, **spec):
    return resource(**{"methods": {"go": token}} | spec) | {
        "functions": {token: {"inputs": {"properties": inputs}}}
    }


def needs(target, **more):
    return {"type": "object", "properties": {"p": {"$ref": f"#/types/{target}"}}, "required": ["p"]} | more


ERRORS = [
    ({"name": "9a"}, "/name", "not allowed"),
    ({"name": "a\n"}, "/name", "not allowed"),
    ({"name": None}, "/name", "found null"),
    ({"version": "one"}, "/version", "semantic version"),
    ({"version": 1.5}, "/version", "expected a string"),
    ({"namespace": "Big"}, "/namespace", "not allowed"),
    ({"keywords": "cloud"}, "/keywords", "expected a list"),
    ({"types": []}, "/types", "expected an object"),
    ({"meta": {"moduleFormat": "("}}, "/meta/moduleFormat", "regular expression"),
    ({"meta": {"supportPack": True}}, "/version", "needs a version"),
    ({"parameterization": BASE}, "/version", "needs a version"),
    (
        {"version": "1.0.0", "parameterization": BASE, "extensionParameterization": BASE},
        "/parameterization",
        "also",
    ),
    (
        {"version": "1.0.0", "extensionParameterization": BASE, "provider": {"description": "x"}},
        "/provider",
        "also",
    ),
    (
        {"version": "1.0.0", "parameterization": {"baseProvider": {"version": "1.0.0"}}},
        "/parameterization/baseProvider/name",
        "missing",
    ),
    (
        {"version": "1.0.0", "parameterization": {"baseProvider": {"name": "b", "version": "v1"}}},
        "/parameterization/baseProvider/version",
        "semantic",
    ),
    ({"language": {"python": {"packageName": "../up"}}}, "/language/python/packageName", "not allowed"),
    (
        {"language": {"python": {"moduleNameOverrides": {"m": "../up"}}}},
        "/language/python/moduleNameOverrides/m",
        "module path",
    ),
    ({"resources": {"a:R": {}}}, "/resources/a:R", "valid token"),
    ({"resources": {"a:m:9R": {}}}, "/resources/a:m:9R", "valid token"),
    ({"resources": {"a:../..:R": {}}}, "/resources/a:..~1..:R", "out of the package"),
    ({"resources": {"b:m:R": {}}}, "/resources/b:m:R", "belongs to"),
    ({"resources": {"a::PROVIDER": {}}}, "/resources/a::PROVIDER", "provider"),
    ({"config": {"defaults": ["x"]}}, "/config/defaults/0", "not a property"),
    (resource(requiredInputs=["x"]), "/resources/a:m:R/requiredInputs/0", "not a property"),
    (resource(plainInputs=["x"]), "/resources/a:m:R/plainInputs", "obsolete"),
    (resource(properties={"p": "string"}, required=["p"]), PROPERTY, "expected an object"),
    (prop(), f"{PROPERTY}/type", "no type"),
    (prop(type="strng", default=1), f"{PROPERTY}/type", "unknown type"),
    (prop(type=["string", "null"]), f"{PROPERTY}/type", "expected a string"),
    (prop(type="array"), f"{PROPERTY}/items", "needs 'items'"),
    (prop(oneOf=[STRING]), f"{PROPERTY}/oneOf", "two members"),
    (prop(oneOf="string"), f"{PROPERTY}/oneOf", "expected a list"),
    (prop(oneOf=[STRING, STRING], type="array"), f"{PROPERTY}/type", "primitive"),
    (prop(oneOf=[STRING, STRING], discriminator={}), f"{PROPERTY}/discriminator/propertyName", "needs"),
    (prop(**{"$ref": "#/definitions/X"}), f"{PROPERTY}/$ref", "valid reference"),
    (prop(**{"$ref": "#/resources/a:m:Gone"}), f"{PROPERTY}/$ref", "not defined"),
    (prop(**{"$ref": "#/types/a:m:Gone", "type": "object"}), f"{PROPERTY}/$ref", "not defined"),
    (prop(type="integer", default=2**31), f"{PROPERTY}/default", "32 bits"),
    (prop(type="integer", default=1.5), f"{PROPERTY}/default", "whole"),
    (prop(type="integer", const=True), f"{PROPERTY}/const", "true is not"),
    (prop(type="object", const="x"), f"{PROPERTY}/const", "cannot have"),
    (prop(type="string", defaultInfo={}), f"{PROPERTY}/defaultInfo/environment", "no environment"),
    (
        {"types": {"a:m:E": {"type": "string", "enum": [{"value": 1}]}}},
        "/types/a:m:E/enum/0/value",
        "not a string",
    ),
    ({"types": {"a:m:E": {"type": "string", "enum": [{}]}}}, "/types/a:m:E/enum/0/value", "missing"),
    ({"types": {"a:m:E": STRING}}, "/types/a:m:E/enum", "no members"),
    ({"types": {"a:m:E": {"type": "array"}}}, "/types/a:m:E/type", "cannot be"),
    (resource(methods={"go": "a:m:R/go"}), "/resources/a:m:R/methods/go", "not defined"),
    (method("a:m:go"), "/resources/a:m:R/methods/go", "must start"),
    (method(inputs={}), "/resources/a:m:R/methods/go", "__self__"),
    (method(properties={"go": STRING}), "/resources/a:m:R/methods/go", "both"),
    (method(methods={"go": "a:m:R/go", "run": "a:m:R/go"}), "/resources/a:m:R/methods/run", "already"),
    (
        {"functions": {"a:m:f": {"multiArgumentInputs": ["x"]}}},
        "/functions/a:m:f/multiArgumentInputs",
        "each input",
    ),
]
TREE = {"up": {"$ref": "#/types/a:m:A"}, "name": STRING | {"replaceOnChanges": True}}
WARNINGS = [
    ({"types": {"a:m:A": {"type": "object", "properties": TREE}}}, "/types/a:m:A", "replaceOnChanges"),
    ({"name": "input"}, "/name", "reserved"),
    ({"resources": {"a:index/x:R": {}}}, "/resources/a:index~1x:R", "under 'index'"),
    ({"resources": {"a:m:R": {}}, "functions": {"a:m:r": {}}}, "/functions/a:m:r", "but for case"),
    ({"resources": {"a:m/n:R": {}, "a:index:M": {}}}, "/resources/a:index:M", "also a module"),
    ({"resources": {"a:m:R x": {}}}, "/resources/a:m:R x", "space"),
    ({"types": {"a:m:pulumi": {"type": "object"}}}, "/types/a:m:pulumi", "reserved"),
    ({"types": {"a:m:A": needs("a:m:B"), "a:m:B": needs("a:m:A")}}, "/types/a:m:A", "cycle"),
    ({"provider": {"inputProperties": {"version": STRING}}}, "/provider/inputProperties/version", "reserved"),
    (resource(properties={"a\tb": STRING}), "/resources/a:m:R/properties/a\tb", "unprintable"),
    (resource(properties={"pulumi": STRING}), "/resources/a:m:R/properties/pulumi", "reserved"),
    (resource(properties={"id": STRING}), "/resources/a:m:R/properties/id", "hides"),
    (
        resource(stateInputs={"properties": {"id": STRING}}),
        "/resources/a:m:R/stateInputs/properties/id",
        "reserved",
    ),
    (
        resource(description="{{% ref #/resources/a:m:R/properties/x %}}"),
        "/resources/a:m:R/description",
        "nothing",
    ),
    (prop(**{"$ref": "#/types/a:m:Gone"}), f"{PROPERTY}/$ref", "not defined"),
    (prop(**{"$ref": "#/resources/pulumi:providers:a"}), f"{PROPERTY}/$ref", "deprecated"),
    (method(inputs=SELF | {"Big": STRING}), "/functions/a:m:R~1go/inputs/properties/Big", "sorts before"),
]
ACCEPTED = [
    {"resources": None, "version": "", "unknown": [1], "language": {"go": 7, "python": None}},
    {"allowedPackageNames": ["b"], "resources": {"b:m:R": {}}},
    {"types": {"a:m:Seal": {"type": "boolean", "enum": [{"value": True}, {"value": True}]}}},
    {"types": {"a:m:A": needs("a:m:A", required=[]), "a:m:a": {"type": "object"}}},
    {"functions": {"a:m:get-pump": {}, "a:m:getPump": {}, "a:m:getPumpOutput": {}}},
    resource(isComponent=True, properties={"id": STRING, "$ref": STRING, "x-y.Z": STRING}),
    resource(description="{{% ref #/resources/a:m:R %}} and `{{% ref nothing %}}`"),
    method(),
]


@pytest.mark.parametrize(
    ("document", "pointer", "words", "warning"),
    [(*case, False) for case in ERRORS] + [(*case, True) for case in WARNINGS],
)
def test_one_fault_gives_one_problem(document, pointer, words, warning):
    (problem,) = problems_of(document)
    assert (problem.where, problem.warning) == (f"s.json#{pointer}", warning)
    assert words in problem.message
    assert problem.hint


@pytest.mark.parametrize("document", ACCEPTED)
def test_what_must_be_tolerated(document):
    assert problems_of(document) == []


def test_validate_reports_faults_of_shape_and_meaning_at_once(tmp_path):
    properties = {"size": {"type": "integer", "secret": "yes"}, "cors": {"$ref": "#/resources/a:m:Rr"}}
    path = tmp_path / "s.json"
    path.write_text(
        json.dumps({"name": "a", "version": "x"} | resource(properties=properties, required=["sise"]))
    )
    result = run("validate", path)
    assert result.exit_code == 1
    for text in (
        "#/version",
        "/size/secret",
        "did you mean 'a:m:R'",
        "did you mean 'size'",
        "s.json: 4 errors",
    ):
        assert text in result.stdout


def test_validate_exit_codes(tmp_path):
    path = tmp_path / "s.json"

    def status(*options):
        return run("validate", path, *options).exit_code

    assert status() == 2
    path.write_text("{")
    assert status() == 1
    path.write_text(json.dumps({"name": "a"} | prop(**{"$ref": "#/types/a:m:Gone"})))
    assert (status(), status("--strict")) == (0, 1)


@pytest.mark.parametrize("name", examples.SCHEMAS)
def test_examples_are_valid(name):
    assert sdkgen.validate(examples.SCHEMAS[name], refs=examples.refs(name)).errors == []


@pytest.mark.conformance
@pytest.mark.parametrize("path", sorted(corpus.CORPUS.glob("*/*.*")), ids=lambda path: path.name)
def test_the_corpus_is_valid(path):
    assert sdkgen.validate(path, refs=corpus_refs(path.name)).errors == []
