"""Published SDKs have the same names, signatures and annotations in the lazy layout.

Every module is read back. Of a large SDK only a sample is imported, unless SDKGEN_EVERY_NAME is set.
"""

import json
import os
import subprocess
import sys
from random import Random

import pytest
from support import corpus, mill
from support.running import run_program, write_tree

import sdkgen
from sdkgen.sdk.model import open_sdk
from sdkgen.sdk.plain_view import plain_view
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance

LARGE = [
    "pulumi-aws==7.51.1",
    "pulumi-gcp==10.2.0",
    "pulumi-cloudflare==6.23.1",
    "pulumi-azure-native==3.0.0",
    "pulumi-kubernetes==4.31.0",
]
OLD = ["pulumi-random==4.2.0", "pulumi-tls==4.0.0", "pulumi-command==0.10.0", "pulumi-docker==4.4.3"]
CORPUS = [entry["wheel"] for entry in corpus.manifest()]
# The SDKs that others import.
BASES = {
    "pulumi-awsx": ["pulumi-aws==7.51.1", "pulumi-docker==4.4.3", "pulumi-docker-build==0.0.22"],
    "pulumi-eks": ["pulumi-aws==7.51.1", "pulumi-kubernetes==4.31.0"],
    "pulumi-kubernetes-cert-manager": ["pulumi-kubernetes==4.31.0"],
}
IMPORTED_BYTES, DESCRIBED_BYTES = 2_000_000, 700_000
# Old SDKs ask this for their version, and setuptools no longer has it.
PKG_RESOURCES = """
import importlib.metadata, sys, types
sys.modules["pkg_resources"] = stand_in = types.ModuleType("pkg_resources")
stand_in.require = lambda name: [importlib.metadata.distribution(name)]
"""
ALONE = """
import importlib, os, sys, pulumi
for module, name in (line.split(":") for line in sys.argv[1:]):
    if not os.fork():
        getattr(importlib.import_module(module), name)
        os._exit(0)
    assert os.wait()[1] == 0, (module, name)
"""


@pytest.fixture(scope="module")
def lazy_wheel(tmp_path_factory):
    made = {}

    def make(requirement):
        if requirement not in made:
            made[requirement] = sdkgen.slim(
                corpus.wheel(requirement), tmp_path_factory.mktemp("lazy"), wheel=True
            )
        return made[requirement].path

    return make


def surveyed(tree):
    """The modules of some whole packages, and one in how many of their names CI has time to describe."""
    packages = {}
    for name in mill.module_names(tree):
        path = name.replace(".", "/") + ".py"
        packages.setdefault(name.rpartition(".")[0] if path in tree else name, {})[name] = path
    if os.environ.get("SDKGEN_EVERY_NAME"):
        return mill.module_names(tree), 1
    names, size = [], 0
    for modules in Random(0).sample(list(packages.values()), len(packages)):
        if size < IMPORTED_BYTES:
            names += modules
            size += sum(tree.size_hint(path) for path in modules.values() if path in tree)
    return sorted(names), size // DESCRIBED_BYTES + 1


@pytest.mark.parametrize("requirement", [*CORPUS, *OLD, *LARGE])
def test_each_public_name_is_the_same(requirement, lazy_wheel, tmp_path):
    published, lazy = corpus.wheel(requirement), lazy_wheel(requirement)
    tree, view = open_tree(published), plain_view(open_tree(lazy))
    assert [path for path in tree if path.endswith(".py") and "/" in path and view[path] != tree[path]] == []
    if tree.kind == "sdist":
        published = write_tree({path: tree.get(path) or view[path] for path in view}, tmp_path)

    modules, one_in = surveyed(tree)
    source = f"{PKG_RESOURCES}\nmodules, one_in = {modules}, {one_in}\n{mill.SURVEY}"
    bases = [lazy_wheel(base) for base in BASES.get(requirement.partition("==")[0], [])]
    before, after = (json.loads(run_program(source, sdk, *bases).result) for sdk in (published, lazy))
    assert len(before) > len(modules)
    assert sorted(before.items() ^ after.items()) == []

    names = sorted(name for name in before if not name.endswith(":*"))
    path = f"import sys; sys.path[:0] = {[str(each) for each in (lazy, *bases)]}"
    subprocess.run(
        [sys.executable, "-c", path + PKG_RESOURCES + ALONE, *Random(0).sample(names, 6)], check=True
    )


@pytest.mark.parametrize("requirement", LARGE)
def test_a_selection_works_and_is_accounted_for(requirement, tmp_path):
    published = corpus.wheel(requirement)
    paths = open_sdk(open_tree(published)).paths
    modules = [
        name for name in sorted(paths) if not paths[name].endswith(("__init__.py", "puts.py", "_enums.py"))
    ]
    slim = sdkgen.slim(published, tmp_path, keep=Random(0).sample(modules, 8), wheel=True).path
    assert [file.path for file in sdkgen.audit(slim).findings if file.status == "modified"] == []
    kept = mill.module_names(plain_view(open_tree(slim)))
    survey = json.loads(run_program(f"modules = {kept}\n{mill.SURVEY}", slim).result)
    assert len(survey) > len(kept) and not [
        name for name, found in survey.items() if "unresolved" in str(found)
    ]
