"""Checks a document's shape against schemas/metaschema.json."""

from functools import cache
from typing import Any

import jsonschema_rs
import msgspec

from sdkgen.schema.findings import Spec
from sdkgen.schema.values import unquoted_key
from sdkgen.support.data import data_folder

SECTIONS = ("types", "resources", "functions")
_RULES_OF_ENTRIES = ("type", "resource", "function", "propertySet", "property")


@cache
def metaschema() -> Spec:
    return msgspec.json.decode((data_folder("schemas") / "metaschema.json").read_bytes(), type=dict)


@cache
def _validator() -> Any:
    return jsonschema_rs.Draft202012Validator(metaschema())


@cache
def _exact_validator() -> Any:
    rules = metaschema()["$defs"]
    closed = {name: _closed(rules[name]) for name in _RULES_OF_ENTRIES}
    return jsonschema_rs.Draft202012Validator(metaschema() | {"$defs": rules | closed})


def _closed(rule: Spec) -> Spec:
    """`rule`, allowing no key that it does not list."""
    if "items" in rule:
        return rule | {"items": _closed(rule["items"])}
    if "properties" not in rule:
        return rule
    listed = {key: _closed(child) for key, child in rule["properties"].items()}
    marks: Spec = {unquoted_key(key): {} for key in listed if "number" in listed[key].get("type", ())}
    return rule | {"properties": listed | marks, "additionalProperties": False}


def holds(document: Spec) -> bool:
    return bool(_validator().is_valid(document))


def is_exact(document: Spec) -> bool:
    """Whether the metaschema holds, and lists each key of every definition as it is spelt there."""
    return bool(_exact_validator().is_valid(document))


def one_entry(section: str, token: str, entry: object) -> Spec:
    """A document in which one definition can be checked by itself."""
    return {"name": "part", section: {token: entry}}


def resolved(rule: Spec) -> Spec:
    """The rule of the metaschema that `rule` refers to, or `rule` itself."""
    return metaschema()["$defs"][rule["$ref"].removeprefix("#/$defs/")] if "$ref" in rule else rule


@cache
def keys_that_take(kind: str) -> frozenset[str]:
    """The keys whose values may be of one JSON type, such as "boolean". They are case-folded."""
    keys = set()
    pending = [metaschema(), *metaschema()["$defs"].values()]
    while pending:
        rule = pending.pop()
        pending += [rule["items"]] if "items" in rule else []
        for key, child in rule.get("properties", {}).items():
            pending.append(child)
            if kind in child.get("type", ()):
                keys.add(key.casefold())
    return frozenset(keys)
