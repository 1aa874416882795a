"""Fits the value of a `const`, a `default` or an enum member to its type."""

import re
from contextlib import suppress
from math import isfinite

from sdkgen.schema.findings import Spec
from sdkgen.schema.model import EnumRef, Primitive, PrimitiveName, Scalar, TypeRef, UnionOf

SCALAR_TYPES: tuple[PrimitiveName, ...] = ("string", "boolean", "integer", "number")
BOOLEAN_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

_INTEGERS = range(-(2**31), 2**31)
_UNQUOTED = " (unquoted)"
_DECIMAL = r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"


def unquoted_key(key: str) -> str:
    """The key beside `key` by which the YAML reader says that its text may also mean a number or boolean."""
    return key + _UNQUOTED


def is_unquoted_key(key: str) -> bool:
    return key.endswith(_UNQUOTED)


def other_meaning(text: str) -> Scalar | None:
    """The number or boolean that unquoted YAML text can stand for."""
    with suppress(ValueError):
        return float(text) if re.fullmatch(_DECIMAL, text) else int(text, 0)
    return BOOLEAN_WORDS.get(text.lower())


def fit(spec: Spec, key: str, names: list[str]) -> Scalar | None:
    """`spec[key]` as the first of the primitive types `names` that takes it; None if none does."""
    readings = [spec[key]]
    if unquoted_key(key) in spec:
        text = str(spec[key])
        # Where either would do, `1.10` and `true` are what they look like, and `no` is a word.
        is_word = text.lower() in BOOLEAN_WORDS.keys() - {"true", "false"}
        readings.insert(1 if is_word else 0, other_meaning(text))
    fitted = (_as_type(value, name) for value in readings if value is not None for name in names)
    return next((value for value in fitted if value is not None), None)


def _as_type(value: Scalar, name: str) -> Scalar | None:
    if isinstance(value, str | bool):
        return value if name == ("string" if isinstance(value, str) else "boolean") else None
    with suppress(OverflowError):
        if name == "number" and isfinite(value):
            return float(value)
        if name == "integer" and value == int(value) and int(value) in _INTEGERS:
            return int(value)
    return None


def default_types(type_: TypeRef) -> list[str]:
    """The primitive types that a default of this type may have."""
    match type_:
        case Primitive(name=name) | EnumRef(base=name) if name in SCALAR_TYPES:
            return [name]
        case UnionOf(fallback=str(fallback)):
            return [fallback]
        case UnionOf(members=members):
            return [name for member in members for name in default_types(member)]
    return []


def describe_misfit(value: Scalar, names: list[str]) -> str:
    wanted = {"integer": "a whole number that fits in 32 bits"}
    return f"{shown(value)} is not " + " or ".join(
        wanted.get(name, f"a {name}") for name in dict.fromkeys(names)
    )


def shown(value: Scalar, width: int = 60) -> str:
    """A value as a message quotes it."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= width else text[:width] + "..."
