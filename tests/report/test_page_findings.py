"""The page's findings in Chromium: from each to its lines, their links, and their filters."""

import pytest
from msgspec.structs import replace
from support import examples
from support.pages import expect, fragment_of, top_of
from support.reports import NEW, OLD, changed, finding, upgrade

import sdkgen
from sdkgen.api.results import ApiReport, Effect, Place, Severity
from sdkgen.linediff import compare_file
from sdkgen.linediff.results import Folded
from sdkgen.report.diff_html import diff_html
from sdkgen.workflows.diff import Diff

pytestmark = pytest.mark.browser


def report_of(*findings, files=()):
    return diff_html(Diff(OLD, NEW, list(files), api=ApiReport(findings, "major")))


def deep_removal():
    """A removed line 6,000 lines down a renamed file, which starts closed and is the last of many."""
    old, new = ([f"x{n} = {value}\n" for n in range(4000)] for value in "ab")
    old.insert(3000, "user_password: str\n")
    big = compare_file("zoo/_inputs.py", "".join(old).encode(), "".join(new).encode(), "zoo/_types.py")
    others = [changed(f"acme/f{n}.py", None, "x\n" * 50) for n in range(200)]
    return report_of(finding("loses it", places=(Place("zoo/_types.py", 3001, "old"),)), files=[*others, big])


def test_a_finding_leads_to_its_line_and_back(show):
    page = show(deep_removal())

    page.get_by_text("loses it").click()

    expect(page.locator(".row.target")).to_have_text("3001user_password: str")
    expect(page.locator(".row.target")).to_be_in_viewport()
    expect(page.locator(".card.current .path")).to_contain_text("_inputs.py")
    expect(show(fragment=fragment_of(page.url)).locator(".row.target")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".verdict")).to_be_in_viewport()
    page.go_forward()
    expect(page.get_by_text("user_password: str")).to_be_in_viewport()


def test_a_finding_clears_the_filter_that_hides_its_file(show):
    page = show(deep_removal(), "#filter=f17")

    page.get_by_text("loses it").click()
    expect(page.locator(".row.target")).to_be_in_viewport()

    page.get_by_text("Back to the finding").click()
    expect(page.locator("li.target")).to_be_in_viewport()


def test_a_finding_unfolds_its_file(show):
    folded_away = finding("in the pipe", places=(Place("acme/pipe.py", 1, "new"),))
    page = show(diff_html(upgrade()._replace(api=ApiReport((folded_away,), "major"))))

    page.get_by_text("in the pipe").click()

    expect(page.locator(".row.target")).to_have_text("1_builtins.str")
    expect(page.get_by_label("Fold churn")).not_to_be_checked()


def test_a_finding_leads_past_its_declaration_to_the_line_that_changed(show):
    old = "def size(): ...\nother = 1\n" + "pass\n" * 20 + "secrets = ['size']\n"
    file = changed("tank.py", old, old.replace("1", "2").replace("'size'", ""))
    places = (Place("tank.py", 1, "old"), Place("tank.py", 1, "new"))
    page = show(report_of(finding("no longer secret", places=places), files=[file]))

    page.get_by_text("no longer secret").click()

    expect(page.locator(".row.target")).to_contain_text("secrets = ['size']")


@pytest.mark.parametrize(
    ("rule", "shown"),
    [
        ("default-changed", "size = 2"),
        ("secret-dropped", "Output.secret(size)"),
        ("type-changed", "-> float"),
    ],
)
def test_each_of_a_members_findings_leads_to_its_own_line(show, rule, shown):
    old = "def size() -> int: ...\nsize = 1\npass\nsend(Output.secret(size))\n"
    file = changed("tank.py", old, "def size() -> float: ...\nsize = 2\npass\nsend(size)\n")
    found = finding(
        "about it", old="1", new="2", places=(Place("tank.py", 1, "old"), Place("tank.py", 1, "new"))
    )
    page = show(report_of(replace(found, rule=rule), files=[file]))

    page.get_by_text("about it").click()

    expect(page.locator(".row.target")).to_contain_text(shown)


@pytest.mark.parametrize("inner", ["", "pulumi_orchard"])
def test_every_finding_of_a_real_upgrade_leads_to_a_changed_line(show, tmp_path, inner):
    for version in ("1.0.0", "2.0.0"):
        sdkgen.generate(examples.SCHEMAS[f"orchard-{version}"], tmp_path / version)
    sides = tmp_path / "1.0.0" / inner, tmp_path / "2.0.0" / inner
    page = show(diff_html(sdkgen.diff(*sides, api=True, fold=True, unfolded=True)))

    for item in page.locator("#breaking li").all():
        sentence = item.locator(".sentence")
        sentence.dispatch_event("click")
        expect(page.locator("#message")).to_contain_text(sentence.text_content())
        expect(page.locator(".row.target :is(ins, del)")).to_be_in_viewport()
        if "removed" in item.locator(".rule").text_content():
            expect(page.locator(".row.target del")).to_contain_text(
                item.get_attribute("data-key").split(".")[-1]
            )


def mixed():
    others = tuple(f"pulumi_aws.m{n}.Thing.region" for n in range(1336))
    return report_of(
        finding("gains a region", group="pulumi_aws", also=(*others, "pulumi_aws.s3.Bucket.region")),
        finding("points to `s3.Bucket`", group="pulumi_aws.glacier.Vault", effect=Effect.CRASHES),
        finding("of the ACL", group="pulumi_aws.s3.BucketAcl", effect=Effect.CRASHES),
        finding("its own", group="pulumi_aws.s3.Bucket", effect=Effect.DEPLOYS),
        finding("its warning", Severity.WARNING, "pulumi_aws.s3.Bucket", effect=Effect.TYPES),
        *(finding(f"new {n}", Severity.INFO, f"pulumi_aws.N{n}") for n in range(30)),
    )


def test_a_resources_own_changes_come_first(show):
    page = show(mixed())

    page.get_by_label("Filter API changes").fill("s3.Bucket")

    expect(page.locator(".sentence:visible")).to_have_text(
        ["its own", "of the ACL", "points to s3.Bucket", "its warning", "gains a region"]
    )
    expect(page.locator(".also[open] div")).to_have_text("pulumi_aws.s3.Bucket.region")


@pytest.mark.parametrize("query", ["new", "s3.Bucket", "nothing"])
def test_clearing_the_filter_brings_back_the_first_view(show, query):
    page = show(mixed())
    view = """() => [...document.querySelectorAll("#api > :not([hidden]), #api > :not([hidden]) *")]
        .map((it) => [it.open, it.hidden, it.children.length ? "" : it.textContent])"""
    first = page.evaluate(view)

    page.get_by_label("Filter API changes").fill(query)
    expect(page.get_by_text("No change matches.")).to_be_visible(visible=query == "nothing")
    assert page.evaluate(view) != first
    page.get_by_label("Filter API changes").clear()

    assert page.evaluate(view) == first
    expect(page.locator(".sentence:visible")).to_have_count(5)
    expect(page.get_by_text("No change matches.")).to_be_hidden()


def test_findings_are_filtered_by_effect(show):
    page = show(mixed())

    page.get_by_label("deploys").check()
    page.get_by_label("types").check()

    for tab in (page, show(fragment=fragment_of(page.url))):
        expect(tab.locator(".sentence:visible")).to_have_text(["its own", "its warning"])


def test_a_link_to_a_finding_keeps_the_filter(show):
    page = show(mixed())
    page.get_by_label("Filter API changes").fill("new")
    link = page.locator("li", has_text="new 29").get_by_label("Link to this finding").get_attribute("href")

    tab = show(fragment=link)

    expect(tab.locator("li.target")).to_contain_text("new 29")
    expect(tab.locator("li.target")).to_be_in_viewport()
    expect(tab.get_by_label("Filter API changes")).to_have_value("new")


def test_a_reload_keeps_the_place_among_findings(show):
    page = show(report_of(*(finding(f"new {n}.", Severity.INFO, f"acme.N{n:03}") for n in range(500))))
    page.locator("#info > summary").click()
    item = page.get_by_text("new 300.")
    item.scroll_into_view_if_needed()
    page.wait_for_timeout(200)  # the groups around it get their true height
    before = top_of(item)

    page.reload()

    expect(item).to_be_in_viewport()
    page.wait_for_timeout(200)
    assert top_of(item) == pytest.approx(before, abs=2)


@pytest.mark.parametrize(
    "target", ["finding=x:y", "cause=x:y", "file=acme/no.py", "file=acme/tank.py&line=new:99"]
)
def test_a_link_to_what_is_not_there_says_so(show, target):
    expect(show(diff_html(upgrade()), f"#{target}").locator("#message")).to_contain_text("This report has no")


@pytest.mark.parametrize("counted_by_rules", [2, 3, 9])
def test_the_churn_table_adds_up_to_the_figure_that_leads_to_it(show, counted_by_rules):
    rules = [Folded("a", "one rule", 1, 1), Folded("b", "another", counted_by_rules - 1, 2)]
    page = show(diff_html(upgrade()._replace(folded=rules)))
    figure = page.locator(".figure", has_text="Lines of churn")

    figure.click()

    expect(page.locator("#churn table")).to_be_in_viewport()
    assert sum(map(int, page.locator("#churn tbody td:nth-child(2)").all_text_contents())) == 4
    expect(figure.locator("b")).to_have_text("4")
    expect(page.locator("#churn tfoot")).to_contain_text("4")
