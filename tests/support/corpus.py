"""The corpus beside the checkout, and published wheels, for conformance tests and benchmarks."""

import hashlib
import json
import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("SDKGEN_SHARED", ROOT.parent / "shared"))
CORPUS = SHARED / "corpus"


def manifest():
    """Empty without the corpus, so that the other tests can still be collected."""
    path = CORPUS / "manifest.json"
    return json.loads(path.read_text()) if path.exists() else []


def wheel(requirement):
    """The wheel, or else the sdist, of a release such as `pulumi-tls==5.1.1`. The manifest has its hash."""
    from sdkgen.sources.download import download

    path = download(requirement)
    for entry in manifest():
        if entry["wheel"] == requirement:
            assert hashlib.sha256(path.read_bytes()).hexdigest() == entry["wheel_sha256"], requirement
    return path
