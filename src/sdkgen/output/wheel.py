"""Writes a generated SDK as a wheel, straight from memory. The bytes are the same on every run."""

import base64
import csv
import hashlib
import io
import os
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import deflate
from msgspec.structs import replace

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.project.declared import UNSTAMPED_VERSION, declare
from sdkgen.codegen.project.metadata import core_metadata
from sdkgen.codegen.rendering import render
from sdkgen.codegen.sharing import map_files
from sdkgen.distribution.contents import read_record, record_mismatch
from sdkgen.distribution.paths import canonical_name
from sdkgen.distribution.versions import as_built, to_python
from sdkgen.output.zip_writing import FILE_ATTRIBUTES, Packed, zip_archive
from sdkgen.schema.model import Package
from sdkgen.support.atomic import replace_file
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.inputs import protect_inputs
from sdkgen.tree import MODULE_SUFFIXES, open_tree
from sdkgen.tree.base import DIST_INFO

_LEVEL = 5
_FIRST_ZIP_SECOND, _LAST_ZIP_SECOND = 315_532_800, 4_354_819_198  # 1980 to 2107


class _Member(NamedTuple):
    packed: Packed
    digest: str  # as RECORD spells it


def write_wheel(
    sdk: GeneratedSdk,
    package: Package,
    options: Options,
    folder: Path,
    *,
    inputs: list[str],
    force: bool,
    jobs: int | None,
) -> Path:
    """Writes the wheel into `folder` and returns its path. `SOURCE_DATE_EPOCH` dates its files."""
    timestamp = _timestamp()
    # A project can be given its version later, and a wheel cannot: it has one even if none is stamped.
    version = as_built(to_python(package.version)) if package.version else UNSTAMPED_VERSION
    declared = replace(declare(package, options, sdk.package_dir, sdk.imported), version=version)
    stem = canonical_name(declared.name).replace("-", "_") + "-" + version
    info = stem + DIST_INFO
    target = folder / f"{stem}-py3-none-any.whl"
    protect_inputs([os.fspath(target)], inputs)
    dist_info = {
        f"{info}/METADATA": core_metadata(declared, package).encode(),
        f"{info}/WHEEL": render("project/wheel.jinja").encode(),
        f"{info}/top_level.txt": f"{sdk.package_dir}\n".encode(),
    }
    members = _package_members(sdk, declared.data_files, jobs)
    members += (_pack(dist_info, path) for path in dist_info)
    members.append(_record(members, f"{info}/RECORD"))
    content = zip_archive([member.packed for member in members], timestamp)
    is_same = target.is_file() and target.stat().st_size == len(content) and target.read_bytes() == content
    if os.path.lexists(target) and not (force or is_same or is_ours(target, info)):
        hint = "move it away, or pass --force to replace it"
        raise SdkgenError(Problem("a file that sdkgen did not generate is in the way", str(target), hint))
    _write(target, content)
    return target


def is_ours(wheel: Path, dist_info: str) -> bool:
    """Whether sdkgen wrote it, and no file was added or changed since."""
    try:
        tree = open_tree(wheel)
        if b"\nGenerator: sdkgen\n" not in tree.get(f"{dist_info}/WHEEL", b""):
            return False
        # A tool that repacks a wheel writes a true RECORD, but gives the files dates and modes of its own.
        with zipfile.ZipFile(wheel) as archive:
            members = archive.infolist()
        stamps = {(member.date_time, member.external_attr) for member in members}
        if tree.oddities or stamps != {(members[0].date_time, FILE_ATTRIBUTES)}:
            return False
        record = read_record(tree.get(f"{dist_info}/RECORD", b""))
        return not any(record_mismatch(path, record, tree) for path in tree)
    except (SdkgenError, zipfile.BadZipFile, IsADirectoryError):
        return False


def _package_members(sdk: GeneratedSdk, data_files: tuple[str, ...], jobs: int | None) -> list[_Member]:
    prefix = sdk.package_dir + "/"
    paths = [
        path
        for path in sdk
        if path.startswith(prefix) and (path.endswith(MODULE_SUFFIXES) or path[len(prefix) :] in data_files)
    ]
    return list(map_files(_pack, sdk, sdk, paths, jobs=jobs, label="Packing").values())


def _pack(files: Mapping[str, bytes], path: str) -> _Member:
    content = files[path]
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    deflated = bytes(deflate.deflate_compress(content, _LEVEL))
    return _Member(Packed(path, deflated, len(content), deflate.crc32(content)), f"sha256={digest}")


def _record(members: list[_Member], path: str) -> _Member:
    text = io.StringIO()
    rows = [(packed.path, digest, packed.size) for packed, digest in members]
    csv.writer(text, lineterminator="\n").writerows([*rows, (path, "", "")])
    return _pack({path: text.getvalue().encode()}, path)


def _timestamp() -> time.struct_time:
    text = os.environ.get("SOURCE_DATE_EPOCH") or "0"
    try:
        return time.gmtime(min(max(int(text), _FIRST_ZIP_SECOND), _LAST_ZIP_SECOND))
    except ValueError:
        hint = "give whole seconds since 1970, as `git log -1 --format=%ct` prints them"
        raise SdkgenError(Problem(f"SOURCE_DATE_EPOCH is {text!r}, not a number", hint=hint)) from None


def _write(target: Path, content: bytes) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        replace_file(target, [content])
    except OSError as error:
        raise SdkgenError(Problem(f"cannot write the wheel: {error.strerror}", str(target))) from None
