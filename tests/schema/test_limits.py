"""Input past a limit is refused, and large shapes are taken, under caps on memory and CPU time."""

import json
import subprocess
import sys

import pytest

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
    type_ = '{"type": "array", "items": ' * depth + '{"type": "string"}' + "}" * depth
    return '{"name": "a", "resources": {"a:m:R": {"inputProperties": {"p": ' + type_ + "}}}}"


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
        ("type.json", nested_arrays(limits.MAX_TYPE_DEPTH + 1)),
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
        nested_arrays(limits.MAX_TYPE_DEPTH),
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
