"""The page's files in Chromium: searching, links, marks, the reader's place, and audits."""

import zipfile

import pytest
from support import examples
from support.pages import expect, fragment_of, many_files, top_of
from support.reports import NEW, OLD, changed, upgrade

import sdkgen
from sdkgen.linediff.results import Folded
from sdkgen.report.audit_html import audit_html
from sdkgen.report.diff_html import diff_html
from sdkgen.workflows.diff import Diff

pytestmark = pytest.mark.browser

CHECK = "if not isinstance(opts, pulumi.ResourceOptions):"


def searchable():
    filler = "".join(f"x{n} = 1\n" for n in range(5000))
    files = [
        changed("aws/a/_inputs.py", None, f"{filler}def arn_ref(): ...\n{filler}self.ARN_REF = 2\n"),
        changed("aws/a/outputs.py", None, "class HarRegistryConfig: ...\n"),
        changed("aws/platform/har_registry.py", None, "size = 1\n"),
        changed("aws/s3/bucket.py", None, "size = 2\n"),
    ]
    return diff_html(Diff(OLD, NEW, files))


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("HarRegistry", ["har_registry.py", "outputs.py"]),
        ("HarRegistry -outputs", ["har_registry.py"]),
        ("arn_ref", ["_inputs.py"]),
        ("s3.Bucket", ["bucket.py"]),
        ("bucket size", ["bucket.py"]),
        ("@@", []),
    ],
)
def test_the_filter_finds_files_by_python_name_and_by_text(show, query, names):
    page = show(searchable())

    page.get_by_label("Filter files").fill(query)

    expect(page.locator("#search-status")).to_contain_text("matching line")
    expect(page.locator(".entry .name")).to_have_text(names)
    expect(page.get_by_text("No file matches.")).to_be_visible(visible=not names)


def test_the_search_leads_to_lines_that_were_not_drawn(show):
    page = show(searchable())

    page.keyboard.press("Control+f")
    page.keyboard.type("arn_ref")
    expect(page.locator(".hits a")).to_have_text(["5001def arn_ref(): ...", "10002self.ARN_REF = 2"])
    page.keyboard.press("Enter")
    for key, text in (("n", "def arn_ref"), ("n", "ARN_REF"), ("p", "def arn_ref"), ("Shift", "ARN_REF")):
        expect(page.locator(".row.target.hit")).to_contain_text(text)
        expect(page.locator(".row.target")).to_be_in_viewport()
        page.keyboard.press(key)

    page.get_by_label("Search lines").uncheck()
    expect(page.locator(".entry")).to_have_count(0)


@pytest.mark.parametrize("start_folded", [False, True])
def test_a_link_to_a_file_keeps_the_fold_and_the_filter(show, start_folded):
    page = show(diff_html(upgrade(), start_folded))
    page.get_by_label("Fold churn").click()
    page.get_by_label("Filter files").fill("acme -valve")
    link = page.locator(".path", has_text="tank.py")
    copied = link.get_attribute("href")
    link.click()

    expect(page).to_have_url(page.url.partition("#")[0] + copied)
    tab = show(fragment=fragment_of(page.url))
    expect(tab.locator(".card.current .path")).to_have_text("acme/tank.py")
    expect(tab.get_by_label("Fold churn")).to_be_checked(checked=not start_folded)
    expect(tab.locator(".entry .name")).to_have_text(["pipe.py"] * start_folded + ["tank.py"])


def test_two_tabs_keep_each_others_marks(show):
    one, other = show(diff_html(upgrade())), show()

    one.get_by_label("Viewed", exact=True).first.check()
    other.get_by_label("Viewed", exact=True).last.check()

    for tab in (one, other):
        expect(tab.locator("#viewed-count")).to_have_text("2 of 2 viewed")
        tab.reload()
        expect(tab.locator("#viewed-count")).to_have_text("2 of 2 viewed")


def long_files():
    def file(number, prefix):
        old = "".join(f"{prefix if n % 9 == 4 else '_'}f{number}_{n} = old\n" for n in range(400))
        return changed(f"acme/f{number}.py", old, old.replace("churn", "_").replace("0 = old", "0 = new"))

    folded, plain = ([file(number, prefix) for number in range(10, 40)] for prefix in ("_", "churn"))
    return diff_html(Diff(OLD, NEW, folded, [Folded("a", "churn", 1, 1)], plain), start_folded=False)


def scrolled_to_a_line(page):
    """The line, which is then just under its file's header."""
    page.locator(".entry", has_text="f25.py").click()
    line = page.locator("ins", has_text="_f25_50 = new")
    expect(line).to_be_attached()
    page.mouse.move(800, 400)
    page.mouse.wheel(0, top_of(line) - 90)
    page.wait_for_timeout(500)  # for the scrolling to end
    return line


def test_a_reload_keeps_the_view_and_the_place(show):
    page = show(long_files())
    page.get_by_label("Fold churn").check()
    page.get_by_label("Filter files").fill("acme/f2")
    page.locator(".card", has_text="f20.py").get_by_label("Show lines").click()
    line = scrolled_to_a_line(page)
    before = top_of(line)

    page.reload()

    expect(line).to_be_in_viewport()
    assert top_of(line) == pytest.approx(before, abs=2)
    expect(page.get_by_label("Fold churn")).to_be_checked()
    expect(page.locator(".entry")).to_have_count(10)
    expect(page.get_by_label("Show lines").first).to_have_attribute("aria-expanded", "false")


@pytest.mark.parametrize("keys", ["s", "f", "ss", "fsf"])
def test_the_layout_and_the_fold_keep_the_line(show, keys):
    page = show(long_files())
    line = scrolled_to_a_line(page)
    before = top_of(line)

    page.keyboard.type(keys)

    expect(line).to_be_in_viewport()
    assert top_of(line) == pytest.approx(before, abs=21)


def test_a_key_acts_on_the_row_of_the_list_that_has_the_keyboard(show):
    page = show(many_files(20), "#file=acme/f010.py")
    expect(page.locator(".card.current .path")).to_have_text("acme/f010.py")

    for key in ("/", "ArrowDown", "ArrowDown", "v", "ArrowDown", "ArrowDown", "v"):
        page.keyboard.press(key)

    expect(page.locator(".entry.viewed .name")).to_have_text(["f001.py", "f003.py"])


@pytest.mark.parametrize("start_folded", [False, True])
def test_docstrings_are_filtered_with_and_without_the_fold(show, start_folded):
    diff = upgrade()
    tank, valve = diff.files
    page = show(diff_html(diff._replace(files=[tank._replace(docstrings_only=True), valve]), start_folded))

    page.get_by_label("Filter files").fill("-docstrings")

    expect(page.locator(".entry .name")).to_have_text(["pipe.py"] * (not start_folded) + ["valve.py"])


def test_only_the_visible_part_of_a_long_list_of_files_is_drawn(show):
    page = show(many_files(20_000, 1), "#file=acme/f19999.py")

    expect(page.get_by_text("in_19999 =")).to_be_in_viewport()
    expect(page.locator(".entry[aria-current]")).to_be_in_viewport()
    assert page.locator(".card, .entry").count() < 2000


def audited_upgrade(tmp_path, new_version, inner=""):
    for folder, version in (("old", "1.0.0"), ("new", new_version)):
        sdkgen.generate(examples.SCHEMAS[f"orchard-{version}"], tmp_path / folder)
    path = tmp_path / "new/pulumi_orchard/tree.py"
    path.write_text(path.read_text().replace(CHECK, "if leak(opts):", 1))
    sides = tmp_path / "old" / inner, tmp_path / "new" / inner
    return diff_html(sdkgen.diff(*sides, audit=True, fold=True, unfolded=True))


@pytest.mark.parametrize("inner", ["", "pulumi_orchard"])
def test_one_edited_line_is_one_file(show, tmp_path, inner):
    page = show(audited_upgrade(tmp_path, "1.0.0", inner))

    expect(page.locator("#totals")).to_have_text("1 file+1−1")
    expect(page.locator(".card .remark")).to_have_text("not explained by the generator")
    expect(page.locator("ins.code")).to_have_text(["        if leak(opts):"])


def test_unexplained_lines_stand_apart_from_a_files_other_changes(show, tmp_path):
    card = show(audited_upgrade(tmp_path, "2.0.0")).locator(".card").first

    expect(card.locator(".heading")).to_have_count(2)
    expect(card.locator("ins.code").first).to_contain_text("if leak(opts):")


def test_a_file_that_does_not_match_its_record_shows_its_text(show, tmp_path):
    sdkgen.generate(examples.SCHEMAS["orchard-1.0.0"], tmp_path / "built", wheel=True)
    [built] = (tmp_path / "built").glob("*.whl")
    with zipfile.ZipFile(built) as source, zipfile.ZipFile(tmp_path / built.name, "w") as edited:
        for name in source.namelist():
            edited.writestr(name, source.read(name) + b"One more line\n" * name.endswith("METADATA"))

    card = show(audit_html(sdkgen.audit(tmp_path / built.name))).locator(".card")

    expect(card).to_contain_text("does not match its hash in RECORD")
    expect(card.locator(".code").first).to_contain_text("Metadata-Version")
    expect(card.locator(".code").last).to_contain_text("One more line")
