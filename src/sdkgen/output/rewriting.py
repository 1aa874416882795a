"""Runs the codemod over the user's files and folders, in place."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from sdkgen.codemod import CannotRewrite, predates_builtins, rewrite_source
from sdkgen.codemod.readers import module_name, modules_read
from sdkgen.sdk.shape import INIT, UTILITIES_FILE
from sdkgen.support.atomic import replace_file
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.parallel import parallel_map
from sdkgen.tree import MODULE_SUFFIXES, limits
from sdkgen.tree.folder import FolderTree

if TYPE_CHECKING:
    from sdkgen.linediff import FileDiff

RewriteStatus = Literal["changed", "unchanged", "skipped", "broken", "failed", "predates"]

_BYTES_WORTH_WORKERS = 1 << 20
_FILES_PER_ROUND_OF_PATCHES = 256


class RewrittenFile(NamedTuple):
    """`skipped`: a rewrite would change its meaning. `broken`: it does not parse. `failed`: I/O or size."""

    path: str
    status: RewriteStatus
    reason: str = ""
    line: int | None = None


class Rewrite(NamedTuple):
    files: list[RewrittenFile]
    written: bool  # if not, `changed` files only would change

    def with_status(self, *statuses: RewriteStatus) -> list[RewrittenFile]:
        return [file for file in self.files if file.status in statuses]


class _Mode(NamedTuple):
    write: bool
    patch: bool
    read_by_others: frozenset[str]  # the modules that keep the name `builtins`


def rewrite_modules(
    paths: list[str], write: bool, diff: Callable[["FileDiff"], object] | None, jobs: int | None
) -> Rewrite:
    """`diff` is called with the changes of each file in turn."""
    sizes = _find_modules(paths)
    mode = _Mode(write, patch=diff is not None, read_by_others=modules_read(_sources(sizes)))
    if sum(sizes.values()) < _BYTES_WORTH_WORKERS:
        jobs = 1
    modules = list(sizes)
    step = _FILES_PER_ROUND_OF_PATCHES if diff else len(modules)
    files = []
    for start in range(0, len(modules), step):
        batch = modules[start : start + step]
        tasks = sorted(batch, key=sizes.__getitem__, reverse=True)
        done = dict(
            zip(tasks, parallel_map(_rewrite_file, mode, tasks, jobs=jobs, label="Rewriting"), strict=True)
        )
        for file, patch in map(done.__getitem__, batch):
            files.append(file)
            if diff and patch:
                diff(patch)
    return Rewrite(_without_false_age(files), mode.write)


def _find_modules(paths: list[str]) -> dict[str, int]:
    """The size of each module, listed once however many of `paths` lead to it."""
    found: dict[str, tuple[str, int]] = {}
    for path in paths:
        for module, size in _modules_at(path):
            found.setdefault(os.path.realpath(module), (module, size))
    if not found:
        raise SdkgenError(Problem("no .py or .pyi file to rewrite", ", ".join(paths)))
    return dict(found.values())


def _modules_at(path: str) -> Iterator[tuple[str, int]]:
    if os.path.isdir(path):
        tree = FolderTree(path)
        links = {oddity.path for oddity in tree.oddities}
        for name in tree:
            if name.lower().endswith(MODULE_SUFFIXES) and name not in links:
                yield str(Path(path, name)), tree.size_hint(name)
    elif not os.path.exists(path):
        raise SdkgenError(Problem("no such file or folder", path))
    elif not os.path.isfile(path) or Path(path).suffix.lower() not in ("", *MODULE_SUFFIXES):
        hint = "give .py or .pyi files, or a folder; unpack a wheel first"
        raise SdkgenError(Problem("not a Python module", path, hint))
    else:
        size = os.path.getsize(path)
        limits.check_sizes(path, Path(path).name, size, size)
        yield path, size


def _sources(modules: Iterable[str]) -> Iterator[tuple[Path, bytes]]:
    for path in map(Path, modules):
        with suppress(OSError):  # it is reported in its turn
            yield path, path.read_bytes()


def _rewrite_file(mode: _Mode, path: str) -> tuple[RewrittenFile, "FileDiff | None"]:
    gc.collect(0)  # libcst's scopes are cycles, and the command line turns automatic collection off
    try:
        source = limits.checked_content(path, Path(path).name, Path(path).read_bytes())
        rewritten = rewrite_source(source, keep_name=module_name(Path(path)) in mode.read_by_others)
        if rewritten == source:
            return RewrittenFile(path, "predates" if predates_builtins(source) else "unchanged"), None
        if mode.write:
            replace_file(Path(path).resolve(), [rewritten])
    except CannotRewrite as error:
        return RewrittenFile(path, "broken" if error.broken else "skipped", error.reason, error.line), None
    except SdkgenError as error:
        return RewrittenFile(path, "failed", error.problems[0].message), None
    except OSError as error:
        return RewrittenFile(path, "failed", error.strerror or str(error)), None
    return RewrittenFile(path, "changed"), _compare(path, source, rewritten) if mode.patch else None


def _compare(path: str, old: bytes, new: bytes) -> "FileDiff":
    from sdkgen.linediff import compare_file

    return compare_file(Path(path).as_posix().lstrip("/"), old, new)


def _without_false_age(files: list[RewrittenFile]) -> list[RewrittenFile]:
    """A current SDK has files with the header and without the import: `_utilities.py`, and overlays."""
    current = {
        Path(file.path).parent for file in files if Path(file.path).stem == INIT and file.status != "predates"
    }

    def is_current(path: Path) -> bool:
        return path.parent in current or path.name == UTILITIES_FILE

    return [
        file._replace(status="unchanged")
        if file.status == "predates" and is_current(Path(file.path))
        else file
        for file in files
    ]
