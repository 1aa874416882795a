import shutil

import pytest

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report from a file. The test fails if it logs an error or asks for anything else."""
    path = tmp_path / "report.html"
    trouble = []
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)

    def show(html=None, fragment="", scheme="light", width=1280):
        """Without `html`, the last report in another tab."""
        if html:
            path.write_text(html, "utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(color_scheme=scheme)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url)
        )
        page.goto(path.as_uri() + fragment)
        return page

    yield show
    context.close()
    assert not trouble
