"""What `slim` wrote and how to install it, or what `slim --check` found."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from sdkgen.distribution.paths import canonical_name
from sdkgen.report.wording import one_line
from sdkgen.workflows.slim import Slimmed

_MOST_LISTED = 20


def slimmed_text(result: Slimmed) -> str:
    return "\n".join(map(one_line, _checked(result) if result.is_checked else _written(result)))


def _written(result: Slimmed) -> Iterator[str]:
    share = "all" if result.kept == result.modules else f"{result.kept:,} of"
    yield f"{result.name} {result.version} in {result.path}: {share} {result.modules:,} modules"
    yield from _reasons(result)
    backups = result.changes.backups if result.changes else {}
    yield from (f"  backed up {path} as {backup}" for path, backup in backups.items())

    name, path = canonical_name(result.name), _as_required(result.path)
    yield ""
    yield f"For pip, in requirements.txt, in place of {name}:"
    yield f"  {path}"
    yield "For uv, in pyproject.toml, under [tool.uv.sources]:"
    yield f"  {name} = {{ path = {json.dumps(path, ensure_ascii=False)} }}"
    if not result.changes:
        yield "pip does not replace an installed wheel of the same version without --force-reinstall."


def _checked(result: Slimmed) -> Iterator[str]:
    if result.ok:
        yield f"{result.path} has all that is needed of {result.name} {result.version}."
        return
    if result.other_release:
        yield f"{result.path} was made from {result.other_release}, not from {result.name} {result.version}."
    else:
        yield f"{result.path} lacks what is needed of {result.name} {result.version}:"
        yield from (f"  {name}" for name in result.missing[:_MOST_LISTED])
        if len(result.missing) > _MOST_LISTED:
            yield f"  and {len(result.missing) - _MOST_LISTED:,} more"
        yield from _reasons(result)
    yield f"To mend it, run: {result.command}"


def _reasons(result: Slimmed) -> Iterator[str]:
    for reason in result.reasons:
        place = f"{reason.file}:{reason.line}" if reason.line else reason.file
        yield f"  keeps {reason.kept}: {reason.why} ({place})"


def _as_required(path: Path) -> str:
    """Without a slash, pip would take a folder for the name of a project."""
    text = path.as_posix()
    return text if os.path.isabs(path) or text.startswith("../") else f"./{text}"
