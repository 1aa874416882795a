"""Turns what a user names on the command line into a tree. The only code that downloads."""

import os
import re

from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import Tree, is_archive, open_tree

Source = str | os.PathLike[str]

_CLAUSE = r"(?:[<>]=?|[=~!]=)\s*[A-Za-z0-9][A-Za-z0-9.!+_*-]*"
REQUIREMENT = re.compile(
    rf"(?P<name>[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?)\s*(?P<range>{_CLAUSE}(?:\s*,\s*{_CLAUSE})*)"
)
_MISSPELT_RELEASE = re.compile(r"[\w-]+(?:\s*(?:[<>~!]=?|[=@])[^=/\\][^/\\]*|:v?[0-9.]+)?|v?[0-9.]+")
# Neither a URL, nor an absolute path with or without a drive.
_AT_REVISION = re.compile(r"(?![/\\])[^:]*:(?![/\\]).*", re.DOTALL)


def open_source(argument: Source) -> Tree:
    """A wheel, an sdist or a folder, also as `REV:PATH`, or a published release."""
    name = os.fspath(argument)
    if is_requirement(name):
        from sdkgen.sources.download import download

        return open_tree(download(name))
    if _is_missing(name, _MISSPELT_RELEASE):
        hint = "for a published release, write name==version, as in pulumi-random==4.18.0, or name==latest"
        raise SdkgenError(Problem("no such file or folder", name, hint))
    if not is_at_revision(name):
        return open_tree(name)
    try:
        tree = open_tree(on_disk(name))
    except SdkgenError as error:
        raise SdkgenError(*(problem._replace(where=name) for problem in error.problems)) from None
    tree.alias = name
    return tree


def open_unless_schema(source: Source | Tree) -> Source | Tree:
    return open_source(source) if not isinstance(source, Tree) and is_sdk(source) else source


def on_disk(argument: Source) -> str:
    """The path of a copy of `REV:PATH`, which lasts as long as the process. Anything else, as it is."""
    if not is_at_revision(argument):
        return os.fspath(argument)
    from sdkgen.sources.revisions import copy_of

    return copy_of(os.fspath(argument))


def in_working_tree(argument: str) -> str:
    """For `REV:PATH`, where that path is checked out. Anything else, as it is."""
    if not is_at_revision(argument):
        return argument
    from sdkgen.sources import revisions

    return revisions.in_working_tree(argument)


def is_requirement(argument: Source) -> bool:
    """Whether it is `name==version`, `name==latest` or a range. A file of that name wins."""
    return _is_missing(argument, REQUIREMENT)


def is_at_revision(argument: Source) -> bool:
    """Whether it is `REV:PATH`. A file of that name wins."""
    return _is_missing(argument, _AT_REVISION) and not _MISSPELT_RELEASE.fullmatch(os.fspath(argument))


def is_sdk(argument: Source) -> bool:
    """Whether `open_source` is the way to read it. Anything else can only be a schema."""
    path = on_disk(argument)
    is_missing = path != "-" and not os.path.exists(path)
    return is_missing or os.path.isdir(path) or is_archive(path)


def _is_missing(argument: Source, spelling: re.Pattern[str]) -> bool:
    return bool(spelling.fullmatch(os.fspath(argument))) and not os.path.lexists(argument)
