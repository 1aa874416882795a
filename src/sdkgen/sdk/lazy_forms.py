"""How the lazy layout spells each kind of file, and how it reads back. `lazy` decides what goes where.

Each `if _typing.TYPE_CHECKING:` gives type checkers the imports of the plain layout. Its `else:` calls
`_lazy.py`, which binds the same names when they are first used.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from sdkgen.sdk.index import Index, read_children, read_exports
from sdkgen.sdk.type_files import TypeFile, around_all
from sdkgen.support.patterns import pattern

SUPPORT = "_lazy"
SUPPORT_FILE = f"{SUPPORT}.py"
RESERVED_NAMES = frozenset({SUPPORT, "_typing"})
PART_FILE = pattern(r"_(?:enums|inputs|outputs)(?:_\w+|[0-9]+)\.py")

NameTable = Sequence[tuple[str, Sequence[str]]]  # modules, each with names

_IF_CHECKING = "if _typing.TYPE_CHECKING:\n"
_HEADER = pattern(rb"(?:#.*\n)*\n?")
_IMPORTS = pattern(rb"^import typing as _typing\nfrom \.+ import _lazy\n", re.MULTILINE)
_STAR = pattern(
    rb"if _typing\.TYPE_CHECKING:\n    (from \.\w+ import \*\n)"
    rb'else:\n    _lazy\.star\(__name__, "\w+"\)\n(?:    from \.\w+ import \(\n(?:        \S+,\n)*+    \)\n)?'
)
_REFERENCES = pattern(
    rb"if _typing\.TYPE_CHECKING:\n(?:    from \.\w+ import \S+\n)++"
    rb'else:\n    _lazy\.refer\(__name__, "\w+", """\n(?:        \S+\n)*+    """\)\n\n'
)
_SPLIT = pattern(rb'\nelse:\n    _lazy\.split\(__name__, """\n([^"]*)"""\)\n')
_PACKAGE = pattern(
    rb"(?:if _typing\.TYPE_CHECKING:\n(?P<exports>(?:    from .*\n)++))?"
    rb"(?:\n# Make subpackages available:\nif typing\.TYPE_CHECKING:\n(?P<children>(?:    .*\n)++))?"
    rb'\n_lazy\.package\(__name__, """\n[^"]*"""\)\n'
    rb"(?:from \.\S+ import .*\n)*+"
)
_LEFT_OUT = pattern(rb"\nraise _lazy\.left_out\(__name__\)\r?\n")


def header_of(source: bytes) -> bytes:
    """The opening comments, and the blank line after them."""
    found = _HEADER.match(source)
    return found[0] if found else b""


def star_line(source: str) -> bytes:
    return f"\nfrom .{source} import *\n".encode()


def with_lazy_stars(head: bytes, used: Mapping[str, Iterable[str]], depth: int) -> bytes:
    """Of each module in `used` that `head` imports `*` from, only those names are loaded at once."""
    imports = _imports(depth)
    for source in sorted(used, key=lambda source: head.find(star_line(source))):
        names = "".join(f"        {name},\n" for name in sorted(used[source]))
        form = f"\n{imports}{_IF_CHECKING}    from .{source} import *\n"
        form += f'else:\n    _lazy.star(__name__, "{source}")\n'
        form += f"    from .{source} import (\n{names}    )\n" if names else ""
        head, imports = head.replace(star_line(source), form.encode(), 1), ""
    return head


def with_references(head: bytes, whole: str, homes: Mapping[str, str], depth: int) -> bytes:
    """The head of a part of the module `whole`, whose annotations name classes of its other parts."""
    if not homes:
        return head
    form = "" if _IMPORTS.search(head) else _imports(depth)
    form += _IF_CHECKING + "".join(
        f"    from .{part} import {name}\n" for name, part in sorted(homes.items())
    )
    form += f'else:\n    _lazy.refer(__name__, "{whole}", """\n'
    form += "".join(f"        {name}\n" for name in sorted(homes)) + '    """)\n\n'
    return head + form.encode()


def plain_module(source: bytes) -> bytes:
    """Undoes `with_lazy_stars` and `with_references`."""
    head, mark, rest = source.partition(b"\n__all__ = ")
    if not _IMPORTS.search(head):
        return source
    return _REFERENCES.sub(b"", _STAR.sub(rb"\1", _IMPORTS.sub(b"", head + mark, count=1))) + rest


def split_module(header: bytes, table: NameTable, depth: int) -> bytes:
    """What stays of a file of types. `table` has a line for each class, in the order of the plain file."""
    stars = "".join(f"    from .{part} import *\n" for part in dict.fromkeys(part for part, _ in table))
    call = f'    _lazy.split(__name__, """\n{_table_text(table, "        ")}    """)\n'
    return header + f"{_imports(depth)}\n{_IF_CHECKING}{stars}else:\n{call}".encode()


def split_table(source: bytes) -> NameTable:
    """Empty unless it is a `split_module`."""
    found = _SPLIT.search(source)
    return _read_table(found[1]) if found else []


def part_head(source: bytes) -> TypeFile | None:
    """What precedes the classes of a part, as it is in the plain file."""
    pieces = around_all(plain_module(source))
    return TypeFile(*pieces, []) if pieces else None


def lazy_index(index: Index, table: NameTable, eager: Iterable[bytes], depth: int) -> bytes:
    """`eager` are the lines of `index.exports` that still run at once."""
    exports = b"".join(b"    " + export.line for export in index.exports)
    pieces = (
        index.opening + _imports(depth).encode() + index.comment,
        _IF_CHECKING.encode() + exports if exports else b"",
        index.children_for_checkers,
        f'\n_lazy.package(__name__, """\n{_table_text(table, "    ")}""")\n'.encode(),
        *eager,
        index.closing,
    )
    return b"".join(pieces)


def plain_index(source: bytes) -> bytes:
    """Undoes `lazy_index`."""
    imports = _IMPORTS.search(source)
    if not imports:
        return source
    comment = header_of(source[imports.end() :]).rstrip(b"\n")
    comment += b"\n" if comment else b""
    found = _PACKAGE.match(source, imports.end() + len(comment))
    if not found:
        return source
    return Index(
        source[: imports.start()],
        comment,
        read_exports(found["exports"] or b""),
        read_children(found["children"] or b""),
        source[found.end() :],
    ).text()


def left_out_module(header: bytes, depth: int) -> bytes:
    """Stands where `slim` left out a module or a package, so that importing that says so."""
    return header + f"from {'.' * (depth + 1)} import _lazy\n\nraise _lazy.left_out(__name__)\n".encode()


def is_left_out_module(source: bytes) -> bool:
    return bool(_LEFT_OUT.search(source))


def _imports(depth: int) -> str:
    """`depth` is 0 for a file in the root package."""
    return f"import typing as _typing\nfrom {'.' * (depth + 1)} import _lazy\n"


def _table_text(table: NameTable, indent: str) -> str:
    return "".join(f"{indent}{module}{': ' if names else ''}{' '.join(names)}\n" for module, names in table)


def _read_table(text: bytes) -> NameTable:
    rows = (line.replace(":", " ").split() for line in text.decode(errors="replace").splitlines())
    return [(row[0], row[1:]) for row in rows if row]
