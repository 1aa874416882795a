"""The project declares what the SDK needs, and today's tools take it without complaint."""

import ast
import email
import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from support.archives import write_folder
from support.sdks import STRING, in_and_out, object_of

import sdkgen

PYPROJECT = {"pyproject": {"enabled": True}}
STAMPED = {"respectSchemaVersion": True}


def generate(folder, python=None, options=None, **schema):
    folder.mkdir(exist_ok=True)
    document = {"name": "acme", "version": "1.0.0", "language": {"python": python or {}}, **schema}
    (folder / "schema.json").write_text(json.dumps(document))
    return sdkgen.generate(folder / "schema.json", folder / "sdk", **options or {})


def declared(generated):
    return tomllib.loads((generated.path / "pyproject.toml").read_text())["project"]


def messages(generated):
    return [warning.message for warning in generated.warnings]


def imported_by(package):
    trees = (ast.parse(file.read_bytes()) for file in package.rglob("*.py"))
    names = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {package.name}


def other(name, token):
    return {"$ref": f"/{name}/v2.1.0/schema.json#/types/{name}:index:{token}"}


@pytest.fixture
def referring(tmp_path):
    """Uses `near`, which uses `far`. Only a type that nothing uses names `idle`."""
    others = {
        "near": ({"Box": object_of(lid=other("far", "Lid"))}, STAMPED | {"packageName": "nearby"}),
        "far": ({"Lid": object_of(colour=STRING)}, {}),
        "idle": ({"Peg": object_of(colour=STRING)}, STAMPED),
    }
    for name, (types, python) in others.items():
        types = {f"{name}:index:{token}": spec for token, spec in types.items()}
        document = {"name": name, "version": "2.1.0", "types": types, "language": {"python": python}}
        write_folder(tmp_path / "refs", {f"{name}.json": json.dumps(document)})

    def generate_it(python=None, dialect=None, **schema):
        schema["resources"] = {"acme:index:Kit": in_and_out(box=other("near", "Box"))}
        schema["types"] = {"acme:index:Unused": object_of(peg=other("idle", "Peg"))}
        return generate(tmp_path, python, {"refs": [tmp_path / "refs"], "dialect": dialect}, **schema)

    return generate_it


@pytest.mark.parametrize("python", [{}, {"inputTypes": "classes"}])
def test_it_requires_exactly_what_the_code_imports(referring, python):
    generated = referring(python)
    lines = declared(generated)["dependencies"]
    names = {Requirement(line).name.replace("-", "_") for line in lines}
    assert names == imported_by(generated.path / "pulumi_acme")
    assert {"nearby>=2.1.0", "pulumi_far"} <= set(lines)  # `far` may be installed as 0.0.0
    assert "pyproject.toml" not in [file.path for file in sdkgen.audit(generated.path).findings]


def test_the_schema_accounts_for_those_requirements(referring, tmp_path):
    referring()
    schema, refs = tmp_path / "schema.json", [tmp_path / "refs"]
    wheel = sdkgen.generate(schema, tmp_path, wheel=True, refs=refs).path
    assert ("Requires-Dist", "nearby>=2.1.0") in metadata(wheel)[2]
    assert sdkgen.audit(wheel, schema=schema, refs=refs).findings == []
    assert sdkgen.check(schema, wheel, refs=refs).ok


@pytest.mark.parametrize(
    ("python", "schema", "line"),
    [
        ({"requires": {"NearBy": ">=2.0,<3"}}, {}, "NearBy>=2.0,<3"),
        ({}, {"dependencies": [{"name": "near", "version": "2.0.5"}]}, "nearby>=2.0.5"),
    ],
)
def test_the_schemas_own_requirement_wins(referring, python, schema, line):
    lines = declared(referring(python, **schema))["dependencies"]
    assert [each for each in lines if "near" in each.lower()] == [line]


def test_a_dialect_warns_once_of_each_kind(referring):
    def kinds(generated):
        return [text.split(" ", 2)[2] for text in messages(generated) if text.startswith("dialect ")]

    assert kinds(referring(dialect="latest")) == [
        "does not require pulumi_far, nearby, which the code imports",
        "allows Python >=3.9, though its pulumi needs 3.10 or later",
        "writes no pyproject.toml, which `uv add` needs",
    ]
    python = PYPROJECT | {"requires": {"nearby": "", "pulumi-far": ""}}
    assert kinds(referring(python, "3.200", license="MIT")) == [
        "writes the licence as a table, which setuptools has deprecated"
    ]


@pytest.mark.parametrize(
    ("own", "written"),
    [
        ("", ">=3.10"),
        (">=3.8", ">=3.10"),
        (">3.9,<4", ">=3.10,<4"),
        ("~=3.9", ">=3.10,~=3.9"),
        (">=3.12", ">=3.12"),
    ],
)
def test_the_python_is_one_that_pulumi_installs_on(own, written, tmp_path):
    assert declared(generate(tmp_path, {"pythonRequires": own}))["requires-python"] == written


def test_a_python_that_cannot_work_is_refused(tmp_path):
    with pytest.raises(sdkgen.SdkgenError, match="needs Python 3.10 or later, which '<3.10' rules out"):
        generate(tmp_path, {"pythonRequires": "<3.10"})


@pytest.mark.parametrize(
    ("text", "expression", "warns"),
    [
        ("apache-2.0", "Apache-2.0", False),
        ("( MIT or MPL-2.0 )", "(MIT OR MPL-2.0)", False),
        ("LicenseRef-Ours", "LicenseRef-Ours", False),
        ("Apache License, 2.0\nand so on", "LicenseRef-Apache-License-2.0", True),
        ("专有", None, True),
    ],
)
def test_the_licence_is_an_spdx_expression(text, expression, warns, tmp_path):
    generated = generate(tmp_path, license=text)
    assert (declared(generated).get("license"), bool(generated.warnings)) == (expression, warns)
    assert sdkgen.audit(generated.path).findings == []


def metadata(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (path,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        message = email.message_from_bytes(archive.read(path))
        fields = [
            (name, value) for name, value in message.items() if name not in ("Dynamic", "Metadata-Version")
        ]
        return wheel.name, sorted(archive.namelist()), fields, message.get_payload()


@pytest.mark.parametrize("python", [{}, PYPROJECT], ids=["setup.py", "pyproject.toml"])
def test_it_builds_without_a_warning_what_wheel_writes(python, tmp_path):
    overlay = write_folder(tmp_path / "overlay", {"data/table.json": "{}"})
    schema = {
        "version": "1.0.0-rc1+Dirty",
        "description": "Kits.",
        "keywords": ["flat pack", "kit"],
        "license": "Ours alone",
        "homepage": "https://example.com",
        "repository": "git@example.com:acme.git",
        "config": {"variables": {"region": STRING}},
    }
    project = generate(tmp_path, python | STAMPED, {"overlay": overlay}, **schema)
    assert messages(project)[1] == "'git@example.com:acme.git' is no URL, so the project leaves it out"
    build = subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "built", project.path],
        capture_output=True,
        text=True,
        env={name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"},
    )
    assert build.returncode == 0, build.stderr
    log = (build.stdout + build.stderr).replace(str(tmp_path), "").lower()
    log = log.replace("warning: sdist: standard file not found", "")  # a build supplies the README
    assert [line for line in log.splitlines() if "warning" in line or "deprecat" in line] == []
    (built,) = (tmp_path / "built").glob("*.whl")
    direct = sdkgen.generate(tmp_path / "schema.json", tmp_path / "direct", wheel=True, overlay=overlay).path
    assert metadata(direct) == metadata(built)


@pytest.mark.parametrize("python", [{}, PYPROJECT], ids=["setup.py", "pyproject.toml"])
def test_what_setuptools_builds_audits_clean(python, tmp_path):
    project = generate(
        tmp_path, python, license="MIT", keywords=["flat pack"], homepage="https://example.com"
    ).path
    subprocess.run([sys.executable, "-m", "build", "-nq", "-o", tmp_path / "built", project], check=True)
    audits = [sdkgen.audit(built) for built in (tmp_path / "built").iterdir()]
    assert [audit.findings for audit in audits] == [[], []]


@pytest.mark.conformance
@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")
@pytest.mark.parametrize("python", [{}, PYPROJECT], ids=["setup.py", "pyproject.toml"])
def test_uv_adds_it(python, tmp_path):
    generate(tmp_path, python, license="MIT", resources={"acme:index:Kit": {}})
    program = "import pulumi_acme; print(pulumi_acme.Kit.__name__, pulumi_acme._utilities.get_version())"
    for command in (
        ["init", "--bare", "--name", "program"],
        ["add", "./sdk"],
        ["run", "python", "-c", program],
    ):
        uv = subprocess.run(["uv", *command], cwd=tmp_path, capture_output=True, text=True)
        assert uv.returncode == 0, uv.stderr
    assert uv.stdout == "Kit 1.0.0\n"
