"""Real schemas and wheels, and the inputs that are derived from them. Each is made once per run."""

import json
import re
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import yaml

from benchmarks.rows import sdkgen
from tests.support.corpus import CORPUS, wheel

_SCRATCH = tempfile.TemporaryDirectory(prefix="sdkgen-inputs-")
SCRATCH = Path(_SCRATCH.name)
_COPIES = 25


def wheels(name: str, *versions: str) -> list[Path]:
    return [wheel(f"{name}=={version}") for version in versions]


@cache
def unpacked(path: Path) -> Path:
    with zipfile.ZipFile(path) as archive:
        archive.extractall(SCRATCH / path.stem)
    return SCRATCH / path.stem


def python_bytes(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        return sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".py"))


def prepare(*arguments) -> None:
    """Runs sdkgen, untimed, to make an input."""
    subprocess.run(sdkgen(*arguments).steps[0], check=True, capture_output=True)


def saved(name: str, document: dict) -> Path:
    path = SCRATCH / f"{name}.json"
    path.write_text(json.dumps(document, indent=2), encoding="utf-8")
    return path


def corpus_schema(name: str) -> Path:
    return CORPUS / "schemas" / f"{name}.json"


@cache
def extracted(path: Path) -> Path:
    schema = SCRATCH / f"{path.stem}.json"
    prepare("extract", path, "-o", schema)
    return schema


@cache
def generated(schema: Path, *options: str) -> Path:
    folder = SCRATCH / "".join([schema.name, "-sdk", *options])
    prepare("generate", schema, "-o", folder, *options)
    return folder


@cache
def as_yaml(schema: Path) -> Path:
    path = SCRATCH / f"{schema.stem}.yaml"
    path.write_text(yaml.dump(_read(schema), Dumper=yaml.CSafeDumper), encoding="utf-8")
    return path


@cache
def for_both_generators(schema: Path) -> Path:
    """The schema without what the peer's release rejects: provider methods, and some newer functions."""
    document = _read(schema)
    document.get("provider", {}).pop("methods", None)
    document["functions"] = {
        token: function
        for token, function in document.get("functions", {}).items()
        if not token.startswith("pulumi:providers:")
        and "multiArgumentInputs" not in function
        and ("outputs" not in function or "properties" in function["outputs"])
    }
    return saved(f"{schema.stem}-both", document)


@cache
def large_schema() -> Path:
    """Copies of spotinst that share no module and no description."""
    document = _read(for_both_generators(corpus_schema("spotinst-3.137.0")))
    for section in ("types", "resources", "functions"):
        text, document[section] = json.dumps(document[section]), {}
        for number in range(_COPIES):
            moved = re.sub(r'(?<=["/]spotinst:)(?=[a-zA-Z]+(/|%2F))', f"copy{number}", text)
            document[section] |= json.loads(moved, object_hook=lambda entry, n=number: _marked(entry, n))
    return saved("large", document)


def _marked(entry: dict, number: int) -> dict:
    if isinstance(entry.get("description"), str):
        # After the first word, the mark changes the text and leaves its Markdown structure alone.
        first, space, rest = entry["description"].partition(" ")
        entry["description"] = f"{first} c{number}{space}{rest}"
    return entry


def _read(schema: Path) -> dict:
    return json.loads(schema.read_bytes())
