"""`REV:PATH`, in a repository of our own."""

import json
import subprocess

import pytest
from support.archives import write_wheel

import sdkgen
from sdkgen import SdkgenError
from sdkgen.sources import is_at_revision, open_source
from sdkgen.sources.requirements import read_requirements


def commit():
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "state"]):
        subprocess.run(["git", *words], check=True)


def schema(*inputs):
    properties = {name: {"type": "string"} for name in inputs}
    resources = {"acme:index:Box": {"inputProperties": properties}}
    return json.dumps({"name": "acme", "version": "1.0.0", "resources": resources})


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "provider").mkdir()
    (tmp_path / "provider/schema.json").write_text(schema("size", "colour"))
    sdkgen.generate("provider/schema.json", "sdk")
    write_wheel(tmp_path, {"acme/__init__.py": "committed"}).rename("acme.whl")
    (tmp_path / "requirements.txt").write_text("-r provider/base.txt\n")
    (tmp_path / "provider/base.txt").write_text("acme==1 \\\n  --hash=sha256:00  # why\n-c ../pins.txt\n")
    (tmp_path / "pins.txt").write_text("other<2\n-r requirements.txt\n")
    commit()
    (tmp_path / "provider/schema.json").write_text(schema("size"))
    for name in ("acme.whl", "provider/base.txt", "pins.txt"):
        (tmp_path / name).unlink()
    return tmp_path


def test_every_kind_of_source_at_a_revision(repository):
    for old in ("HEAD:sdk", "HEAD:sdk/pulumi_acme", "HEAD:provider/schema.json", ":provider/schema.json"):
        result = sdkgen.diff(old, "provider/schema.json", api=True)
        assert any("colour" in finding.message + finding.path for finding in result.api.findings)
        assert "sdkgen-" not in result.title
    assert open_source("HEAD:acme.whl")["acme/__init__.py"] == b"committed"
    assert not sdkgen.check("HEAD:provider/schema.json", "HEAD:sdk").drift
    assert sdkgen.validate("HEAD:provider/schema.json", refs=["HEAD:provider"]).ok


def test_a_path_is_read_as_git_reads_it(repository, monkeypatch):
    monkeypatch.chdir("provider")
    assert list(open_source("HEAD:./")) == list(open_source("HEAD:provider")) == ["base.txt", "schema.json"]
    assert "pins.txt" in open_source("HEAD:")
    lines = read_requirements("HEAD:../requirements.txt")
    assert [(line.value, line.is_constraint) for line in lines[:2]] == [("acme==1", False), ("other<2", True)]


def test_a_revision_that_moves(repository):
    assert "pins.txt" in open_source("HEAD:")
    commit()
    assert "pins.txt" not in open_source("HEAD:")


def test_an_existing_path_wins(repository):
    (repository / "HEAD:sdk").mkdir()
    assert not open_source("HEAD:sdk")
    assert not any(map(is_at_revision, ["C:\\sdk", "C:/sdk", "https://example.com/a", "/tmp/a:b"]))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("HEAD:gone", "does not exist"), ("nowhere:sdk", "nowhere"), ("HEAD:pins.txt", "not a wheel")],
)
def test_what_is_wrong_is_named(repository, typed, cause):
    with pytest.raises(SdkgenError, match=cause) as error:
        open_source(typed)
    assert error.value.problems[0].where == typed


def test_drift_at_a_revision_is_mended_in_the_working_tree(repository, monkeypatch):
    monkeypatch.chdir("provider")
    assert sdkgen.check("schema.json", "HEAD:sdk").mend[2:5] == ["schema.json", "-o", "../sdk"]
