"""Finds the modules whose `builtins` another module reads. They have to keep that name.

It goes by a module's last name and by patterns, since keeping the name once too often does no harm.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sdkgen.sdk.shape import INIT
from sdkgen.support.search import contains

_FROM_IMPORT = re.compile(
    rb"from[ \t]+([\w.\x80-\xff]+)[ \t]+import\b[ \t]*(\*|\((?>[^)#]++|#.*)*+|(?>[\w, \t]++|\\\r?\n)*+)"
)
_OWN_IMPORT = re.compile(rb"\bimport[ \t]+builtins\b(?![ \t]+as\b)")
_NAME = re.compile(rb"builtins\b(?<![\w.]builtins)")
_OWNER = re.compile(rb"(?<![\w\x80-\xff])([\w\x80-\xff]++)\.builtins\b")
_ALIAS = re.compile(rb"(?<![\w\x80-\xff])([\w\x80-\xff]++)[ \t]+as[ \t]+([\w\x80-\xff]+)")


def module_name(path: Path) -> str:
    return path.resolve().parent.name if path.stem == INIT else path.stem


def modules_read(modules: Iterable[tuple[Path, bytes]]) -> frozenset[str]:
    """Takes each module's path and source, and gives names as `module_name` does."""
    read: set[str] = set()
    passes_on: defaultdict[str, set[str]] = defaultdict(set)  # what a module takes all the names of
    for path, source in modules:
        imports = _FROM_IMPORT.findall(source)
        read.update(_imported(path, origin) for origin, names in imports if _NAME.search(names))
        if contains(source, b".builtins"):
            read.update(_owners(source))
        origins = {_imported(path, origin) for origin, names in imports if names == b"*"}
        if origins and not _OWN_IMPORT.search(source):
            passes_on[module_name(path)] |= origins
            if _NAME.search(source.replace(b"import builtins as ", b"")):
                read |= origins
    pending = list(read)
    while pending:
        origins = passes_on.pop(pending.pop(), set())
        read |= origins
        pending += origins
    return frozenset(read)


def _imported(importer: Path, name: bytes) -> str:
    if name.strip(b"."):
        return name.rpartition(b".")[2].decode(errors="replace")
    packages = importer.resolve().parents
    return packages[len(name) - 1].name if len(name) <= len(packages) else ""


def _owners(source: bytes) -> Iterator[str]:
    """Each `x` of an `x.builtins`, and what was imported as `x`."""
    owners = set(_OWNER.findall(source))
    owners |= {name for name, alias in _ALIAS.findall(source) if alias in owners}
    return (name.decode(errors="replace") for name in owners)
