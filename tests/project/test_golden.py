"""golden/ shows a review every change of output. `nox -s golden` refreshes it."""

import pytest
from support.corpus import ROOT
from support.examples import SCHEMAS

import sdkgen
from sdkgen.tree import open_tree

GOLDEN = ROOT / "golden"


def test_every_example_has_a_golden():
    assert {settings.parent.name for settings in GOLDEN.glob("*/sdkgen.toml")} >= SCHEMAS.keys()


@pytest.mark.parametrize("settings", sorted(GOLDEN.glob("*/sdkgen.toml")), ids=lambda path: path.parent.name)
def test_output_matches_golden(settings, tmp_path):
    actual = open_tree(sdkgen.generate(output=tmp_path, config=settings).path)
    expected = open_tree(settings.with_name("sdk"))
    assert sorted(actual) == sorted(expected)
    for path in expected:
        assert actual[path].decode() == expected[path].decode(), path
