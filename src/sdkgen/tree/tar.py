"""Sdists and other tar archives."""

import lzma
import tarfile
import zlib
from collections.abc import Iterator

from sdkgen.tree import limits
from sdkgen.tree.base import MemoryTree
from sdkgen.tree.members import Entry, damaged, list_members


class TarTree(MemoryTree):
    """Held in memory, because a compressed tar cannot be read out of order."""

    def __init__(self, path: str) -> None:
        try:
            with tarfile.open(path, encoding="utf-8") as archive:
                files, self.oddities, self.kind = list_members(path, _entries(path, archive))
        except (tarfile.TarError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise damaged(path, str(error).partition("\n")[0].rstrip(":")) from error
        super().__init__(files, path)


def _entries(origin: str, archive: tarfile.TarFile) -> Iterator[Entry[bytes]]:
    for member in archive:
        limits.check_sizes(origin, member.name, member.size, member.offset_data + member.size)
        if member.issym() or member.islnk():
            yield Entry(member.name, "link", 0, member.linkname.encode("utf-8", "surrogateescape"))
        elif file := archive.extractfile(member):
            yield Entry(member.name, "file", member.size, file.read())
        else:
            yield Entry(member.name, "folder" if member.isdir() else "special", 0, b"")
