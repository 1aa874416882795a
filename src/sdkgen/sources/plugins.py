"""Asks a provider for its schema, through the user's `pulumi`. The only code that runs a source."""

import os
from collections.abc import Sequence
from pathlib import Path

from sdkgen.schema.findings import Spec
from sdkgen.schema.reading import PROGRAM_STARTS, SCHEMA_SUFFIXES, parse_document
from sdkgen.support.errors import Problem, SdkgenError

_PREFIX = "pulumi-resource-"
_SCRIPT_START = b"#!"
_MOST_QUOTED_LINES = 20


def is_plugin(source: str) -> bool:
    """Whether it is a provider's program, or a folder that `pulumi` takes for a plugin."""
    path = Path(os.path.abspath(source))
    if os.path.isdir(path):
        program = _PREFIX + path.name
        names = ("PulumiPlugin.yaml", "PulumiPlugin.yml", program, program + ".exe")
        return any(os.path.isfile(path / name) for name in names)
    if not os.path.isfile(path) or path.suffix.lower() in SCHEMA_SUFFIXES:
        return False
    if path.name.startswith(_PREFIX) and path.suffix.lower() == ".cmd":
        return True
    with path.open("rb") as file:
        return file.read(8).startswith((*PROGRAM_STARTS, _SCRIPT_START))


def plugin_schema(source: str, parameters: Sequence[str]) -> Spec:
    """`parameters` are those of a parameterized provider."""
    import shutil
    import subprocess

    if not (pulumi := shutil.which("pulumi")):
        hint = "install the Pulumi CLI, or give the schema's file"
        raise SdkgenError(
            Problem("a provider's schema comes from `pulumi`, which is not on PATH", source, hint)
        )
    # `pulumi` would take a bare name for a plugin to download.
    command = [pulumi, "package", "get-schema", "--", os.path.abspath(source), *parameters]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        message = "\n  ".join(["`pulumi package get-schema` failed:", *said[-_MOST_QUOTED_LINES:]])
        raise SdkgenError(Problem(message, source))
    return parse_document(done.stdout, source)
