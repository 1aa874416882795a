"""An SDK that a generator wrote is never called modified, also where it does not record all of its schema."""

import json
from random import Random

import pytest
from click.testing import CliRunner
from support.archives import write_folder
from support.random_schemas import random_schema, schema_with_twins
from support.sdks import STRING, edited, in_and_out, object_of, options, ref

import sdkgen
from sdkgen.cli import main
from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.schema.bind import bind
from sdkgen.tree import MemoryTree, open_tree

BOX = "pulumi_acme/box.py"


def write_schema(folder, name, **parts):
    path = folder / f"{name}.json"
    path.write_text(json.dumps({"name": name, "version": "1.0.0", **parts}))
    return path


def foreign(package, name):
    return {"$ref": f"/{package}/v1.0.0/schema.json#/types/{package}:index:{name}"}


def package_with(folder, name, type_name, properties, **parts):
    token = f"{name}:index:{type_name}"
    resources = {f"{name}:index:User": in_and_out(it=ref(token))}
    return write_schema(folder, name, types={token: object_of(**properties)}, resources=resources, **parts)


def statuses(sdk, **given):
    return {file.path: file.status for file in sdkgen.audit(sdk, **given).findings}


@pytest.fixture(params=[None, "3.185", "latest"])
def indirect(request, tmp_path):
    """An SDK that names a type of `near`, which refers to one of `far`; and those two schemas."""
    far = package_with(tmp_path, "far", "Bolt", {"size": STRING})
    near = package_with(tmp_path, "near", "Lid", {"bolt": foreign("far", "Bolt")})
    schema = write_schema(
        tmp_path, "acme", resources={"acme:index:Box": in_and_out(lid=foreign("near", "Lid"))}
    )
    sdk = sdkgen.generate(schema, tmp_path / "sdk", refs=[near, far], dialect=request.param).path
    return sdk, [near, far]


def test_an_indirect_import_is_unverified_until_the_refs_are_given(indirect):
    sdk, refs = indirect
    assert statuses(sdk) == {BOX: "unverified"}
    assert statuses(sdk, refs=refs) == {}
    printed = CliRunner().invoke(main, ["audit", str(sdk)])
    assert printed.exit_code == 1
    assert "cannot be verified from the SDK alone" in printed.stdout
    assert "imports pulumi_far, which a type of pulumi_near may refer to" in printed.stdout
    assert "+import pulumi_far" in printed.stdout


@pytest.mark.parametrize("format_", ["json", "markdown", "html"])
def test_every_format_says_unverified(indirect, format_):
    printed = CliRunner().invoke(main, ["audit", str(indirect[0]), "--format", format_]).stdout
    assert ("+import pulumi_far" if format_ == "json" else "cannot be verified from the SDK alone") in printed


def test_a_diff_does_not_accuse_either(indirect, tmp_path):
    old = sdkgen.generate(write_schema(tmp_path, "acme"), tmp_path / "old").path
    reasons = [reason for reason in sdkgen.diff(old, indirect[0], audit=True).reasons if BOX in reason]
    assert [reason.partition(",")[0] for reason in reasons] == [
        f"{BOX} cannot be verified from the SDK alone"
    ]


def test_so_it_is_in_a_slim_sdk(indirect, tmp_path):
    assert statuses(sdkgen.slim(indirect[0], tmp_path / "slim").path) == {BOX: "unverified"}


@pytest.mark.parametrize(
    "new", [b"import os\n", b"import pulumi_far\nprint(1)\n", b"import pulumi_far, os\n"]
)
def test_other_lines_there_are_modifications(indirect, new):
    assert statuses(edited(open_tree(indirect[0]), BOX, b"import pulumi_far\n", new))[BOX] == "modified"


def test_the_refs_show_an_import_to_be_added(indirect):
    sdk, refs = indirect
    tampered = edited(open_tree(sdk), BOX, b"import pulumi_far\n", b"import pulumi_evil\nimport pulumi_far\n")
    assert statuses(tampered, refs=refs) == {BOX: "modified"}


@pytest.mark.parametrize("import_name", ["lids", "near", "quite_other"])
@pytest.mark.parametrize("wheel", [False, True])
def test_another_package_may_have_any_import_name(tmp_path, import_name, wheel):
    language = {"python": {"packageName": import_name}}
    near = package_with(tmp_path, "near", "Lid", {"size": STRING}, language=language)
    schema = write_schema(
        tmp_path, "acme", resources={"acme:index:Box": in_and_out(lid=foreign("near", "Lid"))}
    )
    sdk = sdkgen.generate(schema, tmp_path / "sdk", refs=[near], wheel=wheel).path
    for refs in ([], [near], [sdkgen.generate(near, tmp_path / "near").path]):
        audit = sdkgen.audit(sdk, refs=refs)
        assert audit.findings == []
        assert ("import", import_name, BOX) in audit.notices
        (tmp_path / "again.json").write_text(json.dumps(sdkgen.extract(sdk, refs=refs).schema))
        again = sdkgen.generate(tmp_path / "again.json", tmp_path / "again", refs=[near]).path
        assert open_tree(again)[BOX] == open_tree(sdk)[BOX]
    for other in (b"os", b"py_compile", b"semver", b"unrequired"):
        assert statuses(edited(open_tree(sdk), BOX, import_name.encode(), other))[BOX] == "modified"


def upstreams(schema, release):
    package, _ = bind({"name": "acme", "version": "1.0.0", **schema}, "schema.json")
    return MemoryTree(GeneratedSdk(package, options(release), verify=False))


@pytest.mark.parametrize(
    ("seed", "release"),
    [(5, "3.247"), (6, "3.250"), (7, "latest"), (15, "latest"), (46, "3.250"), (52, "3.235")],
)
def test_types_that_share_a_class_name(seed, release, tmp_path):
    schema = schema_with_twins(Random(seed))
    sdk = upstreams(schema, release)
    found = statuses(sdk)
    assert set(found.values()) == {"unverified"}
    assert statuses(sdk, schema=write_schema(tmp_path, "acme", **schema)) == {}
    path = min(found)
    assert statuses(MemoryTree({**sdk, path: sdk[path] + b"exec(input())\n"}))[path] == "modified"


def test_replaced_paths_through_a_recursive_type():
    sdk = upstreams(random_schema(Random(169)), "3.250")
    assert statuses(sdk) == {"pulumi_acme/net/bucket.py": "unverified"}


def test_a_blank_line_that_the_release_added_is_not_taken_for_the_description():
    assert statuses(upstreams(random_schema(Random(1228)), "3.225")) == {}


def test_imports_that_a_union_hides():
    sdk = upstreams(random_schema(Random(643)), "3.225")
    assert set(statuses(sdk).values()) == {"unverified"}


def test_a_needed_import_that_is_gone_is_a_modification():
    types = {"acme:index:Lid": object_of(size=STRING)}
    sdk = upstreams({"types": types, "resources": {"acme:index:Box": in_and_out(lid=ref(*types))}}, "3.225")
    for line in (b"from . import outputs\n", b"from ._inputs import *\n"):
        assert statuses(edited(sdk, BOX, line, b"")) == {BOX: "modified"}


@pytest.mark.parametrize("pyproject", [False, True])
def test_an_overlays_data_is_no_edit_of_the_project(tmp_path, pyproject):
    overlay = write_folder(tmp_path / "overlay", {"prices.txt": b"3\n", "data/it's.json": b"{}\n"})
    schema = write_schema(tmp_path, "acme", language={"python": {"pyproject": {"enabled": pyproject}}})
    sdk = sdkgen.generate(schema, tmp_path / "sdk", overlay=overlay).path
    assert statuses(sdk) == {
        f"pulumi_acme/{name}": "handwritten" for name in ("prices.txt", "data/it's.json")
    }
    assert sdkgen.check(schema, sdk).drift == []
    assert sdkgen.extract(sdk).overlays == ["data/it's.json", "prices.txt"]
