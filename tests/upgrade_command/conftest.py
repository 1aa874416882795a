"""Three releases of one SDK in a folder that pip's configuration names, and an empty project."""

import json
import os

import pytest

import sdkgen

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def ref(name):
    return {"$ref": f"#/types/acme:index:{name}"}


def listed(item):
    return {"type": "array", "items": item}


def resource(**inputs):
    return {"inputProperties": inputs, "properties": inputs}


def schema(version):
    if version < "2":
        settings = {"assumeRole": ref("Role"), "hosts": listed(TEXT), "zone": TEXT, "legacy": TEXT}
        settings |= {"retries": TEXT, "proxy": ref("Proxy"), "endpoints": listed(ref("Endpoint"))}
        types = {"Proxy": {"url": TEXT, "portNumber": NUMBER}, "Disk": {"kind": TEXT | {"default": "hdd"}}}
        resources = {"Crate": resource(weight=NUMBER), "Tin": resource(lid=TEXT)}
        size = {"default": 1}
    else:
        settings = {
            "assumeRoles": listed(ref("Role")),
            "hosts": TEXT,
            "zone": listed(TEXT),
            "retries": NUMBER,
        }
        settings |= {"proxy": ref("Proxy"), "endpoints": ref("Endpoint")}
        types = {
            "Proxy": {"url": TEXT, "portNumbers": listed(NUMBER)},
            "Disk": {"kind": TEXT | {"default": "ssd"}},
        }
        resources = {"Can": resource(lid=TEXT) | {"aliases": [{"type": "acme:index:Tin"}]}}
        size = {"default": 2}
    settings["region"] = TEXT | ({"deprecationMessage": "Use zone."} if version > "2" else {})
    types |= {"Role": {"arn": TEXT, "token": TEXT}, "Endpoint": {"url": TEXT}}
    resources["Box"] = resource(size=NUMBER | size, disks=listed(ref("Disk")), label=TEXT)
    return {
        "name": "acme",
        "version": version,
        "config": {"variables": settings},
        "provider": {"inputProperties": settings},
        "resources": {f"acme:index:{name}": each for name, each in resources.items()},
        "types": {
            f"acme:index:{name}": {"type": "object", "properties": each} for name, each in types.items()
        },
    }


@pytest.fixture(scope="package")
def releases(tmp_path_factory):
    """Holds `VERSION.json`, the project `VERSION`, and the wheels in `wheels`."""
    folder = tmp_path_factory.mktemp("releases")
    (folder / "wheels").mkdir()
    for version in ("1.0.0", "1.5.0", "2.0.0"):
        (file := folder / f"{version}.json").write_text(json.dumps(schema(version)))
        sdkgen.generate(file, folder / version, jobs=1)
        sdkgen.generate(file, folder / f"dist-{version}", wheel=True, jobs=1)
        for wheel in (folder / f"dist-{version}").glob("*.whl"):
            wheel.rename(folder / "wheels" / wheel.name)
    return folder


@pytest.fixture
def project(releases, tmp_path, monkeypatch):
    for variable in [name for name in os.environ if name.startswith(("PIP_", "VIRTUAL_ENV", "GITHUB_"))]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(releases / "wheels"))
    monkeypatch.setenv("SDKGEN_CACHE_DIR", str(tmp_path / "cache"))
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    (folder / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
    (folder / "__main__.py").write_text("import json\nimport pulumi\nimport pulumi_acme\n")
    return folder


@pytest.fixture
def sides(releases):
    return {"old": releases / "1.0.0", "new": releases / "2.0.0"}
