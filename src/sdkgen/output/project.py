"""Brings an output folder up to date with a generated SDK."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.sharing import map_files
from sdkgen.output.decisions import Decision, Outcome, Run, decide
from sdkgen.output.disk import Disk, DiskEntry, folders_above
from sdkgen.output.locking import claimed
from sdkgen.output.record import ATTRIBUTES, ATTRIBUTES_PATH, record_path, record_text
from sdkgen.output.staging import Staging
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.inputs import protect_inputs
from sdkgen.tree.base import PYPROJECT
from sdkgen.tree.folder import BACKUP_FOLDER, RECORD_FOLDER


class FolderChanges(NamedTuple):
    created: list[str]
    updated: list[str]
    unchanged: list[str]
    removed: list[str]
    backups: dict[str, str]
    warnings: list[Problem]


def write_project(
    sdk: GeneratedSdk,
    package: Package,
    options: Options,
    folder: Path,
    *,
    inputs: list[str],
    force: bool,
    jobs: int | None,
) -> FolderChanges:
    """`inputs` are the files that the SDK was made from, which are never changed."""
    folders = folders_of(sdk, package.origin) | {RECORD_FOLDER}
    with changing(folder, sdk.package_dir) as (disk, staging):
        ownership = None
        if os.listdir(disk.origin):
            from sdkgen.output.ownership import Ownership

            ownership = Ownership(disk, disk, package, sdk.package_dir, options)
        stale = ownership.stale(sdk) if ownership else []
        leaving = frozenset(map(str.casefold, stale))
        run = Run(sdk, options, disk, ownership, leaving, inputs, force)
        return _write(run, staging, package, folders, stale, jobs)


@contextmanager
def changing(folder: Path, package_dir: str) -> Iterator[tuple[Disk, Staging]]:
    """Keeps other runs out of the folder, and leaves nothing staged in it."""
    try:
        with claimed(folder):
            disk = Disk(folder, package_dir)
            staging = Staging(disk)
            staging.clear()
            try:
                yield disk, staging
            finally:
                with suppress(OSError):  # the next run clears what is left
                    staging.clear()
    except OSError as error:
        raise cannot_write(error, str(error.filename or folder)) from None


def _write(
    run: Run, staging: Staging, package: Package, folders: set[str], stale: list[str], jobs: int | None
) -> FolderChanges:
    disk = run.disk
    decisions = map_files(_stage, (run, staging), run.sdk, run.sdk, jobs=jobs, label="Writing")
    if PYPROJECT not in decisions and disk.entry(PYPROJECT) is DiskEntry.FILE:
        decisions[PYPROJECT] = _stage((run, staging), PYPROJECT)
    by_outcome: defaultdict[Outcome, list[str]] = defaultdict(list)
    for path, decision in sorted(decisions.items()):
        by_outcome[decision.outcome].append(path)
    removed = sorted(stale + by_outcome["removed"])
    doubtful = [path for path, decision in decisions.items() if decision.needs_backup]
    protect_inputs(map(disk.location, by_outcome["updated"] + removed), run.inputs)

    backups = {path: backup_path(disk, path) for path in doubtful}
    folders = folders.union(*map(folders_above, backups.values()))
    in_the_way = [
        path for path in folders if disk.folder_entry(path) not in (DiskEntry.FOLDER, DiskEntry.ABSENT)
    ]
    refused = by_outcome["refused"] + ([] if run.force else in_the_way)
    if disk.entry(record_path(run.sdk.package_dir)) is DiskEntry.FOLDER:
        refused.append(record_path(run.sdk.package_dir))
    if refused:
        from sdkgen.output.foreign import refusals

        reasons = {path: decision.remark for path, decision in decisions.items()}
        raise SdkgenError(*refusals(sorted(refused), reasons, disk))

    lines = [line for decision in decisions.values() for line in decision.record_lines]
    warnings, old_records = [], []
    if ownership := run.ownership:
        from sdkgen.output.foreign import doubts, leftovers

        copies = ownership.unwanted_copies([*run.sdk, *removed])
        lines += copies.values()
        warnings = doubts(decisions, backups, disk)
        warnings += leftovers(ownership.unwanted([*run.sdk, *removed]), copies, disk, package)
        if ownership.former_package and disk.entry(record_path(ownership.former_package)) is DiskEntry.FILE:
            old_records.append(record_path(ownership.former_package))
    beside = {backup: disk[path] for path, backup in backups.items()} | _record_files(run, lines)
    for path, content in beside.items():
        staging.write(path, content)
    staging.commit([*by_outcome["created"], *by_outcome["updated"], *beside], removed + old_records)
    return FolderChanges(
        by_outcome["created"], by_outcome["updated"], by_outcome["unchanged"], removed, backups, warnings
    )


def _stage(work: tuple[Run, Staging], path: str) -> Decision:
    """Renders one file, and sets it aside if it is to be written."""
    run, staging = work
    try:
        decision, content = decide(run, path)
        if decision.outcome in ("created", "updated"):
            staging.write(path, content)
        return decision
    except OSError as error:
        raise cannot_write(error, run.disk.location(path)) from None


def backup_path(disk: Disk, path: str) -> str:
    """An earlier backup is never replaced."""
    names = (f"{BACKUP_FOLDER}/{path}" + (f".{number}" if number else "") for number in count())
    return next(name for name in names if disk.entry(name) is DiskEntry.ABSENT)


def _record_files(run: Run, lines: list[str]) -> dict[str, bytes]:
    """Those that need writing."""
    path, text = record_path(run.sdk.package_dir), record_text(lines)
    files = {} if run.disk.get(path) == text else {path: text}
    is_crlf = run.disk.get(ATTRIBUTES_PATH) == ATTRIBUTES.replace(b"\n", b"\r\n")
    if is_crlf or run.disk.entry(ATTRIBUTES_PATH) is DiskEntry.ABSENT:
        files[ATTRIBUTES_PATH] = ATTRIBUTES
    return files


def folders_of(paths: Iterable[str], origin: str) -> set[str]:
    """The folders that the files need. The last line of defence against a path that leads outside."""
    folders: set[str] = set()
    for path in paths:
        if re.search(r"[\\:\0]|/\.{0,2}/", f"/{path}/"):
            raise SdkgenError(Problem(f"{path!r} is not a path within the output folder", origin))
        folders.update(folders_above(path))
    return folders


def cannot_write(error: OSError, where: str) -> SdkgenError:
    return SdkgenError(
        Problem(f"cannot write the SDK: {error.strerror or error}", where, "nothing was changed")
    )
