"""The careful JSON reader, for files that the fast one turns down: it says what is wrong and where."""

import json
import re
from collections import Counter
from typing import Any

from sdkgen.schema.excerpts import excerpt
from sdkgen.schema.findings import SchemaPath, pointer
from sdkgen.schema.limits import too_deep
from sdkgen.support.errors import InvalidSchemaError, Problem

_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(data: bytes, origin: str) -> Any:
    repeated: list[tuple[dict[str, Any], list[str]]] = []

    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        built = {_mended(key): _mended(value) for key, value in pairs}
        if len(built) < len(pairs):
            counts = Counter(_mended(key) for key, _ in pairs)
            repeated.append((built, [key for key, count in counts.items() if count > 1]))
        return built

    try:
        document = json.loads(data, object_pairs_hook=build_object, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            return None
        where = f"{origin}:{error.lineno}:{error.colno}"
        problem = Problem(f"not valid JSON: {error.msg.removesuffix(' at')}", where, _hint(error))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = Problem(f"not valid {error.encoding.upper()} text", f"{origin}:{line}", "save it as UTF-8")
    except ValueError as error:
        problem = Problem(f"not valid JSON: {error}", origin)
    except RecursionError:
        raise too_deep(origin) from None
    else:
        if repeated:
            raise InvalidSchemaError(*_repeated_keys(document, repeated, origin))
        return document
    raise InvalidSchemaError(problem)


def repeated_key(key: str, where: str) -> Problem:
    return Problem(f"the key {key!r} occurs twice", where, "one would be lost: remove or rename it")


def _hint(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if not found or "Unterminated" in error.msg:
        return "the file may be cut short"
    if found in ("/", "#"):
        return "JSON has no comments; YAML does"
    if "trailing comma" in error.msg or (found in ("}", "]") and error.doc[: error.pos].rstrip()[-1:] == ","):
        return "remove the comma after the last item"
    return excerpt(error.doc, error.lineno, error.colno)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _mended(value: Any) -> Any:
    """Half a surrogate pair cannot be written to a file. It becomes U+FFFD, as it does upstream."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    return [_mended(item) for item in value] if isinstance(value, list) else value


def _repeated_keys(
    document: Any, repeated: list[tuple[dict[str, Any], list[str]]], origin: str
) -> list[Problem]:
    keys_by_object = {id(built): keys for built, keys in repeated}
    problems = []
    pending: list[tuple[SchemaPath, Any]] = [((), document)]
    while pending:
        place, value = pending.pop()
        problems += [
            repeated_key(key, pointer(origin, (*place, key))) for key in keys_by_object.get(id(value), ())
        ]
        children = value.items() if isinstance(value, dict) else enumerate(value)
        pending += [((*place, key), child) for key, child in children if isinstance(child, dict | list)]
    return sorted(problems, key=lambda problem: problem.where)
