"""sdkgen 0.1.0 is taken out of git and run. Today's sdkgen opens all that it wrote, and loses nothing.

Without that commit these tests skip. test_earlier_releases.py covers stored copies of its output.
"""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from io import BytesIO

import pytest
from packaging.requirements import Requirement
from support.archives import write_folder
from support.corpus import ROOT

pytestmark = pytest.mark.conformance

COMMIT = "4dbec7dad8008423f6fc7b95ccc29463fdfe1901"
PACKAGE = "pulumi_farmstand"
SDK = "sdk/python"
WHEEL = f"dist/{PACKAGE}-1.4.0-py3-none-any.whl"
SETTINGS = """\
schema = "provider/schema.yaml"
output = "sdk/python"
version = "1.4.0"
{generator}
refs = ["schemas"]
overlay = "provider/python"
readme = "README.md"

[api]
ignore = ["resource-removed"]
"""
GENERATORS = {"default": "", "dialect": 'dialect = "3.247"\ntool-name = "pulumi-language-python"'}
INPUTS = {
    "README.md": b"# Farmstand\n\nOur own words.\n",
    "provider/python/helpers.py": b"__all__ = ['price']\n\n\ndef price(weight):\n    return 3 * weight\n",
}
USERS_FILES = {
    ".gitignore": b"*.secret\n",
    ".gitattributes": b"* text=auto\n",
    "go.mod": b"module sdk/python\n",
    "tests/test_sdk.py": b"def test_nothing(): ...\n",
    f"{PACKAGE}/mine.py": b"ANSWER = 42\n",
}


def is_installed(requirement):
    return any(
        found.version in requirement.specifier
        for found in importlib.metadata.distributions(name=requirement.name)
    )


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The checkout of 0.1.0. Its `src` also gets the libraries that sdkgen has since stopped using."""
    command = ["git", "-C", ROOT, "archive", "--format=zip", COMMIT]
    if not shutil.which("git") or (archive := subprocess.run(command, capture_output=True)).returncode:
        pytest.skip(f"needs git, and a clone that has commit {COMMIT[:7]}: run `git fetch --unshallow`")
    folder = tmp_path_factory.mktemp("released")
    zipfile.ZipFile(BytesIO(archive.stdout)).extractall(folder)
    needed = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"]
    if lacking := [line for line in needed if not is_installed(Requirement(line))]:
        install = [sys.executable, "-m", "pip", "install", "-q", "--target", folder / "src"]
        subprocess.run([*install, *lacking], check=True)
    return folder


def runner(checkout):
    def run(line, cwd, status=0):
        environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
        command = [sys.executable, "-m", "sdkgen", *line.split()]
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


today = runner(ROOT)


@pytest.fixture(scope="module")
def released(source):
    run = runner(source)
    # `--version` would tell of the installed release.
    assert "upgrade" not in run("--help", source).stdout
    return run


@pytest.fixture(scope="module", params=GENERATORS)
def stored(request, source, released, tmp_path_factory):
    """A provider's repository as 0.1.0 left it."""
    folder = tmp_path_factory.mktemp("repository")
    examples = source / "schemas/examples"
    inputs = {
        "sdkgen.toml": SETTINGS.format(generator=GENERATORS[request.param]).encode(),
        "provider/schema.yaml": (examples / "farmstand.yaml").read_bytes(),
        "schemas/orchard.json": (examples / "orchard-2.0.0.json").read_bytes(),
    }
    if request.param == "default":  # upstream would import it
        inputs["provider/python/prices.txt"] = b"apple 3\n"
    write_folder(folder, INPUTS | inputs)
    released("generate", folder)
    write_folder(folder / SDK, USERS_FILES)
    released("generate", folder)
    assert USERS_FILES.items() <= files_in(folder / SDK).items()
    released("check", folder)
    released("generate --wheel -o dist", folder)
    released(f"extract {WHEEL} --ref schemas -o extracted.json", folder)
    return folder


@pytest.fixture
def repository(stored, tmp_path):
    return shutil.copytree(stored, tmp_path / "repository")


def files_in(path):
    if path.is_file():
        with zipfile.ZipFile(path) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist()}
    return {
        file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()
    }


def overlays_of(repository):
    return {f"{PACKAGE}/{name}" for name in files_in(repository / "provider/python")}


def modules_in(path):
    return {
        name: content
        for name, content in files_in(path).items()
        if name.startswith(PACKAGE) and name.endswith((".py", ".pyi")) and "/_utilities" not in name
    }


def report(run, line, cwd, status=0):
    return json.loads(run(f"{line} --format json", cwd, status).stdout)


def to_read(audit):
    return {
        file["path"] for file in audit["files"] if file["status"] not in ("generated", "known", "metadata")
    }


def harm(old, new, cwd):
    """What would crash for a program, or no longer type-check, on moving from one SDK to the other."""
    changes = report(today, f"diff {old} {new} --api --config=", cwd)
    assert changes["not_compared"] == []
    return [found for found in changes["findings"] if found["effect"] in ("crashes", "types")]


def test_the_folder_regenerates_from_its_settings(stored, repository):
    before = files_in(stored / SDK)
    today("validate", repository)
    assert "older sdkgen" in today("check", repository, status=1).stdout
    today("generate", repository)
    after = files_in(repository / SDK)
    assert before.keys() <= after.keys()
    for path in (*USERS_FILES, *overlays_of(stored), "README.md"):
        assert after[path] == before[path], path
    assert not [path for path in after if path.startswith(".sdkgen-backup")]
    assert (repository / "sdkgen.toml").read_bytes() == (stored / "sdkgen.toml").read_bytes()
    assert json.loads(after[f"{PACKAGE}/pulumi-plugin.json"]) == json.loads(
        before[f"{PACKAGE}/pulumi-plugin.json"]
    )
    today("check", repository)
    assert harm(stored / SDK, SDK, repository) == []
    if "dialect" in (repository / "sdkgen.toml").read_text():
        assert modules_in(repository / SDK) == modules_in(stored / SDK)


def test_only_a_dropped_resource_leaves_the_folder(stored, repository):
    """The first run has no record of what 0.1.0 wrote."""
    schema = repository / "provider/schema.yaml"
    schema.write_text(schema.read_text().replace("farmstand:index:Stand", "farmstand:index:Booth"))
    today("generate", repository)
    after = files_in(repository / SDK)
    assert files_in(stored / SDK).keys() - after.keys() == {f"{PACKAGE}/stand.py"}
    assert USERS_FILES.items() <= after.items()


def test_the_wheel_is_replaced(stored, repository):
    today("generate --wheel -o dist", repository)
    before, after = files_in(stored / WHEEL), files_in(repository / WHEEL)
    assert before.keys() <= after.keys()
    assert [after[path] for path in overlays_of(stored)] == [before[path] for path in overlays_of(stored)]
    assert after[f"{PACKAGE}-1.4.0.dist-info/METADATA"].endswith(INPUTS["README.md"])
    today(f"check provider/schema.yaml {WHEEL}", repository)
    assert harm(stored / WHEEL, WHEEL, repository) == []


@pytest.mark.parametrize("sdk", [SDK, WHEEL])
@pytest.mark.parametrize("options", ["", "--schema provider/schema.yaml --ref schemas"])
def test_an_audit_leaves_only_what_the_user_wrote(stored, sdk, options):
    unexplained = to_read(report(today, f"audit {sdk} {options}", stored, status=1))
    assert overlays_of(stored) <= unexplained <= overlays_of(stored) | USERS_FILES.keys()


def test_the_extracted_schema_gives_the_same_modules(stored, repository):
    options = "--config= --version 1.4.0 --ref schemas --overlay provider/python"
    settings = tomllib.loads((stored / "sdkgen.toml").read_text())
    generator = f"--dialect {settings.get('dialect', 'sdkgen-0.1.0')}"
    generator += f" --tool-name {settings.get('tool-name', 'sdkgen')}"
    today(f"generate extracted.json -o same {options} {generator}", repository)
    assert modules_in(repository / "same") == modules_in(stored / WHEEL)
    today(f"generate extracted.json -o newest {options}", repository)
    assert harm(WHEEL, "newest", repository) == []
    assert to_read(
        report(today, f"audit {WHEEL} --schema extracted.json --ref schemas", stored, 1)
    ) == overlays_of(stored)
    assert report(today, f"diff {WHEEL} extracted.json --ref schemas --api", stored)["findings"] == []


@pytest.fixture(scope="module")
def releases(source, released, tmp_path_factory):
    """Two releases by 0.1.0 that fill every key of its reports: the second is also edited by hand."""
    folder = tmp_path_factory.mktemp("releases")
    for version, dialect in (("1.0.0", "3.160"), ("2.0.0", "3.185")):
        shutil.copy(source / f"schemas/examples/orchard-{version}.json", folder / f"{version}.json")
        released(f"generate {version}.json -o {version} --dialect {dialect}", folder)
    released("generate 1.0.0.json -o . --wheel --dialect 3.160", folder)
    tree = folder / "2.0.0/pulumi_orchard/tree.py"
    tree.write_bytes(tree.read_bytes() + b"print('edited')\n")
    write_folder(folder / "2.0.0", {"pulumi_orchard/broken.py": b"def (\n", "pulumi_orchard/a.so": b"\0"})
    (folder / "sdkgen.toml").write_text('[api]\nignore = ["resource-removed"]\n')
    return folder


def is_kept(old, new):
    """Whether `new` says all that `old` does. Objects may gain keys, and lists may gain entries."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and is_kept(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and all(any(is_kept(entry, other) for other in new) for entry in old)
    return type(old) is type(new) and old == new


@pytest.mark.parametrize(
    ("line", "status", "filled"),
    [
        ("diff 1.0.0 2.0.0", 0, "format_version old new files reasons"),
        ("diff pulumi_orchard-1.0.0-py3-none-any.whl 2.0.0 --fold", 0, "folded left_out"),
        ("diff 1.0.0 2.0.0 --api", 0, "findings bump not_compared ignored"),
        ("diff 1.0.0 2.0.0 --audit", 0, "unexplained"),
        ("audit 2.0.0", 1, "name version dialect tool_name counts files notices not_covered"),
    ],
)
def test_json_reports_keep_their_keys_and_values(released, releases, line, status, filled):
    old, new = (report(run, line, releases, status) for run in (released, today))
    assert all(old[key] for key in filled.split())
    if "counts" in old:
        # `generated` is what the running sdkgen writes, so the `_utilities.py` of 0.1.0 is now `known`.
        next(file for file in old["files"] if file["path"].endswith("/_utilities.py"))["status"] = "known"
        old["counts"] |= {"generated": old["counts"]["generated"] - 1, "known": 1}
    for key, value in old.items():
        for part in [[entry] for entry in value] if isinstance(value, list) and value else [value]:
            assert is_kept(part, new[key]), (key, part, new[key])
