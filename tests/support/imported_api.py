"""Run as a script: imports an SDK from a folder, and prints what it offers as JSON.

By public dotted name: the resource or function that it is a part of, or itself; and its keywords, outputs or
enum members, each with the types that its annotation names.
"""

import enum
import functools
import importlib
import importlib.metadata
import inspect
import json
import pkgutil
import re
import sys
import types
import warnings

import pulumi


def pretend_installed():
    """An SDK asks for its own version, and old ones do so with a module that setuptools has dropped."""
    installed = importlib.metadata.version
    importlib.metadata.version = lambda name: "1.0.0" if name.startswith("pulumi_") else installed(name)
    release = types.SimpleNamespace(version="1.0.0")
    sys.modules["pkg_resources"] = types.SimpleNamespace(require=lambda _: [release])


def public_name(value):
    folder, _, file = value.__module__.rpartition(".")
    return f"{value.__module__ if file == 'outputs' else folder}.{value.__name__}"


def types_in(annotation, module):
    for dotted in re.findall(r"'([\w.]+)'", repr(annotation)):
        found = functools.reduce(lambda owner, name: getattr(owner, name, None), dotted.split("."), module)
        if inspect.isclass(found):
            yield public_name(found)


def members(value):
    module = sys.modules[value.__module__]
    if isinstance(value, enum.EnumMeta):
        return {f"member {name}": [] for name in value.__members__}
    found = {}
    is_input = inspect.isfunction(value) or hasattr(value, "_pulumi_input_type")
    calls = {"keyword": getattr(value, "_internal_init", value if is_input else None)}
    if calls["keyword"] and not is_input and isinstance(vars(value).get("get"), staticmethod):
        calls["lookup"] = value.get
    for kind, call in calls.items():
        for name, parameter in inspect.signature(call).parameters.items() if call else ():
            found[f"{kind} {name}"] = list(types_in(parameter.annotation, module))
    for name, attribute in vars(value).items() if not is_input else ():
        if isinstance(attribute, property):
            found[f"output {name}"] = list(types_in(attribute.fget.__annotations__.get("return"), module))
    return found


def whole_of(value):
    """An args, result or awaitable class belongs to its file's resource or function, as do other forms."""
    module = sys.modules[value.__module__]
    for other in (getattr(module, name) for name in getattr(module, "__all__", ())):
        if inspect.isfunction(other) or (inspect.isclass(other) and issubclass(other, pulumi.Resource)):
            return public_name(other)
    return public_name(value)


def offered(package):
    top = importlib.import_module(package)
    packages = [found.name for found in pkgutil.walk_packages(top.__path__, f"{package}.") if found.ispkg]
    for module in map(importlib.import_module, [package, *packages]):
        hasattr(module, "outputs")  # a lazy module loads at its first ordinary attribute
        if module.__name__ == f"{package}.config":
            variables = importlib.import_module(f"{package}.config.vars")
            settings = getattr(variables, "__all__", None) or vars(variables._ExportableConfig)
            found = {f"setting {name}": [] for name in settings if not name.startswith("_")}
            yield module.__name__, {"part_of": module.__name__, "members": found}
            continue
        for owner in filter(None, [module, vars(module).get("outputs")]):
            for name, value in list(vars(owner).items()):
                if (
                    type(value) is types.FunctionType and value.__name__ == "lifted_func"
                ):  # an old `_output` form passes all on
                    value = getattr(owner, name.removesuffix("_output"))
                is_code = type(value) is types.FunctionType or isinstance(value, type)
                if not name.startswith("_") and is_code and value.__module__.startswith(owner.__name__):
                    is_shared = value.__module__.endswith(("._inputs", ".outputs", "._enums"))
                    whole = public_name(value).removesuffix("Dict") if is_shared else whole_of(value)
                    yield f"{owner.__name__}.{name}", {"part_of": whole, "members": members(value)}


if __name__ == "__main__":
    folder, package = sys.argv[1:]
    sys.path.insert(0, folder)
    warnings.simplefilter("ignore")
    pretend_installed()
    json.dump(dict(offered(package)), sys.stdout)
