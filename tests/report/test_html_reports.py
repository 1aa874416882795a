import base64
import json
import re
import zlib
from html.parser import HTMLParser

import pytest
from support.reports import NEW, OLD, audit_full_of, changed, diff_full_of, upgrade

from sdkgen.report.audit_html import audit_html
from sdkgen.report.diff_html import diff_html
from sdkgen.workflows.diff import Diff


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, [name for name, _ in attributes]))
    parser.feed(page)
    return found


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1])


def test_every_file_can_be_unpacked():
    files = [changed(f"f{n}.py", None, f"línea {n}\n" * 40_000) for n in range(7)]

    page = diff_html(Diff(OLD, NEW, files))

    packs = [zlib.decompress(base64.b64decode(pack)) for pack in re.findall('text/plain">(.*?)<', page)]
    assert len(packs) > 1
    places = [file["plain"]["place"] for file in data_of(page)["files"]]
    assert [packs[pack][start:end] for pack, start, end in places] == [file.unified for file in files]


def test_a_file_without_churn_is_packed_once():
    pipe, tank, valve = data_of(diff_html(upgrade()))["files"]

    assert pipe["folded"] is None
    assert tank["plain"]["place"] != tank["folded"]["place"]
    assert "folded" not in valve


@pytest.mark.parametrize(
    "text", ["</script><img src=x>", '" onclick="x', "</title><!--<script>", "`<b>`", "\x1b\u202e"]
)
@pytest.mark.parametrize(
    "report", [lambda text: diff_html(diff_full_of(text)), lambda text: audit_html(audit_full_of(text))]
)
def test_package_text_adds_no_markup(report, text):
    page = report(text)

    assert [each for each in elements(page) if each[0] != "code"] == [
        each for each in elements(report("x")) if each[0] != "code"
    ]
    assert not re.search("[\x1b\u202e]", page)


def test_the_page_refers_to_nothing_outside_itself():
    page = diff_html(upgrade())

    assert not re.search(r'src=|href="[^#]|url\(|@import|https?:', page)
    assert "default-src &#39;none&#39;" in page
