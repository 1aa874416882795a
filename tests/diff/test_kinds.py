"""Sides of different kinds."""

import json
from itertools import product

import pytest
from support import examples
from support.archives import wheel_files, write_folder, write_sdist, write_wheel

import sdkgen

PYPROJECT = {"pyproject.toml": '[project]\nname = "acme"\nversion = "1.0"\n'}


def under(prefix, files):
    return {prefix + path: content for path, content in files.items()}


KINDS = {
    "wheel": write_wheel,
    "unpacked wheel": lambda folder, files: write_folder(folder, wheel_files(files)),
    "sdist": lambda folder, files: write_sdist(folder, files | PYPROJECT | {"acme.egg-info/SOURCES.txt": ""}),
    "src sdist": lambda folder, files: write_sdist(folder, under("src/", files) | PYPROJECT),
    "project": lambda folder, files: write_folder(folder, files | PYPROJECT | {".gitignore": "dist\n"}),
    "package": lambda folder, files: write_folder(folder, files) / "acme",
}


def source(tmp_path, side, kind, files):
    (tmp_path / side).mkdir()
    return KINDS[kind](tmp_path / side, files)


@pytest.mark.parametrize(
    ("old", "new"), [pair for pair in product(KINDS, KINDS) if set(pair) != {"sdist", "src sdist"}]
)
def test_only_the_real_change_shows(tmp_path, old, new):
    files = {"acme/__init__.py": "", "acme/sub/__init__.py": "", "acme/sub/a.py": "x = 1\n"}
    result = sdkgen.diff(
        source(tmp_path, "old", old, files),
        source(tmp_path, "new", new, files | {"acme/sub/a.py": "x = 2\n"}),
        exclude=["RECORD"],
    )
    [file] = [file for file in result.files if file.added or file.removed or file.status != "renamed"]
    assert (file.path.endswith("sub/a.py"), file.status, file.added, file.removed) == (True, "changed", 1, 1)
    assert not result.reasons


def test_what_a_wheel_installs_beside_its_package_shows_against_any_kind(tmp_path):
    files = {"acme/__init__.py": ""}
    result = sdkgen.diff(
        source(tmp_path, "old", "package", files), source(tmp_path, "new", "wheel", files | {"a.pth": "x\n"})
    )
    assert [file.path for file in result.files] == ["a.pth"]
    assert "a.pth" in result.reasons[0]
    assert "acme-1.0.dist-info/METADATA" in result.left_out


def test_a_repository_is_compared_by_the_package_inside_it(tmp_path):
    files = {"acme/__init__.py": "x = 1\n"}
    repository = write_folder(tmp_path / "repo", under("sdk/python/", files | PYPROJECT) | {"main.go": ""})
    assert sdkgen.diff(repository, write_wheel(tmp_path, files)).files == []


@pytest.mark.parametrize("dialect", [None, "3.150", "3.170", "3.200", "3.244", "3.247", "latest"])
def test_a_schema_is_rendered_as_the_other_side_was(tmp_path, dialect):
    old, new = examples.SCHEMAS["orchard-1.0.0"], examples.SCHEMAS["orchard-2.0.0"]
    for schema, folder in ((old, "old"), (new, "new")):
        sdkgen.generate(schema, tmp_path / folder, dialect=dialect, tool_name="orchard-gen")
    assert sdkgen.diff(old, tmp_path / "old").files == []
    between_folders = sdkgen.diff(tmp_path / "old", tmp_path / "new").files
    assert between_folders
    assert sdkgen.diff(tmp_path / "old", new).files == between_folders


def test_a_schema_without_a_version_takes_the_other_sides(tmp_path):
    document = json.loads(examples.SCHEMAS["orchard-1.0.0"].read_text())
    del document["version"]
    (tmp_path / "schema.json").write_text(json.dumps(document))
    sdkgen.generate(tmp_path / "schema.json", tmp_path / "sdk", version="4.5.6")
    assert sdkgen.diff(tmp_path / "sdk", tmp_path / "schema.json").files == []


def test_refs_reach_both_schemas():
    schema = examples.SCHEMAS["farmstand"]
    with pytest.raises(sdkgen.SdkgenError, match="orchard"):
        sdkgen.diff(schema, schema)
    assert sdkgen.diff(schema, schema, refs=examples.refs("farmstand")).files == []
