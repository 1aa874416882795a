"""API findings as people read them: condensed, counted, and the worst first."""

import json

import pytest
from support.reports import NEW, OLD, finding

import sdkgen
from sdkgen.api.results import ApiReport, Effect, Finding, Place, Severity
from sdkgen.report.condensed import condensed
from sdkgen.report.diff_html import diff_html
from sdkgen.report.diff_json import diff_json
from sdkgen.report.diff_markdown import diff_markdown
from sdkgen.report.findings import MOST_LINES, findings_text
from sdkgen.workflows.diff import Diff


def resource(*inputs, was=None):
    aliases = {"aliases": [{"type": f"acme:{was}"}]} if was else {}
    return {"inputProperties": {name: {"type": "integer"} for name in inputs}, **aliases}


@pytest.fixture
def compare(tmp_path):
    def compare(old, new):
        for name, resources in (("old", old), ("new", new)):
            tokens = {
                f"acme:{token}": each for token, each in {"index:Kept": resource(), **resources}.items()
            }
            schema = {"name": "acme", "version": "1.0.0", "resources": tokens}
            (tmp_path / f"{name}.json").write_text(json.dumps(schema))
        return sdkgen.diff(tmp_path / "old.json", tmp_path / "new.json", api=True)

    return compare


def breaking(diff):
    return [each.message for each in condensed(diff.api).findings if each.severity is Severity.BREAKING]


def test_a_removed_module_is_one_finding_and_json_keeps_its_members(compare):
    diff = compare({"brew:Tank": resource("a"), "brew:Vat": resource("b"), "brew/deep:Keg": resource()}, {})

    assert breaking(diff) == ["module `brew` was removed, with 3 names"]
    assert findings_text(diff.api).startswith("1 breaking.")
    assert "Breaking (1)" in diff_markdown(diff)
    assert diff_html(diff).count("<li data-key") == 1
    assert [each["rule"] for each in json.loads(diff_json(diff))["findings"]] == ["resource-removed"] * 3


def test_a_moved_module_is_one_finding_beside_what_changed_on_the_way(compare):
    old = {"brew:Tank": resource("a", "size"), "brew:Vat": resource("b")}
    new = {"still:Tank": resource("a", was="brew:Tank"), "still:Vat": resource("b", was="brew:Vat")}

    assert sorted(breaking(compare(old, new))) == [
        "`Tank` loses the input `size`",
        "module `brew` was moved to `pulumi_acme.still`, with 2 names",
    ]


def test_a_run_of_versioned_modules_is_one_finding(compare):
    kept = {"brew:Tank": resource("a"), "brew/v3:Tank": resource("a")}
    gone = {f"brew/{name}:Tank": resource("a") for name in ("v1beta1", "v2", "v20230401preview", "vault")}

    run, vault = breaking(compare(kept | gone, kept))

    assert run.startswith("3 versioned modules of `brew` (`v1beta1` to `v20230401preview`) were removed")
    assert vault.startswith("resource `Tank` was")


def test_resources_that_leave_a_module_that_stays_are_listed(compare):
    kept = {"brew:Keg": resource()}

    assert len(breaking(compare(kept | {"brew:Tank": resource("a"), "brew:Vat": resource("b")}, kept))) == 2


def test_a_removed_input_shows_its_old_type(compare):
    diff = compare({"index:Tank": resource("a", "size")}, {"index:Tank": resource("a")})

    assert "      - size: int\n" in findings_text(diff.api)
    assert "<del>size: int</del>" in diff_html(diff)


def in_module(module, name, severity, effect):
    path, place = f"pulumi_acme.{module}.{name}", Place(f"pulumi_acme/{module}/x.py", 1, "new")
    return Finding(
        "type-changed", severity, path, f"about {name}", path, "a", "b", effect=effect, places=(place,)
    )


def test_text_opens_with_counts_and_puts_type_checkers_after_run_time():
    findings = (
        in_module("brew", "Alpha", Severity.BREAKING, Effect.TYPES),
        in_module("brew", "Beta", Severity.BREAKING, Effect.CRASHES),
        in_module("still", "Gamma", Severity.WARNING, Effect.DEPLOYS),
        in_module("still", "Delta", Severity.INFO, Effect.NONE),
    )

    text = findings_text(ApiReport(findings, "major"))

    assert [line.split() for line in text.splitlines()[2:6]] == [
        ["Findings", "crashes", "deploys", "types", "none"],
        ["all", "modules", "1", "1", "1", "1"],
        ["pulumi_acme.brew", "1", "-", "1", "-"],
        ["pulumi_acme.still", "-", "1", "-", "1"],
    ]
    places = [text.index(f"about {name}") for name in ("Beta", "Gamma", "Alpha", "Delta")]
    assert places == sorted(places)


@pytest.mark.parametrize(("others", "listed"), [(100, 100), (4000, 0)])
def test_long_text_is_shortened_and_keeps_every_break(others, listed):
    findings = [in_module("brew", f"Broken{n}", Severity.BREAKING, Effect.CRASHES) for n in range(2000)]
    findings += [in_module("brew", f"Other{n}", Severity.INFO, Effect.NONE) for n in range(others)]

    text = findings_text(ApiReport(tuple(findings), "major"))

    assert text.count("\n") <= MOST_LINES
    assert text.count("crashes]  - a  + b  at pulumi_acme/brew/x.py:1") == 2000
    assert text.count("about Other") == listed
    assert listed or "pulumi_acme.brew: 4,000 type-changed" in text


@pytest.mark.parametrize("render", [lambda diff: findings_text(diff.api), diff_markdown, diff_html])
@pytest.mark.parametrize(("count", "points"), [(3, False), (30, True)])
def test_a_large_report_points_to_upgrade(render, count, points):
    api = ApiReport(tuple(finding(f"gone {n}") for n in range(count)), "major", has_provider=True)

    assert ("sdkgen upgrade" in render(Diff(OLD, NEW, None, api=api))) is points
