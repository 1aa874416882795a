"""A provider with enough types that the lazy layout splits them, and a survey of an SDK's names."""

import json

from support.sdks import STRING, in_and_out, object_of, ref

_FILLING = {f"setting{letter}": STRING for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}


def _object(**properties):
    return object_of(maxSize=STRING, **properties, **_FILLING)


def schema():
    grade = {"type": "string", "enum": [{"value": "fine"}, {"value": "coarse"}]}
    return {
        "name": "mill",
        "version": "1.2.0",
        "license": "Apache-2.0",
        "language": {"python": {"inputTypes": "classes-and-dicts", "respectSchemaVersion": True}},
        "config": {"variables": {"region": STRING}},
        "provider": {"inputProperties": {"login": ref("mill:index:Login")}},
        "types": {
            "mill:index:Login": _object(),
            "mill:index:Sail": _object(),
            "mill:grind:Grade": grade,
            "mill:grind:Speed": grade,
            "mill:grind:Drive": _object(mainGear=ref("mill:grind:Gear"), sail=ref("mill:index:Sail")),
            "mill:grind:Gear": _object(firstTooth=ref("mill:grind:Tooth"), next=ref("mill:grind:Gear")),
            "mill:grind:Tooth": _object(grade=ref("mill:grind:Grade")),
            "mill:grind:Mesh": _object(speed=ref("mill:grind:Speed")),
            "mill:grind:Batch": _object(),
            "mill:store:Shelf": _object(),
        },
        "resources": {
            "mill:index:Tower": in_and_out(sail=ref("mill:index:Sail")),
            "mill:grind:Stone": in_and_out(drive=ref("mill:grind:Drive"), grade=ref("mill:grind:Grade")),
            "mill:grind:Sieve": in_and_out(mesh=ref("mill:grind:Mesh")),
            "mill:store:Silo": in_and_out(shelf=ref("mill:store:Shelf")),
            "mill:store/deep:Cellar": in_and_out(name=STRING),
        },
        "functions": {
            "mill:grind:getFlour": {
                "inputs": object_of(name=STRING),
                "outputs": object_of(batch=ref("mill:grind:Batch")),
            }
        },
    }


def write_schema(folder, document=None):
    path = folder / "mill.json"
    path.write_text(json.dumps(document or schema()))
    return path


PROGRAM = """
import pulumi_mill as mill

drive = {"main_gear": {"first_tooth": {"max_size": "3"}}}
stone = mill.grind.Stone("s", drive=drive, grade=mill.grind.Grade.FINE)
mill.grind.Stone("t", drive=mill.grind.DriveArgs(main_gear=mill.grind.GearArgs(max_size="9")))
result = stone.drive.main_gear.first_tooth.max_size
"""

# For `run_program`, after a line that sets `modules`: each public name, with what it is and its annotations.
SURVEY = """
import hashlib, importlib, inspect, re, typing, zlib

one_in = globals().get("one_in", 1)  # of the names, to describe

def hints(owner):
    try:
        return typing.get_type_hints(owner, localns={"Output": pulumi.Output, "T": type(None)})
    except Exception as error:
        return f"unresolved: {type(error).__name__}"

def described(value):
    if inspect.ismodule(value):
        return value.__name__
    is_defined = inspect.isclass(value) or inspect.isfunction(value)
    if not is_defined or not value.__module__.startswith(modules[0].partition(".")[0]):
        return type(value).__name__
    if value not in known:
        members = list(vars(value).values()) if inspect.isclass(value) else [value]
        members = [each.fget if isinstance(each, property) else each for each in members]
        facts = [(inspect.signature(each), hints(each)) for each in members if inspect.isfunction(each)]
        text = repr([value.__doc__, facts, hints(value) if typing.is_typeddict(value) else None])
        text = re.sub(r"\\._(inputs|outputs|enums)\\w*\\.|\\.(outputs)\\.", r".\\1\\2.", text)
        known[value] = f"{value.__qualname__} {hashlib.sha256(text.encode()).hexdigest()[:12]}"
        known[value] += " unresolved" * ("unresolved: " in text)
    return known[value]

known, survey = {}, {}
for module_name in modules:
    module = importlib.import_module(module_name)
    hasattr(module, "wake")  # upstream's subpackages run at their first use
    public = [name for name in dir(module) if not name.startswith("_")]
    if not module_name.endswith(".config"):
        chosen = [name for name in public if zlib.crc32(name.encode()) % one_in == 0]
        survey |= {f"{module_name}:{name}": described(getattr(module, name)) for name in chosen}
        starred = {}
        if one_in == 1:
            exec(f"from {module_name} import *", starred)
        survey[f"{module_name}:*"] = zlib.crc32(repr([public, sorted(starred)]).encode())
result = __import__("json").dumps(survey)
"""


def module_names(tree):
    """Each package before the modules in it."""
    paths = (path for path in tree if path.endswith(".py") and "/" in path)
    return sorted(path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in paths)
