"""Brings two sources of different kinds to the same paths, so that like is compared with like."""

import os
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from sdkgen.distribution.paths import is_dist_info, metadata_paths
from sdkgen.tree import Tree
from sdkgen.tree.base import PKG_INFO
from sdkgen.tree.view import TreeView

_MADE_FOR_AN_SDIST = re.compile(r"PKG-INFO|setup\.cfg|(?:src/)?[^/]+\.egg-info/.*")
_NOT_IN_AN_SDIST = re.compile(r"\.git(?:ignore|attributes)")
_NOT_SHIPPED = ("test", "tests", "docs", "examples")


class Aligned(NamedTuple):
    """Both sides with their packages at the same paths: whole, and cut down to what both kinds can hold."""

    old_whole: Tree
    new_whole: Tree
    old: Tree
    new: Tree
    left_out: list[str]
    whole_prefix: str = ""  # what turns a path of `new` into one of `new_whole`

    def without(self, paths: Collection[str]) -> "Aligned":
        old, new = (
            TreeView(tree, lambda path: None if path in paths else path) for tree in (self.old, self.new)
        )
        return self._replace(old=old, new=new, left_out=sorted({*self.left_out, *paths}))


def align(old: Tree, new: Tree) -> Aligned:
    old_layout, new_layout = _layout(old), _layout(new)
    if old_layout == new_layout == "package":
        name = _package_name(new, new)
        return Aligned(_mounted(old, name), _mounted(new, name), old, new, [], f"{name}/")
    if (old_layout == new_layout and old.kind == new.kind) or not old or not new:
        return Aligned(old, new, old, new, [])
    old, new = _lifted(old, new), _lifted(new, old)
    if old_layout == new_layout:
        return Aligned(old, new, old, new, [])
    if old_layout == "package":
        old = _mounted(old, _package_name(old, new))
    if new_layout == "package":
        new = _mounted(new, _package_name(new, old))
    old_kept = _keeper(old, old_layout, new, new_layout)
    new_kept = _keeper(new, new_layout, old, old_layout)
    left_out = {path for path in old if not old_kept(path)} | {path for path in new if not new_kept(path)}
    same = _same_metadata(old, new) | _same_metadata(new, old)
    old_view = TreeView(old, lambda path: path if old_kept(path) and path not in same else None)
    new_view = TreeView(new, lambda path: path if new_kept(path) and path not in same else None)
    return Aligned(old, new, old_view, new_view, sorted(left_out))


def _layout(tree: Tree) -> str:
    if "__init__.py" in tree:
        return "package"
    if any(map(is_dist_info, tree)):
        return "wheel"
    return "sdist" if PKG_INFO in tree else "project"


def _keeper(tree: Tree, layout: str, other: Tree, other_layout: str) -> Callable[[str], bool]:
    """Whether a path of `tree` would be in `other` too, if the two were the same release."""
    other_tops = _tops(other)
    packages = _packages(tree).difference(_NOT_SHIPPED)

    def keeps(path: str) -> bool:
        top = path.partition("/")[0]
        if path in other:
            return True
        if {layout, other_layout} == {"wheel", "sdist"} and metadata_paths([path]):
            return True
        if is_dist_info(path) or (layout == "sdist" and _MADE_FOR_AN_SDIST.fullmatch(path)):
            return False
        if layout == "wheel":
            return True  # all of it gets installed
        if other_layout in ("wheel", "sdist") and path.endswith("/README.md"):
            return False  # not package data, so builds drop it
        if other_layout == "sdist" and layout == "project":
            return not _NOT_IN_AN_SDIST.fullmatch(path)
        return other_layout == "project" or top in packages or top in other_tops

    return keeps


def _same_metadata(sdist: Tree, wheel: Tree) -> set[str]:
    """Its two paths, if it is unchanged: that each kind has its own name for it is no change."""
    if PKG_INFO not in sdist or PKG_INFO in wheel:
        return set()
    paths = metadata_paths(wheel)
    return next(({PKG_INFO, path} for path in paths if wheel[path] == sdist[PKG_INFO]), set())


def _tops(tree: Tree) -> set[str]:
    return {path.partition("/")[0] for path in tree}


def _packages(tree: Tree) -> set[str]:
    return {top for top in _tops(tree) if f"{top}/__init__.py" in tree}


def _package_name(package: Tree, other: Tree) -> str:
    """The folder's own name, unless the other side has just one package to compare it with."""
    candidates = _packages(other).difference(_NOT_SHIPPED) if other is not package else set()
    return candidates.pop() if len(candidates) == 1 else os.path.basename(os.path.abspath(package.origin))


def _mounted(package: Tree, name: str) -> Tree:
    return TreeView(package, lambda path: f"{name}/{path}")


def _lifted(tree: Tree, other: Tree) -> Tree:
    """Brings a package that lies deeper, as in `src/` or `sdk/python/`, up to where the other side has it."""
    names = _packages(other).difference(_NOT_SHIPPED)
    if "__init__.py" in other:
        names = {os.path.basename(os.path.abspath(other.origin))}
    if "__init__.py" in tree or not names.isdisjoint(_tops(tree)):
        return tree
    prefixes = [
        path.removesuffix(f"{name}/__init__.py")
        for name in names
        for path in tree
        if path.endswith(f"/{name}/__init__.py")
    ]
    prefix = min(sorted(prefixes), key=len, default="")

    def place(path: str) -> str:
        lifted = path.removeprefix(prefix)
        return path if lifted in tree else lifted

    return TreeView(tree, place) if prefix else tree
