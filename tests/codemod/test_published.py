"""The codemod on real code."""

import sysconfig
import warnings
from pathlib import Path

import pytest
from support import corpus

from sdkgen.codemod import CannotRewrite, rewrite_source
from sdkgen.codemod.whole import rewrite_module
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance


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
