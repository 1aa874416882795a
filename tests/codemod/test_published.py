"""The codemod on real code."""

import sysconfig
import warnings
from pathlib import Path

import pytest
from support import corpus
from support.providers import corpus_refs
from support.sdks import options

from sdkgen import SdkgenError
from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codemod import CannotRewrite, rewrite_source
from sdkgen.codemod.whole import rewrite_module
from sdkgen.sources.packages import load_package
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance
SCHEMAS = sorted([*corpus.CORPUS.glob("schemas/*"), *corpus.CORPUS.glob("features/*")])


def modules(tree):
    return {path: tree[path] for path in tree if path.endswith((".py", ".pyi"))}


def test_spotinst_becomes_the_next_published_build():
    old, new = (
        modules(open_tree(corpus.wheel(f"pulumi-spotinst==3.124.0a{build}")))
        for build in (1753339288, 1753398242)
    )
    assert sorted(old) == sorted(new)
    assert old != new
    assert [path for path in old if rewrite_source(old[path]) != new[path]] == []


@pytest.mark.parametrize("schema", SCHEMAS, ids=lambda path: path.stem)
def test_3_184_becomes_3_185(schema):
    try:
        package, _ = load_package(schema, corpus_refs(schema.name))
        old, new = (
            modules(GeneratedSdk(package, options(release), verify=False)) for release in ("3.184", "3.185")
        )
    except SdkgenError as error:
        pytest.skip(f"it does not generate: {error}")
    assert sorted(old) == sorted(new)
    for path in old:
        rewritten = rewrite_source(old[path])
        if b"def property(" in rewritten:  # 3.184 put these accessors last
            assert sorted(rewritten.splitlines()) == sorted(new[path].splitlines()), path
        else:
            assert rewritten == new[path], path


def test_fast_path_agrees_with_the_whole_module_codemod_on_harness():
    sources = modules(open_tree(corpus.wheel("pulumi-harness==0.7.7")))
    sample = [path for path in sources if len(sources[path]) < 60_000][::12]
    assert len(sample) > 20
    for path in sample:
        assert rewrite_source(sources[path]).decode() == rewrite_module(sources[path].decode(), True), path


def test_the_standard_library_still_compiles():
    changed = 0
    for path in Path(sysconfig.get_path("stdlib")).glob("*.py"):
        source = path.read_bytes()
        try:
            rewritten = rewrite_source(source)
        except CannotRewrite as refusal:
            assert not refusal.broken, path
            continue
        if rewritten != source:
            changed += 1
            with warnings.catch_warnings(action="ignore"):
                compile(rewritten, path, "exec")
            assert rewrite_source(rewritten) == rewritten, path
    assert changed >= 5
