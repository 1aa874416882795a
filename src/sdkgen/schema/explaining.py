"""Says how a document breaks the metaschema. Loaded only then, since jsonschema is slow to import and run."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.limits import too_deep
from sdkgen.schema.metaschema import SECTIONS, holds, metaschema, one_entry
from sdkgen.schema.values import shown

_KINDS = {
    "object": "an object",
    "array": "a list",
    "string": "a string",
    "number": "a number",
    "boolean": "a boolean",
}
_FOUND = {dict: "an object", list: "a list", type(None): "null"}


def without_faults(document: Spec, findings: Findings) -> Spec:
    """Reports each faulty value, and returns a copy without them, so that the rest can still be checked."""
    validator = Draft202012Validator(metaschema())
    try:
        errors = [error for part in _failing_parts(document) for error in validator.iter_errors(part)]
    except RecursionError:
        raise too_deep(findings.origin) from None
    reported = set()
    faulty: dict[SchemaPath, None] = {}
    for error in errors:
        place = tuple(error.absolute_path)
        faulty[place] = None
        for finding in _explain(error, place):
            if finding not in reported:
                reported.add(finding)
                findings.malformed(*finding)
    return _without(document, list(faulty)) or {}


def _failing_parts(document: Spec) -> Iterator[Spec]:
    """Small documents that between them hold every fault."""
    sections = {key: document[key] for key in SECTIONS if isinstance(document.get(key), dict)}
    yield {key: value for key, value in document.items() if key not in sections}
    for section, entries in sections.items():
        parts = (one_entry(section, token, entry) for token, entry in entries.items())
        yield from (part for part in parts if not holds(part))


def _explain(error: ValidationError, place: SchemaPath) -> Iterator[tuple[SchemaPath, str, str]]:
    rule: Any = error.schema
    value: Any = error.instance
    found = _FOUND.get(type(value)) or shown(value)
    if error.validator == "required":
        for key in rule["required"]:
            if key not in value:
                yield (*place, key), f"{key!r} is missing", f"add {key!r}"
    elif error.validator == "pattern":
        yield place, f"{found} is not allowed here", f"use {rule['description']}"
    else:
        kinds = [kind for kind in _KINDS if kind in rule["type"]]
        wanted = " or ".join(_KINDS[kind] for kind in kinds)
        yield place, f"expected {wanted}, found {found}", _hint(value, kinds) or f"write {wanted} here"


def _hint(value: Any, kinds: list[str]) -> str:
    if kinds == ["string"] and isinstance(value, int | float):
        return "put it in quotes"
    if kinds == ["boolean"]:
        return "write true or false, without quotes"
    if kinds == ["array"] and isinstance(value, str):
        return "put it in square brackets"
    return ""


def _without(value: Any, places: list[SchemaPath]) -> Any:
    """A copy in which each faulty value is null. Only what lies on the way to one is copied."""
    by_step: dict[str | int, list[SchemaPath]] = {}
    for place in places:
        if place:
            by_step.setdefault(place[0], []).append(place[1:])
    value = copy(value)
    for step, rest in by_step.items():
        value[step] = None if () in rest else _without(value[step], rest)
    return value
