"""Schema pairs that other tools misjudge. Each folder's expect.md gives the verdict in words."""

from pathlib import Path

import pytest
from support.sdks import from_file

import sdkgen
from sdkgen.api.compare import compare

CASES = Path(__file__).parent / "cases"
# The bump, then each finding: severity and effect, rule, path, and what its text must hold.
EXPECTED = {
    "default-changed": ("major", ("breaking deploys", "default-changed", "Tank.size", "10", "50")),
    "enum-member-removed": ("major", ("breaking crashes", "enum-member-removed", "Hop.FLORAL", "Hop.FLORAL")),
    "input-becomes-required": ("major", ("breaking crashes", "input-became-required", "Tank.size", "`Tank`")),
    "invoke-arg-becomes-required": ("major", ("breaking crashes", "input-became-required", "get_tank.name")),
    "invoke-arg-inserted-first": (
        "minor",
        ("warning deploys", "positional-shift", "get_tank", "`name`", "`cellar`"),
        ("info none", "input-added", "get_tank.cellar"),
    ),
    "nested-type-renamed": ("major", ("breaking crashes", "type-renamed", "VentArgs", "TankVentArgs")),
    "output-becomes-optional": (
        "major",
        ("breaking crashes", "output-became-optional", "Tank.serial", "Optional[str]"),
    ),
    "output-field-becomes-required": (
        "minor",
        ("info none", "output-became-required", "outputs.Status.phase"),
    ),
    "provider-setting-removed": (
        "major",
        ("breaking crashes", "input-removed", "Provider.site"),
        ("breaking crashes", "config-removed", "config.site"),
    ),
    "secret-flag-dropped": ("major", ("breaking deploys", "secret-dropped", "Tank.pin", "no longer secret")),
    "single-becomes-list": (
        "major",
        ("breaking crashes", "single-became-list", "Tank.vent", "single", "list"),
    ),
    "token-changed-class-same": (
        "major",
        ("breaking deploys", "token-changed", "Tank", "index/tank:Tank", "index/vessel:Tank", "no alias"),
    ),
    "any-output-becomes-object": (
        "major",
        ("breaking crashes", "output-became-object", "Box.spec", "maxSize"),
    ),
    "nested-secret-dropped": ("major", ("breaking deploys", "secret-dropped", "AuthArgs.key")),
    "new-input-with-default": (
        "major",
        ("breaking deploys", "input-with-default-added", "Box.tier", "premium"),
    ),
    "object-input-becomes-any": (
        "major",
        ("breaking deploys", "input-became-untyped", "Box.spec", "max_size"),
    ),
    "provider-setting-becomes-union": (
        "major",
        ("breaking deploys", "encoding-changed", "Provider.x", "JSON"),
        ("info none", "input-type-widened", "Provider.x"),
    ),
    "resultless-function-input-required": (
        "major",
        ("breaking crashes", "input-became-required", "reboot.id"),
    ),
    "setting-becomes-required": ("major", ("breaking crashes", "config-became-required", "config.region")),
    "type-takes-args-class": (
        "major",
        ("breaking crashes", "name-taken-over", "BoxArgs", "BoxInitArgs"),
        ("info none", "resource-added", "Crate"),
    ),
}
# Upstream's SDKs do not record these.
ONLY_IN_SCHEMAS = {"nested-secret-dropped", "resultless-function-input-required", "setting-becomes-required"}


def assert_verdict(report, case):
    bump, *expected = EXPECTED[case]
    found = [
        (f"{each.severity} {each.effect}", each.rule, each.path.partition(".")[2]) for each in report.findings
    ]
    assert found == [each[:3] for each in expected]
    for each, (_, _, _, *words) in zip(report.findings, expected, strict=True):
        assert [word for word in words if word not in f"{each.message} {each.old} {each.new}"] == []
        assert each.places
    assert (report.bump, report.not_compared) == (bump, ())


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir()))
def test_verdict_on_schemas(case):
    assert_verdict(sdkgen.diff(CASES / case / "old.json", CASES / case / "new.json", api=True).api, case)


@pytest.mark.parametrize("releases", [(None, None), ("3.148", "3.148"), ("3.166", "3.185")], ids=str)
@pytest.mark.parametrize("case", sorted(EXPECTED.keys() - ONLY_IN_SCHEMAS))
def test_verdict_on_sdks(case, releases):
    old, new = (
        from_file(CASES / case / name, release)
        for name, release in zip(("old.json", "new.json"), releases, strict=True)
    )
    assert_verdict(compare(old, new), case)
