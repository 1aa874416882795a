"""Edits that leave every module as some generator would write it, and must not pass in silence."""

import ast
import struct
import warnings
import zipfile
import zlib

import pytest
from support.archives import wheel_files, write_sdist, write_zip
from support.sdks import STRING, from_parts, in_and_out, object_of, ref
from support.tampering import as_wheel

import sdkgen
from sdkgen.tree import MemoryTree

INFO = "pulumi_acme-1.0.0.dist-info/"
PARTS = {
    "description": "SUMMARY",
    "homepage": "HOMEPAGE",
    "pluginDownloadURL": "https://plugins.test/URL",
    "types": {
        "acme:index:Lid": object_of(
            WIRE={**STRING, "description": "TEXT", "deprecationMessage": "MESSAGE"},
            kind={**STRING, "const": "CONST"},
        ),
        "acme:index:Size": {**STRING, "enum": [{"name": "Big", "value": "VALUE", "description": "TEXT"}]},
    },
    "resources": {
        "acme:index:Pot": {
            **in_and_out(
                name={**STRING, "default": "DEFAULT", "defaultInfo": {"environment": ["ACME_KEY"]}},
                lid=ref("acme:index:Lid"),
                size=ref("acme:index:Size"),
                maker={"$ref": "#/provider"},
            ),
            "aliases": [{"type": "acme:old:ALIAS"}],
        }
    },
    "functions": {
        "acme:index:getPot": {"inputs": object_of(WIRE=STRING), "outputs": object_of(name=STRING)},
    },
    "config": {"variables": {"key": {**STRING, "default": "DEFAULT"}}},
}


def wheel(release="3.185", **parts):
    sdk = from_parts(release, **PARTS | parts)
    return wheel_files({path: sdk[path] for path in sdk if "/" in path}, "1.0.0", "pulumi_acme")


def replaced(files, old, new):
    edited = {path: content.replace(old.encode(), new.encode()) for path, content in files.items()}
    assert edited != files
    return edited


def moved(files, folder):
    return {path.replace("pulumi_acme/", folder): content for path, content in files.items()}


def findings(sdk):
    return {file.path: "; ".join(file.reasons) for file in sdkgen.audit(sdk).findings}


def notices(files, kind):
    return [notice.value for notice in sdkgen.audit(as_wheel(files)).notices if notice.kind == kind]


def test_the_untouched_wheel_raises_none_of_these():
    audit = sdkgen.audit(as_wheel(wheel()))
    assert audit.clean
    assert {notice.kind for notice in audit.notices} == {"download-url", "environment"}


def shape(source):
    """None if Python would refuse the module, and so run none of it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return [type(node) for node in ast.walk(ast.parse(source))]
    except (SyntaxError, ValueError):
        return None


@pytest.mark.parametrize("release", [None, "3.259"])
@pytest.mark.parametrize(
    "place", ["DEFAULT", "CONST", "VALUE", "TEXT", "MESSAGE", "WIRE", "ACME_KEY", "HOMEPAGE", "URL", "sdkgen"]
)
def test_what_passes_as_generated_has_no_more_code_than_before(release, place):
    sdk = dict(from_parts(release, **PARTS))
    quotes = ("'", '"', '"""', "\\\\'", '\\\\"""')
    ends = ("\r", "\r\n", "\f", "\0\n", "\\\r")
    for text in [*(f"{q}+marker()+{q}" for q in quotes), *(f"{end}marker(){end}#" for end in ends)]:
        edited = replaced(sdk, place, text)
        for file in sdkgen.audit(MemoryTree(edited)).files:
            if file.explained and file.path.endswith(".py") and edited[file.path] != sdk[file.path]:
                assert shape(edited[file.path]) in (None, shape(sdk[file.path])), (text, file.path)


@pytest.mark.parametrize("token", ["acme:index:getPot", "acme:index:Pot"])
def test_a_token_that_starts_another_plugin(token):
    assert notices(replaced(wheel(), token, token.replace("acme", "other")), "plugin") == ["other"]


def test_a_package_that_is_another_plugins_throughout():
    sdk = from_parts(name="other", language={"python": {"packageName": "pulumi_acme"}})
    files = wheel_files({path: sdk[path] for path in sdk if "/" in path}, "1.0.0", "pulumi_acme")
    assert notices(files, "plugin") == ["other"]


def test_a_plugin_of_another_version_than_the_package():
    files = wheel()
    files["pulumi_acme/pulumi-plugin.json"] = b'{"resource": true, "name": "acme", "version": "0.1.0"}'
    assert notices(files, "plugin") == ["acme 0.1.0"]


def test_an_import_that_passes_for_the_packages_own():
    """Before 3.233 the provider's class is imported from a package named after the schema."""
    sdk = from_parts(
        "3.185", name="other", resources={"other:index:Pot": in_and_out(p={"$ref": "#/provider"})}
    )
    files = {path.replace("_other/", "_acme/"): sdk[path] for path in sdk if "/" in path}
    files = wheel_files(replaced(files, '"pulumi_other"', '"pulumi_acme"'), "1.0.0", "pulumi_acme")
    assert notices(files, "import") == ["pulumi_other"]


def test_an_environment_variable_is_shown_as_python_reads_it():
    assert notices(replaced(wheel(), "ACME_KEY", "\\x41WS_KEY"), "environment") == ["AWS_KEY"]


@pytest.mark.parametrize("name", ["pulumi", "json", "sitecustomize", "semver", "setuptools"])
def test_a_package_that_takes_the_place_of_another(name):
    files = wheel(None, language={"python": {"packageName": name}})
    assert f"{name}/__init__.py" in findings(as_wheel(files))


def test_a_package_not_named_like_its_distribution():
    assert notices(wheel(None, language={"python": {"packageName": "pulumi_aws"}}), "package") == [
        "pulumi_aws"
    ]


@pytest.mark.parametrize("folder", ["", "pulumi/pulumi_acme/", "pulumi_acme-1.0.0.data/scripts/pulumi_acme/"])
def test_a_wheels_package_belongs_at_its_top(folder):
    assert "top of the wheel" in findings(as_wheel(moved(wheel(), folder)))[folder + "__init__.py"]


@pytest.mark.parametrize("module", ["utilities", "builtins"])
def test_a_module_imported_over_one_that_generated_code_calls(module):
    parts = {
        "types": {f"acme:{module}:Lid": object_of(name=STRING)},
        "resources": {"acme:index:Pot": in_and_out(lid=ref(f"acme:{module}:Lid"))},
    }
    assert findings(as_wheel(wheel(**parts))) == {"pulumi_acme/pot.py": f"gives `_{module}` another meaning"}


def test_a_folder_over_the_utilities():
    files = wheel(functions={"acme:aaa:getVersion": {}})
    files = {path.replace("/aaa/", "/_utilities/"): text for path, text in files.items()}
    found = findings(as_wheel(replaced(files, "aaa", "_utilities")))
    assert found == {"pulumi_acme/__init__.py": "gives `_utilities` another meaning"}


def test_a_function_over_a_builtin_that_its_module_calls():
    files = replaced(wheel(functions={"acme:index:marker": {}}), "marker", "dict")
    files["pulumi_acme/dict.py"] = files.pop("pulumi_acme/marker.py")
    assert notices(files, "hidden-name") == ["dict in pulumi_acme/dict.py"]


@pytest.mark.parametrize(
    "path",
    [
        "pulumi-9.0.dist-info/METADATA",
        "PULUMI_ACME-1.0.0.dist-info/METADATA",
        "pulumi.egg-info/PKG-INFO",
        INFO + "direct_url.json",  # `pip freeze` would hand its URL on
    ],
)
def test_metadata_that_a_wheel_has_no_business_with(path):
    assert list(findings(as_wheel(wheel() | {path: b"Name: pulumi\n"}))) == [path]


def test_record_names_a_file_that_uninstalling_would_delete(tmp_path):
    files = wheel()
    files[INFO + "RECORD"] += b"pulumi/marker.py,,\n"
    assert list(findings(write_zip(tmp_path / "a.whl", files))) == ["pulumi/marker.py"]


def test_a_requirement_after_a_line_that_ends_the_headers_for_some_installers():
    files = wheel()
    files[INFO + "METADATA"] += b"Odd key: 1\nRequires-Dist: marker\n"
    assert findings(as_wheel(files)) == {INFO + "METADATA": "has headers that installers read differently"}


def test_the_version_line_stays_where_it_is(tmp_path):
    files = dict(from_parts(**PARTS))
    line = b'VERSION = "0.0.0"'
    assert line in files["setup.py"]
    files["setup.py"] = files["setup.py"].replace(line, b"").replace(b"\n\nsetup(", b"\n%b\nsetup(" % line)
    assert list(findings(write_sdist(tmp_path, files))) == ["setup.py"]


def test_a_member_with_a_second_name(tmp_path):
    """Python from 3.12 on takes the name in this field, and earlier ones do not."""
    member = zipfile.ZipInfo("LICENSE")
    field = struct.pack("<BL", 1, zlib.crc32(b"LICENSE")) + b"NOTICE"
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    files = dict(as_wheel(wheel() | {"LICENSE": b""}))
    del files["LICENSE"]
    with zipfile.ZipFile(write_zip(tmp_path / "a.whl", files), "a") as archive:
        archive.writestr(member, b"")
    assert any("depends on the installer" in reason for reason in findings(tmp_path / "a.whl").values())


def test_a_member_whose_own_header_has_another_name(tmp_path):
    path = write_zip(tmp_path / "a.whl", dict(as_wheel(wheel() | {"LICENSE.txt": b""})))
    assert findings(path) == {}
    path.write_bytes(path.read_bytes().replace(b"LICENSE.txt", b"LICENSE.pth", 1))
    assert list(findings(path)) == ["LICENSE.txt"]


def test_a_member_that_the_directory_leaves_out(tmp_path):
    with zipfile.ZipFile(write_zip(tmp_path / "a.whl", wheel()), "a") as archive:
        archive.writestr("marker.pth", b"")
        archive.filelist.pop()
    assert list(findings(tmp_path / "a.whl")) == [INFO + "RECORD"]


def test_a_wheel_written_to_a_pipe_is_sound(tmp_path):
    class Pipe:
        def __init__(self, file):
            self.write, self.flush = file.write, file.flush

    with (tmp_path / "a.whl").open("wb") as file:
        write_zip(Pipe(file), wheel())
    assert findings(tmp_path / "a.whl") == {}


def test_an_sdk_older_than_every_dialect_is_told_so():
    files = replaced(wheel("3.148"), "InvokeOutputOptions.merge", "InvokeOptions.merge")
    assert sdkgen.audit(as_wheel(files)).warnings == []
    files[INFO + "METADATA"] += b"Requires-Dist: pulumi <4.0.0,>=3.136.0\n"
    audit = sdkgen.audit(as_wheel(files))
    assert not audit.clean
    assert "before 3.143" in audit.warnings[0].message


def reasons(old, new, folder):
    paths = write_zip(folder / "old.whl", as_wheel(old)), write_zip(folder / "new.whl", as_wheel(new))
    return sdkgen.diff(*paths, audit=True).reasons


def test_a_release_answers_for_a_finding_in_a_file_that_did_not_change(tmp_path):
    new = {path: content for path, content in wheel().items() if not path.endswith("/_utilities.py")}
    assert reasons(wheel(), new, tmp_path) == ["pulumi_acme/_utilities.py is missing"]
    assert reasons(new, new | {"LICENSE": b""}, tmp_path) == []


def test_only_new_notices_count_against_a_release(tmp_path):
    old = wheel()
    new = replaced(replaced(old, "ACME_KEY", "AWS_KEY"), "acme:index:getPot", "other:index:getPot")
    old[INFO + "METADATA"] += b"Requires-Dist: pulumi_aws>=6\nRequires-Dist: parver>=0.2.1\n"
    new[INFO + "METADATA"] += (
        b"Requires-Dist: pulumi-aws>=7\nRequires-Dist: packaging\nRequires-Dist: marker\n"
    )
    assert reasons(old, new, tmp_path) == [
        "new plugin: other",
        "new requirement: marker",
        "new environment variable read: AWS_KEY",
    ]
