"""Turns what a user names on the command line into a tree. The only code that downloads."""

import os
import re

from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import Tree, is_archive, open_tree

Source = str | os.PathLike[str]

_REQUIREMENT = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?\s*==\s*[A-Za-z0-9][A-Za-z0-9.!+_-]*")
_NAME_OR_RANGE = re.compile(r"[\w-]+(?:\s*(?:[<>~!]=?|[=@:])[^=/\\][^/\\]*)?|v?[0-9.]+")


def open_source(argument: Source) -> Tree:
    """A wheel, an sdist, a folder or `name==version`."""
    if _is_inexact_release(argument):
        hint = "for a published release, write name==version, as in pulumi-random==4.18.0"
        raise SdkgenError(Problem("no such file or folder", os.fspath(argument), hint))
    if not is_requirement(argument):
        return open_tree(argument)
    from sdkgen.sources.download import download

    return open_tree(download(os.fspath(argument)))


def open_unless_schema(source: Source | Tree) -> Source | Tree:
    return open_source(source) if not isinstance(source, Tree) and is_sdk(source) else source


def is_requirement(argument: Source) -> bool:
    """Whether it is `name==version`. A file of that name wins."""
    return bool(_REQUIREMENT.fullmatch(os.fspath(argument))) and not os.path.lexists(argument)


def is_sdk(argument: Source) -> bool:
    """Whether `open_source` is the way to read it. Anything else can only be a schema."""
    is_missing = os.fspath(argument) != "-" and not os.path.exists(argument)
    return is_missing or os.path.isdir(argument) or is_archive(argument)


def _is_inexact_release(argument: Source) -> bool:
    return bool(_NAME_OR_RANGE.fullmatch(os.fspath(argument))) and not os.path.lexists(argument)
