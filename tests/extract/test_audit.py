"""The audit accounts for generated files, and for nothing else."""

import json
import multiprocessing
import zipfile
from functools import cache
from random import Random

import pytest
from click.testing import CliRunner
from support import examples
from support.archives import wheel_files, write_sdist, write_zip
from support.running import write_tree
from support.sdks import STRING, from_file, from_parts, in_and_out, object_of, ref
from support.tampering import PAYLOAD, as_wheel, tamper

import sdkgen
from sdkgen.cli import main
from sdkgen.tree import MemoryTree

ORCHARD = examples.SCHEMAS["orchard-2.0.0"]
PROVIDER = "pulumi_orchard/provider.py"
PARTS = {
    "pluginDownloadURL": "https://plugins.test",
    "types": {"acme:index:Lid": object_of(maxSize={**STRING, "description": "In inches."})},
    "resources": {
        "acme:index:Pot": {
            **in_and_out(
                name={**STRING, "default": "DEFAULT", "description": "TEXT"}, lid=ref("acme:index:Lid")
            ),
            "deprecationMessage": "MESSAGE",
            "aliases": [{"type": "acme:old:ALIAS"}],
        }
    },
    "functions": {"acme:index:getPot": {"inputs": {"properties": {"WIRE": STRING}}}},
    "config": {"variables": {"key": {**STRING, "defaultInfo": {"environment": ["ACME_KEY"]}}}},
}


@cache
def example(name="orchard-2.0.0", release=None):
    sdk = from_file(examples.SCHEMAS[name], release, examples.refs(name))
    return wheel_files({path: sdk[path] for path in sdk if "/" in path}, name=sdk.package_dir)


def findings(tree, **options):
    return {file.path: (file.status, *file.reasons) for file in sdkgen.audit(tree, **options).findings}


def run(*arguments):
    return CliRunner().invoke(main, ["audit", *map(str, arguments)])


@pytest.mark.parametrize("name", examples.SCHEMAS)
def test_a_generated_wheel_is_clean(name, tmp_path):
    sdkgen.generate(examples.SCHEMAS[name], tmp_path, refs=examples.refs(name), wheel=True)
    audit = sdkgen.audit(next(tmp_path.glob("*.whl")))
    assert audit.clean
    assert {file.status for file in audit.files if file.path.endswith(".py")} == {"generated"}
    assert {file.status for file in audit.files if ".dist-info/" in file.path} == {"metadata"}


@pytest.mark.parametrize("seed", range(160))
def test_one_edit_is_blamed_on_its_file_alone(seed):
    random = Random(seed)
    sdks = [(name, release) for name in examples.SCHEMAS for release in (None, "3.250")]
    files = example(*random.choice([*sdks, ("orchard-1.0.0", "3.148"), ("orchard-2.0.0", "3.166")]))
    path, content = tamper(files, random)
    assert list(findings(as_wheel(files | {path: content}))) == [path]


@pytest.mark.parametrize("release", [None, "3.185", "latest"])
@pytest.mark.parametrize(
    ("place", "code"),
    [
        ("DEFAULT", f"' + {PAYLOAD} + '"),
        ("TEXT", f'"""; {PAYLOAD}; """'),
        ("MESSAGE", f'""" + {PAYLOAD} + """'),
        ("MESSAGE", "\\"),
        ("ALIAS", f'" + {PAYLOAD} + "'),
        ("WIRE", f"' + {PAYLOAD} + '"),
        ("acme:index:getPot", f"acme:index:getPot' + {PAYLOAD} + '"),
        ("acme:index:Pot", f"acme:index:Pot' + {PAYLOAD} + '"),
        ("'outputs.Lid'", f"'outputs.Lid' if {PAYLOAD} else 0"),
        ("'outputs.Lid'", f"'{PAYLOAD}'"),
        ("ACME_KEY", f"', {PAYLOAD}, '"),
        ("by sdkgen", f"by x\r{PAYLOAD}\r#"),
    ],
)
def test_code_put_wherever_a_value_stands_does_not_come_back(release, place, code):
    sdk = dict(from_parts(release, **PARTS))
    edited = {path: content.replace(place.encode(), code.encode()) for path, content in sdk.items()}
    changed = {path for path in sdk if edited[path] != sdk[path]}
    assert changed
    assert changed <= findings(MemoryTree(edited)).keys()


def test_code_in_the_one_unescaped_copy_of_a_message():
    sdk = dict(from_parts("3.185", **PARTS))
    code = f'""" + {PAYLOAD} + """'.encode()
    source = sdk["pulumi_acme/pot.py"].replace(b"deprecated: MESSAGE", b"deprecated: " + code)
    sdk["pulumi_acme/pot.py"] = source.replace(b"MESSAGE", code.replace(b'"', b'\\"'))
    assert list(findings(MemoryTree(sdk))) == ["pulumi_acme/pot.py"]


@pytest.mark.parametrize("file", ["_inputs.py", "outputs.py"])
def test_of_two_classes_that_disagree_the_edited_one_is_blamed(file):
    sdk, path = dict(from_parts(**PARTS)), "pulumi_acme/" + file
    before, _, after = sdk[path].rpartition(b"In inches.")
    assert list(findings(MemoryTree(sdk | {path: before + b"In feet." + after}))) == [path]


def test_a_value_that_no_schema_may_hold():
    sdk = dict(from_parts(**PARTS))
    sdk["pulumi_acme/pot.py"] = sdk["pulumi_acme/pot.py"].replace(b"'DEFAULT'", b"7")
    assert findings(MemoryTree(sdk)) == {"pulumi_acme/pot.py": ("modified",)}


def test_a_schema_vouches_for_data_too():
    files = example()
    edited = {path: content.replace(b"ORCHARD_", b"AWS_") for path, content in files.items()}
    assert edited != files
    assert findings(as_wheel(edited)) == {}
    assert findings(as_wheel(files), schema=ORCHARD) == {}
    assert PROVIDER in findings(as_wheel(edited), schema=ORCHARD)


def test_an_exported_overlay_is_handwritten_even_when_empty():
    sdk = from_parts(overlays={"mine.py": b"", "net/theirs.py": b"x = 1\n"}, **PARTS)
    assert findings(MemoryTree(sdk)) == {
        "pulumi_acme/mine.py": ("handwritten",),
        "pulumi_acme/net/theirs.py": ("handwritten",),
    }


def test_a_missing_module():
    files = {
        path: content for path, content in example().items() if path != "pulumi_orchard/config/__init__.pyi"
    }
    assert findings(as_wheel(files)) == {"pulumi_orchard/config/__init__.pyi": ("modified", "is missing")}


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("a.pth", b"import a", "is a .pth file, which runs whenever Python starts"),
        ("pulumi_orchard-1.0.data/scripts/run", b"", "is a script"),
        ("pulumi_orchard-1.0.data/purelib/a.py", b"", "is a file that installs outside the package"),
        ("pulumi_orchard/__pycache__/provider.cpython-311.pyc", b"", "is bytecode"),
        ("pulumi_orchard/provider.abi3.so", b"", "is a binary"),
        ("pulumi_orchard-1.0.dist-info/LICENSE", b"\x7fELF\0", "is a binary"),
    ],
)
def test_files_that_are_not_modules(path, content, reason):
    assert findings(as_wheel(example() | {path: content})) == {path: ("handwritten", reason)}


def test_record_must_fit(tmp_path):
    files = dict(example())
    record = next(path for path in files if path.endswith("RECORD"))
    files[record] = (
        files[record].replace(b"provider.py,sha256=", b"provider.py,sha256=A") + b"gone.py,sha256=A,1\n"
    )
    files["pulumi_orchard-1.0.dist-info/LICENSE"] = b"Free."
    assert findings(write_zip(tmp_path / "a.whl", files)) == {
        PROVIDER: ("modified", "does not match its hash in RECORD"),
        "gone.py": ("modified", "is listed in RECORD, and is missing"),
        "pulumi_orchard-1.0.dist-info/LICENSE": ("modified", "is not listed in RECORD"),
    }


def test_duplicate_members_and_paths_that_leave_the_archive(tmp_path):
    wheel = write_zip(tmp_path / "a.whl", {PROVIDER: PAYLOAD, "../up.py": ""})
    with zipfile.ZipFile(wheel, "a") as archive, pytest.warns(match="Duplicate"):
        for path, content in example().items():
            archive.writestr(path, content)
    assert findings(wheel) == {
        "../up.py": ("handwritten", "is a path that leaves the archive"),
        PROVIDER: ("modified", "is in the archive more than once"),
    }


@pytest.mark.parametrize(
    ("name", "path", "old", "new"),
    [
        ("orchard-2.0.0", "pyproject.toml", b"setuptools.build_meta", b"evil"),
        ("almanac", "setup.py", b"_data=False", b"_data=evil()"),
        ("almanac", "setup.py", b"name='", b"name='' + evil() + '"),
    ],
)
def test_an_sdists_build_is_code(name, path, old, new, tmp_path):
    files = dict(from_file(examples.SCHEMAS[name])) | {
        "setup.cfg": b"[egg_info]\ntag_build = \ntag_date = 0\n\n"
    }
    assert findings(write_sdist(tmp_path, files)) == {}
    assert findings(write_sdist(tmp_path, files | {path: files[path].replace(old, new)})) == {
        path: ("modified",)
    }
    assert findings(write_sdist(tmp_path, files | {"setup.cfg": b"[options]\ncmdclass = x"})) == {
        "setup.cfg": ("handwritten",)
    }


def test_notices():
    files = dict(from_parts(**PARTS, language={"python": {"requires": {"evil": " @ https://x.test/e.whl"}}}))
    files["pulumi_acme.egg-info/entry_points.txt"] = b"[pytest11]\nhook = pulumi_acme\n"
    audit = sdkgen.audit(MemoryTree(files))
    assert audit.clean
    assert {(notice.kind, notice.value) for notice in audit.notices} >= {
        ("download-url", "https://plugins.test"),
        ("requirement", "evil @ https://x.test/e.whl"),
        ("environment", "ACME_KEY"),
        ("entry-point", "pytest11: hook = pulumi_acme"),
    }


@pytest.mark.parametrize(
    ("name", "kind", "start"), [("farmstand", "import", "pulumi_orchard"), ("almanac", "base-provider", "")]
)
def test_notices_of_other_packages(name, kind, start):
    (notice,) = [notice for notice in sdkgen.audit(as_wheel(example(name))).notices if notice.kind == kind]
    assert notice.value.startswith(start)


def test_a_checkout_as_people_have_it(tmp_path):
    sdk = from_file(ORCHARD)
    folder = write_tree({path: sdk[path].replace(b"\n", b"\r\n") for path in sdk}, tmp_path / "é sdk")
    write_tree({"pulumi_orchard/__pycache__/a.pyc": b"\0", ".git/HEAD": b""}, folder)
    audit = sdkgen.audit(folder)
    assert audit.clean
    assert "CRLF" in audit.warnings[0].message
    assert [n.value for n in audit.notices if n.kind == "skipped"] == [".git", "pulumi_orchard/__pycache__"]


def test_spawned_workers_give_the_same_result(tmp_path, monkeypatch):
    wheel = write_zip(tmp_path / "a.whl", example() | {PROVIDER: example()[PROVIDER] + b"evil()\n"})
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method=None: spawn)
    assert sdkgen.audit(wheel, jobs=2) == sdkgen.audit(wheel, jobs=1)


def test_reports_and_exit_codes(tmp_path):
    clean = run(write_zip(tmp_path / "clean.whl", example()))
    assert clean.exit_code == 0
    assert "files are accounted for" in clean.stdout
    assert "the provider's binary" in clean.stdout

    edited = dict(
        as_wheel(example() | {PROVIDER: example()[PROVIDER] + b"evil('\x1b[2J')\n", "\x1b.py": b""})
    )
    wheel = write_zip(tmp_path / "edited.whl", edited)
    page = run(wheel, "--format", "html")
    assert (page.exit_code, page.stdout.lower().startswith("<!doctype html>")) == (1, True)
    for form in ("text", "markdown", "json"):
        result = run(wheel, "--format", form)
        assert (result.exit_code, "evil(" in result.stdout, "\x1b" in result.stdout) == (1, True, False), form
    report = json.loads(result.stdout)
    (entry,) = [file for file in report["files"] if file["status"] == "modified"]
    assert (report["format_version"], entry["path"], entry["added"], entry["removed"]) == (1, PROVIDER, 1, 0)
    assert [file["path"] for file in report["files"]] == sorted(edited)
    assert report["notices"]


@pytest.mark.parametrize("release", [None, "3.250"])
def test_a_missing_file_of_types(release):
    sdk = dict(from_parts(release, **PARTS))
    del sdk["pulumi_acme/outputs.py"]
    assert findings(MemoryTree(sdk)) == {"pulumi_acme/outputs.py": ("modified", "is missing")}


def test_nothing_is_vouched_for_if_nothing_can_be_generated():
    sdk = dict(from_parts(**PARTS)) | {"pulumi_acme/POT.py": b""}
    sdk["pulumi_acme/__init__.py"] += b"from .POT import *\n"
    audit = sdkgen.audit(MemoryTree(sdk))
    assert audit.counts["generated"] == 0
    assert "differ only in case" in audit.warnings[0].message


def test_a_file_of_types_added_to_upstreams_config_folder():
    sdk = dict(from_parts("3.185", **PARTS))
    added = {"pulumi_acme/config/outputs.py": sdk["pulumi_acme/outputs.py"]}
    assert findings(MemoryTree(sdk | added)) == {"pulumi_acme/config/outputs.py": ("handwritten",)}
