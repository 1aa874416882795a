"""pip is pointed at a folder of our own, as a user's configuration would point it at an index."""

import os
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from packaging.version import Version
from support.archives import write_sdist, write_wheel

from sdkgen import SdkgenError
from sdkgen.sources import download as downloading
from sdkgen.sources import is_requirement, is_sdk, open_source
from sdkgen.sources.download import download
from sdkgen.sources.pip_errors import explain
from sdkgen.sources.pip_settings import Setting


@pytest.fixture
def index(tmp_path, monkeypatch):
    (tmp_path / "index").mkdir()
    for variable in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_RETRIES", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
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


def publish(folder, text, version="1.0"):
    folder.mkdir(parents=True, exist_ok=True)
    return write_wheel(folder, {"acme/__init__.py": text}, version)


def fetched(requirement="acme==1.0"):
    return open_source(requirement)["acme/__init__.py"].decode()


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        return self.send_error(403) if "closed" in self.path else super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(index, monkeypatch):
    """Serves the folder `index`. Each test names an index on it, so that pip asks no other."""
    monkeypatch.delenv("PIP_NO_INDEX")
    monkeypatch.delenv("PIP_FIND_LINKS")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=index)) as served:
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        served.url = f"http://127.0.0.1:{served.server_port}"
        monkeypatch.setenv("PIP_INDEX_URL", f"{served.url}/a")
        yield served
        served.shutdown()


@pytest.fixture
def default_index(server, index, monkeypatch):
    """Makes the server pip's default, by an option that sdkgen does not see."""
    monkeypatch.delenv("PIP_INDEX_URL")
    monkeypatch.setattr(downloading, "_PIP_DOWNLOAD", (*downloading._PIP_DOWNLOAD, "-i", f"{server.url}/a"))
    return publish(index / "a/acme", "public")


def test_each_index_gives_its_own_wheel(server, index, monkeypatch):
    for name in "ab":
        publish(index / name / "acme", name)
    assert fetched() == "a"
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/b")
    assert fetched() == "b"


def test_an_index_that_changes_is_asked_again(server, index):
    publish(index / "a/acme", "first")
    earlier = open_source("acme==1.0")
    wheel = publish(index / "a/acme", "again")
    assert (fetched(), earlier["acme/__init__.py"]) == ("again", b"first")
    wheel.unlink()
    with pytest.raises(SdkgenError, match="No matching distribution"):
        fetched()


def test_an_index_out_of_reach_serves_only_what_it_gave(server, index, monkeypatch, caplog):
    publish(index / "a/acme", "a")
    assert fetched() == "a"
    server.shutdown()
    server.server_close()
    assert fetched() == "a"
    assert "pip cannot reach this release" in caplog.text
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/b")
    with pytest.raises(SdkgenError, match="connection error"):
        fetched()


def test_a_folder_that_changes_and_a_local_version(index):
    publish(index, "first")
    assert fetched() == "first"
    publish(index, "again")
    assert fetched() == "again"
    local = publish(index, "local", "1.0+5")
    assert (fetched(), fetched("acme==1.0+5")) == ("local", "local")
    local.unlink()
    assert fetched() == "again"


def test_the_default_index_is_asked_once(default_index, tmp_path, monkeypatch):
    write_wheel(tmp_path, {}, name="acme_other")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert fetched() == "public"
    monkeypatch.setenv("PIP_TIMEOUT", "99")
    monkeypatch.setattr(downloading, "_run_pip", None)
    assert fetched("Acme==1") == "public"


@pytest.mark.parametrize("key", ["find-links", "extra-index-url", "constraint"])
def test_a_local_place_counts_while_it_has_the_project(default_index, tmp_path, monkeypatch, key):
    folder, constraints = tmp_path / "local/acme", tmp_path / "constraints.txt"
    constraints.write_text("other<2\n")
    value = {"find-links": "local/acme", "extra-index-url": folder.parent.as_uri(), "constraint": constraints}
    monkeypatch.setenv("PIP_" + key.upper().replace("-", "_"), str(value[key]))
    assert fetched() == "public"
    wheel = publish(folder, "local", "1.0+5")
    if key == "extra-index-url":
        (folder / "index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')
    if key == "constraint":
        constraints.write_text(f"--find-links {folder.as_uri()}\n")
    assert fetched() == "local"
    constraints.write_text("")
    folder.rename(tmp_path / "gone")
    assert fetched() == "public"


@pytest.mark.parametrize("place", ["named", "user"])
def test_a_configuration_file_counts(index, tmp_path, monkeypatch, place):
    if place == "user" and sys.platform != "linux":
        pytest.skip("elsewhere the user's file cannot be moved")
    file = tmp_path / "config/pip/pip.conf"
    file.parent.mkdir(parents=True)
    monkeypatch.delenv("PIP_FIND_LINKS")
    monkeypatch.delenv("PIP_CONFIG_FILE")
    monkeypatch.setenv(
        *(("PIP_CONFIG_FILE", str(file)) if place == "named" else ("XDG_CONFIG_HOME", str(file.parents[1])))
    )
    for text in ("a", "b"):
        publish(index / text, text)
        file.write_text(f"[download]\nfind_links =\n  {index / text}\n")
        assert fetched() == text


def test_any_other_setting_counts(default_index, monkeypatch):
    assert fetched() == "public"
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(SdkgenError, match="No matching distribution"):
        fetched()


def test_a_wheel_that_an_earlier_release_kept_is_not_trusted(index, tmp_path):
    publish(tmp_path / "cache/wheels/acme/1", "from anywhere")
    publish(index, "right")
    assert fetched() == "right"


@pytest.mark.parametrize(
    "form",
    [
        "http://me:hunter2@HOST/closed",
        "http://hunter2:x@HOST/closed",
        "http://me:hunter2%2Fa@HOST/closed",
        "http://HOST/closed?token=hunter2",
        "http://HOST/hunter2-0123456789abcdef/closed",
    ],
)
def test_the_reason_is_given_without_credentials(server, monkeypatch, form):
    monkeypatch.setenv("PIP_INDEX_URL", form.replace("HOST", f"127.0.0.1:{server.server_port}"))
    with pytest.raises(SdkgenError, match="403 Client Error") as error:
        fetched()
    assert "127.0.0.1" in str(error.value)
    assert "hunter2" not in str(error.value)


def test_a_constraint_in_the_way_is_named(index, tmp_path, monkeypatch):
    publish(index, "a")
    (tmp_path / "c.txt").write_text("acme<1")
    monkeypatch.setenv("PIP_CONSTRAINT", "c.txt")
    with pytest.raises(SdkgenError, match=r"The user requested \(constraint\) acme<1"):
        fetched()


def test_a_broken_configuration_file_is_named(index, tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text("index-url = http://me:hunter2@127.0.0.1/simple\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    with pytest.raises(SdkgenError, match="no section headers") as error:
        fetched()
    assert "hunter2" not in str(error.value)


def test_a_password_that_breaks_the_url_is_hidden_too():
    settings = [Setting("global", "index-url", "https://me:hunter2/more#rest@127.0.0.1/simple")]
    errors = "ERROR: Failed to parse: https://me:hunter2/more\nERROR: the port 'hunter2' is no number"
    problem = explain("acme==1", Version("1"), errors, "", settings)
    assert problem.message.endswith("Failed to parse: https://me:****/****\n  the port '****' is no number")
