"""Work grows with the input and no faster, and a huge file takes little memory."""

import hashlib
import sys
from unittest import mock

import pytest
from support.capped import only_linux, run_capped
from support.running import write_tree
from support.sdks import STRING, from_parts, in_and_out, object_of, ref

from sdkgen.api.compare import compare
from sdkgen.sdk import places
from sdkgen.tree import MemoryTree

TANK = "acme:index:Tank"


def similar(count, side):
    return [f"item{index}{'s' * side}" for index in range(count)]


def unlike(count, side):
    return ["x" + hashlib.sha1(f"{side} {index}".encode()).hexdigest()[:9] for index in range(count)]


def strings(names, **facts):
    return dict.fromkeys(names, STRING | facts)


def token(name):
    return f"acme:index:{name.title()}"


def own_members(index):
    return strings([f"a{index}", f"b{index}", "c", "d"])


def enum_of(members):
    return {"types": {"acme:index:Size": {"type": "string", "enum": members}}}


def with_methods(inputs):
    this = {"__self__": ref(TANK, "resources")}
    return {
        "resources": {TANK: {"isComponent": True, "methods": {name: f"{TANK}/{name}" for name in inputs}}},
        "functions": {f"{TANK}/{name}": {"inputs": {"properties": this | inputs[name]}} for name in inputs},
    }


def with_types(names, inputs):
    types = {token(name): object_of(**strings([f"a{index}"])) for index, name in enumerate(names)}
    return {"types": types, "resources": {TANK: in_and_out(**inputs)}}


SHAPES = {
    "properties": lambda names: {"resources": {TANK: in_and_out(**strings(names))}},
    "deprecated properties": lambda names: {
        "resources": {TANK: in_and_out(**strings(names, deprecationMessage="Use other."))}
    },
    "lookups": lambda names: {"resources": {TANK: {"stateInputs": {"properties": strings(names)}}}},
    "parameters": lambda names: {
        "functions": {"acme:index:getTank": {"inputs": object_of(**strings(names))}}
    },
    "settings": lambda names: {"config": {"variables": strings(names)}},
    "enum names": lambda names: enum_of([{"name": name, "value": f"v{i}"} for i, name in enumerate(names)]),
    "enum values": lambda names: enum_of([{"value": name} for name in names]),
    "resources": lambda names: {
        "resources": {
            token(name): in_and_out(**own_members(index)) | {"deprecationMessage": "Use acme.Other."}
            for index, name in enumerate(names)
        }
    },
    "functions": lambda names: {
        "functions": {
            f"acme:index:get{name.title()}": {"inputs": object_of(**own_members(index))}
            for index, name in enumerate(names)
        }
    },
    "methods": lambda names: with_methods({name: {} for name in names}),
    "inputs of methods": lambda names: with_methods({f"m{i}": strings([n]) for i, n in enumerate(names)}),
    "types": lambda names: with_types(names, {f"p{i}": ref(token(name)) for i, name in enumerate(names)}),
    "a union": lambda names: with_types(names, {"p": {"oneOf": [ref(token(name)) for name in names]}}),
}


def steps_to_compare(shape, names, count):
    old, new = (MemoryTree(from_parts(**SHAPES[shape](names(count, side)))) for side in (0, 1))
    steps = 0

    def step(frame, event, argument):
        nonlocal steps
        steps += 1
        return step

    before = sys.gettrace()
    sys.settrace(step)
    try:
        report = compare(old, new, jobs=1)
    finally:
        sys.settrace(before)
    assert sum(1 + len(finding.also) for finding in report.findings) >= count
    return steps


@pytest.mark.parametrize("names", [similar, unlike])
@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_renames_take_four_times_the_steps(shape, names):
    few = steps_to_compare(shape, names, 40)
    assert steps_to_compare(shape, names, 160) < 4.6 * few


def test_a_definition_is_searched_once_for_all_of_its_members():
    old, new = (from_parts(**SHAPES["parameters"](unlike(50, side))) for side in (0, 1))
    with mock.patch.object(places.re, "finditer", wraps=places.re.finditer) as search:
        findings = compare(old, new, jobs=1).findings
    assert len({finding.places for finding in findings}) == 100
    assert sum(call.args[0] in places._FORMS for call in search.call_args_list) <= 2 * len(places._FORMS)


HUGE = {
    "statements": b"x\n" * 1_500_000,
    "one body": b"def f():\n" + b" x\n" * 1_000_000,
    "one line": b"[" + b"1," * 1_500_000 + b"]\n",
    "one string": b'f"' + b"{x}" * 1_000_000 + b'"\n',
    "imports": b"import a\n" * 300_000,
}


@only_linux
@pytest.mark.parametrize(
    ("file", "body"),
    [
        *(("extra.py", body) for body in HUGE),
        ("tank.py", "statements"),
        ("_inputs.py", "statements"),
        ("__init__.py", "imports"),
    ],
)
def test_too_much_code_to_parse_is_not_compared(file, body, tmp_path):
    old = from_parts(**SHAPES["types"](["vent"]))
    path = f"pulumi_acme/{file}"
    write_tree(old, tmp_path / "old")
    write_tree({**old, path: old.get(path, b"") + HUGE[body]}, tmp_path / "new")
    done = run_capped("diff", tmp_path / "old", tmp_path / "new", "--api", "--jobs", "1", megabytes=300)
    assert done.returncode == 0, done.stderr
    assert f"Not compared\n  {path}: " in done.stdout


def test_comments_blank_lines_and_strings_are_not_too_much_code():
    padding = b"#\n" * 300_000 + b"\n" * 600_000 + b"'''" + b"x\n" * 600_000 + b"'''\n"
    report = compare(*(MemoryTree({"pkg/__init__.py": padding + code}) for code in (b"def f(): pass", b"")))
    assert ([finding.rule for finding in report.findings], report.not_compared) == (["function-removed"], ())
