"""Where building a release writes a version, in the files that are not modules."""

import re

from sdkgen.distribution.paths import METADATA, PLUGIN_FILE
from sdkgen.tree.base import PKG_INFO, PYPROJECT, SETUP

VERSION = rb"(\d[\w.+!-]*+)"
BUILD_TOOL_STAMP = re.compile(rb"\nGenerator: [\w-]+ \(?%b\)?\n" % VERSION)  # in WHEEL

_RELEASE_STAMPS = {
    METADATA: rb"\nVersion: %b\n",
    PKG_INFO: rb"\nVersion: %b\n",
    PYPROJECT: rb'\n *version = "%b"\n',
    SETUP: rb'\nVERSION = "%b"\n',
    PLUGIN_FILE: rb'\n  "version": "%b"',
}
_PARAMETERIZED_STAMP = rb'\n    "version": "%b"'  # the outer version is then the base provider's


def release_stamps(name: str, *texts: bytes) -> list[re.Pattern[bytes]]:
    """Patterns whose one group is the release's version, in some texts of a file with this name."""
    is_parameterized = name == PLUGIN_FILE and any(b'parameterization"' in text.lower() for text in texts)
    stamp = _PARAMETERIZED_STAMP if is_parameterized else _RELEASE_STAMPS.get(name)
    return [re.compile(stamp % VERSION)] if stamp else []
