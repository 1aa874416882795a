"""Checks a document's shape against schemas/metaschema.json."""

from functools import cache
from typing import Any

import jsonschema_rs
import msgspec

from sdkgen.schema.findings import Spec
from sdkgen.support.data import data_folder

SECTIONS = ("types", "resources", "functions")


@cache
def metaschema() -> Spec:
    return msgspec.json.decode((data_folder("schemas") / "metaschema.json").read_bytes(), type=dict)


@cache
def _validator() -> Any:
    return jsonschema_rs.Draft202012Validator(metaschema())


def holds(document: Spec) -> bool:
    return bool(_validator().is_valid(document))


@cache
def keys_that_take(kind: str) -> frozenset[str]:
    """The keys whose values may be of one JSON type, such as "boolean"."""
    keys = set()
    pending = [metaschema(), *metaschema()["$defs"].values()]
    while pending:
        rule = pending.pop()
        pending += [rule["items"]] if "items" in rule else []
        for key, child in rule.get("properties", {}).items():
            pending.append(child)
            if kind in child.get("type", ()):
                keys.add(key)
    return frozenset(keys)
