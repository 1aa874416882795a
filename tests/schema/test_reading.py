"""Schemas as people save them."""

import json

import pytest
import yaml
from support import examples

from sdkgen.schema.bind import bind
from sdkgen.schema.reading import parse_document
from sdkgen.support.errors import InvalidSchemaError

DOCUMENT = json.loads(examples.SCHEMAS["orchard-2.0.0"].read_bytes()) | {"description": "Äpfel: 🍎\nand more"}
TEXTS = {
    "s.json": json.dumps(DOCUMENT, indent=2, ensure_ascii=False),
    "s.YML": yaml.safe_dump(DOCUMENT, allow_unicode=True),
}


def package_of(text, origin="s.yaml"):
    return bind(parse_document(text.encode(), origin), origin)[0]


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("on_stdin", [False, True])
def test_every_saved_form_gives_one_package(name, encoding, on_stdin):
    data = TEXTS[name].replace("\n", "\r\n").encode(encoding)
    assert bind(parse_document(data, "<stdin>" if on_stdin else name), "s") == bind(DOCUMENT, "s")


def test_yaml_scalars_take_the_type_that_the_schema_declares():
    package = package_of("""
        name: no
        version: 1.10
        keywords: [on, 1e3, null, 2024-01-02]
        config:
          defaults: [on]
          variables:
            on: {type: string, default: 1.10, description: 007, secret: yes}
            no: {type: string, const: no}
            1.50: {type: number, default: 1.10, description: ~}
            ~: {type: boolean, default: off}
            hex: {type: integer, default: 0x10}
            union: {oneOf: [{type: string}, {type: integer}], default: 7}
            word: {oneOf: [{type: boolean}, {type: string}], default: no}
    """)
    assert (package.name, package.version) == ("no", "1.10.0")
    assert package.keywords == ("on", "1e3", "null", "2024-01-02")
    config = {prop.name: prop for prop in package.config}
    defaults = {name: prop.default for name, prop in config.items()}
    assert defaults == {
        "on": "1.10",
        "no": None,
        "1.50": 1.1,
        "~": False,
        "hex": 16,
        "union": 7,
        "word": "no",
    }
    assert (config["on"].description, config["on"].secret, config["on"].required) == ("007", True, True)
    assert (config["no"].const, config["1.50"].description) == ("no", "")


@pytest.mark.parametrize(
    ("origin", "text", "words"),
    [
        ("s.json", '{"name": "a",\n}', "comma"),
        ("s.json", '// Mine\n{"name": "a"}', "no comments"),
        ("s.json", '{"name": ', "cut short"),
        ("s.yaml", "config:\n\tvariables: {}", r"'\tvariables"),
    ],
)
def test_a_syntax_error_comes_with_its_cause(origin, text, words):
    with pytest.raises(InvalidSchemaError) as raised:
        package_of(text, origin)
    assert words in raised.value.problems[0].hint


def test_a_quoted_yaml_number_is_text():
    with pytest.raises(InvalidSchemaError, match="'3' is not a whole number"):
        package_of("{name: a, config: {variables: {n: {type: integer, default: '3'}}}}")


def test_yaml_aliases_and_merges():
    package = package_of("""
        name: a
        config:
          variables:
            first: &count {type: integer, default: &three 3}
            second: {description: Own., <<: [*count, {type: string, secret: true}]}
            third: {<<: *count, type: string, default: *three}
    """)
    assert [(prop.default, prop.secret) for prop in package.config] == [(3, False), (3, True), ("3", False)]


def test_half_a_surrogate_pair_becomes_a_replacement_character():
    package = package_of(
        r'{"name": "a", "description": "\ud83c\udf4e \ud83c!", "keywords": ["\udc00"]}', "s.json"
    )
    assert (package.description, package.keywords) == ("🍎 \ufffd!", ("\ufffd",))


@pytest.mark.parametrize(
    ("origin", "data", "where", "words"),
    [
        ("s.json", b'{\n  "name": "a",\n  "x": [1 2]}', "s.json:3:11", "not valid JSON"),
        ("s.json", b'{"name": "a", "types": {"a/b": {}, "a/b": {}}}', "s.json#/types/a~1b", "twice"),
        ("s.json", b'{\n"name": "\xe9"}', "s.json:2", "UTF-8"),
        ("s.json", b'{"x": NaN}', "s.json", "NaN"),
        ("s.json", b" \n", "s.json", "empty"),
        ("s.json", b"[]", "s.json", "object"),
        ("s.yaml", b"# nothing\n", "s.yaml", "empty"),
        ("s.yaml", b"name: a\nname: b\n", "s.yaml:2:1", "twice"),
        ("s.yaml", b"name: a\n  b: c\n", "s.yaml:2:4", "not valid YAML"),
        ("s.yaml", b"name: a\nx: \xe9\xe9\xe9\n", "s.yaml:2", "not valid YAML"),
        ("s.yaml", b"name: a\n---\nname: b\n", "s.yaml:2:1", "more than one"),
        ("s.yaml", b"a: &a [*a]\n", "s.yaml:1:8", "alias"),
        ("s.yaml", b"[a]: b\n", "s.yaml:1:1", "key"),
    ],
)
def test_a_broken_file_is_refused_with_place_and_cause(origin, data, where, words):
    with pytest.raises(InvalidSchemaError) as raised:
        parse_document(data, origin)
    (problem,) = raised.value.problems
    assert problem.where == where
    assert words in problem.message
