"""Upstream's own generator as the judge of filtered text."""

import ast
import json
import os
import subprocess
from random import Random

import pytest
from support.engine import offline_environment
from support.markdown import FILTERED, NORMALISED, UPSTREAM_FAULTS, random_markdown

from sdkgen.codegen.markdown import Descriptions
from sdkgen.dialects import dialect_for

pytestmark = pytest.mark.engine


def upstream_docstrings(texts, folder):
    functions = {f"t:index:f{number}": {"description": text} for number, text in enumerate(texts)}
    (folder / "schema.json").write_text(json.dumps({"name": "t", "version": "1.0.0", "functions": functions}))
    command = ["pulumi", "package", "gen-sdk", "./schema.json", "--language", "python", "-o", "out"]
    subprocess.run(
        command, cwd=folder, env=os.environ | offline_environment(folder), check=True, capture_output=True
    )
    for number in range(len(texts)):
        function = ast.parse((folder / f"out/python/pulumi_t/f{number}.py").read_bytes()).body[-1]
        yield "\n".join(line[4:] for line in (ast.get_docstring(function, False) or "").split("\n")[1:-1])


def test_filtered_text_is_what_upstream_prints(tmp_path):
    random = Random(0)
    texts = [case[0] for case in NORMALISED + FILTERED + UPSTREAM_FAULTS]
    texts += filter(None, (random_markdown(random) for _ in range(5000)))
    descriptions = Descriptions(dialect_for("3.148"), bridged=False)

    for text, docstring in zip(texts, upstream_docstrings(texts, tmp_path), strict=True):
        assert descriptions.filtered(text).rstrip("\n") == docstring, text
