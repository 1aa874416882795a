"""The line diff itself, by libgit2, which runs the same algorithm as git."""

from collections.abc import Sequence
from functools import cache
from operator import add
from typing import TYPE_CHECKING, NamedTuple, cast

from sdkgen.linediff.libgit2 import git, stop_checking_hashes
from sdkgen.support.parallel import is_own_process

if TYPE_CHECKING:
    from pygit2.enums import DiffOption

CONTEXT_LINES = 3

_AS_GIT = cast("DiffOption", git.GIT_DIFF_INDENT_HEURISTIC | git.GIT_DIFF_FORCE_TEXT)
_AS_BINARY = cast("DiffOption", git.GIT_DIFF_FORCE_BINARY | git.GIT_DIFF_SHOW_BINARY)
_WORTH_SPARING_BYTES = 16_000


class Ranges(NamedTuple):
    """The lines of one side that each edit covers, counted from 0."""

    starts: Sequence[int]
    ends: Sequence[int]


def unified(old: bytes, new: bytes) -> tuple[bytes, int, int]:
    """The hunks, the number of lines added and the number removed."""
    patch = _patch(old, new, CONTEXT_LINES)
    _, added, removed = patch.line_stats
    return _from_line(b"@@ ", patch.data), added, removed


def edits(old: bytes, new: bytes) -> tuple[Ranges, Ranges]:
    hunks = _patch(old, new, 0).hunks if old != new else []
    return (
        _ranges([hunk.old_start for hunk in hunks], [hunk.old_lines for hunk in hunks]),
        _ranges([hunk.new_start for hunk in hunks], [hunk.new_lines for hunk in hunks]),
    )


def _ranges(lines: list[int], counts: list[int]) -> Ranges:
    # An empty range names the line before it.
    starts = [line - 1 if count else line for line, count in zip(lines, counts, strict=True)]
    return Ranges(starts, list(map(add, starts, counts)))


def binary_patch(old: bytes | None, new: bytes | None) -> bytes:
    """With an `index` line of full hashes, without which `git apply` refuses binary data."""
    patch = git.Patch.create_from(old, new, flag=_AS_BINARY)
    old_id, new_id = ("0" * 40 if side is None else git.hash(side) for side in (old, new))
    return f"index {old_id}..{new_id}\n".encode() + _from_line(b"GIT binary patch\n", patch.data)


class _Texts(git.OdbBackend):
    """Serves two texts under made-up ids. Given plain buffers, libgit2 spends 40% of a diff hashing them.

    This takes turning off libgit2's check of hashes, which holds for the whole process.
    """

    ids = git.Oid(hex="1" * 40), git.Oid(hex="2" * 40)

    def __init__(self) -> None:
        super().__init__()
        stop_checking_hashes()
        self._texts: dict[git.Oid, bytes] = {}
        database = git.Odb()
        database.add_backend(self, 1)
        self._repository = git.Repository()
        self._repository.set_odb(database)

    def read_cb(self, oid: git.Oid) -> tuple[int, bytes]:
        return git.GIT_OBJECT_BLOB, self._texts.pop(oid)

    def read_prefix_cb(self, oid: git.Oid) -> tuple[int, bytes, git.Oid]:
        return *self.read_cb(oid), oid

    def blobs(self, old: bytes, new: bytes) -> list[git.Blob]:
        self._texts = dict(zip(self.ids, (old, new), strict=True))
        return [self._repository.git_object_lookup_prefix(oid).peel(git.Blob) for oid in self.ids]


_texts = cache(_Texts)


def _patch(old: bytes, new: bytes, context_lines: int) -> git.Patch:
    spares_hashing = is_own_process() and len(old) + len(new) > _WORTH_SPARING_BYTES
    before, after = _texts().blobs(old, new) if spares_hashing else (old, new)
    # Empty paths keep the user's git attributes from choosing another diff driver.
    return git.Patch.create_from(
        before, after, old_as_path="", new_as_path="", flag=_AS_GIT, context_lines=context_lines
    )


def _from_line(beginning: bytes, patch: bytes) -> bytes:
    newline = patch.find(b"\n" + beginning)
    return patch[newline + 1 :] if newline >= 0 else b""
