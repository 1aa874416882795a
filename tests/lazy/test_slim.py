"""`sdkgen slim`: what it keeps, what it says of the rest, and what it does to a folder."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import mill
from support.running import run_program, write_tree
from support.sdks import RESOLVE_EVERYTHING, from_parts, in_and_out
from support.tampering import as_wheel

import sdkgen
from sdkgen import SdkgenError
from sdkgen.cli import main
from sdkgen.sdk.model import open_sdk
from sdkgen.tree import open_tree

ALWAYS = {"", "_utilities", "provider", "_inputs", "config", "config.vars"}


@pytest.fixture(scope="module", params=[None, "3.185"])
def any_published(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return sdkgen.generate(mill.write_schema(folder), folder, wheel=True, dialect=request.param).path


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return sdkgen.generate(mill.write_schema(folder), folder, wheel=True).path


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    (tmp_path / ".git").mkdir()
    Path("__main__.py").write_text(mill.PROGRAM)


def modules(path="sdk"):
    return set(open_sdk(open_tree(path)).paths)


def command(*words):
    return CliRunner().invoke(main, ["slim", *map(str, words)], catch_exceptions=False)


@pytest.mark.parametrize("options", [{}, {"programs": ["."], "wheel": True}, {"programs": "."}])
def test_it_sends_the_same_and_audits_clean(any_published, options):
    result = sdkgen.slim(any_published, "sdk", **options)
    before, after = (run_program(mill.PROGRAM, path.absolute()) for path in (any_published, result.path))
    assert after == before and after.result == "3"
    audit = sdkgen.audit(result.path)
    assert [file.path for file in audit.findings] == []
    share = "part" if options else "all"
    assert any(f"{share} of the release pulumi_mill 1.2.0" in notice.value for notice in audit.notices)


def test_only_what_the_program_reaches_is_kept(published):
    sdkgen.slim(published, "sdk", programs=["."])
    grind = {"grind", "grind.stone", "grind._inputs", "grind._enums", "grind.outputs"}
    assert modules() == ALWAYS | grind | {"outputs"}
    sdk = open_sdk(open_tree("sdk"))
    assert sdk.module("grind.outputs").listed == ["Drive", "Gear", "Tooth"]
    assert sdk.module("grind._enums").listed == ["Grade"]
    resolve_kept = RESOLVE_EVERYTHING.replace("for name in [package, *(", "for name in kept or [*(")
    kept = [f"pulumi_mill.{name}".rstrip(".") for name in modules()]
    run_program(f"packages, kept = ['pulumi_mill'], {kept}\n{resolve_kept}", Path("sdk").absolute())


@pytest.mark.parametrize(
    "name",
    [
        "store",
        "store.deep",
        "grind.Sieve",
        "grind.get_flour",
        "grind.MeshArgs",
        "grind.outputs.Batch",
        "grind.Speed",
    ],
)
def test_any_selection_audits_clean(any_published, name):
    sdkgen.slim(any_published, "sdk", keep=[name])
    assert open_sdk(open_tree("sdk")).resolve(name)
    assert [file.path for file in sdkgen.audit("sdk").findings] == []


def test_a_type_that_refers_only_to_itself_still_resolves():
    schema = mill.schema()
    schema["types"]["mill:store:Shelf"]["properties"]["below"] = {"$ref": "#/types/mill:store:Shelf"}
    schema["types"]["mill:store:Bin"] = schema["types"]["mill:grind:Batch"]
    sdkgen.slim(write_tree(from_parts(**schema), Path("source")), "sdk", keep=["store.Silo"])
    source = "import pulumi_mill\nresult = pulumi_mill.store.Silo('s', shelf={'below': {'max_size': '1'}})"
    assert run_program(f"{source}.shelf.below.max_size", Path("sdk").absolute()).result == "1"


def test_no_kept_file_imports_enums_that_were_left_out():
    schema = mill.schema()
    schema["types"]["mill:grind:Batch"]["properties"]["lotName"] = {"type": "string", "default": ""}
    sdkgen.slim(write_tree(from_parts("latest", **schema), Path("source")), "sdk", keep=["grind.get_flour"])
    assert "grind._enums" not in modules()
    run_program("from pulumi_mill.grind.outputs import Batch", Path("sdk").absolute())


def test_the_documented_members_of_an_outputs_union_are_kept():
    schema = mill.schema()
    members = [{"$ref": f"#/types/mill:grind:{name}"} for name in ("Mesh", "Tooth")]
    schema["types"]["mill:grind:Batch"]["properties"]["madeBy"] = {"oneOf": members, "description": "Who."}
    sdkgen.slim(write_tree(from_parts("latest", **schema), Path("source")), "sdk", keep=["grind.get_flour"])
    assert open_sdk(open_tree("sdk")).module("grind.outputs").listed == ["Batch", "Mesh", "Tooth"]
    assert sdkgen.audit("sdk").clean


def test_using_what_was_left_out_names_it_and_the_command(published):
    sdkgen.slim(published, "sdk", programs=["."])
    uses = {
        "mill.store": "store",
        "import pulumi_mill.store.deep": "store",
        "from pulumi_mill import Tower": "Tower",
        "mill.grind.Sieve": "grind.Sieve",
        "mill.grind.MeshArgs": "grind.MeshArgs",
        "mill.grind.outputs.Mesh": "grind.outputs.Mesh",
        "from pulumi_mill.grind.sieve import Sieve": "grind.sieve",
        "rpc.get_resource_module('mill', 'grind', '').construct('a', 'mill:grind:Sieve', '')": "grind.Sieve",
    }
    source = f"""
        import pulumi_mill as mill
        from pulumi.runtime import rpc
        from pulumi_mill.grind import *

        assert not hasattr(mill.grind, "Nothing") and "Sieve" not in dir(mill.grind)
        result = []
        for use in {list(uses)}:
            try:
                exec(use)
            except ImportError as error:
                result.append(str(error))
        """
    errors = run_program(source, Path("sdk").absolute()).result
    for error, name in zip(errors, uses.values(), strict=True):
        assert error.startswith(f"pulumi_mill.{name} was left out")
        assert error.endswith(f"sdkgen slim {published} -o sdk --for . --keep {name}")
    sdkgen.slim(published, "sdk", programs=["."], keep=set(uses.values()))
    imports = "\n".join(use for use in uses if not use.startswith("rpc."))
    run_program(f"import pulumi_mill as mill\n{imports}", Path("sdk").absolute())


def test_more_is_kept_where_the_analysis_loses_track(published):
    Path("__main__.py").write_text("import sys, pulumi_mill as mill\ngetattr(mill.store, sys.argv[1])('x')\n")
    result = command(published, "-o", "sdk", "--for", ".")
    assert "keeps all of pulumi_mill.store" in result.stdout and "__main__.py:2" in result.stdout
    assert "store.deep.cellar" in modules() and "grind" not in modules()
    assert "\n  ./sdk\n" in result.stdout and 'pulumi-mill = { path = "./sdk" }' in result.stdout


def test_what_installed_packages_need_is_kept(published):
    site = Path(".venv/lib/python3.12/site-packages")
    Path(".venv").mkdir()
    Path(".venv/pyvenv.cfg").touch()
    sieve = {"$ref": "/mill/v1.2.0/schema.json#/resources/mill:grind:Sieve"}
    bakery = {
        "name": "bakery",
        "version": "1.0.0",
        "resources": {"bakery:index:Oven": in_and_out(sieve=sieve)},
    }
    Path("bakery.json").write_text(json.dumps(bakery))
    wheel = sdkgen.generate("bakery.json", "dist", wheel=True, refs=[mill.write_schema(Path())]).path
    write_tree(open_tree(wheel), site)
    library = {
        "farm/__init__.py": b"from pulumi_mill import store\ndef silo():\n    return store.Silo('s')\n",
        "farm-1.0.dist-info/METADATA": b"Name: farm\nVersion: 1.0\nRequires-Dist: Pulumi.Mill>=1\n",
        "farm-1.0.dist-info/RECORD": b"farm/__init__.py,,\n",
    }
    write_tree(library, site)
    Path("__main__.py").write_text("import farm, pulumi_bakery, pulumi_other\n")
    result = sdkgen.slim(published, "sdk", programs=["."])
    assert {"grind.sieve", "store.silo"} <= modules() and not {"grind.stone", "store.deep"} & modules()
    assert sorted(reason.kept for reason in result.reasons) == ["what farm uses", "what pulumi_bakery uses"]
    assert [warning.message.split()[4] for warning in result.warnings] == ["pulumi_other,"]
    source = "import farm, pulumi_bakery\nfarm.silo()\npulumi_bakery.Oven('o')"
    assert len(run_program(source, Path("sdk").absolute(), site.absolute()).resources) == 2


def test_handwritten_modules_and_the_licence_come_along():
    overlay = b"def sieve(name):\n    from .grind import Sieve\n    return Sieve(name)\n"
    source = write_tree(from_parts(overlays={"welcome.py": overlay}, **mill.schema()), Path("source"))
    (source / "LICENSE").write_text("Terms.\n")
    sdkgen.slim(source, "sdk", keep=["mill:index:Tower"])
    assert Path("sdk/pulumi_mill/welcome.py").read_bytes() == overlay
    assert Path("sdk/LICENSE").read_text() == "Terms.\n"
    assert run_program("import pulumi_mill\npulumi_mill.sieve('s')", Path("sdk").absolute()).inputs("s") == {}
    declared = tomllib.loads(Path("sdk/pyproject.toml").read_text())["project"]
    assert (declared["name"], declared["version"], declared["license"]) == (
        "pulumi_mill",
        "1.2.0",
        "Apache-2.0",
    )
    assert any(line.startswith("pulumi>=") for line in declared["dependencies"])
    wheel = open_tree(sdkgen.slim(source, "dist", wheel=True).path)
    assert wheel["pulumi_mill-1.2.0.dist-info/licenses/LICENSE"] == b"Terms.\n"
    assert b"\nRequires-Dist: pulumi>=" in wheel["pulumi_mill-1.2.0.dist-info/METADATA"]


@pytest.mark.parametrize("wheel", ["true", "false"])
def test_check_fails_when_the_program_needs_more(published, wheel):
    settings = f"[slim]\nsdk = '{published}'\noutput = 'sdk'\nfor = '.'\nkeep = ['Tower']\nwheel = {wheel}\n"
    Path("sdkgen.toml").write_text(settings)
    with pytest.raises(SdkgenError, match="no slim SDK to check"):
        sdkgen.slim(config="sdkgen.toml", check=True)
    assert command().exit_code == 0 and command("--check").exit_code == 0
    Path("more.py").write_text("from pulumi_mill.grind import Sieve\n")
    result = command("--check")
    assert result.exit_code == 1 and "pulumi_mill.grind.sieve\n" in result.stdout
    assert result.stdout.endswith("run: sdkgen slim\n")
    assert command().exit_code == 0
    Path("more.py").unlink()
    assert command("--check").exit_code == 0


def test_check_fails_for_another_release(published):
    sdkgen.slim(published, "sdk")
    newer = sdkgen.generate(mill.write_schema(Path()), "dist", wheel=True, version="1.3.0").path
    assert sdkgen.slim(published, "sdk", check=True).ok
    assert sdkgen.slim(newer, "sdk", check=True).other_release == "pulumi_mill 1.2.0"


def test_a_folder_follows_the_selection_and_loses_nothing(published):
    fresh = dict(open_tree(sdkgen.slim(published, "sdk", keep=["Tower"]).path))
    sdkgen.slim(published, "sdk")
    sdkgen.slim(published, "sdk", keep=["Tower"])
    assert dict(open_tree("sdk")) == fresh

    edited, own = Path("sdk/pulumi_mill/store.py"), Path("sdk/pulumi_mill/tower.py")
    edited.write_text("mine = 1\n")
    own.write_text("mine = 2\n")
    with pytest.raises(SdkgenError, match=r"has edited, pulumi_mill/tower\.py"):
        sdkgen.slim(published, "sdk")
    assert not Path("sdk/pulumi_mill/grind").exists()
    result = sdkgen.slim(published, "sdk", force=True)
    assert Path("sdk", result.changes.backups["pulumi_mill/tower.py"]).read_text() == "mine = 2\n"
    assert edited.read_text() == "mine = 1\n" and "store.py" in result.warnings[0].message


def test_bad_input_is_refused(published):
    Path("pyproject.toml").write_text("[project]\nname = 'mine'\n")
    source = sdkgen.generate(mill.write_schema(Path()), "source").path
    part = sdkgen.slim(published, "part", keep=["Tower"]).path
    for message, arguments, options in [
        ("did not write, or someone has edited, pyproject.toml", (published, "."), {}),
        ("did you mean 'Sieve'", (published, "sdk"), {"keep": ["grind.Seive"]}),
        ("no such file", (published, "sdk"), {"programs": ["nowhere"]}),
        ("only part of a release", (part, "sdk"), {}),
        ("name and version", (source / "pulumi_mill", "sdk"), {}),
        ("would replace a file of the input", (source, source), {"force": True}),
        ("would replace the input", (published, published.parent), {"wheel": True, "force": True}),
    ]:
        with pytest.raises(SdkgenError, match=message):
            sdkgen.slim(*arguments, **options)
    assert not Path("sdk").exists()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("store.py", b"\nraise ", b"\nimport os\nraise "),
        ("grind/stone.py", b"import pulumi\n", b"import pulumi\nimport os\n"),
        ("__init__.py", b'"fqn": "pulumi_mill.store"', b'"fqn": "os"'),
        ("__init__.py", b'Sieve": "Sieve"', b'Sieve": "Stone"'),
    ],
)
def test_an_edit_to_a_slim_sdk_is_singled_out(published, path, old, new):
    files = dict(open_tree(sdkgen.slim(published, "sdk", programs=["."], wheel=True).path))
    path = f"pulumi_mill/{path}"
    assert old in files[path]
    audit = sdkgen.audit(as_wheel({**files, path: files[path].replace(old, new)}))
    assert [file.path for file in audit.findings] == [path]
