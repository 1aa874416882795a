"""How large a tree may be. The largest real SDK has about 6,000 files and 150 MB."""

from sdkgen.support.errors import Problem, SdkgenError

MEGABYTE = 1 << 20
MAX_FILES = 100_000
MAX_FILE_BYTES = 512 * MEGABYTE
MAX_TOTAL_BYTES = 2048 * MEGABYTE


def check_count(origin: str, count: int) -> None:
    if count > MAX_FILES:
        raise SdkgenError(Problem(f"it holds more than the limit of {MAX_FILES:,} files", origin))


def check_sizes(origin: str, path: str, size: int, total: int) -> None:
    """`size` is that of the file at `path`, and `total` that of all files so far."""
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // MEGABYTE:,} MB"
        raise SdkgenError(Problem(f"{path} is larger than the limit of {limit} for one file", origin))
    if total > MAX_TOTAL_BYTES:
        limit = f"{MAX_TOTAL_BYTES // MEGABYTE:,} MB"
        raise SdkgenError(Problem(f"its files add up to more than the limit of {limit}", origin))
