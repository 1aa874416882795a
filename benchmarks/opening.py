"""Prints the seconds until Chromium has drawn a report and taken a key. Arguments: `PAGE [FILE TO SHOW]`."""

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
        page.goto(Path(sys.argv[1]).as_uri() + "".join(f"#file={path}" for path in sys.argv[2:]))
        if sys.argv[2:]:
            page.wait_for_selector(".card.current .lines > div > *")
        page.keyboard.press("Tab")
        page.evaluate(NEXT_FRAME)
        print(time.perf_counter() - start)
        browser.close()
