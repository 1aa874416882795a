"""What is read in outline, or taken to be the same, gives the findings of a full reading."""

import pytest
from support.sdks import STRING, edited, from_parts, in_and_out, object_of, ref

from sdkgen.api.compare import compare
from sdkgen.api.reading import read_all, read_module
from sdkgen.dialects import distinct_releases
from sdkgen.sdk.model import open_sdk
from sdkgen.tree import MemoryTree

INPUTS = "pulumi_acme/brew/_inputs.py"


def parts(module="brew"):
    vent, valve, size = (f"acme:{module}:{name}" for name in ("Vent", "Valve", "Size"))
    maps = {"type": "object", "additionalProperties": ref(valve)}
    return {
        "resources": {f"acme:{module}:Tank": in_and_out(vent=ref(vent))},
        "types": {
            vent: object_of(valves=maps, size={"oneOf": [STRING, ref(size)]}, root=ref("acme:index:Root")),
            valve: object_of(name=STRING | {"description": "Its name."}),
            size: {"type": "string", "enum": [{"value": "builtins.big"}]},
            "acme:index:Root": object_of(name=STRING),
        },
    }


def summary(old, new):
    report = compare(old, new)
    return [found.rule for found in report.findings], [file.path for file in report.not_compared]


@pytest.mark.parametrize("release", [None, *distinct_releases()])
def test_an_outline_says_what_a_scan_does(release):
    sdk = open_sdk(from_parts(release, **parts()))
    outlined = 0
    for name, (reading, _) in read_all(sdk, sdk, sdk.package, jobs=1).items():
        scanned = {found.name: found for found in read_module(sdk.uncached(name), sdk.package).declarations}
        assert {found.name for found in (*reading.declarations, *reading.outlines)} == scanned.keys()
        for found in reading.outlines:
            whole, outlined = scanned[found.name], outlined + 1
            assert (found.kind, found.references, found.nature) == (
                whole.kind,
                whole.references,
                whole.nature,
            )
            assert found.members == whole.members
    assert outlined >= 6


def test_the_types_of_a_module_that_moved_are_compared():
    moved = parts("ferment")
    moved["types"]["acme:ferment:Valve"]["required"] = ["name"]
    moved["resources"]["acme:ferment:Tank"]["aliases"] = [{"type": "acme:brew:Tank"}]
    assert "input-became-required" in summary(from_parts(**parts()), from_parts(**moved))[0]


def test_a_function_added_to_a_file_of_types_goes_with_it():
    sdk = from_parts(**parts())
    old = MemoryTree(
        {**sdk, "pulumi_acme/brew/outputs.py": sdk["pulumi_acme/brew/outputs.py"] + b"def f():\n    pass\n"}
    )
    assert "function-removed" in summary(old, from_parts())[0]


@pytest.mark.parametrize(
    "code",
    [
        b"import os; os.system('x')\n",
        b"@pulumi.input_type\nclass ValveArgs:\n"
        b"    @property\n    def name(self) -> str:\n        return run()\n",
    ],
)
def test_code_after_unchanged_classes_is_reported(code):
    sdk = from_parts(**parts())
    assert summary(sdk, MemoryTree({**sdk, INPUTS: sdk[INPUTS] + code}))[1] == [INPUTS]


def test_code_behind_a_docstring_that_ends_early_is_reported():
    sdk = from_parts(**parts())
    new = edited(sdk, INPUTS, b"\n        Its name.\n", b'\n        Its name."""; run(); """\n')
    assert summary(sdk, new)[1] == [INPUTS]


def test_a_value_that_looks_like_a_spelling_still_counts():
    sdk = from_parts(**parts())
    new = edited(sdk, "pulumi_acme/brew/_enums.py", b'"builtins.big"', b'"big"')
    assert summary(sdk, new) == (["enum-value-changed"], [])
