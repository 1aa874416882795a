"""The table in the root's `__init__.py` from which the runtime makes the resources that the engine names."""

import json

import msgspec

from sdkgen.sdk.index import read_index
from sdkgen.sdk.model import Sdk


class _Module(msgspec.Struct, forbid_unknown_fields=True):
    pkg: str
    mod: str
    fqn: str
    classes: dict[str, str]


def registered_classes(sdk: Sdk) -> dict[str, str]:
    """By type token, the class's dotted name within the package."""
    root = sdk.module("")
    return _classes(sdk, _modules(_table(root.source))) if root else {}


def with_table_of(sdk: Sdk, generated: bytes) -> bytes:
    """`generated`, a root `__init__.py`, with the table of `sdk` if that only adds classes that `sdk` lacks.

    A slim SDK keeps the whole table, so that a reference to a resource that was left out raises an error.
    """
    root = sdk.module("")
    ours, theirs = _table(generated), _table(root.source if root else b"")
    modules = _modules(theirs)
    classes = _classes(sdk, modules)
    present = [
        msgspec.structs.replace(module, classes=kept)
        for module in modules
        if (
            kept := {
                t: name for t, name in module.classes.items() if t not in classes or sdk.resolve(classes[t])
            }
        )
    ]
    if not ours or _text(modules) != theirs or _text(present) != ours:
        return generated
    return generated.replace(b'"""\n%b\n"""' % ours, b'"""\n%b\n"""' % theirs, 1)


def _table(source: bytes) -> bytes:
    index = read_index(source)
    return index.registered_modules if index else b""


def _modules(table: bytes) -> list[_Module]:
    try:
        return msgspec.json.decode(table, type=list[_Module])
    except (ValueError, RecursionError):
        return []


def _classes(sdk: Sdk, modules: list[_Module]) -> dict[str, str]:
    return {
        token: f"{within}.{name}".lstrip(".")
        for module in modules
        if (within := sdk.relative(module.fqn)) is not None
        for token, name in module.classes.items()
    }


def _text(modules: list[_Module]) -> bytes:
    return json.dumps(msgspec.to_builtins(modules), indent=1, ensure_ascii=False).encode()
