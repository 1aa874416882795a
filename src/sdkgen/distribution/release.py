"""What a tree says about its own name and version."""

import os
import re
from typing import NamedTuple

from sdkgen.distribution.paths import METADATA, canonical_name, metadata_paths
from sdkgen.tree import Tree
from sdkgen.tree.base import PKG_INFO, PROJECT_FILES

_HEADER = r"(?m)^{}: *(\S+)"
# Enough for a title, which is not worth a TOML parser's import or running setup.py.
_PROJECT_FIELD = r"""(?mi)^(?:setup\(|\s*){} *= *["']([^"'\s]+)["']"""


class Release(NamedTuple):
    """One side of a diff."""

    name: str  # "pulumi-harness"; empty if the files do not say
    version: str  # likewise
    label: str  # "0.7.7__py3-none-any.whl"


def release_of(tree: Tree) -> Release:
    """Read from the files and not from an archive's name, which browsers change."""
    metadata = metadata_paths(tree)
    if len(metadata) == 1:
        name, version = (_first(_HEADER.format(field), tree, metadata) for field in ("Name", "Version"))
    else:
        projects = [path for path in PROJECT_FILES if path in tree]
        name, version = (
            _first(_PROJECT_FIELD.format(field), tree, projects) for field in ("name", "version")
        )
    name = canonical_name(name)
    if version and tree.kind == "wheel" and metadata and (tag := _wheel_tag(tree, metadata[0])):
        return Release(name, version, f"{version}__{tag}.whl")
    if version and tree.kind == "sdist" and PKG_INFO in tree:
        return Release(
            name, version, f"{version}.zip" if tree.origin.endswith(".zip") else f"{version}.tar.gz"
        )
    origin = os.path.normpath(tree.origin) if tree.origin else tree.kind
    return Release(name, version, f"{version} ({origin})" if version not in ("", "0.0.0") else origin)


def _first(pattern: str, tree: Tree, paths: list[str]) -> str:
    matches = (re.search(pattern, tree[path].decode(errors="replace")) for path in paths)
    return next((match[1] for match in matches if match), "")


def _wheel_tag(tree: Tree, metadata: str) -> str:
    """`py2.py3-none-any`, as in the wheel's file name."""
    wheel = tree.get(metadata.removesuffix(METADATA) + "WHEEL", b"").decode(errors="replace")
    tags = re.findall(r"(?m)^Tag: *([^-\s]+)-([^-\s]+)-([^-\s]+)", wheel)
    return "-".join(".".join(dict.fromkeys(parts)) for parts in zip(*tags, strict=True))
