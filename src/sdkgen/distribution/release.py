"""What a tree says about its own name and version."""

import os
import re
from typing import NamedTuple

from sdkgen.distribution.paths import METADATA, canonical_name, metadata_paths
from sdkgen.tree import Tree
from sdkgen.tree.base import PKG_INFO, PYPROJECT, SETUP

_HEADER = r"(?m)^{}: *(\S+)"
# Enough for a title, which is not worth a TOML parser's import or running setup.py.
_PROJECT_FIELD = r"""(?mi)^(?:setup\(|[ \t]*){} *= *["']([^"'\s]+)["']"""
# A table of pyproject.toml that describes the project, up to the next. Others have such keys too.
_OWN_TABLE = r"(?ms)^[ \t]*\[ *(?:project|tool\.poetry) *\](.*?)(?=^[ \t]*\[|\Z)"


class Release(NamedTuple):
    """One side of a diff."""

    name: str  # "pulumi-harness"; empty if the files do not say
    version: str  # likewise
    label: str  # "0.7.7__py3-none-any.whl"


def release_of(tree: Tree) -> Release:
    """Read from the files and not from an archive's name, which browsers change."""
    metadata = metadata_paths(tree)
    if len(metadata) == 1:
        pattern, texts = _HEADER, [_text(tree, metadata[0])]
    else:
        pattern, texts = _PROJECT_FIELD, [*re.findall(_OWN_TABLE, _text(tree, PYPROJECT)), _text(tree, SETUP)]
    name, version = (_first(pattern.format(field), texts) for field in ("Name", "Version"))
    name = canonical_name(name)
    if version and tree.kind == "wheel" and metadata and (tag := _wheel_tag(tree, metadata[0])):
        return Release(name, version, f"{version}__{tag}.whl")
    if version and tree.kind == "sdist" and PKG_INFO in tree:
        return Release(
            name, version, f"{version}.zip" if tree.origin.endswith(".zip") else f"{version}.tar.gz"
        )
    origin = tree.alias or (os.path.normpath(tree.origin) if tree.origin else tree.kind)
    return Release(name, version, f"{version} ({origin})" if version not in ("", "0.0.0") else origin)


def _text(tree: Tree, path: str) -> str:
    return tree.get(path, b"").decode(errors="replace").removeprefix("\ufeff")


def _first(pattern: str, texts: list[str]) -> str:
    matches = (re.search(pattern, text) for text in texts)
    return next((match[1] for match in matches if match), "")


def _wheel_tag(tree: Tree, metadata: str) -> str:
    """`py2.py3-none-any`, as in the wheel's file name."""
    wheel = _text(tree, metadata.removesuffix(METADATA) + "WHEEL")
    tags = re.findall(r"(?m)^Tag: *([^-\s]+)-([^-\s]+)-([^-\s]+)", wheel)
    return "-".join(".".join(dict.fromkeys(parts)) for parts in zip(*tags, strict=True))
