"""Brings a folder up to date with files that no schema describes. Its record has a digest for each."""

from collections.abc import Mapping
from pathlib import Path

from sdkgen.output.disk import Disk, DiskEntry, folders_above
from sdkgen.output.project import FolderChanges, backup_path, changing, folders_of
from sdkgen.output.record import (
    ATTRIBUTES,
    ATTRIBUTES_PATH,
    Record,
    as_written,
    record_line,
    record_path,
    record_text,
)
from sdkgen.output.staging import Staging
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.inputs import protect_inputs
from sdkgen.support.listing import first_few
from sdkgen.tree.folder import RECORD_FOLDER


def write_files(
    files: Mapping[str, bytes], package_dir: str, folder: Path, *, inputs: list[str], force: bool
) -> FolderChanges:
    """Only a file that is as sdkgen wrote it is replaced or removed. `force` backs another up first."""
    folders = folders_of(files, str(folder)) | {RECORD_FOLDER}
    with changing(folder, package_dir) as (disk, staging):
        return _write(files, folders, disk, staging, inputs, force)


def _write(
    files: Mapping[str, bytes],
    folders: set[str],
    disk: Disk,
    staging: Staging,
    inputs: list[str],
    force: bool,
) -> FolderChanges:
    own_record = record_path(disk.package_dir)
    record = Record(disk.get(own_record, b""))
    created, updated, unchanged, foreign, lines = [], [], [], [], []
    for path, content in sorted(files.items()):
        lines.append(record_line(path, content))
        present = disk.get(path)
        if present == content:
            unchanged.append(path)
            continue
        staging.write(path, content)
        if present is None:
            created.append(path)
            continue
        updated.append(path)
        if not record.vouches_for(path, present) and as_written(present) != as_written(content):
            foreign.append(path)

    others = [path for path in disk if path not in files]
    removed = [path for path in others if record.has_digest(path) and record.vouches_for(path, disk[path])]
    gone = set(removed)
    strays = [path for path in others if path.startswith(f"{disk.package_dir}/") and path not in gone]
    backups = {path: backup_path(disk, path) for path in foreign}
    folders = folders.union(*map(folders_above, backups.values()))
    in_the_way = [
        path for path in folders if disk.folder_entry(path) not in (DiskEntry.FOLDER, DiskEntry.ABSENT)
    ]
    in_the_way += [
        path for path in (*created, own_record) if disk.entry(path) not in (DiskEntry.FILE, DiskEntry.ABSENT)
    ]
    if in_the_way:
        raise _refusal("something else is in the way of", in_the_way, disk, "move it away")
    if foreign and not force:
        hint = "give the SDK a folder of its own, or pass --force to back them up and replace them"
        raise _refusal("sdkgen slim did not write, or someone has edited,", foreign, disk, hint)
    protect_inputs(map(disk.location, updated + removed), inputs)

    beside = {backup: disk[path] for path, backup in backups.items()}
    beside |= {} if disk.get(own_record) == record_text(lines) else {own_record: record_text(lines)}
    beside |= {ATTRIBUTES_PATH: ATTRIBUTES} if disk.entry(ATTRIBUTES_PATH) is DiskEntry.ABSENT else {}
    for path, content in beside.items():
        staging.write(path, content)
    staging.commit([*created, *updated, *beside], removed)
    message = f"kept as yours, and installed with the SDK: {first_few(strays)}"
    warnings = [Problem(message, disk.origin, warning=True)] if strays else []
    return FolderChanges(created, updated, unchanged, removed, backups, warnings)


def _refusal(cause: str, paths: list[str], disk: Disk, hint: str) -> SdkgenError:
    return SdkgenError(
        Problem(f"{cause} {first_few(sorted(paths))}", disk.origin, f"nothing was changed; {hint}")
    )
