"""Generated SDKs for tests, from a schema's file or from its parts."""

import ast
import warnings
from unittest import mock

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.dialects import dialect_for
from sdkgen.lazy.layout import lazy_layout
from sdkgen.schema.bind import bind
from sdkgen.sources.packages import load_package
from sdkgen.tree import MemoryTree

STRING = {"type": "string"}

# A program for `run_program`, after a line that sets `packages`: loads every module, resolves every hint.
RESOLVE_EVERYTHING = """
import importlib, inspect, pkgutil, typing

def resolve(owner, module):
    for value in list(vars(owner).values()):
        value = value.fget if isinstance(value, property) else getattr(value, "__func__", value)
        if not (inspect.isclass(value) or inspect.isfunction(value)) or value.__module__ != module.__name__:
            continue
        if inspect.isfunction(value) or typing.is_typeddict(value):
            # `pulumi.Input` holds a forward reference of its own, which the runtime resolves like this.
            typing.get_type_hints(value, vars(module), {"Output": pulumi.Output, "T": type(None)})
        if inspect.isclass(value) and value.__qualname__ not in seen.setdefault(module, set()):
            seen[module].add(value.__qualname__)
            resolve(value, module)

seen = {}
for package in packages:
    top = importlib.import_module(package)
    for name in [package, *(found.name for found in pkgutil.walk_packages(top.__path__, package + "."))]:
        module = importlib.import_module(name)
        for exported in vars(module).get("__all__", ()):
            getattr(module, exported)
        if not name.endswith("._utilities"):
            resolve(module, module)
"""


def options(release=None, tool_name="sdkgen", **rest):
    return Options(dialect=dialect_for(release, tool_name), tool_name=tool_name, **rest)


def from_file(schema, release=None, refs=(), version=None, **rest):
    package, _ = load_package(schema, refs, version)
    return GeneratedSdk(package, options(release, **rest))


def from_parts(release=None, overlays=None, **parts):
    """The SDK of a package named `acme`, unless `parts` name another."""
    package, _ = bind({"name": "acme", "version": "1.0.0", **parts}, "schema.json")
    return GeneratedSdk(package, options(release, overlays=overlays or {}))


def edited(tree, path, old, new):
    assert old in tree[path]
    return MemoryTree({**tree, path: tree[path].replace(old, new)})


def finely_split(sdk):
    """The lazy layout with the smallest parts, so that a small SDK has all that a large one has."""
    with mock.patch("sdkgen.lazy.packing.PART_LINES", 1):
        return lazy_layout(sdk)


def ref(token, section="types"):
    return {"$ref": f"#/{section}/{token}"}


def in_and_out(**properties):
    """A resource whose inputs are its outputs too."""
    return {"inputProperties": properties, "properties": properties}


def object_of(**properties):
    return {"type": "object", "properties": properties}


def assert_compiles(sdk):
    with warnings.catch_warnings(action="error"):
        for path in sdk:
            if path.endswith((".py", ".pyi")):
                compile(ast.parse(sdk[path], path, feature_version=(3, 9)), path, "exec")
