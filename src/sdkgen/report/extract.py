"""An extracted schema as JSON, and what to tell the user about it."""

import shlex

import msgspec

from sdkgen.report.wording import counted, one_line
from sdkgen.workflows.extract import Extracted

_MOST_LISTED = 20


def schema_json(extracted: Extracted) -> bytes:
    return msgspec.json.format(msgspec.json.encode(extracted.schema), indent=2) + b"\n"


def extraction_text(extracted: Extracted, schema_path: str | None) -> str:
    schema = extracted.schema
    counts = [counted(len(schema.get(key + "s", ())), key) for key in ("resource", "function", "type")]
    command = ["sdkgen", "generate", schema_path or "SCHEMA", "-o", "DIR", *extracted.options]
    command += ["--overlay", "OVERLAYS"] if extracted.overlays else []
    lines = [f"Extracted {schema['name']}: {', '.join(counts)}. To generate the SDK again:", ""]
    lines.append("  " + shlex.join(command))
    lines += _listed("Copy these hand-written files of the package to a folder OVERLAYS:", extracted.overlays)
    lines += _listed(
        "These modules will not come back as they are; `sdkgen audit` shows why:", extracted.inexact
    )
    return "\n".join(map(one_line, lines))


def _listed(heading: str, paths: list[str]) -> list[str]:
    more = [f"and {len(paths) - _MOST_LISTED:,} more"] if len(paths) > _MOST_LISTED else []
    return ["", heading, *(f"  {path}" for path in paths[:_MOST_LISTED] + more)] if paths else []
