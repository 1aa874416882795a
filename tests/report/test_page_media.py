"""The page in Chromium beyond a desktop's screen: the clipboard, paper, a phone, and low vision."""

import io

import pytest
from support.pages import expect, many_files
from support.reports import NEW, OLD, audit_full_of, changed, diff_full_of, finding, upgrade

from sdkgen.api.results import ApiReport, Severity
from sdkgen.report.audit_html import audit_html
from sdkgen.report.diff_html import diff_html
from sdkgen.workflows.diff import Diff

pytestmark = pytest.mark.browser

LEAST_CONTRAST = 4.5  # WCAG 2 AA for ordinary text

# For each element with text: its colour, and the backgrounds behind it laid over each other.
COLOURS = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (colours) => {
    for (const colour of colours) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    return [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3);
  };
  const behind = (it) => (it ? [...behind(it.parentElement), getComputedStyle(it).backgroundColor] : []);
  const hasText = (it) => [...it.childNodes].some((node) => node instanceof Text && node.data.trim());
  return [...document.querySelectorAll("body :not(script, noscript)")].flatMap((it) => {
    const hasSign = /"[^"]/.test(getComputedStyle(it, "::before").content);
    const parts = [hasText(it) && "", hasSign && "::before", it.placeholder ? "::placeholder" : false];
    return parts.filter((part) => part !== false).map((part) => [
      `${it.localName}.${it.className}${part}`,
      paint([...behind(it), getComputedStyle(it, part).color]),
      paint(behind(it)),
    ]);
  });
}"""


def luminance(colour):
    shares = [value / 255 for value in colour]
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(show, scheme):
    only_warning = ApiReport((finding("`a`", Severity.WARNING),), "minor", has_provider=True)
    pages = [
        (diff_html(upgrade()), "#file=acme/tank.py&line=new:1&filter=size"),
        (diff_html(upgrade()._replace(api=only_warning, unexplained=[])), "#file=acme/valve.py"),
        (diff_html(diff_full_of("x")), "#file=x"),
        (audit_html(audit_full_of("x")), "#file=x"),
    ]
    for html, fragment in pages:
        page = show(html, fragment, scheme)
        expect(page.locator(".card.current .code").first).to_be_visible()

        ratios = [(name, contrast(*colours)) for name, *colours in page.evaluate(COLOURS)]

        assert len(ratios) > 30
        assert {name: ratio for name, ratio in ratios if ratio < LEAST_CONTRAST} == {}


@pytest.mark.parametrize(
    ("side", "text"), [("old", "top\na = 1\n\n  b = 1\nend"), ("new", "top\na = 2\n\nmore\n  b = 2\nend")]
)
def test_copying_side_by_side_gives_one_column(show, side, text):
    file = changed("a.py", "top\na = 1\n\n  b = 1\nend\n", "top\na = 2\n\nmore\n  b = 2\nend\n")
    page = show(diff_html(Diff(OLD, NEW, [file])))
    page.get_by_label("Side by side").check()
    cells = page.locator(f".code.{side}")
    cells.first.hover(position={"x": 18, "y": 10})
    page.mouse.down()
    cells.last.hover()
    page.mouse.up()

    page.keyboard.press("Control+c")

    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("Control+v")
    expect(page.locator("textarea")).to_have_value(text)


def printed_pages(page):
    from pypdf import PdfReader

    return [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]


def test_printing_gives_the_lines_that_were_not_drawn(show):
    files = [changed(f"f{n:02}.py", None, "".join(f"x{n}y{k}\n" for k in range(90))) for n in range(50)]
    page = show(diff_html(Diff(OLD, NEW, files)))
    expect(page.get_by_text("x0y0")).to_be_visible()
    expect(page.get_by_text("x49y89")).to_have_count(0)

    sheets = printed_pages(page)

    assert all("y" in sheet for sheet in sheets)
    assert all(f"x{n}y{k}" in "".join(sheets) for n in range(50) for k in (0, 89))


def test_printing_says_what_is_past_its_limit(show):
    page = show(many_files(30, 2000))
    expect(page.get_by_text("in_0 =").first).to_be_visible()
    page.wait_for_timeout(1000)  # the lines to print are unpacked

    page.evaluate("dispatchEvent(new Event('beforeprint'))")

    expect(page.locator("#print-note")).to_contain_text("more files")


def test_a_phone_gets_unified_lines_and_the_section_links(show):
    show(diff_html(upgrade())).get_by_label("Side by side").check()

    page = show(width=390)

    expect(page.locator(".row").first).to_be_attached()
    expect(page.locator(".row.split")).to_have_count(0)
    assert page.locator(".code").first.bounding_box()["width"] > 280
    for name, section in (("Files", "#filter"), ("Churn", "#churn table"), ("API", "#breaking")):
        link = page.locator(".bar").get_by_role("link", name=name)
        expect(link).to_be_in_viewport(ratio=1)
        link.click()
        expect(page.locator(section)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator(".row.split").first).to_be_attached()
