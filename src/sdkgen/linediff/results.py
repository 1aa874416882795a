"""What a line diff finds. All text in here comes from packages, and is not safe to print as it is."""

import re
from typing import Literal, NamedTuple

from sdkgen.support.search import trimmed
from sdkgen.tree.limits import ORDINARY_BYTES

Status = Literal["added", "removed", "changed", "renamed"]

NOT_UTF8 = b"\xff"

_HUNK_HEADER = re.compile(
    r"^(?P<header>@@ -(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)(?:,\d+)? @@.*)\n", re.MULTILINE
)
_EDIT = re.compile(rb"^[-+].*", re.MULTILINE)


class Hunk(NamedTuple):
    header: str  # "@@ -2,8 +2,7 @@ class Bucket:"
    old_start: int
    new_start: int
    lines: list[str]  # each starts with " ", "-", "+", or "\" for git's note on a missing final newline


class FileDiff(NamedTuple):
    path: str  # in NEW, unless the file was removed
    old_path: str | None  # None if the file was added
    status: Status
    added: int = 0
    removed: int = 0
    unified: bytes = b""  # the hunks as git prints them, from the first `@@` on
    binary: bool = False
    binary_patch: bytes = b""  # only if a patch was asked for
    link: bool = False  # a symbolic link, whose one line is its target
    line_ends: str = ""  # "LF → CRLF", if that is why every line differs
    docstrings_only: bool = False  # only a folded diff says so
    unusual: bytes | None = None  # `unusual_bytes(unified)`, if a worker has worked it out
    executable: bool = False  # of a file that was added or removed

    @property
    def title(self) -> str:
        """The path, or `a/{old → new}/b` for a renamed file."""
        if self.old_path in (None, self.path):
            return self.path
        old, new = str(self.old_path).split("/"), self.path.split("/")
        before, after = [], []
        while len(old) > 1 and len(new) > 1 and old[0] == new[0]:
            before.append(old.pop(0))
            del new[0]
        while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
            after.append(old.pop())
            del new[-1]
        change = f"{'/'.join(old)} → {'/'.join(new)}"
        return "/".join([*before, f"{{{change}}}", *reversed(after)]) if before or after else change

    @property
    def remarks(self) -> list[str]:
        """What the counts do not say."""
        candidates = {
            "binary": self.binary,
            "symbolic link": self.link,
            f"line ends: {self.line_ends}": self.line_ends,
            "docstrings only": self.docstrings_only,
        }
        return [remark for remark, holds in candidates.items() if holds]

    def hunks(self) -> list[Hunk]:
        return parse_hunks(self.unified)

    def has_same_edits(self, other: "FileDiff") -> bool:
        """Whether both add and remove the same lines, whatever their context and numbers."""
        return bool(self.unified) and _EDIT.findall(self.unified) == _EDIT.findall(other.unified)


class Folded(NamedTuple):
    """What one rule hid. A line that two rules rewrote counts for both."""

    rule: str
    summary: str  # "`builtins.X` became `_builtins.X`"
    lines: int
    files: int


def unusual_bytes(text: bytes) -> bytes:
    """All but printable ASCII, tabs and newlines: the few bytes that a report has to look at.

    Or `NOT_UTF8`, since stray bytes could join into a character once the rest is gone.
    """
    stretch = trimmed(text, ORDINARY_BYTES)
    try:
        stretch.decode()
    except UnicodeDecodeError:
        return NOT_UTF8
    return stretch.translate(None, ORDINARY_BYTES)


def parse_hunks(unified: bytes) -> list[Hunk]:
    text = unified.decode("utf-8", "backslashreplace")
    headers = list(_HUNK_HEADER.finditer(text))
    ends = [*(header.start() for header in headers[1:]), len(text)]
    return [
        Hunk(
            header["header"],
            int(header["old"]),
            int(header["new"]),
            text[header.end() : end].split("\n")[:-1],
        )
        for header, end in zip(headers, ends, strict=False)
    ]
