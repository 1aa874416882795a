"""What is wrong with the way that an SDK is packaged, whatever its files hold."""

import sys
from collections.abc import Iterator, Mapping

from sdkgen.distribution.contents import ABSENT, absent_from, read_record, record_mismatch, record_paths
from sdkgen.distribution.storage import storage_faults
from sdkgen.sdk.detect import Detected
from sdkgen.sdk.shape import INIT_FILE
from sdkgen.tree import Tree

# What runs when Python starts, what builds or installs an SDK, and what every SDK imports.
_TAKEN_NAMES = sys.stdlib_module_names | {
    *("sitecustomize", "usercustomize", "pip", "setuptools", "pkg_resources", "wheel"),
    *("pulumi", "semver", "parver", "packaging", "typing_extensions"),
}


def objections(tree: Tree, detected: Detected, digests: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """A path and a reason. `digests` has the SHA-256 of the files that were read already."""
    for record_path in record_paths(tree):
        record = read_record(tree[record_path])
        for path in tree:
            if mismatch := record_mismatch(path, record, tree, digests.get(path)):
                yield path, mismatch
    yield from storage_faults(tree)
    index = detected.folder + INIT_FILE
    if tree.kind == "wheel" and detected.folder.count("/") != 1:
        yield index, "is not in a folder at the top of the wheel, so it installs as something else"
    if detected.package.lower() in _TAKEN_NAMES:
        yield index, f"takes the place of the package `{detected.package}`"


def absences(tree: Tree) -> Iterator[tuple[str, str]]:
    if tree.kind == "wheel" and not record_paths(tree):
        yield "RECORD", "is missing from the wheel"
    yield from ((path, ABSENT) for path in absent_from(tree))
