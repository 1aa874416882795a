"""The engine is asked for the version that was built, however the SDK is installed."""

import json
import subprocess
import sys

import pytest
from support.running import run_program

import sdkgen

PROGRAM = "import pulumi_acme; pulumi_acme.Kit('kit')"
STAMPED = {"respectSchemaVersion": True}


def generate(folder, version, python=None, **options):
    schema = {"name": "acme", "resources": {"acme:index:Kit": {}}, "language": {"python": python or {}}}
    (folder / "schema.json").write_text(json.dumps(schema))
    return sdkgen.generate(folder / "schema.json", folder / "sdk", version=version, **options).path


def install(folder, *arguments):
    """Into `folder`, and returns the program that uses it."""
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check", "-q"]
    command = [sys.executable, "-m", "pip", "install", "--target", folder, *offline, *arguments]
    subprocess.run(command, check=True)
    return f"import site; site.addsitedir({str(folder)!r}); {PROGRAM}"


def asked(program, *folders):
    return run_program(program, *folders).resource("kit")["version"]


def stamp(project, version):
    (project / "setup.py").write_text((project / "setup.py").read_text().replace('"0.0.0"', f'"{version}"'))


@pytest.mark.parametrize(
    "version", ["2.0.0+dirty", "2.0.0-rc1", "2.0.0-5.X-y+Build.007", "2.0.0-dev.1.post.2"]
)
def test_a_wheel_and_a_plain_folder(version, tmp_path):
    assert asked(PROGRAM, generate(tmp_path, version, wheel=True)) == version
    assert asked(PROGRAM, generate(tmp_path, version)) == version


@pytest.mark.parametrize(
    ("version", "python", "dialect"),
    [("2.0.0-rc1+Dirty.01", STAMPED, None), ("2.0.0-rc.1.dev.2", STAMPED, "latest"), ("2.0.0-rc1", {}, None)],
)
def test_an_installed_project(version, python, dialect, tmp_path):
    project = generate(tmp_path, version, python, dialect=dialect)
    assert asked(install(tmp_path / "site", project)) == version


def test_an_editable_install_follows_the_folder(tmp_path):
    program = install(tmp_path / "site", "-e", generate(tmp_path, "2.0.0-rc1", STAMPED))
    assert asked(program) == "2.0.0-rc1"
    generate(tmp_path, "2.0.1+dirty", STAMPED)
    assert asked(program) == "2.0.1+dirty"


@pytest.mark.parametrize("how", [(), ("-e",)], ids=["installed", "editable"])
def test_the_version_that_a_build_stamps_wins(how, tmp_path):
    project = generate(tmp_path, "2.0.0")
    stamp(project, "3.1.0rc2+dirty")
    program = install(tmp_path / "site", *how, project)
    for leftover in project.glob("*.egg-info/PKG-INFO"):
        leftover.unlink()
    assert asked(program) == "3.1.0-rc.2+dirty"


@pytest.mark.parametrize("generated", ["2.0.0-rc1", None])
def test_a_project_that_a_build_stamped_is_still_accounted_for(generated, tmp_path):
    project = generate(tmp_path, generated)
    assert sdkgen.check(tmp_path / "schema.json", project).ok
    stamp(project, "3.1.0")
    for audit in (sdkgen.audit(project), sdkgen.audit(project, schema=tmp_path / "schema.json")):
        assert (audit.findings, audit.version) == ([], "3.1.0")


def test_a_wheel_gives_its_exact_version_back(tmp_path):
    wheel = generate(tmp_path, "2.0.0-rc1+Dirty", wheel=True)
    assert wheel.name == "pulumi_acme-2.0.0rc1+dirty-py3-none-any.whl"
    assert (sdkgen.extract(wheel).version, sdkgen.audit(wheel).findings) == ("2.0.0-rc1+Dirty", [])
    assert sdkgen.check(tmp_path / "schema.json", wheel).ok
