"""What a generator means by a name in an annotation, and by an import of types.

This goes by spelling alone, so it also answers where the class or the import is missing. `model` says what
Python would really find.
"""

from collections.abc import Container
from functools import cache
from typing import Literal, NamedTuple

from sdkgen.sdk.shape import (
    ARGS_SUFFIX,
    ENUMS,
    INPUTS,
    OUTPUTS,
    PROVIDER_CLASS,
    RESULT_SUFFIX,
    ROOT_PACKAGE,
    UTILITIES,
)
from sdkgen.support.patterns import pattern

INPUTS_IMPORT = f"from .{INPUTS} import *"
OUTPUTS_IMPORT = f"from . import {OUTPUTS}"

_ROOT_ALIASES = {"_root_inputs": INPUTS, "_root_enums": ENUMS, "_root_outputs": OUTPUTS}
_IMPORT = pattern(
    r"from (?P<dots>\.+)(?P<file>\w*) import (?P<name>\w+|\*)(?: as (?P<alias>\w+))?|import (?P<package>\w+)"
)


class TypeName(NamedTuple):
    """Where a dotted name in an annotation points."""

    package: str  # an import name; empty for the SDK's own
    folder: str  # "" for the root, else such as "net/v1"
    is_output: bool  # a class of `outputs.py`
    name: str

    def public(self, own_package: str) -> str:
        """The dotted name by which a program knows it."""
        parts = (
            self.package or own_package,
            self.folder.replace("/", "."),
            OUTPUTS if self.is_output else "",
            self.name,
        )
        return ".".join(filter(None, parts))


class TypeImport(NamedTuple):
    """What an import line brings in. A subpackage is imported under one name for its enums, and another."""

    kind: Literal["inputs", "outputs", "enums", "resource", "subpackage", "subpackage's enums", "external"]
    source: str  # a folder; a resource's class; another package's import name


def locate(dotted: str, folder: str, own_package: str, top_folders: Container[str]) -> TypeName:
    """The meaning of `dotted` in a module of `folder`."""
    *path, name = dotted.split(".")
    if not path or path == [OUTPUTS]:
        return TypeName("", folder, bool(path), name)
    if path[0] in _ROOT_ALIASES:
        return TypeName("", "", _ROOT_ALIASES[path[0]] == OUTPUTS, name)
    is_output = path[-1] == OUTPUTS
    first, *below = path[:-1] if is_output else path
    if first.startswith("_") and first.removeprefix("_") in top_folders:
        first = first.removeprefix("_")
    if first in top_folders:
        return TypeName("", "/".join([first, *below]), is_output, name)
    package = first.replace("-", "_")
    return TypeName("" if package == own_package else package, "/".join(below), is_output, name)


@cache
def type_import(line: str, folder: str) -> TypeImport | None:
    """The meaning of one of `Declarations.imports` in a module of `folder`."""
    found = _IMPORT.fullmatch(line)
    if not found:
        return None
    if found["package"]:
        return TypeImport("external", found["package"])
    if (found["file"], found["name"]) == (UTILITIES, ROOT_PACKAGE):
        return TypeImport("external", found["alias"])
    where, named = folder if found["dots"] == "." else "", (found["file"], found["name"])
    if INPUTS in named:
        return TypeImport("inputs", where)
    if ENUMS in named:
        return TypeImport("enums", where)
    if found["name"] == OUTPUTS:
        return TypeImport("outputs", where)
    kind: Literal["resource", "subpackage", "subpackage's enums"]
    kind = "resource" if found["file"] else "subpackage" if found["alias"] else "subpackage's enums"
    return TypeImport(kind, found["name"])


def bound_name(line: str) -> str:
    return line.rpartition(" ")[2]


def imported_package(line: str) -> str:
    """Empty for an import from the SDK itself."""
    return line.removeprefix("import ") if line.startswith("import ") else ""


def names_from_root(imports: list[str]) -> set[str]:
    """The provider and the resources of the root module go by their bare names, at any depth."""
    return {PROVIDER_CLASS, *(bound_name(line) for line in imports if line.startswith("from .."))}


def type_stem(name: str, is_input: bool, classes: Container[str]) -> str:
    """`a.Vent` for each of `a.VentArgs`, `a.outputs.Vent` and, unless both exist, `a.outputs.VentResult`."""
    if is_input:
        return name.removesuffix(ARGS_SUFFIX)
    bare = name.removesuffix(RESULT_SUFFIX)
    return "".join((name if bare in classes else bare).rsplit(f"{OUTPUTS}.", 1))
