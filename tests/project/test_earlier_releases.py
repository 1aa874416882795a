"""What sdkgen 0.1.0 wrote is still accounted for, and `check` says to regenerate it."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.archives import write_folder, write_sdist
from support.sdks import from_file

import sdkgen
from sdkgen.cli import main
from sdkgen.tree import open_tree

STORED = Path(__file__).with_name("written_by_0_1_0")
PACKAGES = {"almanac": "hedge_row_almanac", "orchard-1.0.0": "pulumi_orchard"}
RELEASE = "sdkgen-0.1.0"
TAIL_START = b"\ndef get_plugin_download_url("
UTILITIES = "hedge_row_almanac/_utilities.py"
ALMANAC = STORED / "almanac/schema.json"


def project(name):
    return dict(open_tree(STORED / name / "sdk"))


def without_utilities(files):
    return {path: files[path] for path in files if not path.endswith("/_utilities.py")}


def with_tail(name):
    body = project("almanac")[UTILITIES].partition(TAIL_START)[0]
    return body + (STORED / f"almanac/tail-{name}.txt").read_bytes()


@pytest.fixture(params=[(name, kind) for name in PACKAGES for kind in ("folder", "wheel", "sdist")], ids=str)
def stored(request, tmp_path):
    """A schema and its SDK."""
    name, kind = request.param
    (info,) = (STORED / name).glob("*.dist-info")
    files = project(name)
    if kind == "folder":
        sdk = shutil.copytree(STORED / name / "sdk", tmp_path / "sdk")
    elif kind == "sdist":
        sdk = write_sdist(tmp_path, files, info.stem.partition("-")[2], PACKAGES[name])
    else:
        members = {path: files[path] for path in files if "/" in path and not path.endswith(".md")}
        members |= {f"{info.name}/{file.name}": file.read_bytes() for file in info.iterdir()}
        sdk = tmp_path / f"{info.stem}-py3-none-any.whl"
        with zipfile.ZipFile(sdk, "w") as archive:
            for path, content in members.items():
                member = zipfile.ZipInfo(path)
                member.external_attr = 0o100644 << 16  # as 0.1.0 stored them
                archive.writestr(member, content)
    return STORED / name / "schema.json", sdk


@pytest.mark.parametrize("name", PACKAGES)
def test_the_dialect_gives_its_bytes(name):
    generated = from_file(STORED / name / "schema.json", RELEASE)
    assert without_utilities(generated) == without_utilities(project(name))


def test_it_audits_clean(stored):
    schema, sdk = stored
    for audit in (sdkgen.audit(sdk), sdkgen.audit(sdk, schema=schema)):
        assert (audit.findings, audit.dialect, audit.counts["known"]) == ([], RELEASE, 1)


def test_it_extracts_with_options_that_work(stored, tmp_path):
    schema, sdk = stored
    extracted = sdkgen.extract(sdk)
    assert (extracted.dialect, extracted.inexact) == (RELEASE, [])
    (tmp_path / "extracted.json").write_text(json.dumps(extracted.schema))
    command = ["generate", str(tmp_path / "extracted.json"), "-o", str(tmp_path / "again")]
    assert CliRunner().invoke(main, command + extracted.options).exit_code == 0
    again = open_tree(tmp_path / "again")
    for path, content in without_utilities(project(schema.parent.name)).items():
        assert not path.endswith(".py") or "/" not in path or again[path] == content, path
    assert sdkgen.audit(tmp_path / "again").clean


def test_it_does_not_differ_from_its_schema(stored):
    schema, sdk = stored
    assert [file.path for file in sdkgen.diff(sdk, schema).files] == []


def test_a_bare_check_says_to_regenerate(stored):
    schema, sdk = stored
    result = CliRunner().invoke(main, ["check", str(schema), str(sdk)])
    assert result.exit_code == 1
    assert "an older sdkgen wrote it (sdkgen-0.1.0), so regenerate it" in result.stdout
    assert "--dialect" not in result.stdout
    assert sdkgen.check(schema, sdk, dialect=RELEASE).ok
    mend = sdkgen.check(schema, sdk).mend
    is_anothers_build = sdk.name.endswith(".tar.gz")  # 0.1.0 packed no sdists
    assert ("--force" in mend, CliRunner().invoke(main, mend[1:]).exit_code) == (is_anothers_build, 0)
    assert sdkgen.check(schema, sdk).ok


def test_what_it_wrote_under_a_dialect(tmp_path):
    files = dict(from_file(ALMANAC, "3.247")) | {UTILITIES: with_tail("3.247")}
    sdk = write_folder(tmp_path, files)
    assert (sdkgen.audit(sdk).findings, sdkgen.extract(sdk).dialect) == ([], "3.247")
    checked = sdkgen.check(ALMANAC, sdk)
    assert [entry.path for entry in checked.drift] == [UTILITIES]
    release = checked.mend[checked.mend.index("--dialect") + 1]  # several write the same for this schema
    assert release.startswith("3.")
    assert "older sdkgen" in checked.cause


def test_an_extension_with_escapes_in_a_constant(tmp_path):
    schema = json.loads(ALMANAC.read_bytes()) | {"pluginDownloadURL": 'https://example.com/"ä"\\'}
    schema["extensionParameterization"] = schema.pop("parameterization")
    del schema["provider"]
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    files = dict(from_file(tmp_path / "schema.json", RELEASE)) | {UTILITIES: with_tail("extension")}
    assert sdkgen.audit(write_folder(tmp_path / "sdk", files)).findings == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"import json\n", b"import json, webbrowser\n"),
        (b'return "https://example.com/', b'return "https://example.org/'),
        (b'return "1.4.0-beta.2"', b'return "1.4.0-beta.2" + input()'),
        (b'="0.12.0",\n', b'="0.12.0",\n        extension=True,\n'),
        (b"by sdkgen", b"by another"),
    ],
)
def test_an_edited_utilities_is_a_finding(old, new, tmp_path):
    files = project("almanac")
    files[UTILITIES] = files[UTILITIES].replace(old, new)
    sdk = write_folder(tmp_path, files)
    assert [(file.path, file.status) for file in sdkgen.audit(sdk).findings] == [(UTILITIES, "modified")]
    assert not sdkgen.check(ALMANAC, sdk, dialect=RELEASE).ok
    assert RELEASE not in sdkgen.check(ALMANAC, sdk).mend


def test_windows_line_ends(tmp_path):
    files = {path: content.replace(b"\n", b"\r\n") for path, content in project("almanac").items()}
    audit = sdkgen.audit(write_folder(tmp_path, files))
    assert (audit.findings, audit.dialect) == ([], RELEASE)
