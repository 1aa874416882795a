"""Input past a limit is refused, and large shapes are taken, under caps on memory and CPU time."""

import json
import subprocess
import sys

import pytest

import sdkgen
from sdkgen.schema import limits

resource = pytest.importorskip("resource")


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)

    command = [sys.executable, "-m", "sdkgen", *map(str, arguments)]
    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, timeout=300)


def nested_arrays(depth):
    return nested(leaf='{"type": "array", "items": ' * depth + '{"type": "string"}' + "}" * depth)


def nested(*layers, leaf='{"type": "string"}'):
    for layer in reversed(layers):
        leaf = layer.replace("INNER", leaf)
    return '{"name": "a", "resources": {"a:m:R": {"inputProperties": {"p": ' + leaf + "}}}}"


ARRAY = '{"type": "array", "items": INNER}'
MAP = '{"type": "object", "additionalProperties": INNER}'
UNION = '{"oneOf": [INNER, {"type": "integer"}]}'


def deep_module(parts, separator="/", section="resources"):
    return json.dumps({"name": "a", section: {f"a:{separator.join('m' * parts)}:R": {"type": "object"}}})


def with_python(**options):
    return json.dumps({"name": "a", "resources": {"a:m:R": {}}, "language": {"python": options}})


def laughs(first, levels, merge=False):
    lines = [f"a0: &a0 {first}"]
    for level in range(1, levels):
        aliases = "[" + ", ".join([f"*a{level - 1}"] * 9) + "]"
        lines.append(f"a{level}: &a{level} " + (f"{{<<: {aliases}}}" if merge else aliases))
    return "name: a\n" + "\n".join(lines)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deep.json", '{"name": "a", "x": ' + "[" * 200_000 + "]" * 200_000 + "}"),
        ("deep.yaml", "name: a\nx: " + "[" * 200_000 + "]" * 200_000),
        ("arrays.json", nested_arrays(limits.MAX_COLLECTION_DEPTH + 1)),
        ("mixed.json", nested(*[MAP, UNION, ARRAY] * 5, MAP, leaf='{"$ref": "pulumi.json#/Any"}')),
        ("unions.json", nested(*[UNION] * (limits.MAX_TYPE_DEPTH + 1))),
        ("module.json", deep_module(limits.MAX_MODULE_DEPTH + 1)),
        ("long-module.json", deep_module(200_000)),
        ("dotted.json", deep_module(600, ".", "types")),
        ("function.json", deep_module(600, section="functions")),
        ("override.json", with_python(moduleNameOverrides={"m": "/".join("m" * 600)})),
        ("package.json", with_python(packageName=".".join("m" * 600))),
        ("deep-type.json", nested_arrays(900)),
        ("deeper-type.json", nested_arrays(9000)),
        ("deep-aliases.yaml", "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(999))),
        ("laughs.yaml", laughs("[x]", 12)),
        ("merges.yaml", laughs("{x: y}", 12, merge=True)),
        ("text.yaml", laughs("x" * 100_000, 6)),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_past_a_limit(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    result = capped("generate", tmp_path / name, "-o", tmp_path / "out")
    assert result.returncode == 2, result.stderr[-2000:]
    assert "the limit of" in result.stderr
    assert not (tmp_path / "out").exists()
    with pytest.raises(sdkgen.SdkgenError, match="the limit of"):
        sdkgen.validate(tmp_path / name)


def test_the_deepest_module_gives_an_sdk_that_can_be_read(tmp_path):
    (tmp_path / "s.json").write_text(deep_module(limits.MAX_MODULE_DEPTH))
    sdkgen.generate(tmp_path / "s.json", tmp_path / "out")
    assert capped("audit", tmp_path / "out").returncode == 0


def test_a_huge_file_is_not_read(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    result = capped("validate", tmp_path / "huge.json")
    assert (result.returncode, "larger than the limit" in result.stderr) == (2, True)


def linked(count, targets):
    def link(number):
        return {"$ref": f"#/types/a:m:T{number}"}

    types = {
        f"a:m:T{number}": {
            "type": "object",
            "properties": {f"p{other}": link(other) for other in targets(number)},
            "required": [f"p{other}" for other in targets(number)],
        }
        for number in range(count)
    }
    root = {"properties": {"p": link(0)}, "inputProperties": {"p": link(0)}}
    return json.dumps({"name": "a", "types": types, "resources": {"a:m:R": root}})


@pytest.mark.parametrize(
    "text",
    [
        nested(*[UNION, UNION, ARRAY, UNION, MAP, UNION] * 5, UNION, UNION),
        linked(2000, lambda number: range(number + 1, min(number + 2, 2000))),
        linked(60, lambda _: range(60)),
    ],
    ids=["deepest type", "chain", "dense cycles"],
)
def test_within_the_limits(tmp_path, text):
    (tmp_path / "s.json").write_text(text)
    result = capped("generate", tmp_path / "s.json", "-o", tmp_path / "out", "--jobs", "1")
    assert result.returncode == 0, result.stderr[-2000:]
    assert result.stderr.count("warning") <= 1
    compile((tmp_path / "out/pulumi_a/m/r.py").read_bytes(), "r.py", "exec")
