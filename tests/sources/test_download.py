"""pip is pointed at a folder of our own, as a user's configuration would point it at an index."""

import os

import pytest
from support.archives import write_sdist, write_wheel

from sdkgen import SdkgenError
from sdkgen.sources import is_requirement, is_sdk, open_source
from sdkgen.sources.download import download


@pytest.fixture
def index(tmp_path, monkeypatch):
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    monkeypatch.setenv("SDKGEN_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "index"


def test_a_release_is_fetched_once_and_no_local_code_runs(index, tmp_path):
    (tmp_path / "pip.py").write_text("open('ran', 'w')")
    published = write_wheel(index, {"acme_sdk/__init__.py": "x = 1\n"}, "1.2.0", "acme_sdk")
    assert open_source("acme-sdk==1.2.0")["acme_sdk/__init__.py"] == b"x = 1\n"
    published.unlink()
    assert download("Acme_SDK==1.2").is_relative_to(tmp_path / "cache")
    assert not (tmp_path / "ran").exists()


def test_an_sdist_is_never_built(index, tmp_path):
    write_sdist(index, {"setup.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    with pytest.raises(SdkgenError, match="could not download a wheel: No matching distribution"):
        open_source("acme==1.0")
    assert not (tmp_path / "ran").exists()
    assert not list((tmp_path / "cache").glob("*/*"))


@pytest.mark.parametrize("requirement", ["acme==latest", "--pre==1", "../acme==1", "acme"])
def test_only_a_name_and_a_version_reach_pip(index, requirement):
    with pytest.raises(SdkgenError, match="exact version"):
        download(requirement)


def test_a_file_wins_over_a_requirement(index, tmp_path):
    assert is_requirement("acme==1.0")
    (tmp_path / "acme==1.0").write_text("{}")
    assert not is_requirement("acme==1.0")
    assert not is_sdk("acme==1.0")


def test_a_missing_release_names_its_neighbours(index):
    for version in ("0.9", "1.0", "1.2a1", "1.10", "2.0"):
        write_wheel(index, {"acme/__init__.py": ""}, version, "acme")
    with pytest.raises(SdkgenError, match="the nearest with a wheel: 1.0, 1.10;"):
        download("acme==1.1")


@pytest.mark.parametrize("typed", ["pulumi-acme", "pulumi-acme@1.0", "pulumi-acme>=1", "acme=1.0", "1.0.0"])
def test_a_release_in_another_spelling_is_told_the_right_one(index, typed):
    assert is_sdk(typed)
    with pytest.raises(SdkgenError, match="write name==version"):
        open_source(typed)
