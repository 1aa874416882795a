"""`audit --schema` holds the values outside the modules to the schema too."""

import json
from hashlib import sha256

import pytest
from packaging.specifiers import SpecifierSet
from support.archives import wheel_files, write_sdist
from support.sdks import STRING, from_file, in_and_out
from support.tampering import as_wheel

import sdkgen
from sdkgen.distribution.metadata import read_distribution
from sdkgen.distribution.versions import is_within
from sdkgen.sdk import utilities
from sdkgen.tree import MemoryTree

PLUGIN, UTILITIES = "pulumi_acme/pulumi-plugin.json", "pulumi_acme/_utilities.py"
METADATA = "pulumi_acme-1.0.0.dist-info/METADATA"
URL, OTHER_URL = "https://plugins.test", "https://other.test"
PARAMETERIZED = {
    "parameterization": {"baseProvider": {"name": "base", "version": "2.0.0"}, "parameter": "YQ=="}
}
REQUIRES = {"language": {"python": {"requires": {"pulumi-tls": ">=5.1,<6"}, "respectSchemaVersion": True}}}


@pytest.fixture
def build(tmp_path):
    """Writes a schema, and gives the files of its wheel."""

    def build(release=None, **parts):
        resources = {"acme:index:Pot": in_and_out(name=STRING)}
        schema = tmp_path / "schema.json"
        schema.write_text(json.dumps({"name": "acme", "version": "1.0.0", "resources": resources, **parts}))
        sdk = from_file(schema, release)
        files = wheel_files({path: sdk[path] for path in sdk if "/" in path}, "1.0.0", "pulumi_acme")
        for line in read_distribution(sdk).requirements:
            files[METADATA] += f"Requires-Dist: {line}\n".encode()
        return files

    return build


@pytest.fixture
def findings(tmp_path):
    def findings(sdk, schema=tmp_path / "schema.json"):
        audit = sdkgen.audit(as_wheel(sdk) if isinstance(sdk, dict) else sdk, schema=schema)
        return {file.path: "; ".join(file.reasons) for file in audit.findings}

    return findings


@pytest.fixture
def as_upstreams(monkeypatch):
    """Upstream's `_utilities.py` is known by its digests, so a stand-in is given some."""

    def as_upstreams(files, url=None, **registration):
        tail = f"():\n\treturn {json.dumps(url) if url else None}\n"
        tail += "".join(f'\t\t{key}="{value}",\n' for key, value in registration.items())
        header = utilities.HEADER.match(files[UTILITIES])[0]
        source = header + b"pass\ndef get_plugin_download_url" + tail.encode()
        monkeypatch.setitem(utilities._BODIES, sha256(b"pass").hexdigest(), utilities.Revision(249, 262))
        monkeypatch.setattr(utilities, "_TAILS", {utilities.digests(source)[1]})
        return files | {UTILITIES: source}

    return as_upstreams


def with_plugin(files, **changes):
    plugin = json.loads(files[PLUGIN]) | changes
    return files | {PLUGIN: json.dumps({key: value for key, value in plugin.items() if value}).encode()}


@pytest.mark.parametrize("release", [None, "sdkgen-0.1.0", "3.150", "3.250"])
@pytest.mark.parametrize("parts", [{}, {"pluginDownloadURL": URL}, PARAMETERIZED, REQUIRES])
def test_what_the_schema_generates_is_clean(build, findings, release, parts):
    files = build(release, **parts)
    assert findings(files) == {}
    assert findings(with_plugin(files)) == {}


@pytest.mark.parametrize(
    ("declared", "found", "reason"),
    [
        ("", OTHER_URL, f"has `{OTHER_URL}` as its download URL, and the schema none"),
        (URL, OTHER_URL, f"has `{OTHER_URL}` as its download URL, and the schema `{URL}`"),
        (URL, "", f"has none as its download URL, and the schema `{URL}`"),
    ],
)
def test_another_download_url_in_either_place(build, findings, as_upstreams, declared, found, reason):
    files = build("3.250", pluginDownloadURL=declared)
    assert findings(with_plugin(files, server=found)) == {PLUGIN: reason}
    assert findings(as_upstreams(files, declared)) == {}
    assert findings(as_upstreams(files, found)) == {UTILITIES: reason}


def test_a_download_url_in_both_of_sdkgens_own_files(build, findings):
    files = build(pluginDownloadURL=URL)
    build()
    assert findings(files).keys() == {PLUGIN, UTILITIES}
    assert findings(files, schema=None) == {}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"name": "evil"}, "`evil` as its base provider"),
        ({"version": "2.0.1"}, "`2.0.1` as its base provider's version"),
        (
            {"parameterization": {"name": "acme", "version": "1.0.0", "value": "Yg=="}},
            "`Yg==` as its parameter",
        ),
        ({"parameterization": {"name": "acme", "version": "0.9.0", "value": "YQ=="}}, "version `0.9.0`"),
        ({"parameterization": None, "name": "acme", "version": "1.0.0"}, "none as its base provider"),
        ({"extensionParameterization": {"name": "other"}}, "`extension` as its kind"),
        ({"resource": False}, "none as its kind of plugin"),
    ],
)
def test_another_parameterization(build, findings, changes, named):
    [(path, reasons)] = findings(with_plugin(build(**PARAMETERIZED), **changes)).items()
    assert (path, named in reasons) == (PLUGIN, True)


def test_a_base_provider_that_the_schema_lacks(build, findings):
    files = with_plugin(build(), name="evil", parameterization={"name": "acme", "value": "YQ=="})
    assert "has `evil` as its base provider, and the schema none" in findings(files)[PLUGIN]


@pytest.mark.parametrize(
    "key", ["base_provider_name", "base_provider_version", "package_name", "base64_parameter"]
)
def test_another_registration_in_upstreams_utilities(build, findings, as_upstreams, key):
    files = build("3.250", **PARAMETERIZED)
    sound = {"base_provider_name": "base", "base_provider_version": "2.0.0"}
    sound |= {"package_name": "acme", "base64_parameter": "YQ=="}
    assert findings(as_upstreams(files, **sound)) == {}
    assert findings(as_upstreams(files, **sound | {key: "evil"})).keys() == {UTILITIES}
    assert findings(as_upstreams(files)).keys() == {UTILITIES}


@pytest.mark.parametrize("version", ["", "0.1.0"])
def test_a_build_may_stamp_only_its_own_version(build, findings, version):
    files = build(version=version)
    assert findings(with_plugin(files, version="1.0.0")) == {}
    assert findings(with_plugin(files, version="0.9.0")) == {
        PLUGIN: "asks for version `0.9.0`, and the distribution is `1.0.0`"
    }


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("Pulumi_TLS (<6,>=5.1)", True),
        ("pulumi-tls>=5.3,<6", True),
        ("evil", False),
        ("evil; extra == 'fast'", False),
        ("pulumi-tls", False),
        ("pulumi-tls>=5.0,<6", False),
        ("pulumi-tls[more]>=5.1,<6", False),
        ("pulumi-tls @ https://other.test/a.whl", False),
        ("pulumi==2.0.0", False),
        ("not a requirement", False),
    ],
)
def test_a_requirement(build, findings, line, passes):
    files = build(**REQUIRES)
    files[METADATA] += f"Requires-Dist: {line}\n".encode()
    expected = {} if passes else {METADATA: f"requires `{line}`, which the schema does not yield"}
    assert findings(files) == expected


@pytest.mark.parametrize(
    ("inner", "outer", "within"),
    [
        ("==1.5", ">=1,<2", True),
        ("~=1.5", ">=1,<2", True),
        (">1", ">=1", True),
        (">=1", ">1", False),
        (">=1", ">=1,<2", False),
        (">=1.5,<1.9", "~=1.5.0", False),
        (">=1,<2", ">=1,!=1.4.2", False),
        ("==1.0a1", ">=1", False),
        ("===anything", ">=1", False),
    ],
)
def test_one_range_within_another(inner, outer, within):
    assert is_within(SpecifierSet(inner), SpecifierSet(outer)) == within


def test_an_entry_point(build, findings):
    path = METADATA.replace("METADATA", "entry_points.txt")
    assert findings(build() | {path: b"[pytest11]\nhook = pulumi_acme\n"}).keys() == {path}


@pytest.mark.parametrize("release", [None, "3.250"])
@pytest.mark.parametrize("path", [PLUGIN, "pulumi_acme/py.typed"])
def test_missing_package_data_with_a_schema_and_without(build, findings, release, path):
    files = build(release)
    del files[path]
    assert findings(files) == findings(files, schema=None) == {path: "is missing"}
    assert findings(MemoryTree({name: files[name] for name in files if "-info/" not in name})).keys() == {
        path
    }


def test_an_sdist_without_its_build(build, findings, tmp_path):
    build()
    files = dict(from_file(tmp_path / "schema.json"))
    assert findings(write_sdist(tmp_path, files, "1.0.0")) == {}
    del files["setup.py"]
    assert findings(write_sdist(tmp_path, files, "1.0.0")) == {"setup.py": "is missing"}


@pytest.mark.parametrize("version", ["2.0.0", "2.1.0-alpha.3"])
@pytest.mark.parametrize("parts", [{}, REQUIRES, PARAMETERIZED])
def test_a_wheel_that_was_given_another_version_than_the_schemas(build, findings, tmp_path, parts, version):
    build(**parts)
    sdkgen.generate(tmp_path / "schema.json", tmp_path / "dist", wheel=True, version=version)
    assert findings(next((tmp_path / "dist").glob("*.whl"))) == {}
