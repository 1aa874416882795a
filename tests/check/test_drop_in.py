"""`sdkgen check` with no option but `--ref`, on SDKs that upstream generated."""

import zipfile

import pytest
from support import corpus
from support.providers import corpus_refs, run

import sdkgen

pytestmark = pytest.mark.conformance
EXACT = [entry for entry in corpus.manifest() if entry["match"] == "bytes"]


@pytest.mark.parametrize("entry", EXACT, ids=lambda entry: entry["wheel"])
def test_a_published_wheel_passes(entry):
    refs = [word for ref in corpus_refs(entry["schema"]) for word in ("--ref", ref)]
    result = run("check", corpus.CORPUS / entry["schema"], corpus.wheel(entry["wheel"]), *refs)
    assert result.exit_code == 0, result.stdout + result.stderr
    assert entry["tool_name"] in result.stdout.splitlines()[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"import asyncio\n", b"import asyncio, socket\n"),
        (b"\treturn None\n", b'\treturn "https://example.com"\n'),
    ],
    ids=["body", "download URL"],
)
def test_a_change_to_upstreams_utilities_is_drift(tmp_path, old, new):
    zipfile.ZipFile(corpus.wheel("pulumi-random==4.21.1")).extractall(tmp_path)
    schema, package = corpus.CORPUS / "schemas/random-4.21.1.json", tmp_path / "pulumi_random"
    assert sdkgen.check(schema, package).ok
    (package / "_utilities.py").write_bytes((package / "_utilities.py").read_bytes().replace(old, new))
    assert [entry.path for entry in sdkgen.check(schema, package).drift] == ["pulumi_random/_utilities.py"]
    printed = run("check", schema, package).stdout
    assert "first rerun the generator that wrote it" in printed
