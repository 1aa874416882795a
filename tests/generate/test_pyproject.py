"""pyproject.toml is shared with the user."""

import shutil
import tomllib

import pytest
from support.providers import snapshot, write_schema

import sdkgen
from sdkgen import SdkgenError

RUFF = '\n# Lint settings\n[tool.ruff]\nline-length = 90  # wide\nexclude = ["#*"]\n'
CLASSIFIERS = '  # For the index\n  classifiers = ["Typing :: Typed"]\n'
RICH = {"keywords": ["box"], "license": "MIT", "homepage": "https://example.com", "version": "1.0.0"}


@pytest.fixture
def schema(tmp_path):
    return write_schema(tmp_path / "schema.json", **RICH)


@pytest.fixture
def file(tmp_path, schema):
    return sdkgen.generate(schema, tmp_path / "out").path / "pyproject.toml"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def read(file):
    return tomllib.loads(file.read_text())


def with_foreign_content(file):
    edit(file, "  readme =", CLASSIFIERS + "  readme =")
    file.write_text("# Top\n" + file.read_text() + RUFF)


def fresh(schema, **options):
    return read(sdkgen.generate(schema, schema.parent / "fresh", **options).path / "pyproject.toml")


@pytest.mark.parametrize("form", ["plain", "CRLF", "BOM"])
def test_foreign_content_stays_while_our_keys_follow_the_schema(schema, file, form):
    with_foreign_content(file)
    plain = file.read_bytes()
    saved = {"plain": plain, "CRLF": plain.replace(b"\n", b"\r\n"), "BOM": b"\xef\xbb\xbf" + plain}[form]
    file.write_bytes(saved)
    assert sdkgen.check(schema, file.parent).ok
    assert (sdkgen.generate(schema, file.parent).updated, file.read_bytes()) == ([], saved)

    write_schema(schema, description="New.", repository="https://example.com/git", version="2.0.0")
    (diff,) = (diff for diff in sdkgen.check(schema, file.parent).diffs if diff.path == file.name)
    assert b"-line-length" not in diff.unified
    result = sdkgen.generate(schema, file.parent)
    expected = fresh(schema)
    expected["project"]["classifiers"] = ["Typing :: Typed"]
    expected["tool"]["ruff"] = {"line-length": 90, "exclude": ["#*"]}
    assert (read(file), result.backups, result.warnings) == (expected, {}, [])
    assert all(text in file.read_text() for text in ("# Top\n", CLASSIFIERS, RUFF))
    assert (b"\r\n" in file.read_bytes()) == (form == "CRLF")
    assert sdkgen.check(schema, file.parent).ok


def test_comments_on_what_goes_stay(schema, file):
    edit(file, '["box"]', '[\n    "box",  # inside\n  ]  # behind')
    edit(file, "    Homepage", "    # under the table\n    Homepage")
    edit(file, "[build-system]", "# above the next\n[build-system]")
    sdkgen.generate(write_schema(schema), file.parent)
    assert read(file) == fresh(schema)
    comments = [line.strip() for line in file.read_text().splitlines() if "#" in line]
    assert comments == ["# inside", "# behind", "# under the table", "# above the next"]


def test_a_key_that_the_user_set_stays_though_a_schema_could_set_it(schema, file):
    sdkgen.generate(write_schema(schema), file.parent)
    edit(file, "  readme =", '  keywords = ["mine"]\n  urls.Homepage = "https://example.org"\n  readme =')
    assert sdkgen.check(schema, file.parent).ok
    sdkgen.generate(write_schema(schema, repository="https://example.com"), file.parent)
    project = read(file)["project"]
    urls = {"Homepage": "https://example.org", "Repository": "https://example.com"}
    assert (project["keywords"], project["urls"]) == (["mine"], urls)


def test_a_changed_key_of_ours_is_drift_and_is_backed_up(schema, file):
    edit(file, "dependencies = [", 'dependencies = ["requests", ')
    edited = file.read_text()
    assert [entry.path for entry in sdkgen.check(schema, file.parent).drift] == [file.name]
    result = sdkgen.generate(schema, file.parent)
    assert (file.parent / result.backups[file.name]).read_text() == edited
    assert "project.dependencies" in result.warnings[0].message
    assert read(file) == fresh(schema)


@pytest.mark.parametrize("has_record", [True, False])
def test_when_the_schema_stops_asking_only_foreign_content_is_left(schema, file, has_record):
    file.write_text(file.read_text() + RUFF)
    if not has_record:
        shutil.rmtree(file.with_name(".sdkgen"))
    write_schema(schema, language={}, **RICH)
    assert (file.name, "stale") in [
        entry[:2] for entry in sdkgen.check(schema, file.parent, dialect="latest").drift
    ]
    assert sdkgen.generate(schema, file.parent, dialect="latest").backups == {}
    assert file.read_text().strip() == RUFF.strip()
    assert sdkgen.check(schema, file.parent).ok


@pytest.mark.parametrize("dialect", [None, "latest"])
def test_foreign_project_keys_leave_the_rest_to_setup_py(schema, file, dialect):
    with_foreign_content(file)
    write_schema(schema, language={}, **RICH)
    sdkgen.generate(schema, file.parent, dialect=dialect)
    project = read(file)["project"]
    assert (project["name"], project["classifiers"]) == ("pulumi_acme", ["Typing :: Typed"])
    assert ("version" in project["dynamic"], "version" in project) == (True, False)
    assert "dependencies" in [*project, *project["dynamic"]]
    assert sdkgen.generate(schema, file.parent, dialect=dialect).updated == []
    assert sdkgen.generate(write_schema(schema, **RICH), file.parent).backups == {}
    assert read(file)["project"] == fresh(schema)["project"] | {"classifiers": ["Typing :: Typed"]}


@pytest.mark.parametrize(
    "language", [{}, {"python": {"pyproject": {"enabled": True}}}], ids=["setup", "toml"]
)
@pytest.mark.parametrize("text", [RUFF, '[build-system]\nrequires = ["setuptools", "wheel"]\n', "# Soon\n"])
def test_a_file_that_was_there_first_is_merged_into(schema, tmp_path, text, language):
    (file := tmp_path / "pyproject.toml").write_text(text)
    result = sdkgen.generate(write_schema(schema, language=language), tmp_path)
    assert (text.strip() in file.read_text(), result.backups) == (True, {})
    assert read(file)["project"] == fresh(schema)["project"]
    assert sdkgen.check(schema, tmp_path).ok
    sdkgen.generate(write_schema(schema, language={}), tmp_path, dialect="latest")
    assert file.read_text().strip() == text.strip()


@pytest.mark.parametrize(
    "text", ['[project]\nname = "monorepo"\n', '[tool.poetry]\nname = "x"\n', "<<<<<<<\n"]
)
def test_a_file_that_cannot_be_shared_is_left(schema, tmp_path, text):
    (file := tmp_path / "pyproject.toml").write_text(text)
    before = snapshot(tmp_path)
    with pytest.raises(SdkgenError, match="pyproject.toml"):
        sdkgen.generate(schema, tmp_path)
    assert snapshot(tmp_path) == before
    sdkgen.generate(write_schema(schema, language={}), tmp_path)
    assert file.read_text() == text
    assert [entry.path for entry in sdkgen.check(schema, tmp_path).drift] == [file.name]


def test_a_licence_classifier_takes_the_place_of_the_expression(schema, file):
    edit(file, "  readme =", '  classifiers = ["License :: OSI Approved :: MIT License"]\n  readme =')
    assert sdkgen.generate(schema, file.parent).backups == {}
    assert ("license" in read(file)["project"], "classifiers" in read(file)["project"]) == (False, True)
    assert sdkgen.check(schema, file.parent).ok


@pytest.mark.parametrize(
    "text",
    [
        "tool.ruff.limit = nan\n",
        '[[tool.mypy.overrides]]\nmodule = "a"\n[dependency-groups]\ndev = ["a"]\n[tool.uv]\n',
        '[tool.a]\nday = 2020-01-01\n[project.urls]\nDocs = "x"\n[tool.b]\ns = """\n# text\n[x]\n"""\n',
    ],
)
def test_any_layout_is_merged_into(schema, tmp_path, text):
    (file := tmp_path / "pyproject.toml").write_text(text)
    sdkgen.generate(schema, tmp_path)
    assert set(text.splitlines()) <= set(file.read_text().splitlines())
    assert read(file)["project"]["dependencies"] == fresh(schema)["project"]["dependencies"]
    assert sdkgen.check(schema, tmp_path).ok


def test_a_new_package_name_keeps_foreign_content(schema, file):
    with_foreign_content(file)
    python = {"pyproject": {"enabled": True}, "packageName": "acme_sdk"}
    assert sdkgen.generate(write_schema(schema, language={"python": python}), file.parent).backups == {}
    assert list(read(file)["tool"]["setuptools"]["package-data"]) == ["acme_sdk"]
    assert RUFF in file.read_text()


def test_with_no_record_a_key_that_the_schema_lacks_is_kept_and_named(schema, file):
    shutil.rmtree(file.with_name(".sdkgen"))
    write_schema(schema, **RICH | {"keywords": []})
    assert [entry.remark for entry in sdkgen.check(schema, file.parent).drift] == [
        "the schema gives no project.keywords"
    ]
    assert "project.keywords" in sdkgen.generate(schema, file.parent).warnings[0].message
    assert (read(file)["project"]["keywords"], sdkgen.check(schema, file.parent).ok) == (["box"], True)
