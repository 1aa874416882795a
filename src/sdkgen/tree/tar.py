"""Sdists and other tar archives."""

import lzma
import stat
import tarfile
import zlib
from typing import Any

from sdkgen.tree import limits
from sdkgen.tree.base import MemoryTree
from sdkgen.tree.members import ArchiveEntry, damaged, list_members


class TarTree(MemoryTree):
    """Held in memory, because a compressed tar cannot be read out of order."""

    def __init__(self, path: str) -> None:
        try:
            with tarfile.open(path, encoding="utf-8", tarinfo=_Member) as archive:
                # Every size passes the limits before any content is kept.
                members, self.oddities, self.kind = list_members(path, map(_entry, archive))
                in_order = sorted(members, key=lambda name: members[name].offset)
                files = {name: _content(archive, members[name]) for name in in_order}
                # tarfile stops quietly at a header that it cannot read. Only padding may follow.
                archive.fileobj.seek(archive.offset)
                if archive.fileobj.read(limits.MEGABYTE).strip(b"\0"):
                    raise tarfile.ReadError("a member's header cannot be read")
        except (tarfile.TarError, EOFError, OSError, ValueError, zlib.error, lzma.LZMAError) as error:
            raise damaged(path, str(error).partition("\n")[0].rstrip(":")) from error
        super().__init__(files, path)
        self._executables = {name for name, member in members.items() if member.mode & stat.S_IXUSR}

    def __getitem__(self, path: str) -> bytes:
        return limits.checked_content(self.origin, path, super().__getitem__(path))

    def is_executable(self, path: str) -> bool:
        return path in self._executables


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


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    file = None if member.issym() or member.islnk() else archive.extractfile(member)
    return file.read() if file else member.linkname.encode("utf-8", "surrogateescape")
