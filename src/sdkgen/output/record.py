"""The record of what sdkgen wrote into a folder: a file for each package, and a line for each thing.

A line is only ever looked up, and never followed as a path. So one that is damaged, or a conflict marker,
vouches for nothing, and the two sides of a merge can simply be added together.
"""

from codecs import BOM_UTF8
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import quote

from sdkgen.tree.folder import RECORD_FOLDER

ATTRIBUTES_PATH = f"{RECORD_FOLDER}/.gitattributes"
ATTRIBUTES = b"* merge=union linguist-generated\n"

_HEADING = "# What sdkgen wrote, so that it replaces nothing else. Commit this file.\n"
_DIGEST_LENGTH = 16


def record_path(package_dir: str) -> str:
    return f"{RECORD_FOLDER}/{package_dir}.record"


def as_written(content: bytes) -> bytes:
    """Without what a checkout or an editor on Windows adds."""
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def record_line(name: str, content: bytes | None = None) -> str:
    """A module with a header needs no `content`, so its line stays the same from run to run."""
    spelt = quote(name, safe="/#", errors="backslashreplace")
    if content is None:
        return spelt
    digest = sha256(f"{spelt}\n".encode() + as_written(content)).hexdigest()
    return f"{spelt} {digest[:_DIGEST_LENGTH]}"


def record_text(lines: Iterable[str]) -> bytes:
    return (_HEADING + "".join(f"{line}\n" for line in sorted(set(lines)))).encode()


class Record:
    def __init__(self, text: bytes = b"") -> None:
        self._lines = {line.strip() for line in text.decode(errors="replace").splitlines()}
        self._with_digest = {line.partition(" ")[0] for line in self._lines if " " in line}

    def lists(self, path: str) -> bool:
        """Whether it was written as a generated module."""
        return record_line(path) in self._lines

    def has_digest(self, name: str) -> bool:
        return record_line(name) in self._with_digest

    def vouches_for(self, name: str, content: bytes) -> bool:
        return record_line(name, content) in self._lines
