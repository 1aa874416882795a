"""A wheel or sdist passes only if it installs nothing beside the SDK."""

import zipfile

import pytest
from support.archives import write_sdist, write_zip
from support.providers import run, write_schema

import sdkgen
from sdkgen.tree import open_tree

INFO = "pulumi_acme-0.0.0.dist-info"
DATA = "pulumi_acme-0.0.0.data"
IN_BOTH = [
    "start.pth",
    "sitecustomize.py",
    "other.py",
    "other/__init__.py",
    "pulumi_acme/box/__init__.py",
    "pulumi_acme/box.pyc",
    "pulumi_acme/__pycache__/box.cpython-311.pyc",
    "pulumi_acme/box.abi3.so",
    "setup.py",
]


@pytest.fixture
def schema(tmp_path):
    return write_schema(tmp_path / "schema.json")


@pytest.fixture
def wheel(schema, tmp_path):
    return sdkgen.generate(schema, tmp_path, wheel=True).path


@pytest.fixture
def project(schema, tmp_path):
    return dict(open_tree(sdkgen.generate(schema, tmp_path / "sdk").path))


def drifted(schema, archive):
    return [entry.path for entry in sdkgen.check(schema, archive).drift]


@pytest.mark.parametrize(
    "path",
    [
        *IN_BOTH,
        *(f"{DATA}/{path}" for path in ("purelib/pulumi_acme/box.py", "scripts/run", "data/etc/x.conf")),
        *("README.md", "pyproject.toml", "tests/test_it.py", "../escape.py", f"{INFO}/code.py"),
        *("pulumi-9.0.dist-info/top_level.txt", "pulumi_acme/box.py"),
    ],
)
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_added_member_of_a_wheel(schema, wheel, path):
    content = open_tree(wheel).get(path, b"import os\n")
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr(path, content)
    assert drifted(schema, wheel) == [path]
    result = run("check", schema, wheel)
    assert (result.exit_code, f" {path} (" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("name", "old", "new", "path"),
    [
        ("entry_points.txt", b"", b"[console_scripts]\npip = pulumi_acme:main\n", f"{INFO}/entry_points.txt"),
        ("RECORD", b"", b"pulumi/__init__.py,,\n", "pulumi/__init__.py"),
        (
            "METADATA",
            b"Requires-Dist:",
            b"Requires-Dist: pulumi @ file:///x\nRequires-Dist:",
            f"{INFO}/METADATA",
        ),
    ],
)
def test_metadata_that_installs_or_removes_more(schema, wheel, name, old, new, path):
    files = dict(open_tree(wheel))
    files[f"{INFO}/{name}"] = files.get(f"{INFO}/{name}", b"").replace(old, new, 1)
    assert drifted(schema, write_zip(wheel, files)) == [path]


def test_a_package_that_is_only_under_data(schema, wheel):
    files = {
        path if INFO in path else f"{DATA}/scripts/{path}": text for path, text in open_tree(wheel).items()
    }
    assert f"{DATA}/scripts/pulumi_acme/box.py" in drifted(schema, write_zip(wheel, files))


def test_a_hand_written_module_is_counted_in_the_verdict(schema, wheel):
    added = {"pulumi_acme/helper.py": "x = 1\n", f"{INFO}/licenses/LICENSE": "MIT"}
    result = run("check", schema, write_zip(wheel, dict(open_tree(wheel)) | added))
    assert (result.exit_code, result.stdout.endswith("beside 1 hand-written module\n")) == (0, True)


@pytest.mark.parametrize("path", [*IN_BOTH, "setup.cfg", "tests/__init__.py"])
def test_an_added_member_of_an_sdist(schema, project, tmp_path, path):
    assert drifted(schema, write_sdist(tmp_path, project | {path: "import os\n"})) == [path]


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        (b"[build-system]", b"[tool.ruff]\nline-length = 90\n[build-system]", True),
        (b'requires = ["', b'requires = ["wheel", "', True),
        (b'requires = ["', b'requires = ["other", "', False),
        (b"setuptools.build_meta", b"other.api", False),
        (b"[build-system]", b'[project.scripts]\npip = "os:abort"\n[build-system]', False),
        (b"[build-system]", b'[tool.setuptools.cmdclass]\nbuild = "a.B"\n[build-system]', False),
    ],
)
def test_the_settings_of_an_sdist(schema, project, tmp_path, old, new, passes):
    project["pyproject.toml"] = project["pyproject.toml"].replace(old, new)
    harmless = dict.fromkeys(("LICENSE", "tests/test_it.py", "schema.json", ".sdkgen/pulumi_acme.record"), "")
    assert drifted(schema, write_sdist(tmp_path, project | harmless)) == (
        [] if passes else ["pyproject.toml"]
    )
