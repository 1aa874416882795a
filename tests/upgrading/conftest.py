"""Two versions of a small SDK with one change of each kind, and a way to hold a program against them."""

import textwrap
from functools import cache

import pytest
from support.archives import write_folder
from support.sdks import from_parts

from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces
from sdkgen.program.project import read_project
from sdkgen.tree import MemoryTree

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def ref(name):
    return {"$ref": f"#/types/acme:index:{name}"}


def listed(item):
    return {"type": "array", "items": item}


def resource(required=(), **inputs):
    return {"inputProperties": inputs, "properties": inputs, "requiredInputs": list(required)}


def function(*inputs, **outputs):
    return {"inputs": {"properties": dict.fromkeys(inputs, TEXT)}, "outputs": {"properties": outputs}}


def enum(**members):
    return {"type": "string", "enum": [{"name": name, "value": value} for name, value in members.items()]}


def schema(is_new):
    def pick(old, new):
        return new if is_new else old

    box = {"label": TEXT, "spec": ref("Spec"), "shade": ref("Shade"), "byName": {"type": "object"}}
    box["byName"]["additionalProperties"] = ref("Spec")
    box |= pick(
        {"legacy": {"type": "boolean"}, "subRule": ref("Rule"), "hosts": listed(TEXT), "mode": TEXT},
        {"subRules": listed(ref("Rule")), "host": TEXT, "mode": ref("Shade")},
    )
    box |= {"zone": pick(TEXT, listed(TEXT)), "logs": pick(listed(ref("Log")), ref("Log"))}
    box |= {"note": TEXT | pick({}, {"deprecationMessage": "Notes are going away."})}
    box |= {
        "cover": ref(pick("Cover", "BoxCover")),
        pick("title", "heading"): NUMBER | {"description": "Big."},
    }
    objects = {
        "Spec": {"name": TEXT, "inner": ref("Rule")} | pick({"maxAge": NUMBER}, {"maxAges": listed(NUMBER)}),
        "Rule": {"port": NUMBER} | pick({"oldFlag": TEXT}, {}),
        "Log": {"target": TEXT},
        pick("Cover", "BoxCover"): {"colour": TEXT, "width": NUMBER} | pick({"hinge": TEXT}, {}),
    }
    types = {name: {"type": "object", "properties": each} for name, each in objects.items()}
    types["Shade"] = enum(**pick({"dark": "d", "pale": "p", "gone": "g"}, {"deep": "d", "pale": "P"}))
    tin, gate = resource(lid=TEXT, **pick({"seal": TEXT}, {})), resource(width=NUMBER)
    resources = {
        "index:Box": resource(**box),
        "index:Jar": resource(pick((), ["size"]), size=NUMBER, legacy=TEXT, subRule=ref("Rule")),
        "index:Keg": resource(litres=NUMBER | {"default": pick(1, 2)}),
        "index:Old": resource(age=NUMBER) | pick({}, {"deprecationMessage": "Use Box instead."}),
        "net:Wire": resource(length=NUMBER),
    }
    resources |= pick(
        {"index:Tin": tin, "index:Crate": resource(weight=NUMBER), "yard:Gate": gate},
        {
            "index:Can": tin | {"aliases": [{"type": "acme:index:Tin"}]},
            "net:Gate": gate | {"aliases": [{"type": "acme:yard:Gate"}]},
        },
    )
    resources[pick("net:Pipe", "index:Pipe")] = resource(bore=NUMBER)
    settings = {"region": TEXT} | pick({"proxyUrl": TEXT, "retries": NUMBER}, {"proxyURL": TEXT})
    return {
        "version": pick("1.0.0", "2.0.0"),
        "config": {"variables": settings},
        "provider": {"inputProperties": settings},
        "types": {f"acme:index:{name}": each for name, each in types.items()},
        "resources": {f"acme:{name}": each for name, each in resources.items()},
        "functions": {
            "acme:index:getKey": function(
                *pick(["owner"], ["area", "owner"]), **pick({"a": TEXT}, {}), b=TEXT
            )
        },
    }


@cache
def sdks(release):
    return [MemoryTree(dict(from_parts(release, **schema(is_new)))) for is_new in (False, True)]


@pytest.fixture(params=[None, "3.185"], ids=["sdkgen", "upstream"])
def upgrades(request):
    return [Comparison(*open_surfaces(*sdks(request.param)))]


@pytest.fixture
def project_of(tmp_path, monkeypatch):
    """Takes the text of one file, in which a line `# file: NAME` starts another."""
    monkeypatch.chdir(tmp_path)

    def read(text):
        if isinstance(text, bytes):
            files = {"main.py": text}
        else:
            parts = ("main.py\n" + textwrap.dedent(text).lstrip("\n")).split("# file: ")
            files = dict(part.split("\n", 1) for part in parts)
        write_folder(tmp_path, files)
        return read_project(["."])

    return read
