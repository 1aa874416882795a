"""pip's configuration names a folder or a loopback server of our own, as a user's would name an index."""

import hashlib
import os
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support.archives import write_sdist, write_wheel

from sdkgen import SdkgenError
from sdkgen.sources import index as indexes
from sdkgen.sources import is_requirement, is_sdk, open_source
from sdkgen.sources.download import download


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
    assert open_source("acme==1.0").kind == "sdist"
    assert not (tmp_path / "ran").exists()
    publish(index, "wheel")
    assert fetched() == "wheel"


@pytest.mark.parametrize("requirement", ["acme==newest", "acme~=1", "--pre==1", "../acme==1", "acme"])
def test_only_a_name_and_a_version_reach_an_index(index, requirement):
    with pytest.raises(SdkgenError, match="version or a range"):
        download(requirement)


def test_a_file_wins_over_a_requirement(index, tmp_path):
    assert is_requirement("acme==1.0")
    (tmp_path / "acme==1.0").write_text("{}")
    assert not is_requirement("acme==1.0")
    assert not is_sdk("acme==1.0")


def test_a_missing_release_names_its_neighbours(index):
    for version in ("0.9", "1.0", "1.2a1", "1.10", "2.0"):
        write_wheel(index, {"acme/__init__.py": ""}, version, "acme")
    with pytest.raises(SdkgenError, match="the nearest: 1.0, 1.10"):
        download("acme==1.1")


@pytest.mark.parametrize("typed", ["pulumi-acme", "pulumi-acme@1.0", "pulumi-acme:1.0", "acme=1.0", "1.0.0"])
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
        if "private" in self.path and self.headers["Authorization"] != "Basic bWU6aHVudGVyMg==":
            return self.send_error(401)
        return self.send_error(403) if "closed" in self.path else super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(index, monkeypatch):
    """Serves the folder `index`. Each test names an index on it, so that no other is asked."""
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
    """Makes the server the default index."""
    monkeypatch.delenv("PIP_INDEX_URL")
    monkeypatch.setattr(indexes, "_default_index", lambda: f"{server.url}/a")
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
    with pytest.raises(SdkgenError, match="no release"):
        fetched()


def test_an_index_out_of_reach_serves_only_what_it_gave(server, index, monkeypatch, caplog):
    publish(index / "a/acme", "a")
    assert fetched() == "a"
    server.shutdown()
    server.server_close()
    assert fetched() == "a"
    assert "no index can be reached" in caplog.text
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
    monkeypatch.setattr(indexes, "open_index", None)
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
    with pytest.raises(SdkgenError, match="no release"):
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
    with pytest.raises(SdkgenError, match="403") as error:
        fetched()
    assert "127.0.0.1" in str(error.value)
    assert "hunter2" not in str(error.value)


def test_a_constraint_in_the_way_is_named(index, tmp_path, monkeypatch):
    publish(index, "a")
    (tmp_path / "c.txt").write_text("acme<1")
    monkeypatch.setenv("PIP_CONSTRAINT", "c.txt")
    with pytest.raises(SdkgenError, match="has the constraint acme<1"):
        fetched()


def test_a_broken_configuration_file_is_named(index, tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text("index-url = http://me:hunter2@127.0.0.1/simple\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    with pytest.raises(SdkgenError, match="no section headers") as error:
        fetched()
    assert "hunter2" not in str(error.value)


def test_a_password_that_breaks_the_url_is_hidden_too(server, monkeypatch):
    monkeypatch.setenv(
        "PIP_INDEX_URL", f"http://127.0.0.1:hunter2/more#rest@127.0.0.1:{server.server_port}/a"
    )
    with pytest.raises(SdkgenError, match="cannot download") as error:
        fetched()
    assert "hunter2" not in str(error.value)


@pytest.fixture
def releases(server, index):
    """An index page with digests. 1.9 has only an sdist, and 2.1 is yanked."""
    folder = index / "a/acme"
    files = [publish(folder, version, version) for version in ("1.0", "2.0", "2.1", "3.0a1")]
    files.append(write_sdist(folder, {"acme/__init__.py": "1.9"}, "1.9"))
    links = [
        f'<a href="{file.name}#sha256={hashlib.sha256(file.read_bytes()).hexdigest()}"'
        f"{' data-yanked=bad' if '2.1' in file.name else ''}>{file.name}</a>"
        for file in files
    ]
    (folder / "index.html").write_text("\n".join(links))
    return files


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        ("acme==latest", "2.0"),
        ("acme<2", "1.9"),
        ("acme >= 1, < 1.5", "1.0"),
        ("acme==1.*", "1.9"),
        ("acme~=2.0", "2.0"),
        ("acme!=2.0", "1.9"),
        ("acme==2.1", "2.1"),
        ("acme==3.0a1", "3.0a1"),
        ("acme>=3.0a1", "3.0a1"),
    ],
)
def test_the_newest_release_that_fits(releases, typed, taken):
    assert fetched(typed) == taken


def test_a_pre_release_is_taken_only_if_asked_for(releases, monkeypatch):
    with pytest.raises(SdkgenError, match="no release fits"):
        fetched("acme>2.0")
    monkeypatch.setenv("PIP_PRE", "yes")
    assert fetched("acme==latest") == "3.0a1"


def test_the_latest_is_asked_for_each_time(default_index):
    assert fetched("acme==latest") == "public"
    publish(default_index.parent, "newer", "1.1")
    assert fetched("acme==latest") == "newer"


def test_a_file_with_a_known_digest_is_not_fetched_again(releases):
    assert fetched("acme==2.0") == "2.0"
    releases[1].unlink()
    assert fetched("acme==latest") == "2.0"


def test_a_file_that_is_not_what_the_index_lists_is_refused(releases, tmp_path):
    publish(releases[0].parent, "tampered")
    with pytest.raises(SdkgenError, match="Hash mismatch"):
        fetched()
    assert not list((tmp_path / "cache").rglob("*.whl"))


def test_an_index_that_fails_beside_another_is_named(releases, server, monkeypatch, caplog):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{server.url}/closed {server.url}/empty")
    assert fetched("acme==latest") == "2.0"
    assert "403" in caplog.text
    assert "404" not in caplog.text


def test_an_index_with_a_password(server, index, monkeypatch):
    publish(index / "private/acme", "private")
    monkeypatch.setenv("PIP_INDEX_URL", server.url.replace("//", "//me:hunter2@") + "/private")
    assert fetched() == "private"
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/private")
    with pytest.raises(SdkgenError, match="401"):
        fetched()


def test_the_environment_overrides_a_file(index, tmp_path, monkeypatch):
    publish(index, "environment")
    publish(index / "other", "file", "2.0")
    (tmp_path / "pip.conf").write_text(f"[download]\nfind-links = {index / 'other'}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    assert fetched("acme==latest") == "environment"


def test_constraints_at_a_url_count(releases, server, index, monkeypatch):
    (index / "pins.txt").write_text("-c more.txt\n")
    (index / "more.txt").write_text("acme<1.5\n")
    monkeypatch.setenv("PIP_CONSTRAINT", f"{server.url}/pins.txt")
    assert fetched("acme==latest") == "1.0"


@pytest.mark.parametrize("key", ["cert", "client-cert", "timeout", "retries", "uploaded-prior-to"])
def test_a_setting_that_is_of_no_use_is_named(releases, monkeypatch, key):
    monkeypatch.setenv("PIP_" + key.upper().replace("-", "_"), "nonsense")
    with pytest.raises(SdkgenError, match=f"pip's setting {key}:"):
        fetched()
