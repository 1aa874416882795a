"""Our translation of templates means what Jinja means by them."""

import jinja2
import pytest
from support.sdks import from_file

from sdkgen.codegen import generated, rendering
from sdkgen.codegen.project import files
from sdkgen.codegen.template_compiler import ENVIRONMENT, compile_templates
from sdkgen.support.data import data_folder

EXAMPLES = data_folder("schemas") / "examples"


def by_jinja(sources):
    environment = ENVIRONMENT.overlay(loader=jinja2.DictLoader(sources))
    return lambda template, **context: environment.get_template(template).render(context)


def translated(template, **context):
    module, pieces = {}, []
    exec(compile_templates({"main": template, "part": "<{{ name }}>"}), module)
    module["TEMPLATES"]["main"](pieces.append, **context)
    return "".join(pieces)


@pytest.mark.parametrize(
    "template",
    [
        "{{ name }} 100% {{ (3, 4) }} %s {{ name ~ 1 }} {{ '-'.join(names[1:]) }}",
        "{% for name in names %}{{ name }}{{ '' if loop.last else ',' }}{% endfor %}{{ name }}",
        "{% for a in names %}{% for b in a %}{{ loop.last }}{% endfor %}{{ loop.last }};{% endfor %}",
        "{% for name in empty %}{{ name }}{% else %}nothing for {{ name }}{% endfor %}",
        "{% set kept = 1 %}{% for a in names %}{% set kept = a %}{{ kept }}{% endfor %}{{ kept }}",
        "{% if empty %}a{% elif name and not empty %}b{% else %}c{% endif %}",
        "{% set both %}{{ name }}{% set inner %}i{% endset %}{{ inner }}{% endset %}{{ both }}{{ both }}",
        "{% macro box(a) %}[{{ a }}]{% endmacro %}{{ box(name) }}{{ box(name) }}-{{ box(empty or 0) }}",
        "{% for name in names %}{% include 'part' %}{% endfor %}{% include 'part' %}",
    ],
)
def test_a_template_renders_as_with_jinja(template):
    context = {"name": "x", "names": ["ab", "c", "d"], "empty": []}
    expected = by_jinja({"main": template, "part": "<{{ name }}>"})("main", **context)
    assert translated(template, **context) == expected


@pytest.mark.parametrize(
    "template",
    [
        "{{ name | upper }}",
        "{{ show(*names) }}",
        "{{ show(key=1) }}",
        "{% for a in names if a %}{% endfor %}",
        "{% macro box(a=1) %}{% endmacro %}",
        "{% macro box() %}{% endmacro %}{% call box() %}{% endcall %}",
    ],
)
def test_the_rest_of_the_language_is_refused(template):
    with pytest.raises(NotImplementedError, match="line 1 of a template"):
        translated(template)


def test_two_macros_cannot_share_a_name():
    with pytest.raises(ValueError, match="box"):
        compile_templates(dict.fromkeys("ab", "{% macro box() %}{% endmacro %}"))


@pytest.mark.parametrize("schema", sorted(EXAMPLES.iterdir()), ids=lambda path: path.name)
def test_an_sdk_renders_as_with_jinja(schema, monkeypatch):
    refs = [EXAMPLES / "orchard-2.0.0.json"] * (schema.stem == "farmstand")
    ours = dict(from_file(schema, refs=refs))
    for module in (generated, files):
        monkeypatch.setattr(module, "render", by_jinja(rendering.template_sources()))
    assert dict(from_file(schema, refs=refs)) == ours


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(rendering, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "sdkgen"


def text_of(source):
    module, pieces = {}, []
    exec(rendering._compiled({"main": source}), module)
    module["TEMPLATES"]["main"](pieces.append)
    return "".join(pieces)


def test_an_edited_template_is_translated_again(cache_folder):
    assert [text_of("one"), text_of("two"), text_of("one")] == ["one", "two", "one"]
    assert len(list(cache_folder.rglob("templates/*"))) == 2


@pytest.mark.parametrize("length", [0, 1, 40])
def test_a_kept_translation_that_was_cut_short_is_replaced(cache_folder, length):
    text_of("one")
    (kept,) = cache_folder.rglob("templates/*")
    kept.write_bytes(kept.read_bytes()[:length])
    assert text_of("one") == "one"
    assert kept.stat().st_size > length


def test_rendering_needs_no_cache_folder(cache_folder):
    cache_folder.write_text("a file in the way")
    assert text_of("one") == "one"
