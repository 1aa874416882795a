import base64
import csv
import email
import hashlib
import json
import subprocess
import sys
import zipfile

import pytest
from support import corpus
from support.examples import SCHEMAS
from support.running import run_program

import sdkgen

ORCHARD = SCHEMAS["orchard-1.0.0"]
PROGRAMS = {
    "orchard-1.0.0": "import pulumi_orchard as sdk; result = sdk.Scarecrow('one', field='east').id",
    "almanac": "import hedge_row_almanac as sdk; result = sdk.Station('one').id",
}


def wheel(schema, folder, **options):
    return sdkgen.generate(schema, folder, wheel=True, **options).path


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def metadata_text(files):
    (text,) = (content for path, content in files.items() if path.endswith(".dist-info/METADATA"))
    return text.decode()


def fields(text):
    """The fields and the description, less what only says which setuptools ran."""
    message = email.message_from_string(text)
    kept = [(name, value) for name, value in message.items() if name not in ("Metadata-Version", "Dynamic")]
    return kept, message.get_payload()


def pip(*arguments):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check", "-q"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_wheel_is_what_setuptools_builds_and_both_install(name, tmp_path):
    project = sdkgen.generate(SCHEMAS[name], tmp_path / "project").path
    pip("wheel", project, "--wheel-dir", tmp_path / "built", "--no-cache-dir")
    (built,) = (tmp_path / "built").iterdir()
    direct = wheel(SCHEMAS[name], tmp_path / "direct")

    ours, theirs = contents(direct), contents(built)
    assert (direct.name, sorted(ours)) == (built.name, sorted(theirs))
    assert fields(metadata_text(ours)) == fields(metadata_text(theirs))
    for path in ours:
        assert path.endswith(("/METADATA", "/WHEEL", "/RECORD")) or ours[path] == theirs[path], path

    pip("install", direct, "--target", tmp_path / "site", "--no-compile")
    assert run_program(PROGRAMS[name], tmp_path / "site").result == "one-id"


def test_record_lists_every_file(tmp_path):
    files = contents(wheel(ORCHARD, tmp_path))
    record = "pulumi_orchard-1.0.0.dist-info/RECORD"
    expected = [[record, "", ""]]
    for path in files.keys() - {record}:
        digest = base64.urlsafe_b64encode(hashlib.sha256(files[path]).digest()).decode().rstrip("=")
        expected.append([path, f"sha256={digest}", str(len(files[path]))])
    assert sorted(csv.reader(files[record].decode().splitlines())) == sorted(expected)


def test_the_bytes_do_not_depend_on_the_run(tmp_path):
    alone, shared = wheel(ORCHARD, tmp_path / "a", jobs=1), wheel(ORCHARD, tmp_path / "b", jobs=2)
    assert alone.read_bytes() == shared.read_bytes()


@pytest.mark.parametrize(
    ("epoch", "date"),
    [("", (1980, 1, 1, 0, 0, 0)), ("5", (1980, 1, 1, 0, 0, 0)), ("1700000000", (2023, 11, 14, 22, 13, 20))],
)
def test_source_date_epoch_dates_the_files(epoch, date, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    with zipfile.ZipFile(wheel(ORCHARD, tmp_path)) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {date}


def test_a_failed_run_keeps_the_old_wheel(tmp_path, monkeypatch):
    path = wheel(ORCHARD, tmp_path)
    before = path.read_bytes()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(sdkgen.SdkgenError, match="SOURCE_DATE_EPOCH is 'yesterday'"):
        wheel(ORCHARD, tmp_path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_a_wheel_that_cannot_be_written_leaves_nothing(tmp_path):
    obstacle = tmp_path / "pulumi_orchard-1.0.0-py3-none-any.whl"
    obstacle.mkdir()
    with pytest.raises(sdkgen.SdkgenError, match="cannot write"):
        sdkgen.generate(ORCHARD, tmp_path, wheel=True, force=True)
    assert list(tmp_path.iterdir()) == [obstacle]


def test_text_cannot_add_metadata_and_a_given_version_is_used(tmp_path):
    forged = "x\nRequires-Dist: forged\n\nbody"
    schema = tmp_path / "schema.json"
    schema.write_text(json.dumps({"name": "my-acme", "license": forged, "keywords": [forged]}))
    path = wheel(schema, tmp_path, version="2.0.0-rc.1")
    assert path.name == "pulumi_my_acme-2.0.0rc1-py3-none-any.whl"
    message = email.message_from_string(metadata_text(contents(path)))
    assert "forged" not in message.get_all("Requires-Dist")
    assert (message["Keywords"].split(), message["License-Expression"]) == (forged.split(), "LicenseRef-x")


def test_overlays_and_the_readme_are_packed(tmp_path):
    (tmp_path / "extra").mkdir()
    (tmp_path / "extra/tools.py").write_text("SPADE = 1\n")
    (tmp_path / "extra/données.json").write_text("{}")
    (tmp_path / "README.md").write_text("# Äpfel\n", encoding="utf-8")
    files = contents(
        wheel(ORCHARD, tmp_path / "out", overlay=tmp_path / "extra", readme=tmp_path / "README.md")
    )
    assert (files["pulumi_orchard/tools.py"], files["pulumi_orchard/données.json"]) == (b"SPADE = 1\n", b"{}")
    assert metadata_text(files).endswith("\n\n# Äpfel\n")


@pytest.mark.conformance
@pytest.mark.parametrize("entry", corpus.manifest(), ids=lambda entry: entry["wheel"])
def test_metadata_is_that_of_the_published_wheel(entry, tmp_path):
    published = contents(corpus.wheel(entry["wheel"]))
    text = metadata_text(published)
    if entry["wheel"] == "pulumi-eks==4.3.0":  # published with a later pulumi-aws than its schema requires
        text = text.replace("pulumi-aws<8.0.0,>=7.25.0", "pulumi-aws<8.0.0,>=7.14.0")
    expected_fields, readme = fields(text)
    (tmp_path / "README.md").write_text(readme, encoding="utf-8")
    # Definitions do not reach the metadata, and without them no other package's schema is needed.
    schema = json.loads((corpus.CORPUS / entry["schema"]).read_bytes())
    for key in ("config", "provider", "types", "resources", "functions"):
        schema.pop(key, None)
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    options = {key: entry[key] for key in ("version", "dialect", "tool_name")}
    path = wheel(tmp_path / "schema.json", tmp_path, readme=tmp_path / "README.md", **options)

    ours = contents(path)
    assert path.name == corpus.wheel(entry["wheel"]).name
    assert fields(metadata_text(ours)) == (expected_fields, readme)
    for name in ("pulumi-plugin.json", "py.typed", "top_level.txt"):
        (member,) = (member for member in published if member.endswith(f"/{name}"))
        assert ours[member] == published[member], member
