"""Draws a program that uses all of an SDK, runs it on two versions, and says which statements broke.

    statements = draw_program(old_schema, random)
    broken = what_breaks(statements, Version(old_schema, old_folder), Version(new_schema, new_folder))

Each statement runs on its own, so one that raises hides no other. A `Style` says how values are spelled.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from sdkgen.codegen.names.upstream import snake
from support.mock_provider import Provider, kind_of, revealed

PRELUDE = "import pulumi\nimport pulumi_acme as acme\n"
_RUNNER = Path(__file__).with_name("statement_runner.py")
_LITERALS = {"string": "'s'", "integer": "3", "number": "1.5", "boolean": "False"}
# What a program may do with a value that it reads, and can do with no other type.
_USES = {"string": "{}.upper()", "integer": "len(range({}))", "number": "{} + 0.5", "boolean": "{} is True"}
_DEEPEST = 3


class Statement(NamedTuple):
    subject: (
        str  # the dotted name, within the package, of the resource, function, enum or `config` that it uses
    )
    source: str  # may set `result`, which stands for what a program passes on
    depth: int = _DEEPEST + 1  # down to which the provider gives optional outputs, and the stack settings


class Style(NamedTuple):
    dicts: bool  # in place of classes, and plain values in place of enum members
    depth: int  # down to which optional inputs are given
    choice: int  # which member of a union or enum is taken


class Version(NamedTuple):
    schema: dict
    folder: Path


def python_name(token):
    _, module, name = token.split(":")
    return name if module == "index" else f"{module}.{name}"


def draw_program(schema, random):
    styles = [
        Style(dicts, depth, choice)
        for dicts in (False, True)
        for depth in range(_DEEPEST + 1)
        for choice in (range(3) if depth == _DEEPEST else [random.randrange(3)])
    ]
    return list(dict.fromkeys(_Writer(schema).statements(styles)))


class _Writer:
    def __init__(self, schema):
        self.schema = schema

    def statements(self, styles):
        least = Style(False, 0, 0)
        for token, resource in {
            "acme:index:Provider": self.schema["provider"],
            **self.schema["resources"],
        }.items():
            name, inputs = python_name(token), (resource["inputProperties"], resource["requiredInputs"])
            for keywords in self.calls(*inputs, styles, "Args"):
                yield Statement(name, f"acme.{name}('r', {keywords})")
            keywords = self.keywords(*inputs, least._replace(depth=1), "Args")
            for suffix in ("Args", "InitArgs"):  # only one of them works
                yield Statement(name, f"acme.{name}('r', acme.{name}{suffix}({keywords}))")
            if "properties" in resource:
                yield Statement(name, f"acme.{name}.get('r', 'id')")
                made = f"acme.{name}('r', {self.keywords(*inputs, least, 'Args')})"
                yield from self.reads(
                    name, made, resource, lambda value, use: f"{value}.apply(lambda v: {use('v')})"
                )
        for token, function in self.schema["functions"].items():
            module, dot, last = python_name(token).rpartition(".")
            name, inputs = (
                module + dot + snake(last),
                (function["inputs"]["properties"], function["inputs"]["required"]),
            )
            for keywords in self.calls(*inputs, styles, ""):
                yield Statement(name, f"acme.{name}({keywords})")
            if "outputs" in function:
                yield Statement(name, f"acme.{name}_output({self.keywords(*inputs, least, '')})")
            values = (self.value(inputs[0][key], least, "") for key in sorted(inputs[0]))
            yield Statement(name, f"acme.{name}({', '.join(values)})")
            if "outputs" in function:
                called = f"acme.{name}({self.keywords(*inputs, least, '')})"
                yield from self.reads(name, called, function["outputs"], lambda value, use: use(value))
        for token, type_ in self.schema["types"].items():
            for member in type_.get("enum", ()):
                name = python_name(token)
                yield Statement(name, f"result = acme.{name}.{member['name'].upper()}.value")
        for key in self.schema["config"]["variables"]:
            for depth in (0, 1):
                yield Statement("config", f"result = acme.config.{snake(key)}", depth)

    def calls(self, properties, required, styles, suffix):
        """The required inputs alone, then with each input in each style, so that one hides no other."""
        least = dict(self.fields(properties, required, Style(False, 0, 0), suffix))
        given = (
            {snake(key): self.value(spec, style, suffix)}
            for key, spec in properties.items()
            for style in styles
        )
        return [", ".join(f"{key}={value}" for key, value in (least | more).items()) for more in ({}, *given)]

    def keywords(self, properties, required, style, suffix):
        return ", ".join(f"{key}={value}" for key, value in self.fields(properties, required, style, suffix))

    def fields(self, properties, required, style, suffix):
        inner = style._replace(depth=style.depth - 1)
        for key, spec in properties.items():
            if style.depth > 0 or (key in required and "default" not in spec):
                yield snake(key), self.value(spec, inner, suffix)

    def value(self, spec, style, suffix):
        """`suffix` is that of the input classes: functions take those without."""
        kind, detail = kind_of(spec, self.schema)
        if kind == "union":
            return self.value(detail[style.choice % len(detail)], style, suffix)
        if kind in ("array", "map"):
            return ("[{}]" if kind == "array" else "{{'some_key': {}}}").format(
                self.value(detail, style, suffix)
            )
        if kind == "any":
            return ["'s'", "{'max_size': 3}", "[2]"][style.choice]
        if kind in _LITERALS:
            return repr(spec["const"]) if "const" in spec else _LITERALS[kind]
        name = python_name(spec["$ref"].rpartition("/")[2])
        if kind == "enum":
            member = detail["enum"][style.choice % len(detail["enum"])]
            return repr(member["value"]) if style.dicts else f"acme.{name}.{member['name'].upper()}"
        fields = detail["properties"], detail["required"], style, suffix
        if style.dicts:
            return "{" + ", ".join(f"{key!r}: {value}" for key, value in self.fields(*fields)) + "}"
        return f"acme.{name}{suffix}({self.keywords(*fields)})"

    def reads(self, subject, made, holder, resolved):
        for key, spec in holder["properties"].items():
            for depth in range(_DEEPEST + 2) if "$ref" in str(spec) else (0, 1):
                # Where the provider may leave an output out, the program asks first.
                guard = "" if key in holder["required"] else "{0} is not None and "
                use = guard + self.use("{0}", spec, depth - 1)
                yield Statement(subject, "result = " + resolved(f"{made}.{snake(key)}", use.format), depth)

    def use(self, value, spec, depth):
        """An expression that relies on all that the type promises."""
        kind, detail = kind_of(spec, self.schema)
        if kind == "array":
            return self.use(f"({value} + [])[0]", detail, depth)
        if kind == "map":
            return self.use(f"{value}['some_key']", detail, depth)
        if kind == "object":
            fields = (
                self.use(f"{value}.{snake(key)}", field, depth - 1)
                if depth > 0 or key in detail["required"]
                else f"{value}.{snake(key)}"
                for key, field in detail["properties"].items()
            )
            return f"[{value}.keys() and None, {', '.join(fields)}]"
        return _USES.get(kind, "{}.value" if kind == "enum" else "[{0}.__class__ is type(None), {0}]").format(
            value
        )


def what_breaks(statements, old, new):
    """The statements that work on `old`, and for each what goes wrong on `new`, or None."""
    provider, next_provider = Provider(old.schema, new.schema), Provider(new.schema, new.schema)
    before, after = run_statements(statements, [(old, provider), (new, next_provider)])
    return {
        statement: _difference(was, now, next_provider)
        for statement, was, now in zip(statements, before, after, strict=True)
        if not was["error"] and not provider.refusal(was)
    }


def never_broken(statements, old, new):
    """Those that do the same on both versions, whatever a provider may answer under each schema."""
    was, now = Provider(old.schema, old.schema), Provider(new.schema, new.schema)
    sparing = Provider(_without_newly_optional(old.schema, new.schema), new.schema)
    variants = [each._replace(depth=depth) for each in statements for depth in range(_DEEPEST + 2)]
    if not variants:
        return []
    before, *later = run_statements(variants, [(old, was), (new, was), (new, now), (new, sparing)])
    broken = {
        statement.source
        for statement, first, *others in zip(variants, before, *later, strict=True)
        if not first["error"] and any(_difference(first, other, now) for other in others)
    }
    return [each for each in statements if each.source not in broken]


def _without_newly_optional(old, new):
    """`new` without the outputs that only `old` promises."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    kept = {key: _without_newly_optional(old.get(key), value) for key, value in new.items()}
    if "properties" in new:
        optional = set(old.get("required", ())) - set(new.get("required", ()))
        kept["properties"] = {key: spec for key, spec in new["properties"].items() if key not in optional}
    return kept


def run_statements(statements, versions):
    jobs = [
        {
            "folder": str(version.folder),
            "statements": [
                {"source": PRELUDE + each.source, **provider.answers(each.depth)} for each in statements
            ],
        }
        for version, provider in versions
    ]
    process = subprocess.run(
        [sys.executable, "-B", _RUNNER],
        input=json.dumps(jobs),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def _difference(old, new, provider):
    if new["error"]:
        return f"raises {new['error']}"
    if refusal := provider.refusal(new):
        return f"is refused: {refusal}"
    if old["result"] != new["result"]:
        return f"reads {new['result']} for {old['result']}"
    for was, now in zip(old["resources"] + old["calls"], new["resources"] + new["calls"], strict=True):
        if _sends_else(was, now):
            return f"sends {now} for {was}"
    return None


def _sends_else(old, new):
    """More secrets, more aliases and fewer replacements change nothing that is deployed."""

    def more(key, one, other):
        spell = snake if key == "secret_outputs" else str  # a secret stays one under a new wire name
        return not set(map(spell, one.get(key, ()))) <= set(map(spell, other.get(key, ())))

    return (
        not _is_same(old.get("inputs", old.get("args")), new.get("inputs", new.get("args")))
        or old.get("type") not in (new.get("type"), *new.get("aliases", ()))
        or any(old.get(key) != new.get(key) for key in ("custom", "download_url"))
        or more("aliases", old, new | {"aliases": [new.get("type"), *new.get("aliases", ())]})
        or more("secret_outputs", old, new)
        or more("replace_on_changes", new, old)
    )


def _is_same(old, new):
    if isinstance(new, dict) and list(new) == ["secret"]:
        return revealed(old) == revealed(new)
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_is_same(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_same, old, new))
    if isinstance(old, str) and isinstance(new, str) and old[:1] == new[:1] and old[:1] in ("{", "["):
        return json.loads(old) == json.loads(new)  # a provider's input, whose keys have no order
    return old == new
