import ast
import json
import tomllib

import pytest

from sdkgen.codegen.options import Options
from sdkgen.codegen.project import project_files
from sdkgen.dialects import dialect_for
from sdkgen.schema.model import Dependency, Function, Package, Parameterization, Primitive, PythonOptions
from sdkgen.support.errors import SdkgenError

AWKWARD = "it's \"a\" \\d \\ \x7f \x00 é 🍎 ''' \t&<>"
BASE = Parameterization("base", "0.1.0", "e30=")
EXTENDED = Parameterization("base", "0.1.0", "e30=", extension=True)


def project(release=None, *, python=None, readme=None, overlays=None, **fields):
    """The files as text, and the warnings' messages."""
    package = Package(name="acme", python=PythonOptions(**python or {}), **fields)
    options = Options(dialect=dialect_for(release), readme=readme, overlays=overlays or {})
    warnings = []
    files = project_files(package, options, "pulumi_acme", warnings)
    return {path: content.decode() for path, content in files.items()}, [found.message for found in warnings]


def pyproject(release=None, python=None, **fields):
    files, _ = project(release, python={"pyproject": True, **(python or {})}, **fields)
    return tomllib.loads(files["pyproject.toml"])


def setup_arguments(files):
    call = ast.parse(files["setup.py"]).body[-1].value
    computed = ("version", "long_description", "packages")
    return {word.arg: ast.literal_eval(word.value) for word in call.keywords if word.arg not in computed}


def requirements(release=None, **fields):
    return pyproject(release, **fields)["project"]["dependencies"]


def test_files_by_dialect():
    package = {
        f"pulumi_acme/{name}" for name in ("_utilities.py", "py.typed", "pulumi-plugin.json", "README.md")
    }
    assert set(project("3.208")[0]) == package | {"setup.py"}
    assert set(project("3.209")[0]) == package | {"setup.py", ".gitignore", ".gitattributes"}


@pytest.mark.parametrize(
    ("release", "line"),
    [("3.159", "import errno"), ("3.160", "import builtins"), ("3.185", "import builtins as _builtins")],
)
def test_first_import_of_setup_py(release, line):
    assert project(release)[0]["setup.py"].splitlines()[4] == line


def test_any_text_stays_text_in_setup_py():
    fields = dict.fromkeys(("description", "homepage", "repository", "license"), AWKWARD)
    files, warnings = project("sdkgen-0.1.0", keywords=(AWKWARD, "b"), **fields)
    arguments = setup_arguments(files)
    assert arguments["keywords"] == AWKWARD + " b"
    assert arguments["project_urls"] == {"Repository": AWKWARD}
    assert arguments["description"] == arguments["url"] == arguments["license"] == AWKWARD
    assert not warnings


def test_any_text_stays_text_in_pyproject():
    table = pyproject(description=AWKWARD + "\r\nmore", keywords=(AWKWARD,))["project"]
    assert (table["description"], table["keywords"]) == (AWKWARD, [AWKWARD])
    assert pyproject("latest", license="a\nb")["project"]["license"] == {"text": "a\nb"}
    assert "urls" not in table


@pytest.mark.parametrize("keyword", ["brewer's", "a\nb", "x', zip_safe='y", "back\\"])
def test_a_dialect_refuses_a_broken_setup_py(keyword):
    with pytest.raises(SdkgenError, match="does not escape"):
        project("latest", keywords=(keyword,))


def test_a_dialect_keeps_text_that_changes_and_warns():
    files, warnings = project("latest", license="a\\tb")
    assert setup_arguments(files)["license"] == "a\tb"
    assert "dialect 3.272 does not escape 'a\\\\tb' in setup.py, where it reads as 'a\\tb'" in warnings


def test_readmes():
    text = {"description": "One.", "attribution": "Two.\n"}
    files, _ = project(python={"pyproject": True}, **text)
    assert files["README.md"] == files["pulumi_acme/README.md"] == "One.\n\nTwo.\n"
    assert project(python={"pyproject": True})[0]["README.md"] == "# pulumi_acme\n"
    assert project(python={"readme": "Own"}, **text)[0]["pulumi_acme/README.md"] == "Own"
    assert project("3.200", readme="Given")[0]["README.md"] == "Given"
    assert "README.md" not in project("latest", python={"pyproject": True}, **text)[0]


@pytest.mark.parametrize(
    ("fields", "stamp"),
    [
        ({}, None),
        ({"python": {"respect_schema_version": True}}, "1.0.0-rc.1"),
        ({"support_pack": True}, "1.0.0-rc.1"),
    ],
)
def test_the_version_is_stamped_on_request(fields, stamp):
    files, _ = project(version="1.0.0-rc.1", **fields)
    assert json.loads(files["pulumi_acme/pulumi-plugin.json"]).get("version") == stamp
    assert f'VERSION = "{"1.0.0rc1" if stamp else "0.0.0"}"' in files["setup.py"]


def test_a_dialect_warns_of_a_wrong_version():
    _, warnings = project("latest", version="1.2.0-5", support_pack=True)
    assert "dialect 3.272 writes version 1.2.0-5 as '1.2.0+', not '1.2.0+5'" in warnings


@pytest.mark.parametrize(
    ("base", "key"), [(BASE, "parameterization"), (EXTENDED, "extensionParameterization")]
)
def test_the_plugin_of_a_parameterized_package_is_its_base(base, key):
    files, _ = project(version="2.0.0", support_pack=True, parameterization=base, plugin_download_url="x?a&b")
    text = files["pulumi_acme/pulumi-plugin.json"]
    assert list(json.loads(text).items()) == [
        ("resource", True),
        ("name", "base"),
        ("version", "0.1.0"),
        ("server", "x?a&b"),
        (key, {"name": "acme", "version": "2.0.0", "value": "e30="}),
    ]
    assert "x?a\\u0026b" in text


def test_requirements_by_dialect():
    dependencies = (Dependency("docker-build", "0.1.0"), Dependency("dns", "2.0.0", "my-org"))
    assert requirements("3.162", dependencies=dependencies) == [
        "parver>=0.2.1",
        "pulumi>=3.142.0,<4.0.0",
        "semver>=2.8.1",
        'typing-extensions>=4.11; python_version < "3.11"',
    ]
    assert requirements("latest", dependencies=dependencies, python={"input_types": "classes"}) == [
        "my_org_dns>=2.0.0",
        "packaging>=24.0",
        "pulumi>=3.231.0,<4.0.0",
        "pulumi_docker-build>=0.1.0",
        "semver>=2.8.1",
    ]
    for release, count in (("3.164", 4), ("3.165", 6)):
        assert (
            len(setup_arguments(project(release, dependencies=dependencies)[0])["install_requires"]) == count
        )


def test_a_dependency_gets_a_python_version():
    assert "pulumi_dns>=2.0.0b1" in requirements(dependencies=(Dependency("dns", "2.0.0-beta.1+abc"),))


@pytest.mark.parametrize(
    ("release", "base", "floor"),
    [
        ("3.248", BASE, "3.231.0"),
        (None, BASE, "3.247.0"),
        ("latest", EXTENDED, "3.247.0"),
        (None, EXTENDED, "3.251.0"),
    ],
)
def test_runtime_floor_of_parameterized_packages(release, base, floor):
    assert f"pulumi>={floor},<4.0.0" in requirements(release, version="1.0.0", parameterization=base)


@pytest.mark.parametrize(
    ("own", "declared"),
    [
        (">=3.0.0,<4.0.0", ">=3.231.0,<4.0.0"),
        ("", ">=3.231.0"),
        ("==3.*", ">=3.231.0,==3.*"),
        (">=3.240.0,<4.0.0", ">=3.240.0,<4.0.0"),
        ("==3.250.0", "==3.250.0"),
    ],
)
def test_the_schemas_own_runtime_range_covers_our_calls(own, declared):
    python = {"requires": {"pulumi": own}}
    assert "pulumi" + declared in requirements(python=python)
    assert "pulumi" + own in requirements("latest", python=python)
    assert bool(project("latest", python=python | {"pyproject": True})[1]) == (own != declared)


def test_a_dialect_warns_of_a_runtime_that_lacks_its_calls():
    functions = {"acme:index:f": Function("acme:index:f", result=Primitive("string"))}
    assert "cannot call acme:index:f" in project("3.210", functions=functions)[1][-1]
    assert project("3.233", functions=functions)[1] == project("3.233")[1]


@pytest.mark.parametrize(
    ("python", "message"),
    [
        ({"requires": {"pulumi": "<3.100"}}, "needs pulumi 3.231.0 or later"),
        ({"requires": {"requests": "2.0"}}, "would not understand 'requests 2.0'"),
        ({"python_requires": "3.9"}, "would not understand '3.9'"),
    ],
)
def test_requirements_that_cannot_work_are_refused(python, message):
    with pytest.raises(SdkgenError, match=message):
        project(python=python)


def test_overlay_data_is_installed():
    table = pyproject(overlays={"extra.py": b"", "data/x.json": b""})["tool"]["setuptools"]["package-data"]
    assert table == {"pulumi_acme": ["py.typed", "pulumi-plugin.json", "data/x.json"]}
