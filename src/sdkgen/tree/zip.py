"""Wheels and other zip archives."""

import mmap
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import deflate

from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import limits
from sdkgen.tree.base import Tree
from sdkgen.tree.members import ArchiveEntry, damaged, list_members

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # signature, length of the name, length of the extra field
_ENCRYPTED = 1
_COUNT_FIRST_ABOVE = 16 * limits.MEGABYTE


class ZipTree(Tree):
    """`zipfile` reads the directory. Members come from a memory map, through the faster libdeflate."""

    def __init__(self, path: str) -> None:
        self.origin = path
        self._path = os.path.abspath(path)
        if len(self._data) > _COUNT_FIRST_ABOVE:
            # zipfile would build every entry of a huge directory before we could count them.
            entries = islice(re.finditer(b"PK\x01\x02", self._data), limits.MAX_FILES + 1)
            limits.check_count(path, sum(1 for _ in entries))
        try:
            with zipfile.ZipFile(path) as archive:
                self._members, self.oddities, self.kind = list_members(path, map(_entry, archive.infolist()))
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise damaged(path, "its list of files cannot be read") from error

    def __getitem__(self, path: str) -> bytes:
        member = self._members[path]
        if member.flag_bits & _ENCRYPTED:
            raise SdkgenError(Problem(f"{path} is encrypted", self.origin))
        try:
            content = self._unpack(member)
        except (SdkgenError, MemoryError):
            raise
        except Exception as error:  # each decompressor has an error class of its own
            raise damaged(self.origin, f"{path} cannot be unpacked") from error
        if len(content) != member.file_size or deflate.crc32(content) != member.CRC:
            raise damaged(self.origin, f"{path} does not match its checksum")
        return limits.checked_content(self.origin, path, content)

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_data"}

    def size_hint(self, path: str) -> int:
        return self._members[path].file_size

    def opening(self, path: str, size: int) -> bytes:
        member = self._members[path]
        if member.compress_type == zipfile.ZIP_DEFLATED and size < member.file_size:
            with suppress(zlib.error):  # reading the whole file says what is wrong with it
                return zlib.decompressobj(-zlib.MAX_WBITS).decompress(self._stored(member), size)
        return self[path]

    def is_executable(self, path: str) -> bool:
        return bool(_mode(self._members[path]) & stat.S_IXUSR)

    def packed(self, path: str) -> object:
        member = self._members[path]
        return member.CRC, member.file_size, member.compress_type, self._stored(member)

    @cached_property
    def _data(self) -> mmap.mmap:
        with open(self._path, "rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def _stored(self, member: zipfile.ZipInfo) -> bytes:
        start = member.header_offset + _LOCAL_HEADER.size
        if member.header_offset >= 0 and start <= len(self._data):
            signature, name_length, extra_length = _LOCAL_HEADER.unpack_from(self._data, member.header_offset)
            if signature == b"PK\x03\x04":
                start += name_length + extra_length
                return self._data[start : start + member.compress_size]
        raise damaged(self.origin, f"{member.filename} is not where the list of files says")

    def _unpack(self, member: zipfile.ZipInfo) -> bytes:
        """Never more than one byte past the declared size, however far the data would expand."""
        stored, room = self._stored(member), member.file_size + 1
        match member.compress_type:
            case zipfile.ZIP_STORED:
                return stored
            case zipfile.ZIP_DEFLATED:
                return bytes(deflate.deflate_decompress(stored, room))
            case zipfile.ZIP_BZIP2:
                import bz2

                return bz2.BZ2Decompressor().decompress(stored, room)
            case zipfile.ZIP_LZMA:
                import lzma

                # Zip's header is a version, a length and five bytes of properties; .lzma's adds a size.
                stream = stored[4:9] + struct.pack("<Q", member.file_size) + stored[9:]
                return lzma.LZMADecompressor(lzma.FORMAT_ALONE).decompress(stream, room)
        method = zipfile.compressor_names.get(member.compress_type, member.compress_type)  # type: ignore[attr-defined]
        raise SdkgenError(Problem(f"{member.filename} has the unsupported compression {method}", self.origin))


def _mode(member: zipfile.ZipInfo) -> int:
    return member.external_attr >> 16 & 0xFFFF


def _entry(member: zipfile.ZipInfo) -> ArchiveEntry[zipfile.ZipInfo]:
    if member.filename.endswith("/"):
        return ArchiveEntry(member.filename, "folder", 0, member)
    # Installers write a member as a plain file whatever its mode says, so none is "special".
    is_link = stat.S_ISLNK(_mode(member))
    return ArchiveEntry(member.filename, "link" if is_link else "file", member.file_size, member)
