"""Which SDKs are compared, and at which versions."""

import shutil
import subprocess
import zipfile

import pytest
from support.archives import write_folder, write_wheel

import sdkgen
from sdkgen import SdkgenError

LOCK = '[[package]]\nname = "pulumi-acme"\nversion = "{}"\n'
UV_LOCK = "version = 1\n" + LOCK + 'source = {{ registry = "https://example.com/simple" }}\n'


def versions(*paths, **options):
    return [(each.name, each.old, each.new) for each in sdkgen.upgrade(*paths, **options).packages]


def install(releases, environment, version):
    with zipfile.ZipFile(next((releases / "wheels").glob(f"*-{version}-*"))) as wheel:
        wheel.extractall(environment / "lib/python3.12/site-packages")


def commit():
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "state"]):
        subprocess.run(["git", *words], check=True)


@pytest.mark.parametrize(
    ("files", "old", "command"),
    [
        (
            {"requirements.txt": "pulumi>=3\nPulumi_Acme[x] == 1.0.0 ; os_name != 'z'  # why\n"},
            "1.0.0",
            "pip install",
        ),
        (
            {"requirements.txt": "\ufeffpulumi-acme==1.0.0 \\\r\n  --hash=sha256:00\r\n"},
            "1.0.0",
            "pip install",
        ),
        ({"requirements.txt": "pulumi-acme==1.0.0\n".encode("utf-16")}, "1.0.0", "pip install"),
        (
            {
                "requirements.txt": "-r deps/a.txt",
                "deps/a.txt": "pulumi-acme\n-c b.txt",
                "deps/b.txt": "pulumi-acme==1.0.0",
            },
            "1.0.0",
            "pip install",
        ),
        ({"requirements.txt": "--pre\npulumi-acme>=1.0.0,<2.0.0\n"}, "1.5.0", "pip install"),
        ({"requirements.txt": "# old line ends\rpulumi-acme==1.0.0\r"}, "1.0.0", "pip install"),
        ({"pyproject.toml": '[project]\ndependencies = ["pulumi-acme~=1.0.0"]'}, "1.0.0", "pip install"),
        (
            {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\npulumi-acme = "^1.0"'},
            "1.5.0",
            "pip install",
        ),
        ({"uv.lock": UV_LOCK.format("1.0.0"), "requirements.txt": "pulumi-acme==1.5.0"}, "1.0.0", "uv add"),
        ({"poetry.lock": LOCK.format("1.0.0")}, "1.0.0", "poetry add"),
        ({"pylock.toml": LOCK.format("1.0.0").replace("package", "packages")}, "1.0.0", "pip install"),
        ({"Pipfile.lock": '{"default": {"pulumi-acme": {"version": "==1.0.0"}}}'}, "1.0.0", "pipenv install"),
    ],
)
def test_the_version_in_use_and_the_newest(project, files, old, command):
    write_folder(project, files)
    result = sdkgen.upgrade()
    ((name, before, after, source, _),) = result.packages
    assert (name, before, after) == ("pulumi-acme", old, "2.0.0")
    assert any(file in source for file in files)
    assert result.install == f"{command} pulumi-acme==2.0.0"


@pytest.mark.parametrize("name", [".venv", "tools/python"])
def test_an_installed_sdk_is_read_where_it_is(project, releases, name):
    install(releases, project / name, "1.0.0")
    (project / name / "pyvenv.cfg").touch()
    (project / "requirements.txt").write_text("pulumi-acme>=1\n")
    if name != ".venv":
        (project / "Pulumi.yaml").write_text(
            f"runtime:\n  name: python\n  options:\n    virtualenv: {name}\n"
        )
    (project / "old.py").write_text("from pulumi_acme import Crate\n")
    result = sdkgen.upgrade()
    assert result.packages[0][:4] == ("pulumi-acme", "1.0.0", "2.0.0", name)
    assert [finding.file for finding in result.findings] == ["old.py"]
    assert not list((project.parent / "cache").rglob("*1.0.0*"))


def test_a_workspaces_lock_outranks_a_members_range(project):
    write_folder(project.parent, {".git/HEAD": "", "uv.lock": UV_LOCK.format("1.0.0")})
    (project / "pyproject.toml").write_text('[project]\ndependencies = ["pulumi-acme<2"]')
    assert versions() == [("pulumi-acme", "1.0.0", "2.0.0")]


def test_a_pull_request_that_changes_a_lock(project, monkeypatch):
    (project / "uv.lock").write_text(UV_LOCK.format("1.0.0"))
    monkeypatch.chdir(project.parent)
    commit()
    monkeypatch.chdir(project)
    arguments = {"old": "HEAD:./uv.lock", "new": "uv.lock"}
    assert sdkgen.upgrade(**arguments).skipped == [("pulumi-acme", "it stays at 1.0.0", False)]
    (project / "uv.lock").write_text(UV_LOCK.format("1.5.0"))
    assert versions(**arguments) == [("pulumi-acme", "1.0.0", "1.5.0")]
    assert sdkgen.upgrade(**arguments).install == "uv sync"


def test_an_sdk_that_a_pull_request_adds_is_no_upgrade(project):
    write_folder(project, {"old.txt": "pulumi\n", "new.txt": "pulumi-acme==2.0.0\n"})
    result = sdkgen.upgrade(old="old.txt", new="new.txt")
    assert result.ok
    assert "so it is new" in result.skipped[0].reason


def test_the_file_of_new_versions_does_not_say_what_is_in_use(project, releases):
    (project / "uv.lock").write_text(UV_LOCK.format("2.0.0"))
    install(releases, project / ".venv", "1.0.0")
    assert versions(new="uv.lock") == [("pulumi-acme", "1.0.0", "2.0.0")]


def test_either_side_alone(project, releases):
    (project / "requirements.txt").write_text("pulumi-acme==1.0.0\npulumi-other==1\n")
    (project / "other.py").write_text("import pulumi_other\n")
    assert versions(new="pulumi-acme<2") == [("pulumi-acme", "1.0.0", "1.5.0")]
    assert versions(old=releases / "1.5.0") == [("pulumi-acme", "1.5.0", "2.0.0")]
    assert versions(new=releases / "2.0.0.json") == [("pulumi-acme", "1.0.0", "2.0.0")]


@pytest.mark.parametrize(
    "requirements", ["", "pulumi-acme\n", "pulumi-acme @ git+https://me:hunter2@example.com/a\n"]
)
def test_a_version_that_cannot_be_told_is_an_error(project, requirements):
    (project / "requirements.txt").write_text(requirements)
    with pytest.raises(SdkgenError, match="--from") as error:
        sdkgen.upgrade()
    assert "hunter2" not in str(error.value)


def test_one_unknown_sdk_does_not_stop_the_others(project):
    write_folder(project, {"requirements.txt": "pulumi-acme==1.0.0", "more.py": "import pulumi_other"})
    result = sdkgen.upgrade()
    assert [each.name for each in result.packages] == ["pulumi-acme"]
    assert [(each.name, each.needs_attention) for each in result.skipped] == [("pulumi-other", True)]


def test_the_newest_release_is_in_use(project):
    (project / "requirements.txt").write_text("pulumi-acme==2.0.0")
    assert sdkgen.upgrade().skipped == [("pulumi-acme", "there is no newer release than 2.0.0", False)]


def test_what_is_only_named_like_an_sdk_is_left_out(project, releases, tmp_path, monkeypatch):
    for version in ("1.0", "2.0"):
        write_wheel(tmp_path, {"pulumi_tools/__init__.py": ""}, version, "pulumi_tools")
    monkeypatch.setenv("PIP_FIND_LINKS", f"{releases / 'wheels'} {tmp_path}")
    files = {"requirements.txt": "pulumi-acme==1.0.0\npulumi-tools==1.0", "pulumi_helpers.py": ""}
    write_folder(project, files | {"more.py": "import pulumi_tools, pulumi_helpers"})
    result = sdkgen.upgrade()
    assert ([each.name for each in result.packages], result.skipped) == (["pulumi-acme"], [])


def test_a_distribution_with_another_name_than_its_package(project, releases, tmp_path, monkeypatch):
    for version in ("1.0.0", "2.0.0"):
        package = releases / version / "pulumi_acme"
        files = {f"pulumi_acme/{file.name}": file.read_bytes() for file in package.glob("*.*")}
        write_wheel(tmp_path, files, version, "inc_pulumi_acme")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    (project / "requirements.txt").write_text("inc-pulumi-acme==1.0.0")
    assert versions() == [("inc-pulumi-acme", "1.0.0", "2.0.0")]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("requirements.txt", "sdks/acme\n"),
        ("requirements.txt", "-e ./sdks/acme  # generated\n"),
        ("uv.lock", LOCK.format("1.0.0") + 'source = { directory = "sdks/acme" }'),
    ],
)
def test_a_local_sdk(project, releases, file, text):
    shutil.copytree(releases / "1.0.0", project / "sdks/acme")
    (project / file).write_text(text)
    with pytest.raises(SdkgenError, match="not from an index"):
        sdkgen.upgrade()
    assert versions(new=releases / "2.0.0") == [("pulumi-acme", "1.0.0", "2.0.0")]
    commit()
    shutil.rmtree(project / "sdks/acme")
    shutil.copytree(releases / "2.0.0", project / "sdks/acme")
    assert versions(old=f"HEAD:{file}", new=file) == [("pulumi-acme", "1.0.0", "2.0.0")]


def test_projects_with_different_versions(project):
    for name, version in (("a", "1.0.0"), ("b", "1.5.0")):
        files = {
            "Pulumi.yaml": "",
            "requirements.txt": f"pulumi-acme=={version}",
            "__main__.py": "import pulumi_acme",
        }
        write_folder(project / name, files)
    with pytest.raises(SdkgenError, match="different versions"):
        sdkgen.upgrade()
    assert versions("b") == [("pulumi-acme", "1.5.0", "2.0.0")]


def test_a_provider_that_only_the_settings_name(project):
    files = {
        "__main__.py": "",
        "uv.lock": UV_LOCK.format("1.0.0"),
        "Pulumi.a.yaml": "config:\n  acme:legacy: x\n  shop:a: b",
    }
    write_folder(project, files)
    assert [finding.line for finding in sdkgen.upgrade().findings] == [2]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("uv.lock", "[[package", "cannot be read"),
        ("uv.lock", "a = 1", "not a lock file"),
        ("requirements.txt", "pulumi-acme=1.0", "not a requirement"),
        ("requirements.txt", "-r gone.txt", "gone.txt"),
    ],
)
def test_a_broken_file_is_named(project, file, text, cause):
    (project / file).write_text(text)
    with pytest.raises(SdkgenError, match=cause):
        sdkgen.upgrade()


def test_other_commands_name_the_release_that_they_took(project, releases):
    assert sdkgen.check(releases / "1.5.0.json", "pulumi-acme<2").sdk == "pulumi-acme<2 (1.5.0)"
    assert "2.0.0" in sdkgen.diff("pulumi-acme<2", "pulumi-acme==latest", lines=False).title


@pytest.mark.parametrize(
    "line", ["pulumi-acme", "pulumi-acme<2", "pulumi-acme @ git+https://example.com/a@v1"]
)
def test_a_pull_request_about_something_else_passes_and_fetches_nothing(project, line):
    write_folder(project, {"old.txt": f"{line}\nrequests==1", "new.txt": f"{line}\nrequests==2"})
    assert sdkgen.upgrade(old="old.txt", new="new.txt").skipped == [
        ("pulumi-acme", "it does not change", False)
    ]
    assert not (project.parent / "cache").exists()


def test_a_local_sdk_that_was_never_generated(project):
    (project / "uv.lock").write_text(LOCK.format("1.0.0") + 'source = { directory = "sdks/acme" }')
    with pytest.raises(SdkgenError, match="neither from an index nor on disk .sdks/acme"):
        sdkgen.upgrade()
