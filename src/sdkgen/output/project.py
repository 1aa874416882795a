"""Brings an output folder up to date with a generated SDK."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.sharing import map_files
from sdkgen.output.disk import Disk, Entry, folders_above
from sdkgen.output.locking import claimed
from sdkgen.output.staging import Staging
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem, SdkgenError

if TYPE_CHECKING:
    from sdkgen.output.ownership import Ownership

Outcome = Literal["created", "updated", "unchanged", "left", "refused"]


class Changes(NamedTuple):
    created: list[str]
    updated: list[str]
    unchanged: list[str]
    removed: list[str]
    warnings: list[Problem]


class _Run(NamedTuple):
    sdk: GeneratedSdk
    disk: Disk
    staging: Staging
    ownership: "Ownership | None"  # None if the folder is empty
    leaving: frozenset[str]  # stale paths in lower case
    force: bool


def write_project(
    sdk: GeneratedSdk, package: Package, options: Options, folder: Path, *, force: bool, jobs: int | None
) -> Changes:
    folders = _folders_of(sdk, package.origin)
    try:
        with claimed(folder):
            disk = Disk(folder, sdk.package_dir)
            staging = Staging(disk)
            staging.clear()
            try:
                ownership = _ownership(disk, package, sdk.package_dir, options)
                stale = ownership.stale(sdk) if ownership else []
                run = _Run(sdk, disk, staging, ownership, frozenset(map(str.casefold, stale)), force)
                return _write(run, package, folders, stale, jobs)
            finally:
                with suppress(OSError):  # the next run clears what is left
                    staging.clear()
    except OSError as error:
        raise _cannot_write(error, str(error.filename or folder)) from None


def _ownership(disk: Disk, package: Package, package_dir: str, options: Options) -> "Ownership | None":
    if not os.listdir(disk.origin):
        return None
    from sdkgen.output.ownership import Ownership

    return Ownership(disk, package, package_dir, options)


def _write(run: _Run, package: Package, folders: set[str], stale: list[str], jobs: int | None) -> Changes:
    outcomes = map_files(_stage, run, run.sdk, run.sdk, jobs=jobs, label="Writing")
    by_outcome: defaultdict[Outcome, list[str]] = defaultdict(list)
    for path, outcome in sorted(outcomes.items()):
        by_outcome[outcome].append(path)
    in_the_way = [path for path in folders if run.disk.folder_entry(path) not in (Entry.FOLDER, Entry.ABSENT)]
    if refused := by_outcome["refused"] + ([] if run.force else in_the_way):
        from sdkgen.output.foreign import refusals

        raise SdkgenError(*refusals(sorted(refused), run.disk))
    warnings = []
    if run.ownership:
        from sdkgen.output.foreign import leftovers

        warnings = leftovers(set(run.disk).difference(run.sdk, stale), run.disk, package)
    run.staging.commit(by_outcome["created"] + by_outcome["updated"], stale)
    return Changes(by_outcome["created"], by_outcome["updated"], by_outcome["unchanged"], stale, warnings)


def _stage(run: _Run, path: str) -> Outcome:
    """Renders one file, and sets it aside if it is to be written."""
    try:
        content = run.sdk[path]
        outcome = _outcome(run, path, content)
        if outcome in ("created", "updated"):
            run.staging.write(path, content)
        return outcome
    except OSError as error:
        raise _cannot_write(error, run.disk.location(path)) from None


def _outcome(run: _Run, path: str, content: bytes) -> Outcome:
    entry = run.disk.entry(path)
    if entry is Entry.ABSENT or run.ownership is None:
        return "created"
    if entry is Entry.FILE:
        present = run.disk[path]
        # Where case does not count, this may be a stale file that is about to go.
        if present == content and path.casefold() not in run.leaving:
            return "unchanged"
        if run.ownership.owns(path, present):
            return "updated"
    if run.ownership.yields_to_user(path):
        return "left"
    return "updated" if run.force and entry is not Entry.FOLDER else "refused"


def _folders_of(paths: Iterable[str], origin: str) -> set[str]:
    """The folders that the files need. The last line of defence against a path that leads outside."""
    folders: set[str] = set()
    for path in paths:
        if re.search(r"[\\:\0]|/\.{0,2}/", f"/{path}/"):
            raise SdkgenError(Problem(f"{path!r} is not a path within the output folder", origin))
        folders.update(folders_above(path))
    return folders


def _cannot_write(error: OSError, where: str) -> SdkgenError:
    return SdkgenError(
        Problem(f"cannot write the SDK: {error.strerror or error}", where, "nothing was changed")
    )
