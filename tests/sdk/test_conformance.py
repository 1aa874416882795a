"""Real schemas against the wheels that were published from them."""

import pytest
from support.corpus import CORPUS, manifest, wheel
from support.providers import corpus_refs
from support.running import write_tree
from support.sdks import from_file

from sdkgen.sources.packages import load_package
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance
every_entry = pytest.mark.parametrize("entry", manifest(), ids=lambda entry: entry["wheel"])
FEATURES = sorted((CORPUS / "features").glob("*"))
REFS = CORPUS / "refs"
# What the feature schemas refer to, as published, so that annotations can resolve in the real thing.
PUBLISHED = {
    "aws": "pulumi-aws==7.38.0",
    "docker": "pulumi-docker==4.6.0",
    "kubernetes": "pulumi-kubernetes==4.21.0",
    "random": "pulumi-random==4.21.1",
    "tls": "pulumi-tls==5.1.1",
}


def refs_of(entry):
    return corpus_refs(entry["schema"])


def modules(tree):
    return {
        path for path in tree if path.endswith((".py", ".pyi")) and "/" in path and "/_utilities" not in path
    }


def test_the_corpus_is_here():
    assert (len(manifest()), len(FEATURES)) == (20, 49)


@every_entry
def test_matches_the_published_wheel(entry):
    schema = CORPUS / entry["schema"]
    sdk = from_file(schema, entry["dialect"], refs_of(entry), entry["version"], tool_name=entry["tool_name"])
    published = open_tree(wheel(entry["wheel"]))

    assert modules(sdk) == modules(published)
    plugin = f"{sdk.package_dir}/pulumi-plugin.json"
    assert [path for path in [plugin, *modules(sdk)] if sdk[path] != published[path]] == []


@pytest.fixture(scope="session")
def dependency(tmp_path_factory):
    """The SDK of a package that is referred to: the published one, or else ours."""
    folders = {}

    def folder_of(name):
        if name not in folders:
            if name in PUBLISHED:
                tree = open_tree(wheel(PUBLISHED[name]))
            else:
                tree = from_file(next(REFS.glob(f"{name}-*.json")))
            folders[name] = write_tree(tree, tmp_path_factory.mktemp(name))
        return folders[name]

    return folder_of


def assert_loads_quietly(schema, refs, version, run, dependency):
    externals = load_package(schema, refs)[0].externals
    seen = run(
        from_file(schema, refs=refs, version=version), path=[str(dependency(name)) for name in externals]
    )
    assert seen.warnings == []


@every_entry
def test_default_output_imports_with_every_annotation_resolving(entry, run, dependency):
    assert_loads_quietly(CORPUS / entry["schema"], refs_of(entry), entry["version"], run, dependency)


@pytest.mark.parametrize("schema", FEATURES, ids=lambda schema: schema.stem)
def test_feature_imports_with_every_annotation_resolving(schema, run, dependency):
    assert_loads_quietly(schema, [REFS], None, run, dependency)
