"""Where a distribution keeps its package and its metadata. Every diff asks, so this imports little."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable

from sdkgen.tree.base import DIST_INFO, PKG_INFO

PLUGIN_FILE = "pulumi-plugin.json"
METADATA = "METADATA"

_SUPPORT_MODULE = "_utilities.py"
SDK_MARKS = frozenset((_SUPPORT_MODULE, PLUGIN_FILE))  # the files of a generated SDK's package
_WHEELS_FOLDER = re.compile(r"[^/]+\.(dist-info|data)/")


def package_folder(paths: Iterable[str]) -> str | None:
    """The SDK's package with a final `/`, or empty if it is the root. Of several, the nearest to the root."""
    marks = Counter(path[: path.rfind("/") + 1] for path in paths if path.rpartition("/")[2] in SDK_MARKS)
    return min(marks, key=lambda folder: (-marks[folder], folder.count("/"), folder), default=None)


def folder_name(folder: str) -> str:
    """The last part of a path that ends in `/`."""
    return folder.rstrip("/").rpartition("/")[2]


def is_package_on_disk(folder: str | os.PathLike[str]) -> bool:
    """Whether it is an SDK's package. The SDKs of other languages have the plugin's file too."""

    def holds(name: str) -> bool:
        return os.path.lexists(os.path.join(folder, name))

    return holds(_SUPPORT_MODULE) or (holds(PLUGIN_FILE) and holds("__init__.py"))


def is_dist_info(path: str, name: str | None = None) -> bool:
    """Whether it is in a wheel's folder of metadata, and is the file `name` there if that is given."""
    top, _, below = path.partition("/")
    return top.endswith(DIST_INFO) and name in (None, below)


def dist_info_paths(paths: Iterable[str], name: str) -> list[str]:
    return [path for path in paths if path.endswith(name) and is_dist_info(path, name)]


def metadata_paths(paths: Collection[str]) -> list[str]:
    """The core metadata that a build wrote."""
    return dist_info_paths(paths, METADATA) + ([PKG_INFO] if PKG_INFO in paths else [])


def role(path: str) -> str:
    """The path without the name and version of a wheel's own folders. An sdist's metadata is as a wheel's."""
    if match := _WHEELS_FOLDER.match(path):
        return f"/{match[1]}/{path[match.end() :]}"
    return f"/dist-info/{METADATA}" if path == PKG_INFO else path


def distribution_of(path: str) -> str:
    """Of a path in a wheel's own folder. Builds differ in the case of the name, and keep or replace a dot."""
    return path.partition("-")[0].lower().replace(".", "_")


def moved_with_version(old_path: str, new_path: str) -> bool:
    """Whether two paths differ only in the version that a wheel's own folder is named with."""
    names = {distribution_of(path) for path in (old_path, new_path) if path != PKG_INFO}
    return role(old_path) == role(new_path) and len(names) == 1


def canonical_name(name: str) -> str:
    """A distribution's name as indexes compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def required_name(requirement: str) -> str:
    return canonical_name(re.split(r"[^\w.-]", requirement, maxsplit=1)[0])
