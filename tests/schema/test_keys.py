"""The language's own keys match in any letter case, and a near miss warns."""

import json
from copy import deepcopy

import pytest
import yaml
from support import corpus, examples

import sdkgen
from sdkgen.schema.bind import bind
from sdkgen.schema.metaschema import is_exact
from sdkgen.schema.reading import parse_document, read_document
from sdkgen.sources.packages import load_package
from sdkgen.support.errors import InvalidSchemaError

HOLD_NAMES = {"types", "resources", "functions", "properties", "inputProperties", "variables", "methods"}
HOLD_NAMES |= {"mapping", "requires", "moduleNameOverrides"}


def recased(value, change, names=False):
    if isinstance(value, list):
        return [recased(item, change) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key if names else change(key): recased(item, change, not names and key in HOLD_NAMES)
        for key, item in value.items()
    }


def with_property(spec):
    return {"name": "a", "resources": {"a:m:R": {"inputProperties": {"p": {"type": "string"} | spec}}}}


def loaded(text, origin="s.json"):
    return bind(parse_document(text.encode(), origin), origin)


@pytest.mark.parametrize("name", examples.SCHEMAS)
@pytest.mark.parametrize("change", [str.upper, str.lower, str.title])
@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_any_case_gives_the_same_package(name, change, suffix, tmp_path):
    original = examples.SCHEMAS[name]
    text = original.read_text(encoding="utf-8")
    document = json.loads(text) if original.suffix == ".json" else yaml.safe_load(text)
    path, dump = tmp_path / f"s.{suffix}", json.dumps if suffix == "json" else yaml.safe_dump
    results = []
    for form in (document, recased(document, change)):
        path.write_text(dump(form))
        package, warnings = load_package(path, [original.parent], default_version="9.9.9")
        results.append((repr(package), warnings))
    assert results[0] == results[1]


def test_the_authors_names_keep_their_case():
    package, warnings = loaded(
        """
        NAME: a
        Language: {Python: {ModuleNameOverrides: {Plain: no, Default: 1, readme: x}, Requires: {Name: ">=1"}}}
        Config:
          Variables:
            Type: {Type: string, Default: Secret, SECRET: yes}
            type: {TYPE: number, Default: 1.10}
            secrets: {type: boolean, Const: off}
        """,
        "s.yaml",
    )
    assert package.python.module_overrides == {"Plain": "no", "Default": "1", "readme": "x"}
    assert package.python.requires == {"Name": ">=1"}
    assert [(prop.name, prop.default, prop.const, prop.secret) for prop in package.config] == [
        ("Type", "Secret", None, True),
        ("secrets", None, False, False),
        ("type", 1.1, None, False),
    ]
    assert warnings == []


def test_a_referenced_schema_is_read_in_any_case(tmp_path):
    other = {
        "name": "b",
        "version": "1.0.0",
        "language": {"python": {"packageName": "bee"}},
        "types": {"b:m:T": {"type": "object", "properties": {"Pin": {"type": "string", "secret": True}}}},
    }
    (tmp_path / "other.json").write_text(json.dumps(recased(other, str.upper)))
    (tmp_path / "s.json").write_text(
        json.dumps(with_property({"$ref": "/b/v1.0.0/schema.json#/types/b:m:T"}))
    )
    package, warnings = load_package(tmp_path / "s.json", [tmp_path / "other.json"])
    external = package.externals["b"]
    assert (external.python.package_name, warnings) == ("bee", [])
    assert [(prop.name, prop.secret) for prop in external.objects["b:m:T"].properties] == [("Pin", True)]

    (tmp_path / "other.json").write_text(json.dumps(other | {"Types": {"b:m:U": {"type": "object"}}}))
    with pytest.raises(InvalidSchemaError, match="'types' occurs twice, once as 'Types'"):
        load_package(tmp_path / "s.json", [tmp_path / "other.json"])


@pytest.mark.parametrize(
    ("document", "where"),
    [
        (with_property({"Secret": True, "secret": False}), "/resources/a:m:R/inputProperties/p/Secret"),
        (with_property({"Secret": True, "SECRET": False}), "/resources/a:m:R/inputProperties/p/SECRET"),
        ({"name": "a", "Name": "b"}, "/Name"),
        (with_property({}) | {"Resources": {"a:m:S": {}}}, "/Resources"),
    ],
)
def test_two_spellings_with_two_values_are_an_error(document, where):
    with pytest.raises(InvalidSchemaError, match="occurs twice") as error:
        loaded(json.dumps(document))
    assert [problem.where for problem in error.value.problems] == [f"s.json#{where}"]


@pytest.mark.parametrize("spec", [{"secret": True, "Secret": True}, {"secret": None, "Secret": True}])
def test_two_spellings_that_lose_nothing_are_taken(spec):
    document = with_property(spec)
    before = deepcopy(document)
    package, warnings = bind(document, "s")
    assert (package.resources["a:m:R"].inputs[0].secret, warnings, document) == (True, [], before)


def test_a_key_in_another_case_is_checked_like_any_other():
    with pytest.raises(InvalidSchemaError, match="expected a boolean, found 'yes'"):
        bind(with_property({"Secret": "yes"}), "s")


@pytest.mark.parametrize(
    ("document", "likely"),
    [
        (with_property({"secrets": True}), "secret"),
        (with_property({"sensitive": True}), "secret"),
        (with_property({"tpye": "string"}), "type"),
        (with_property({"ref": "#/provider"}), "$ref"),
        (with_property({"replace_on_changes": True}), "replaceOnChanges"),
        (with_property({"defaultInfo": {"environment": ["A"], "enviroment": ["B"]}}), "environment"),
        ({"name": "a", "resources": {"a:m:R": {"requiredInput": ["p"]}}}, "requiredInputs"),
        ({"name": "a", "provider": {"inputs": {}}}, "inputProperties"),
        ({"name": "a", "functions": {"a:m:f": {"output": {}}}}, "outputs"),
        ({"name": "a", "licence": "MIT"}, "license"),
        ({"name": "a", "language": {"pyhton": {}}}, "python"),
        ({"name": "a", "language": {"python": {"pyproject": {"enable": True}}}}, "enabled"),
    ],
)
def test_a_near_miss_warns(document, likely):
    _, (warning,) = loaded(json.dumps(document))
    assert warning.hint == f"did you mean {likely!r}?"


def test_other_unknown_keys_are_quiet():
    document = with_property({"x-secret": 1, "format": "date", "maxItems": 1, "language": {"go": {"nam": 1}}})
    document |= {
        "$schema": "",
        "language": {"nodejs": {"packagename": "a"}, "python": {"usesIOClasses": True}},
    }
    assert loaded(json.dumps(document))[1] == []


def test_validate_reports_a_near_miss_once(tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(with_property({"secrets": True})))
    result = sdkgen.validate(tmp_path / "s.json")
    assert [warning.message for warning in result.warnings] == ["the unknown key 'secrets' is ignored"]


@pytest.mark.conformance
@pytest.mark.parametrize("path", sorted(corpus.CORPUS.glob("schemas/*")), ids=lambda path: path.stem)
def test_a_published_schema_takes_the_one_pass(path):
    assert is_exact(read_document(path))
