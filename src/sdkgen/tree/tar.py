"""Sdists and other tar archives."""

import lzma
import os
import stat
import struct
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, cast

import deflate

from sdkgen.tree import limits
from sdkgen.tree.base import Tree
from sdkgen.tree.members import ArchiveEntry, damaged, list_members

_GZIP_TRAILER = struct.Struct("<II")  # checksum and size
_UNPACKED_AT_ONCE = 256 * limits.MEGABYTE  # a larger archive has to pass the limits first


class TarTree(Tree):
    """Held in memory, because a compressed tar cannot be read out of order."""

    def __init__(self, path: str) -> None:
        self.origin = path
        try:
            self._unpacked = _gunzipped(path)
            source = cast("IO[bytes]", _Reader(self._unpacked)) if self._unpacked else None
            with tarfile.open(
                path, "r:" if source else "r", source, encoding="utf-8", tarinfo=_Member
            ) as archive:
                # Every size passes the limits before any content is kept.
                members, self.oddities, self.kind = list_members(path, map(_entry, archive))
                in_order = sorted(members, key=lambda name: members[name].offset)
                self._files = {name: self._held(archive, members[name]) for name in in_order}
                # tarfile stops quietly at a header that it cannot read. Only padding may follow.
                archive.fileobj.seek(archive.offset)
                if archive.fileobj.read(limits.MEGABYTE).strip(b"\0"):
                    raise tarfile.ReadError("a member's header cannot be read")
        except (tarfile.TarError, EOFError, OSError, ValueError, zlib.error, lzma.LZMAError) as error:
            raise damaged(path, str(error).partition("\n")[0].rstrip(":")) from error
        self._executables = {name for name, member in members.items() if member.mode & stat.S_IXUSR}

    def __getitem__(self, path: str) -> bytes:
        held = self._files[path]
        content = bytes(memoryview(self._unpacked)[held]) if isinstance(held, slice) else held
        return limits.checked_content(self.origin, path, content)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def size_hint(self, path: str) -> int:
        held = self._files[path]
        return int(held.stop - held.start) if isinstance(held, slice) else len(held)

    def is_executable(self, path: str) -> bool:
        return path in self._executables

    def _held(self, archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes | slice:
        """The content, or its place in the unpacked archive."""
        if member.issym() or member.islnk():
            return member.linkname.encode("utf-8", "surrogateescape")
        if self._unpacked and not member.issparse():
            return slice(member.offset_data, member.offset_data + member.size)
        file = archive.extractfile(member)
        return file.read() if file else b""


def _gunzipped(path: str) -> bytearray:
    """By libdeflate, ten times as fast as tarfile's two passes. Empty for all but one sound gzip stream."""
    if os.path.getsize(path) > _UNPACKED_AT_ONCE:
        return bytearray()
    with open(path, "rb") as file, suppress(deflate.DeflateError, ValueError, struct.error):
        packed = file.read()
        trailer = packed[-_GZIP_TRAILER.size :]
        checksum, size = _GZIP_TRAILER.unpack(trailer)
        if 0 < size <= _UNPACKED_AT_ONCE and packed.count(trailer) == 1:
            # This reads only the first stream. That is the only one if the last bytes are its trailer.
            content = deflate.gzip_decompress(packed, size)
            if (deflate.crc32(content), len(content)) == (checksum, size):
                return content
    return bytearray()


class _Reader:
    """What tarfile needs of a file. `BytesIO` would copy the whole."""

    def __init__(self, data: bytearray) -> None:
        self._data, self._position = data, 0

    def read(self, size: int) -> bytes:
        piece = bytes(self._data[self._position : self._position + size])
        self._position += len(piece)
        return piece

    def seek(self, position: int) -> None:
        self._position = position

    def tell(self) -> int:
        return self._position


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It reads an extended header whole, before anyone sees the member."""
        if not self.isreg() and self.size > limits.MEGABYTE:
            raise tarfile.TarError("a header is larger than the limit of 1 MB")
        return super()._proc_member(archive)  # type: ignore[misc]


def _entry(member: tarfile.TarInfo) -> ArchiveEntry[tarfile.TarInfo]:
    if member.issym() or member.islnk():
        return ArchiveEntry(member.name, "link", 0, member)
    if member.isdir() or member.isdev():
        return ArchiveEntry(member.name, "folder" if member.isdir() else "special", 0, member)
    return ArchiveEntry(member.name, "file", member.size, member)
