"""Finds what a zip archive says twice, and differently.

pip reads the directory at the archive's end. An installer that unpacks while it downloads reads the header
before each member. An audit of the one view says nothing of the other unless they agree.
"""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

TWO_FACED = "is stored so that its name or content depends on the installer"
UNLISTED = "lies beside bytes that the archive's directory does not list"

_HEADER = struct.Struct("<6xHH8xLLHH")  # flags, method, both sizes, lengths of the name and the extra field
_FIELD = struct.Struct("<HH")
_SIZES_FOLLOW, _UTF_8 = 1 << 3, 1 << 11
_SECOND_NAME = 0x7075  # a field that Python reads from 3.12 on
_SIZE_ELSEWHERE = 0xFFFFFFFF
_LONGEST_DESCRIPTOR = 24  # too short to hide a member's header


def ambiguities(path: str) -> Iterator[tuple[str, str]]:
    """A member's name and what is wrong with it."""
    with open(path, "rb") as file, ZipFile(file) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.header_offset)
        if members and members[0].header_offset:
            yield members[0].filename, UNLISTED
        following = [member.header_offset for member in members[1:]] + [archive.start_dir]
        for member, limit in zip(members, following, strict=False):
            if fault := _fault(file, member, limit):
                yield member.filename, fault


def _fault(file: BinaryIO, member: ZipInfo, limit: int) -> str:
    if not 0 <= member.header_offset <= limit - _HEADER.size:
        return TWO_FACED
    file.seek(member.header_offset)
    header = file.read(_HEADER.size).ljust(_HEADER.size)
    flags, method, stored_size, size, name_length, extra_length = _HEADER.unpack(header)
    name = file.read(name_length).decode("utf-8" if flags & _UTF_8 else "cp437", "replace")
    if name != member.filename or method != member.compress_type or (member.is_dir() and member.file_size):
        return TWO_FACED
    if _renames(member.extra, name) or _renames(file.read(extra_length), name):
        return TWO_FACED
    gap = limit - file.tell() - member.compress_size
    if not flags & _SIZES_FOLLOW:
        fits = (stored_size, size) in ((member.compress_size, member.file_size), (_SIZE_ELSEWHERE,) * 2)
        return TWO_FACED if not fits or gap < 0 else UNLISTED if gap else ""
    if gap < 0 or (method == ZIP_DEFLATED and _ends_early(file.read(member.compress_size), member.file_size)):
        return TWO_FACED
    return UNLISTED if gap > _LONGEST_DESCRIPTOR else ""


def _renames(extra: bytes, name: str) -> bool:
    start = 0
    while start + _FIELD.size <= len(extra):
        kind, length = _FIELD.unpack_from(extra, start)
        start += _FIELD.size + length
        if kind == _SECOND_NAME and extra[start - length : start][5:] != name.encode():
            return True
    return False


def _ends_early(stored: bytes, size: int) -> bool:
    """With no size in the header, a streaming reader looks for the next member where the data ends."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        inflater.decompress(stored, size + 1)
    except zlib.error:
        return True
    return bool(inflater.unused_data)
