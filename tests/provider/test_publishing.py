"""`generate --sdist`."""

import io
import os
import subprocess
import sys
import tarfile
from email import message_from_bytes
from pathlib import Path

import pytest
from support.providers import run, snapshot, write_schema

import sdkgen
from sdkgen.tree import open_tree

PYPROJECT = {"language": {"python": {"pyproject": {"enabled": True}}}}
SETUP = {"language": {}}


def release(folder="dist", **options):
    return sdkgen.generate("schema.json", folder, wheel=True, sdist=True, **{"version": "1.2.0"} | options)


def installed(wheel):
    return {path: content for path, content in open_tree(wheel).items() if ".dist-info/" not in path}


@pytest.mark.parametrize("dialect", [None, "3.220"])
@pytest.mark.parametrize("fields", [PYPROJECT, SETUP], ids=["pyproject", "setup"])
def test_building_the_sdist_gives_the_wheels_files(fields, dialect):
    write_schema(Path("schema.json"), config={"variables": {"region": {"type": "string"}}}, **fields)
    Path("extra").mkdir()
    Path("extra/tools.py").write_text("SPADES = 2\n")
    if not dialect:  # upstream would import it
        Path("extra/table.csv").write_text("a,b\n")
    wheel, sdist = release(dialect=dialect, version="1.2.0-alpha.3+Dirty-1", overlay="extra").archives
    assert sdist.name == "pulumi_acme-1.2.0a3+dirty.1.tar.gz"

    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "-q"]
    subprocess.run([sys.executable, "-m", "pip", "wheel", sdist, "-w", "built", *offline], check=True)
    (built,) = Path("built").iterdir()
    assert (built.name, installed(built)) == (wheel.name, installed(wheel))
    assert message_from_bytes(open_tree(sdist)["PKG-INFO"])["Version"] == "1.2.0a3+dirty.1"
    assert sdkgen.check("schema.json", sdist, overlay="extra").drift == []


@pytest.mark.parametrize("fields", [PYPROJECT, SETUP, {}], ids=["pyproject", "setup", "stamped"])
@pytest.mark.parametrize("options", [{}, {"dialect": "3.220"}, {"lazy": True}], ids=str)
def test_an_sdist_of_ours_passes_check_and_audit(fields, options):
    write_schema(Path("schema.json"), **fields)
    _, sdist = release(**options).archives
    assert sdkgen.check("schema.json", sdist).drift == []
    assert sdkgen.audit(sdist).findings == sdkgen.audit(sdist, schema="schema.json").findings == []


def test_the_bytes_depend_only_on_the_inputs(monkeypatch):
    write_schema(Path("schema.json"))
    first = release("one", jobs=1).archives[1].read_bytes()
    assert first == release("two", jobs=2).archives[1].read_bytes()
    assert first[4:8] == bytes(4)  # gzip's own date
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    with tarfile.open(release("one").archives[1]) as archive:
        assert {(entry.mtime, entry.mode, entry.uid) for entry in archive} == {(1700000000, 0o644, 0)}


def repack(sdist, added):
    """Keeps the archive's own header, as a tool that edits in place would."""
    with tarfile.open(sdist) as archive:
        headers, members = archive.pax_headers, [(each, archive.extractfile(each).read()) for each in archive]
    with tarfile.open(sdist, "w:gz", pax_headers=headers) as archive:
        for member, content in [*members, (tarfile.TarInfo(f"pulumi_acme-1.2.0/{added}"), b"")]:
            archive.addfile(member, io.BytesIO(content))


@pytest.mark.parametrize("spoil", [lambda path: path.write_text("mine"), lambda path: repack(path, "NOTES")])
def test_only_an_sdist_of_ours_is_replaced_and_a_refusal_writes_nothing(spoil):
    write_schema(Path("schema.json"))
    release()
    write_schema(Path("schema.json"), "index:Crate")
    _, sdist = release().archives
    assert "pulumi_acme/crate.py" in open_tree(sdist)

    spoil(sdist)
    write_schema(Path("schema.json"), "index:Keg")
    before = snapshot(Path("dist"))
    with pytest.raises(sdkgen.SdkgenError, match="did not generate is in the way"):
        release()
    assert snapshot(Path("dist")) == before
    assert "pulumi_acme/keg.py" in open_tree(release(force=True).archives[1])


def test_an_input_is_never_replaced():
    write_schema(Path("schema.json"))
    _, sdist = release().archives
    with pytest.raises(sdkgen.SdkgenError):
        release(refs=[sdist], force=True)


def test_settings_ask_for_both_and_check_mends_an_sdist():
    write_schema(Path("schema.json"), version="1.0.0")
    Path("sdkgen.toml").write_text('schema = "schema.json"\noutput = "dist"\nwheel = true\nsdist = true\n')
    assert sorted(run("generate").stdout.split()) == sorted(f"dist/{name}" for name in os.listdir("dist"))
    assert run("check").exit_code == 0

    write_schema(Path("schema.json"), "index:Crate", version="1.0.0")
    mend = sdkgen.check("schema.json", "dist/pulumi_acme-1.0.0.tar.gz").mend
    assert mend[-1] == "--sdist" and run(*mend[1:]).exit_code == 0
    assert sdkgen.check("schema.json", "dist/pulumi_acme-1.0.0.tar.gz").ok
