"""The HTML reports in a real Chromium."""

import pytest
from support.pages import expect, many_files
from support.reports import NEW, OLD, audit_full_of, changed, diff_full_of, upgrade

from sdkgen.report.audit_html import audit_html
from sdkgen.report.diff_html import diff_html
from sdkgen.workflows.diff import Diff

pytestmark = pytest.mark.browser


def test_the_verdict_and_the_api_come_before_the_files(show):
    page = show(diff_html(upgrade()))

    expect(page.locator(".verdict")).to_contain_text("This upgrade can break programs")
    expect(page.locator("#breaking li")).to_contain_text("size has another default")
    tops = [page.locator(part).bounding_box()["y"] for part in (".verdict", "#api", "#files")]
    assert tops == sorted(tops)


def test_the_switch_shows_and_hides_churn(show):
    page = show(diff_html(upgrade()))
    expect(page.locator(".entry .name")).to_have_text(["tank.py", "valve.py"])
    expect(page.locator("del.code")).to_have_count(1)

    page.get_by_label("Fold churn").uncheck()

    expect(page.locator(".entry .name")).to_have_text(["pipe.py", "tank.py", "valve.py"])
    expect(page.locator("del.code")).to_have_count(3)
    expect(page.locator("#totals")).to_have_text("3 files+4−3")


def test_the_page_can_start_unfolded(show):
    expect(show(diff_html(upgrade(), start_folded=False)).locator(".entry")).to_have_count(3)


def test_changed_words_are_marked(show):
    page = show(diff_html(upgrade()))

    expect(page.locator("del mark")).to_have_text(["builtins", "1"])
    expect(page.locator("ins mark")).to_have_text(["_builtins", "2"])


def test_side_by_side_puts_a_line_beside_what_it_became(show):
    file = changed("a.py", "top\nsize = old(1)\nend\n", "top\nimport os\nsize = old(2)\nend\n")
    page = show(diff_html(Diff(OLD, NEW, [file])))
    expect(page.locator(".row")).to_have_text(
        ["11top", "2size = old(1)", "2import os", "3size = old(2)", "34end"]
    )

    page.get_by_label("Side by side").check()

    expect(page.locator(".row")).to_have_text(
        ["1top1top", "2import os", "2size = old(1)3size = old(2)", "3end4end"]
    )


def test_filters_narrow_files_and_findings(show):
    page = show(diff_html(upgrade()))

    page.get_by_label("Filter files").fill("VALVE")
    page.get_by_label("Filter API changes").fill("valve")

    expect(page.locator(".card .path")).to_have_text(["acme/valve.py"])
    expect(page.locator("#totals")).to_contain_text("1 of 2 files")
    expect(page.locator("#api h3:visible")).to_have_text(["pulumi_acme.Valve"])

    page.get_by_label("Filter files").fill("acme -added")

    expect(page.locator(".card .path")).to_have_text(["acme/tank.py"])


def test_the_filter_finds_a_change_that_is_listed_under_another_name(show):
    page = show(diff_html(upgrade()))

    page.get_by_label("Filter API changes").fill("drum")

    expect(page.locator("#api h3:visible")).to_have_text(["pulumi_acme.Tank"])
    expect(page.locator(".also[open]")).to_contain_text("pulumi_acme.Drum.size")


def test_viewed_marks_last_for_that_report_alone(show):
    page = show(diff_html(upgrade()))
    page.get_by_label("Viewed", exact=True).first.check()
    page.reload()

    expect(page.locator("#viewed-count")).to_have_text("1 of 2 viewed")
    expect(page.locator(".card").first.locator(".row")).to_have_count(0)
    other = Diff(OLD, NEW, [changed("acme/tank.py", "a\n", "b\n")])
    expect(show(diff_html(other)).locator("#viewed-count")).to_have_text("0 of 1 viewed")


def test_a_link_leads_to_its_file_and_stays_there(show):
    page = show(many_files(), "#file=acme/f200.py")
    expect(page.get_by_text("in_200 =").first).to_be_in_viewport()

    page.locator(".entry", has_text="f190.py").click()

    page.wait_for_timeout(300)  # the files above it get their true height
    expect(page.get_by_text("in_190 =").first).to_be_in_viewport()
    assert page.url.endswith("#file=acme/f190.py")


def test_a_link_to_a_folded_file_unfolds(show):
    page = show(diff_html(upgrade()), "#file=acme/pipe.py")

    expect(page.locator(".card.current .path")).to_have_text("acme/pipe.py")
    expect(page.get_by_label("Fold churn")).not_to_be_checked()


def test_the_keyboard_does_everything(show):
    page = show(diff_html(upgrade()))

    page.keyboard.type("jjkv")
    expect(page.locator(".entry.viewed .name")).to_have_text("tank.py")
    page.keyboard.type("osfd")
    expect(page.locator(".card.current .path")).to_have_text("acme/tank.py")
    expect(page.locator(".entry")).to_have_count(3)
    page.keyboard.type("/pipe")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".card.current .row.split")).to_have_text("1builtins.str1_builtins.str")
    expect(page.get_by_label("Dark")).to_be_checked()
    page.keyboard.type("?")
    expect(page.locator("#keys")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_chosen(show):
    page = show(diff_html(upgrade()), scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 22)")

    page.get_by_label("Dark").uncheck()
    page.reload()

    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 246, 248)")


def test_only_the_visible_part_of_a_huge_file_is_drawn(show):
    old, new = ("".join(f"x{n} = {value}\n" for n in range(15_000)) for value in "ab")
    page = show(diff_html(Diff(OLD, NEW, [changed("a.py", "a\n", "b\n"), changed("big.py", old, new)])))

    page.locator(".entry", has_text="big.py").click()
    expect(page.get_by_text("x0 = a")).to_be_in_viewport()
    page.keyboard.press("End")

    expect(page.get_by_text("x14999 = b")).to_be_in_viewport()
    assert page.locator(".row").count() < 5_000


@pytest.mark.parametrize(
    "report", [lambda text: diff_html(diff_full_of(text)), lambda text: audit_html(audit_full_of(text))]
)
def test_package_text_stays_text(show, report):
    text = "</script><img src=x onerror=document.title='ran'>\u202e"
    shown = text.replace("\u202e", "\\u202e")

    page = show(report(text))

    expect(page.locator("ins.code").last).to_have_text(shown)
    expect(page.locator(".card .path").last).to_contain_text(shown)
    expect(page.locator("h1")).to_contain_text(shown)
    expect(page.locator("img")).to_have_count(0)
    page.locator(".entry").last.click()
    expect(page.locator(".card.current .path")).to_contain_text(shown)


def test_a_report_without_files_works(show):
    page = show(diff_html(Diff(OLD, NEW, [])))

    page.keyboard.type("jv/sfd")

    expect(page.locator(".note")).to_have_text("No file changed.")
    expect(page.get_by_label("Dark")).to_be_checked()
