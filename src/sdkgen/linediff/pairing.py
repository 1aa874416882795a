"""Decides which file of OLD each file of NEW is compared with."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from sdkgen.distribution.paths import is_dist_info, role
from sdkgen.linediff.files import has_too_many_lines
from sdkgen.tree import Tree
from sdkgen.tree.base import PKG_INFO
from sdkgen.tree.limits import is_binary

# git's rename rule: files are cut at each newline and after 64 bytes, and half the larger must be shared.
_PIECES = re.compile(rb"[^\n]{1,63}+[\s\S]?|\n")
_LEAST_SIMILARITY = 0.5
_LARGE_BINARY_BYTES = 1_000_000
_MOST_CANDIDATES = 10_000


class FilePair(NamedTuple):
    old_path: str | None
    new_path: str | None

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""


def pair_files(old: Tree, new: Tree, selected: Callable[[str], bool] | None = None) -> list[FilePair]:
    """Every file of either tree once, equal files included, in the order of a report."""
    old_paths, new_paths = set(filter(selected, old)), set(filter(selected, new))
    pairs = [FilePair(path, path) for path in old_paths & new_paths]
    removed, added = old_paths - new_paths, new_paths - old_paths
    similarity = _Similarity(old, new)
    # git tries every pair. Generated files are half boilerplate, so that would match strangers.
    by_size = old.size_hint, new.size_hint
    for keys in ((role,) * 2, (_below_top_folder,) * 2, (_file_name,) * 2, (_folder,) * 2, by_size):
        scored = sorted((-similarity(*paths), *paths) for paths in _sharing(keys, removed, added))
        for score, old_path, new_path in scored:
            if -score >= _LEAST_SIMILARITY and old_path in removed and new_path in added:
                removed.remove(old_path)
                added.remove(new_path)
                pairs.append(FilePair(old_path, new_path))
    pairs += [FilePair(path, None) for path in removed] + [FilePair(None, path) for path in added]
    return sorted(pairs, key=_report_order)


def _report_order(pair: FilePair) -> tuple[bool, str, bool, str]:
    is_metadata = is_dist_info(pair.path) or pair.path == PKG_INFO
    return is_metadata, role(pair.path), pair.new_path is None, pair.path


def _sharing(
    keys: Sequence[Callable[[str], object]], removed: set[str], added: set[str]
) -> list[tuple[str, str]]:
    """The pairs with one key. Crowded groups are left out, as git gives up past its rename limit."""
    groups: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, paths in enumerate((removed, added)):
        for path in sorted(paths):
            groups[keys[side](path)][side].append(path)
    candidates: list[tuple[str, str]] = []
    for olds, news in sorted(groups.values(), key=lambda group: len(group[0]) * len(group[1])):
        count = len(olds) * len(news)
        if count == 1 or len(candidates) + count <= _MOST_CANDIDATES:
            candidates += [(old_path, new_path) for old_path in olds for new_path in news]
    return candidates


def _below_top_folder(path: str) -> str:
    return path.partition("/")[2] or path


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


class _Similarity:
    """The share of the larger of two files that the other has too."""

    def __init__(self, old: Tree, new: Tree) -> None:
        self._old, self._new = old, new
        self._old_pieces = cache(lambda path: _pieces(old[path]))
        self._new_pieces = cache(lambda path: _pieces(new[path]))

    def __call__(self, old_path: str, new_path: str) -> float:
        smaller, larger = sorted((self._old.size_hint(old_path), self._new.size_hint(new_path)))
        if smaller < larger * _LEAST_SIMILARITY:
            return 0.0
        if smaller == larger and self._old.same_file(old_path, self._new, new_path):
            return 1.0
        (old, old_size), (new, new_size) = self._old_pieces(old_path), self._new_pieces(new_path)
        shared = sum(len(piece) * min(old[piece], new[piece]) for piece in old.keys() & new.keys())
        return shared / max(old_size, new_size, 1)


def _pieces(content: bytes) -> tuple[Counter[bytes], int]:
    # Neither kind has lines to show, so pairing it with an unequal file is not worth seconds.
    if (is_binary(content) and len(content) > _LARGE_BINARY_BYTES) or has_too_many_lines(content):
        return Counter(), len(content)
    content = content.replace(b"\r\n", b"\n")
    return Counter(_PIECES.findall(content)), len(content)
