"""The generated `_utilities.py`, on its own."""

import ast
import importlib
import sys

import pulumi
import pytest
from support.running import run_program, write_tree

from sdkgen.codegen.options import Options
from sdkgen.codegen.project import project_files
from sdkgen.dialects import dialect_for, distinct_releases
from sdkgen.schema.model import Package, Parameterization, PythonOptions

STAMPED = {"version": "1.2.3-rc.1", "python": PythonOptions(respect_schema_version=True)}


def files(release=None, **fields):
    options = Options(dialect=dialect_for(release))
    return project_files(Package(name="acme", **fields), options, "acme") | {"acme/__init__.py": b""}


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(installed=None, **fields):
        tree = files(**fields) | {"acme/slow.py": b"import acme; acme.loaded = True; answer = 42"}
        if installed:
            tree[f"acme-{installed}.dist-info/METADATA"] = f"Name: acme\nVersion: {installed}\n".encode()
        monkeypatch.syspath_prepend(write_tree(tree, tmp_path))
        return importlib.import_module("acme._utilities")

    yield load
    for name in [name for name in sys.modules if name.partition(".")[0] == "acme"]:
        del sys.modules[name]


@pytest.mark.parametrize("release", distinct_releases())
def test_it_is_python_3_9(release):
    base = Parameterization("base", "0.1.0", "e30=")
    source = files(release, version="1.0.0", parameterization=base)["acme/_utilities.py"]
    module = ast.parse(source, feature_version=(3, 9))
    assert "get_package" in [node.name for node in module.body if isinstance(node, ast.AsyncFunctionDef)]


def test_environment(load, monkeypatch):
    utilities = load()
    for name, value in {
        "EMPTY": "",
        "NO": "F",
        "YES": "TRUE",
        "ZERO": "0",
        "HALF": "0.5",
        "WORD": "yes",
    }.items():
        monkeypatch.setenv(f"ACME_{name}", value)
    assert utilities.get_env("ACME_UNSET", "ACME_EMPTY", "ACME_WORD") == ""
    assert utilities.get_env("ACME_UNSET") is None
    flags = [utilities.get_env_bool(f"ACME_{name}") for name in ("NO", "YES", "ZERO", "WORD", "UNSET")]
    assert flags == [False, True, False, None, None]
    assert [utilities.get_env_int(f"ACME_{name}") for name in ("ZERO", "HALF", "UNSET")] == [0, None, None]
    assert [utilities.get_env_float(f"ACME_{name}") for name in ("HALF", "WORD")] == [0.5, None]


def test_small_helpers(load):
    utilities = load()
    assert utilities.first_set(None, False, True) is False
    assert utilities.first_set(None) is None
    assert [utilities.single_value(result) for result in ({"a": 0}, {}, None)] == [0, None, None]
    assert repr(utilities.as_type([1.0], list[int])) == "[1]"


@pytest.mark.parametrize(
    ("installed", "semver"),
    [
        ("4.5.6", "4.5.6"),
        ("4.5", "4.5.0"),
        ("4.5.6a0", "4.5.6-alpha.0"),
        ("4.5.6b2.dev1", "4.5.6-beta.2.dev.1"),
        ("4.5.6rc3", "4.5.6-rc.3"),
        ("4.5.6.post1", "4.5.6"),
        ("4.5.6.dev4+x", "4.5.6-dev.4+x"),
        ("4.5.6+my.tag", "4.5.6+my.tag"),
    ],
)
def test_the_version_is_the_installed_one(load, installed, semver):
    assert load(installed, **STAMPED).get_version() == semver


@pytest.mark.parametrize(("fields", "semver"), [(STAMPED, "1.2.3-rc.1"), ({}, "0.0.0")])
def test_a_plain_folder_has_the_generated_version(load, fields, semver):
    assert load(**fields).get_version() == semver


def test_default_options(load):
    url = 'https://example.com/"x\\'
    utilities = load("9.9.9", version="1.0.0", support_pack=True, plugin_download_url=url)
    for opts in (utilities.get_resource_opts_defaults(), utilities.get_invoke_opts_defaults()):
        assert (opts.version, opts.plugin_download_url) == ("1.0.0", url)


def test_constructor_arguments(load):
    def pick(*args, **kwargs):
        return utilities.get_resource_args_opts(list, pulumi.ResourceOptions, *args, **kwargs)

    utilities, args, opts = load(), [1], pulumi.ResourceOptions()
    assert pick(args, opts) == pick(args, opts=opts) == pick(args=args, opts=opts) == (args, opts)
    assert pick(opts) == pick(args="an input named args", opts=opts) == (None, opts)
    assert pick(args_type=1, opts_type=2) == (None, None)


def test_lazy_import(load):
    utilities = load()
    module = utilities.lazy_import("acme.slow")
    assert not hasattr(sys.modules["acme"], "loaded")
    assert module.answer == 42
    module.answer = 43
    assert utilities.lazy_import("acme.slow") is sys.modules["acme.slow"]
    assert sys.modules["acme.slow"].answer == 43
    assert "answer" in dir(module)


def test_deprecated(load, monkeypatch):
    logged = []
    monkeypatch.setattr(pulumi, "warn", logged.append)
    decorate = load().deprecated("use len")

    def size(items):
        """Counts."""
        return len(items)

    wrapped = decorate(size)
    with pytest.warns(UserWarning, match="use len"):
        assert wrapped("ab") == 2
    assert logged == ["size is deprecated: use len"]
    assert (wrapped.__doc__, wrapped._pulumi_deprecated_callable) == ("Counts.", size)
    with pytest.raises(TypeError):
        decorate(3)


def test_calls_and_registration(tmp_path):
    resources = b"class Keg:\n    def __init__(self, name, opts): self.seen = [name, opts.urn]"
    run = run_program(
        """
        import sys
        from acme import _utilities
        from pulumi.runtime import rpc

        _utilities.register(
            '[{"pkg": "acme", "mod": "m", "fqn": "acme.m", "classes": {"acme:m:Keg": "Keg"}}]',
            '[{"pkg": "acme", "token": "pulumi:providers:acme", "fqn": "acme.m", "class": "Keg"}]',
        )
        module = rpc.get_resource_module("acme", "m", "1.2.0")
        result = {"imported early": "acme.m" in sys.modules, "version": str(module.version())}
        result["resource"] = module.construct("a", "acme:m:Keg", "urn1").seen
        package = rpc.get_resource_package("acme", "")
        result["provider"] = package.construct_provider("b", "pulumi:providers:acme", "urn2").seen
        try:
            module.construct("a", "acme:m:Cask", "urn")
        except ValueError as error:
            result["unknown"] = str(error)

        result["plain"] = _utilities.call_plain("acme:m:Keg/size", {})
        try:
            _utilities.call_plain("acme:m:Keg/code", {})
        except AssertionError as error:
            result["secret"] = str(error)

        def add(a, b=0, opts=None):
            return [a + b, opts]

        @_utilities.lift_output_func(add)
        def add_output(a, b=0, opts=None): ...

        result["lifted"] = add_output(pulumi.Output.from_input(1), b=2, opts="kept")
        """,
        write_tree(files(**STAMPED) | {"acme/m.py": resources}, tmp_path),
        results={
            "acme:m:Keg/size": {"litres": 30},
            "acme:m:Keg/code": {
                "code": {
                    pulumi.runtime.rpc._special_sig_key: pulumi.runtime.rpc._special_secret_sig,
                    "value": "x",
                }
            },
        },
    )
    assert run.result == {
        "imported early": False,
        "version": "1.2.3-rc.1",
        "resource": ["a", "urn1"],
        "provider": ["b", "urn2"],
        "unknown": "acme.m has no resource of type acme:m:Cask",
        "plain": {"litres": 30},
        "secret": "acme:m:Keg/code must return a plain value, but the provider returned a secret one",
        "lifted": [3, "kept"],
    }


@pytest.mark.parametrize(
    ("release", "extension", "key"),
    [("3.200", False, "parameterization"), (None, False, "parameterization"), (None, True, "extension")],
)
def test_a_parameterized_package_registers_once(tmp_path, release, extension, key):
    base = Parameterization("base", "0.1.0", "e30=", extension)
    tree = files(release, version="2.0.0", support_pack=True, parameterization=base, plugin_download_url="u")
    program = """
        from acme import _utilities
        for _ in range(2):
            _utilities.call_plain("acme:m:Keg/size", {}, package_ref=_utilities.get_package())
    """
    run = run_program(program, write_tree(tree, tmp_path))
    own = {"name": "acme", "version": "2.0.0", "value": "e30="}
    assert run.packages == [{"name": "base", "version": "0.1.0", "downloadUrl": "u", key: own}]
    assert [call["package_ref"] for call in run.calls] == ["mock-uuid"] * 2
