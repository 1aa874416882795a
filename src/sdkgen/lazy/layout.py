"""The lazy layout: a function from the tree of an SDK to the tree of one that loads only what is used."""

from collections.abc import Iterable, Iterator, Mapping

from sdkgen.distribution.paths import package_folder
from sdkgen.lazy.package import lay_out_package
from sdkgen.sdk import lazy_forms, shape
from sdkgen.sdk.detect import package_name
from sdkgen.sdk.model import Sdk
from sdkgen.sdk.plain_view import PlainView
from sdkgen.sdk.slim_record import SLIM_RECORD, SlimRecord
from sdkgen.support.data import data_folder
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.support.parallel import parallel_map
from sdkgen.tree import Tree
from sdkgen.tree.overlay import OverlaidTree

_POOL_PAYS_FROM_FILES = 400


def lazy_layout(tree: Tree, *, record: SlimRecord | None = None, jobs: int | None = None) -> Tree:
    """`tree` holds an SDK in the plain layout. What cannot be shown to be safe to move stays as it is.

    `record` is that of a slim SDK. If it has left something out, even a small file of types is split, so
    that it can say what it lacks.
    """
    folder = package_folder(tree)
    if folder is None or folder + shape.INIT_FILE not in tree:
        raise SdkgenError(Problem("not a generated Pulumi SDK", tree.origin))
    sdk = Sdk(tree, folder, package_name(tree, folder))
    if folder + lazy_forms.SUPPORT_FILE in tree:
        message = f"the lazy layout needs the name {lazy_forms.SUPPORT_FILE}, which the package has already"
        raise SdkgenError(Problem(message, tree.origin))
    packages = _modules_by_package(sdk)
    tasks = sorted(packages.items(), key=lambda item: -len(item[1]))
    jobs = jobs or (None if len(sdk.paths) >= _POOL_PAYS_FROM_FILES else 1)
    longest = record.longest_path if record else longest_path(sdk)
    shared = sdk, len(folder) + longest, bool(record and record.left_out)
    changed = parallel_map(_lay_out, shared, tasks, jobs=jobs, label="Laying out")
    return OverlaidTree(tree, dict(_new_files(sdk, changed)))


def longest_path(sdk: Sdk) -> int:
    return max(map(len, sdk.paths.values())) - len(sdk.folder)


def lay_out_again(view: PlainView, instead: Mapping[str, bytes], jobs: int | None) -> Tree:
    """What the files behind `view` should be, given the modules that it shows, or those in `instead`."""
    record = view.slim_record
    tree = lazy_layout(OverlaidTree(view, instead), record=record, jobs=jobs)
    return with_slim_files(tree, view.folder, record, view.left_out_modules) if record else tree


def with_slim_files(tree: Tree, folder: str, record: SlimRecord, left_out_modules: Iterable[str]) -> Tree:
    """`tree` has the lazy layout, and its package in `folder`."""
    header = _header(tree, folder)
    files = {
        path: lazy_forms.left_out_module(header, path.removeprefix(folder).count("/"))
        for path in left_out_modules
    }
    return OverlaidTree(tree, {**files, folder + SLIM_RECORD: record.text()})


def _header(tree: Tree, folder: str) -> bytes:
    return lazy_forms.header_of(with_unix_lines(tree[folder + shape.INIT_FILE]))


def not_as_laid_out(view: PlainView, jobs: int | None) -> set[str]:
    """The real files that are other than the layout of what `view` shows."""
    real, expected = view.lazy, lay_out_again(view, {}, jobs)
    texts = ((path, real.get(path, b""), expected.get(path, b"")) for path in {*real, *expected})
    return {path for path, found, wanted in texts if with_unix_lines(found) != with_unix_lines(wanted)}


def _modules_by_package(sdk: Sdk) -> dict[str, list[str]]:
    packages: dict[str, list[str]] = {
        name: [] for name, path in sdk.paths.items() if path.endswith(f"/{shape.INIT_FILE}") or not name
    }
    for name in sorted(sdk.paths.keys() - packages.keys()):
        packages.get(name.rpartition(".")[0], []).append(name)
    return packages


def _lay_out(shared: tuple[Sdk, int, bool], task: tuple[str, list[str]]) -> dict[str, bytes]:
    sdk, longest, is_partial = shared
    return lay_out_package(sdk, *task, longest_path=longest, is_partial=is_partial)


def _new_files(sdk: Sdk, changed: list[dict[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    support = with_unix_lines((data_folder("templates") / "lazy" / "support.py.txt").read_bytes())
    yield sdk.folder + lazy_forms.SUPPORT_FILE, _header(sdk.tree, sdk.folder) + support
    for files in changed:
        yield from files.items()
