"""Lays out a zip archive, as PKWARE's APPNOTE has it. zipfile takes no data that workers have deflated."""

import struct
import time
from collections.abc import Sequence
from typing import NamedTuple
from zipfile import ZIP_DEFLATED

FILE_ATTRIBUTES = 0o100644 << 16  # a regular file's mode, where Unix keeps it

_VERSION, _ZIP64_VERSION, _UNIX = 20, 45, 3
_UTF_8 = 1 << 11
_MOST_WITHOUT_ZIP64 = 0xFFFF


class Packed(NamedTuple):
    path: str
    deflated: bytes
    size: int
    crc: int


def zip_archive(members: Sequence[Packed], when: time.struct_time) -> bytes:
    dos_date = (when.tm_year - 1980) << 9 | when.tm_mon << 5 | when.tm_mday
    dos_time = when.tm_hour << 11 | when.tm_min << 5 | when.tm_sec // 2
    body, directory = bytearray(), bytearray()
    for path, deflated, size, crc in members:
        name, flags = path.encode(), 0 if path.isascii() else _UTF_8
        fields = _VERSION, flags, ZIP_DEFLATED, dos_time, dos_date, crc, len(deflated), size, len(name)
        header = struct.pack("<5H3LH2x", *fields)  # `x` pads what is unused: extra fields, comments, disks
        place = struct.pack("<6x2L", FILE_ATTRIBUTES, len(body))
        directory += b"PK\1\2" + bytes((_VERSION, _UNIX)) + header + place + name
        body += b"PK\3\4" + header + name + deflated
    return b"".join((body, directory, _end(len(members), len(directory), len(body))))


def _end(count: int, directory_size: int, directory_start: int) -> bytes:
    capped = min(count, _MOST_WITHOUT_ZIP64)
    end = b"PK\5\6" + struct.pack("<4x2H2L2x", capped, capped, directory_size, directory_start)
    if count == capped:
        return end
    record = struct.pack("<2H8x4Q", *[_ZIP64_VERSION] * 2, count, count, directory_size, directory_start)
    locator = b"PK\6\7" + struct.pack("<4xQL", directory_start + directory_size, 1)
    return b"PK\6\6" + struct.pack("<Q", len(record)) + record + locator + end
