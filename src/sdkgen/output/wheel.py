"""Packs a generated SDK as a wheel, straight from memory. The bytes are the same on every run."""

import base64
import csv
import hashlib
import io
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import deflate

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.project.metadata import core_metadata
from sdkgen.codegen.rendering import render
from sdkgen.codegen.sharing import map_files
from sdkgen.distribution.contents import read_record, record_mismatch
from sdkgen.distribution.paths import is_dist_info
from sdkgen.output.archives import Archive, declared_when_built, installed_paths, name_and_version, timestamp
from sdkgen.output.zip_writing import FILE_ATTRIBUTES, Packed, zip_archive
from sdkgen.schema.model import Package
from sdkgen.support.errors import SdkgenError
from sdkgen.tree import MemoryTree, open_tree
from sdkgen.tree.base import DIST_INFO

_LEVEL = 5


class _Member(NamedTuple):
    packed: Packed
    digest: str  # as RECORD spells it


def pack_wheel(sdk: GeneratedSdk, package: Package, options: Options, jobs: int | None) -> Archive:
    declared = declared_when_built(sdk, package, options)
    stem = name_and_version(declared)
    info = stem + DIST_INFO
    dist_info = {
        f"{info}/METADATA": core_metadata(declared, package).encode(),
        f"{info}/WHEEL": render("project/wheel.jinja").encode(),
        f"{info}/top_level.txt": f"{sdk.package_dir}\n".encode(),
    }
    packed = map_files(_pack, sdk, sdk, installed_paths(sdk, declared), jobs=jobs, label="Packing")
    members = [*packed.values(), *(_pack(dist_info, path) for path in dist_info)]
    return _archive(members, stem)


def pack_files(files: Mapping[str, bytes], stem: str, jobs: int | None) -> Archive:
    """`files` lacks only WHEEL and RECORD. `stem` is the name and the version, as in the wheel's name."""
    tree = MemoryTree({**files, f"{stem}{DIST_INFO}/WHEEL": render("project/wheel.jinja").encode()})
    packed = map_files(_pack, tree, tree, tree, jobs=jobs, label="Packing")
    return _archive([packed[path] for path in sorted(packed, key=is_dist_info)], stem)


def wheel_name(stem: str) -> str:
    return f"{stem}-py3-none-any.whl"


def _archive(members: list[_Member], stem: str) -> Archive:
    info = stem + DIST_INFO
    members = [*members, _record(members, f"{info}/RECORD")]
    content = zip_archive([member.packed for member in members], time.gmtime(timestamp()))
    return Archive(wheel_name(stem), content, lambda wheel: is_ours(wheel, info))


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
