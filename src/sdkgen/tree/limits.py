"""How large a tree may be. The largest real SDK has about 32,000 files and 730 MB."""

import re

from sdkgen.support.errors import Problem, SdkgenError

MEGABYTE = 1 << 20
MAX_FILES = 100_000
MAX_FILE_BYTES = 512 * MEGABYTE
MAX_TOTAL_BYTES = 2048 * MEGABYTE
MAX_PATH_PARTS = 100
MAX_UNUSUAL_BYTES = 10_000_000  # a report spells each out in four characters

ORDINARY_BYTES = bytes(range(ord(" "), ord("~") + 1)) + b"\t\n"
_BINARY_PROBE = 8000  # git looks this far for a NUL
_SHOWN_OF_PATH = 60
_READ_AS_TEXT = re.compile(
    r"\.(?:pyi?|pth|md|rst|txt|json|toml|cfg|typed)$|\.(?:dist|egg)-info/|PKG-INFO$", re.I
)


def check_count(origin: str, count: int) -> None:
    if count > MAX_FILES:
        raise SdkgenError(Problem(f"it holds more than the limit of {MAX_FILES:,} files", origin))


def check_depth(origin: str, path: str) -> None:
    if path.count("/") >= MAX_PATH_PARTS:
        message = f"the path {path[:_SHOWN_OF_PATH]}... has more parts than the limit of {MAX_PATH_PARTS}"
        raise SdkgenError(Problem(message, origin))


def is_binary(content: bytes) -> bool:
    return content.find(b"\0", 0, _BINARY_PROBE) >= 0


def checked_content(origin: str, path: str, content: bytes) -> bytes:
    """`content`, unless it is text, by its start or its name, with too many control or non-ASCII bytes."""
    if len(content) <= MAX_UNUSUAL_BYTES or (is_binary(content) and not _READ_AS_TEXT.search(path)):
        return content
    unusual = 0
    for start in range(0, len(content), MEGABYTE):
        unusual += len(content[start : start + MEGABYTE].translate(None, ORDINARY_BYTES))
        if unusual > MAX_UNUSUAL_BYTES:
            limit = f"the limit of {MAX_UNUSUAL_BYTES:,} control or non-ASCII bytes for a text file"
            raise SdkgenError(Problem(f"{path} has more than {limit}", origin))
    return content


def check_sizes(origin: str, path: str, size: int, total: int) -> None:
    """`size` is that of the file at `path`, and `total` that of all files so far."""
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // MEGABYTE:,} MB"
        raise SdkgenError(Problem(f"{path} is larger than the limit of {limit} for one file", origin))
    if total > MAX_TOTAL_BYTES:
        limit = f"{MAX_TOTAL_BYTES // MEGABYTE:,} MB"
        raise SdkgenError(Problem(f"its files add up to more than the limit of {limit}", origin))
