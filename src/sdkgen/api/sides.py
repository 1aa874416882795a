"""Opens the two versions that are compared, and reads them whole if need be."""

from collections.abc import Iterator

from sdkgen.api.reading import Reading, read_all
from sdkgen.api.results import NotCompared
from sdkgen.api.surface import Surface
from sdkgen.distribution.metadata import read_distribution
from sdkgen.sdk import shape
from sdkgen.sdk.detect import Detected, detect
from sdkgen.sdk.model import COMPILED, Sdk, open_python
from sdkgen.sdk.plain_view import PlainView
from sdkgen.tree import Tree

_TAKEN_OVER = "it is generated in one version, and hand-written or reformatted in the other"
_EDITED_LOADING = "it has lines for lazy loading that sdkgen would not write"


def open_surfaces(old: Tree, new: Tree) -> tuple[Surface, Surface]:
    """Reads nothing yet."""
    before, after = detect(old), detect(new)
    package = next((found.package for found in (after, before) if found), "")
    return _open(old, before, package), _open(new, after, package)


def _open(tree: Tree, detected: Detected | None, package: str) -> Surface:
    if detected:
        return Surface(
            tree, Sdk(tree, detected.folder, detected.package), package, detected.distribution, True
        )
    # Beside an SDK, this may be the same package without the files that mark it as one.
    sdk = Sdk(tree, f"{package}/", package) if f"{package}/{shape.INIT_FILE}" in tree else open_python(tree)
    return Surface(tree, sdk, sdk.package, read_distribution(tree), False)


def read_whole(old: Surface, new: Surface, jobs: int | None) -> list[NotCompared]:
    """Reads all of both, and gives the files that differ and could not be read."""
    readings = read_all(old.sdk, new.sdk, new.package, jobs)
    reasons = dict.fromkeys(_changed_binaries(old.sdk, new.sdk), "it is compiled")
    reasons |= dict.fromkeys(_with_edited_loading(old, new, jobs), _EDITED_LOADING)
    for name, (before, after) in readings.items():
        if before is after:
            continue
        if _is_taken_over(before, after, new, name) or _is_taken_over(after, before, old, name):
            readings[name] = before, after = Reading([], reason=_TAKEN_OVER), Reading([], reason=_TAKEN_OVER)
        if reason := (after and after.reason) or (before and before.reason):
            reasons[new.sdk.paths.get(name) or old.sdk.paths[name]] = reason
    for side, surface in enumerate((old, new)):
        surface.complete({name: reading for name, pair in readings.items() if (reading := pair[side])})
    old.add_empty_config(new)
    new.add_empty_config(old)
    return [NotCompared(path, reasons[path]) for path in sorted(reasons)]


def _is_taken_over(generated: Reading | None, written: Reading | None, side: Surface, name: str) -> bool:
    if not generated or not written or not (written.is_handwritten or written.additions):
        return False
    declared = (*generated.declarations, *generated.outlines)
    if not declared or not (module := side.sdk.module(name)):
        return False
    names = module.definitions if written.is_handwritten else written.additions
    return any(found.short_name in names for found in declared)


def _with_edited_loading(old: Surface, new: Surface, jobs: int | None) -> list[str]:
    """A lazy SDK is read by what it shows to type checkers, and Python goes by other lines."""
    if not isinstance(view := new.sdk.tree, PlainView) or view.folder + shape.INIT_FILE not in view:
        return []
    from sdkgen.lazy.layout import not_as_laid_out

    edited = (path for path in not_as_laid_out(view, jobs) if path in new.tree)
    return [path for path in edited if old.tree.get(path) != new.tree[path]]


def _changed_binaries(old: Sdk, new: Sdk) -> Iterator[str]:
    before, after = (
        {
            path.removeprefix(sdk.folder): path
            for path in sdk.tree
            if path.endswith(COMPILED) and path.startswith(sdk.folder)
        }
        for sdk in (old, new)
    )
    for name, path in (before | after).items():
        if name not in before or name not in after or not old.tree.same_file(before[name], new.tree, path):
            yield path
