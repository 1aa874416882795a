"""Schema pairs that other tools misjudge. Each folder's expect.md gives the verdict in words."""

from pathlib import Path

import pytest
from support.sdks import from_file

from sdkgen.api.compare import compare

CASES = Path(__file__).parent / "cases"
# The bump, then each finding: severity, rule, path, and what its text must hold.
EXPECTED = {
    "default-changed": ("major", ("breaking", "default-changed", "Tank.size", "10", "50")),
    "enum-member-removed": ("major", ("breaking", "enum-member-removed", "Hop.FLORAL", "Hop.FLORAL")),
    "input-becomes-required": ("major", ("breaking", "input-became-required", "Tank.size", "`Tank`")),
    "invoke-arg-becomes-required": ("major", ("breaking", "input-became-required", "get_tank.name")),
    "invoke-arg-inserted-first": (
        "minor",
        ("warning", "positional-shift", "get_tank", "`name`", "`cellar`"),
        ("info", "input-added", "get_tank.cellar"),
    ),
    "nested-type-renamed": ("major", ("breaking", "type-renamed", "VentArgs", "TankVentArgs")),
    "output-becomes-optional": (
        "major",
        ("breaking", "output-became-optional", "Tank.serial", "Optional[str]"),
    ),
    "output-field-becomes-required": ("minor", ("info", "output-became-required", "outputs.Status.phase")),
    "provider-setting-removed": (
        "major",
        ("breaking", "input-removed", "Provider.site"),
        ("breaking", "config-removed", "config.site"),
    ),
    "secret-flag-dropped": ("major", ("breaking", "secret-dropped", "Tank.pin", "no longer secret")),
    "single-becomes-list": ("major", ("breaking", "single-became-list", "Tank.vent", "single", "list")),
    "token-changed-class-same": (
        "major",
        ("breaking", "token-changed", "Tank", "index/tank:Tank", "index/vessel:Tank", "no alias"),
    ),
}


@pytest.mark.parametrize("releases", [(None, None), ("3.148", "3.148"), ("3.166", "3.185")], ids=str)
@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir()))
def test_verdict(case, releases):
    old, new = (
        from_file(CASES / case / name, release)
        for name, release in zip(("old.json", "new.json"), releases, strict=True)
    )
    report = compare(old, new)
    bump, *expected = EXPECTED[case]
    assert [(found.severity, found.rule, found.path) for found in report.findings] == [
        (severity, rule, f"pulumi_brewery.{path}") for severity, rule, path, *_ in expected
    ]
    for found, (_, _, _, *words) in zip(report.findings, expected, strict=True):
        assert [word for word in words if word not in f"{found.message} {found.old} {found.new}"] == []
    assert (report.bump, report.not_compared) == (bump, ())
