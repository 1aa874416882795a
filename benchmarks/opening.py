"""Prints the seconds from opening an HTML file in Chromium until the page is drawn and takes a key."""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(Path(sys.argv[1]).as_uri())
        page.keyboard.press("Tab")
        page.evaluate(NEXT_FRAME)
        print(time.perf_counter() - start)
        browser.close()
