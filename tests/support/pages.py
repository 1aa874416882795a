"""What the tests of the HTML page share."""

from sdkgen.report.diff_html import diff_html
from sdkgen.workflows.diff import Diff
from support.reports import NEW, OLD, changed


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def many_files(count=300, lines=100):
    files = [changed(f"acme/f{n:03}.py", None, f"in_{n} = '{'wraps ' * 40}'\n" * lines) for n in range(count)]
    return diff_html(Diff(OLD, NEW, files))


def fragment_of(link):
    return "#" + link.partition("#")[2]


def top_of(locator):
    return locator.bounding_box()["y"]
