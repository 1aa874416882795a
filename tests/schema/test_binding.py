import copy
import json
import pickle

import pytest
from support import examples

from sdkgen.schema.bind import bind
from sdkgen.schema.model import ArrayOf, EnumRef, MapOf, ObjectRef, Primitive, ResourceRef, UnionOf
from sdkgen.schema.scopes import ReferencedSchema
from sdkgen.schema.tokens import schema_module
from sdkgen.sources.packages import load_package
from sdkgen.support.errors import InvalidSchemaError, SdkgenError

STRING = {"type": "string"}
TYPES = {
    "acme:net/v1:Rule": {"type": "object"},
    "acme:index:Size": {"type": "integer", "enum": [{"value": 1}]},
}
SOIL = {
    "name": "soil",
    "version": "4.0.0",
    "namespace": "garden",
    "types": {
        "soil:index:Bed": {"type": "object", "properties": {"row": {"$ref": "#/types/soil:index:Row"}}},
        "soil:index:Row": {"type": "object", "properties": {"bed": {"$ref": "#/types/soil:index:Bed"}}},
        "soil:index:Kind": {"type": "string", "enum": [{"value": "clay"}]},
        "soil:index:Broken": {"type": "object", "properties": 7},
    },
    "resources": {"soil:index:Plot": {"properties": {"x": {"$ref": "/absent/v1.0.0/schema.json#/provider"}}}},
}


def schema_with(**properties):
    return {"name": "acme", "types": TYPES, "resources": {"acme:index:Box": {"inputProperties": properties}}}


def bound(**properties):
    package, _ = bind(schema_with(**properties), "s.json", lambda *_: ReferencedSchema(SOIL, "soil.json"))
    return package, package.resources["acme:index:Box"].inputs


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"type": "object", "properties": {"a": STRING}}, MapOf(Primitive("string"))),
        ({"type": "array", "items": STRING, "plain": True}, ArrayOf(Primitive("string"), plain=True)),
        ({"type": "array", "items": STRING | {"plain": True}}, ArrayOf(Primitive("string", plain=True))),
        ({"$ref": "pulumi.json#/Json"}, Primitive("any")),
        ({"$ref": "#/types/acme:net%2Fv1:Rule", "type": "ref"}, ObjectRef("acme:net/v1:Rule")),
        ({"$ref": "#/types/acme:net/v1:Rule", "oneOf": []}, ObjectRef("acme:net/v1:Rule")),
        ({"$ref": "#/types/acme:index:Size"}, EnumRef("acme:index:Size", "integer")),
        ({"$ref": "#/provider"}, ResourceRef("pulumi:providers:acme")),
        ({"$ref": "/acme/v9.0.0/schema.json#/resources/acme:index:Box"}, ResourceRef("acme:index:Box")),
        ({"$ref": "#/types/acme:index:Gone", "type": "number"}, Primitive("number", dangling=True)),
        ({"$ref": "", "oneOf": None, "type": "string"}, Primitive("string")),
        (
            {"oneOf": [STRING, {"type": "number"}], "type": "string"},
            UnionOf((Primitive("string"), Primitive("number")), "string"),
        ),
        ({"$ref": "soil/v4/schema.json#/provider"}, ResourceRef("pulumi:providers:soil", "soil")),
        (
            {"$ref": "https://example.com/soil/v4.0.0/schema.json#/types/soil:index:Kind"},
            EnumRef("soil:index:Kind", "string", "soil"),
        ),
    ],
)
def test_type_expressions(spec, expected):
    assert bound(it=spec)[1][0].type == expected


def test_equal_types_are_one_object():
    spec = {"type": "array", "items": {"$ref": "#/types/acme:net/v1:Rule"}}
    escaped = {"type": "array", "items": {"$ref": "#/types/acme:net%2Fv1:Rule"}, "secret": True}
    first, second = bound(a=spec, b=escaped)[1]
    assert first.type is second.type


def test_the_first_use_of_an_undefined_type_decides():
    gone = {"$ref": "#/types/acme:index:Gone"}
    _, (first, second) = bound(b=gone, a=gone | STRING)
    assert first.type == second.type == Primitive("string", dangling=True)


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ({"type": "boolean", "default": False}, False),
        ({"type": "string", "default": ""}, ""),
        ({"type": "integer", "default": 3.0}, 3),
        ({"type": "number", "default": 0}, 0.0),
        ({"$ref": "#/types/acme:index:Size", "default": 99}, 99),
        ({"oneOf": [STRING, {"type": "integer"}], "default": 2}, 2),
    ],
)
def test_defaults_take_the_declared_type(spec, value):
    assert repr(bound(it=spec)[1][0].default) == repr(value)


def test_only_what_is_reached_of_another_package_is_bound():
    package, _ = bound(
        bed={"$ref": "/soil/v4.0.0/schema.json#/types/soil:index:Bed"},
        plot={"$ref": "/soil/v4.0.0/schema.json#/resources/soil:index:Plot"},
    )
    soil = package.externals["soil"]
    assert (soil.namespace, list(soil.objects), soil.enums) == (
        "garden",
        ["soil:index:Bed", "soil:index:Row"],
        {},
    )
    assert list(soil.resources) == ["soil:index:Plot"]
    assert pickle.loads(pickle.dumps(package)) == package


def test_a_fault_in_what_is_reached_is_reported_in_its_own_file():
    with pytest.raises(InvalidSchemaError, match="soil.json#/types/soil:index:Broken/properties"):
        bound(it={"$ref": "/soil/v4.0.0/schema.json#/types/soil:index:Broken"})


def test_methods_leave_the_functions_and_the_document_stays_whole():
    own = {"inputs": {"properties": {"__self__": {"$ref": "#/provider"}}}}
    document = {
        "name": "acme",
        "version": "v1.2",
        "provider": {"methods": {"ping": "pulumi:providers:acme/ping"}},
        "functions": {"pulumi:providers:acme/ping": own, "acme:index:list": {"outputs": {}}},
    }
    before = copy.deepcopy(document)
    package, warnings = bind(document, "s.json")
    assert [name for name, _ in package.provider.methods] == ["ping"]
    assert {token: function.result for token, function in package.functions.items()} == {
        "acme:index:list": None
    }
    assert (package.version, warnings, document) == ("1.2.0", [], before)


@pytest.mark.parametrize(
    ("token", "pattern", "module"),
    [
        ("a:net/v1:V", "(.*)", "net/v1"),
        ("a:net/vpc:V", "(.*)(?:/[^/]*)", "net"),
        ("a:net:V", "(.*)(?:/[^/]*)", ""),
        ("a:index:V", "(.*)", "index"),
    ],
)
def test_schema_module(token, pattern, module):
    assert schema_module(token, pattern) == module


@pytest.fixture
def needs_soil(tmp_path):
    path = tmp_path / "acme.json"
    path.write_text(json.dumps(schema_with(it={"$ref": "/soil/v4.0.0/schema.json#/provider"})))
    (tmp_path / "refs").mkdir()
    return path


def test_a_missing_package_is_named_with_its_version_and_the_option(needs_soil):
    with pytest.raises(SdkgenError, match=r"(?s)'soil', version 4\.0\.0.*--ref"):
        load_package(needs_soil)


def test_a_folder_gives_the_version_that_is_wanted(needs_soil, tmp_path):
    for name, version in {"a": "3.0.0", "b": "4.0.0", "c": "5.0.0"}.items():
        (tmp_path / "refs" / f"{name}.json").write_text(json.dumps(SOIL | {"version": version}))
    package, warnings = load_package(needs_soil, [tmp_path / "refs"])
    assert (package.externals["soil"].version, warnings) == ("4.0.0", [])


def test_other_files_in_a_folder_of_schemas_are_passed_over(needs_soil, tmp_path):
    (tmp_path / "refs" / "a.json").write_text("[1, 2]")
    (tmp_path / "refs" / "b.yml").write_text("a: [")
    (tmp_path / "refs" / "c.json").write_text(json.dumps(SOIL))
    assert list(load_package(needs_soil, [tmp_path / "refs"])[0].externals) == ["soil"]


def test_another_version_only_warns(needs_soil, tmp_path):
    (tmp_path / "old.json").write_text(json.dumps(SOIL | {"version": "3.0.0"}))
    _, (warning,) = load_package(needs_soil, [tmp_path / "old.json"])
    assert "4.0.0 is wanted" in warning.message


def test_a_dependency_takes_its_namespace_from_its_schema():
    document = {"name": "acme", "dependencies": [{"name": "soil", "version": "4.0.0"}]}
    package, _ = bind(document, "s.json", lambda *_: ReferencedSchema(SOIL, "soil.json"))
    assert package.dependencies[0].namespace == "garden"


@pytest.mark.parametrize("name", examples.SCHEMAS)
def test_examples_have_no_warning(name):
    assert load_package(examples.SCHEMAS[name], examples.refs(name))[1] == []
