"""Prints the seconds until a report is usable in Chromium. Arguments: `PAGE [FILE TO SHOW]`.

Usable means that the verdict and the list of files are drawn and that `j` has moved to a file, or that
the lines of the file asked for are drawn. The browser may still be reading the hunks of other files.
"""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page()
        start = time.perf_counter()
        address = Path(sys.argv[1]).as_uri() + "".join(f"#file={path}" for path in sys.argv[2:])
        page.goto(address, wait_until="commit")
        page.wait_for_selector(".entry")
        if sys.argv[2:]:
            page.wait_for_selector(".card.current .lines > div > *")
        else:
            page.keyboard.press("j")
            page.wait_for_selector(".card.current")
        page.evaluate(NEXT_FRAME)
        print(time.perf_counter() - start)
        browser.close()
