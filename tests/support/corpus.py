"""The corpus beside the checkout, and published wheels, for conformance tests and benchmarks."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("SDKGEN_SHARED", ROOT.parent / "shared"))
CORPUS = SHARED / "corpus"


def manifest():
    """Empty without the corpus, so that the other tests can still be collected."""
    path = CORPUS / "manifest.json"
    return json.loads(path.read_text()) if path.exists() else []


def wheel(requirement):
    """The path of a published wheel such as `pulumi-tls==5.1.1`, checked against the manifest's hash."""
    from sdkgen.sources.download import download

    path = download(requirement)
    for entry in manifest():
        if entry["wheel"] == requirement:
            assert hashlib.sha256(path.read_bytes()).hexdigest() == entry["wheel_sha256"], requirement
    return path


def release(requirement):
    """As `wheel`, or the sdist of a release that has none. Unlike pip, this runs no build code."""
    from unearth import PackageFinder

    from sdkgen.sources.download import cache_folder

    folder = cache_folder() / "test-releases" / requirement
    if not folder.exists():
        setting = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
        index = (
            os.environ.get("PIP_INDEX_URL") or subprocess.run(setting, capture_output=True, text=True).stdout
        )
        finder = PackageFinder(index_urls=index.split())
        link = finder.find_best_match(requirement).best.link
        response = finder.session.get(link.url_without_fragment)
        response.raise_for_status()
        folder.mkdir(parents=True)
        (folder / link.filename).write_bytes(response.content)
    return next(folder.iterdir())
