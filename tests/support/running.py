"""Runs a Pulumi program against generated SDKs, under mocks, in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

_RUNNER = Path(__file__).with_name("mock_engine.py")


class Run(NamedTuple):
    """What the mocks saw, as on the wire: schema names, and `{"secret": value}` for a secret."""

    resources: list[dict]  # with type, name, inputs, and the options that mock_engine.py records
    calls: list[dict]  # functions and methods, with token, args, version, package_ref
    packages: list[dict]  # registrations of parameterized packages
    logs: list[str]  # what the program told the engine, such as deprecations
    warnings: list[str]  # Python's, from the SDK or the program
    result: Any  # the program's variable `result`, with its Outputs resolved

    def resource(self, name):
        (found,) = (resource for resource in self.resources if resource["name"] == name)
        return found

    def inputs(self, name):
        return self.resource(name)["inputs"]


def run_program(source, *folders, outputs=None, results=None, config=None, env=None, python=sys.executable):
    """Runs `source` with `folders` (SDK projects or wheels) on the import path; fails if it raises.

    `outputs` maps a resource's type token to what it returns beside its inputs, `results` maps a function's
    or method's token to its result, and `config` maps keys such as `orchard:region` to text.
    """
    request = {
        "source": textwrap.dedent(source),
        "folders": [str(folder) for folder in folders],
        "outputs": outputs or {},
        "results": results or {},
        "config": config or {},
    }
    process = subprocess.run(
        [python, "-I", "-B", _RUNNER],
        input=json.dumps(request),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=300,
    )
    assert process.returncode == 0, process.stderr
    return Run(**json.loads(process.stdout))


def write_tree(tree, folder):
    """Writes a mapping of paths to bytes, such as a generated SDK, and returns `folder`."""
    for path, content in tree.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
