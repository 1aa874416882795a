"""Turns the entries of an archive into the paths of a tree."""

import re
from collections.abc import Iterable
from typing import Generic, Literal, NamedTuple, TypeVar

from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import limits
from sdkgen.tree.base import DIST_INFO, PKG_INFO, PROJECT_FILES, Oddity

Handle = TypeVar("Handle")

# Backslashes and drive letters count too: the archive may be unpacked on Windows.
_ESCAPES = re.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)")
_PLAIN = re.compile(r"(?:\w[\w.-]*+/)*\w[\w.-]*+", re.ASCII)


class ArchiveEntry(NamedTuple, Generic[Handle]):
    name: str
    kind: Literal["file", "folder", "link", "special"]
    size: int
    handle: Handle


class ArchiveMembers(NamedTuple, Generic[Handle]):
    files: dict[str, Handle]
    oddities: list[Oddity]
    kind: str


def list_members(origin: str, entries: Iterable[ArchiveEntry[Handle]]) -> ArchiveMembers[Handle]:
    """Stops at the first entry past a limit. An sdist loses the `name-version` folder around its files."""
    files: dict[str, Handle] = {}
    oddities = []
    total = 0
    for count, (name, kind, size, handle) in enumerate(entries, 1):
        total += size
        limits.check_count(origin, count)
        limits.check_sizes(origin, name, size, total)
        limits.check_depth(origin, name)
        is_plain = _PLAIN.fullmatch(name)
        path = name if is_plain else "/".join(part for part in name.split("/") if part not in ("", "."))
        if not is_plain and _ESCAPES.search(name):
            oddities.append(Oddity("escapes", name))
        elif kind == "special":
            oddities.append(Oddity("special", path))
        elif kind != "folder":
            if path in files:
                oddities.append(Oddity("duplicate", path))
            if kind == "link":
                oddities.append(Oddity("link", path))
            files[path] = handle

    tops = {path.partition("/")[0] for path in files}
    if any(top.endswith(DIST_INFO) for top in tops):
        return ArchiveMembers(files, oddities, "wheel")
    if len(tops) == 1:
        wrapper = tops.pop() + "/"
        if any(wrapper + name in files for name in (PKG_INFO, *PROJECT_FILES)):
            files = {path.removeprefix(wrapper): handle for path, handle in files.items()}
            oddities = [
                odd if odd.kind == "escapes" else odd._replace(path=odd.path.removeprefix(wrapper))
                for odd in oddities
            ]
    return ArchiveMembers(files, oddities, "sdist")


def damaged(origin: str, cause: object) -> SdkgenError:
    hint = "if it was downloaded, download it again"
    return SdkgenError(Problem(f"the archive is cut short or damaged: {cause}", origin, hint))
