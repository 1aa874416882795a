"""A generated `__init__.py`, cut into the pieces that the lazy layout moves and `slim` thins out."""

from collections.abc import Container
from typing import NamedTuple

from sdkgen.sdk import shape
from sdkgen.support.patterns import pattern

_INDEX = pattern(
    rb"(?P<opening>(?:#.*\n)*+\n*+(?:import [\w ]+\n|from \.+ import _utilities\n)*+)"
    rb"(?P<comment># Export this package's modules as members:\n)?"
    rb"(?P<exports>(?:from \.\S* import (?:\*|outputs|\w+ as \w+)\n)*+)"
    rb"(?:\n# Make subpackages available:\nif typing\.TYPE_CHECKING:\n"
    rb"(?P<checked>(?:    import \S+ as \S+\n(?:    \S+ = __\S+\n)?)++)"
    rb"else:\n(?:    \S+ = _utilities\.lazy_import\('\S+'\)\n)++)?"
    rb"(?P<closing>(?s:.*))"
)
_CHILD = pattern(rb"    import (\S+) as \S+\n(?:    \S+ = __\S+\n)?")
_EXPORT = pattern(rb"from \.(\S*) import (.*)\n")
_REGISTRATION = pattern(
    rb'\n*(?:_utilities\.register\(\n    resource_modules="""\n(?P<modules>[^\\]*?)\n""",\n'
    rb'    resource_packages="""\n[^\\]*?\n"""\n\)\n)?'
)


class Export(NamedTuple):
    line: bytes
    module: str
    is_star: bool
    alias: str = ""  # of `from .module import name as alias`


class Child(NamedTuple):
    lines: bytes  # those for type checkers
    dotted: str

    @property
    def name(self) -> str:
        return self.dotted.rpartition(".")[2]


class Index(NamedTuple):
    opening: bytes
    comment: bytes  # above the exports
    exports: list[Export]
    children: list[Child]
    closing: bytes

    @property
    def only_registers(self) -> bool:
        """Whether nothing after the exports needs them. In early 2021, code there named each class."""
        return bool(_REGISTRATION.fullmatch(self.closing))

    @property
    def registered_modules(self) -> bytes:
        """The JSON that tells the runtime which class stands for each token. Only the root has any."""
        found = _REGISTRATION.fullmatch(self.closing)
        return (found and found["modules"]) or b""

    @property
    def children_for_checkers(self) -> bytes:
        if not self.children:
            return b""
        lines = b"".join(child.lines for child in self.children)
        return b"\n# Make subpackages available:\nif typing.TYPE_CHECKING:\n" + lines

    def without(self, members: Container[str]) -> "Index":
        """As it is for a package that lacks these modules and subpackages."""
        exports = [export for export in self.exports if export.module not in members]
        children = [child for child in self.children if child.name not in members]
        closing = self.closing.removeprefix(b"\n") if self.children and not children else self.closing
        comment = b"" if _has_files(self.exports) and not _has_files(exports) else self.comment
        return Index(self.opening, comment, exports, children, closing)

    def text(self) -> bytes:
        loading = (
            f"    {child.name} = _utilities.lazy_import('{child.dotted}')\n" for child in self.children
        )
        children = (
            self.children_for_checkers + f"else:\n{''.join(loading)}".encode() if self.children else b""
        )
        exports = b"".join(export.line for export in self.exports)
        return self.opening + self.comment + exports + children + self.closing


def _has_files(exports: list[Export]) -> bool:
    return any(export.is_star and export.module != shape.INPUTS for export in exports)


def read_index(source: bytes) -> Index | None:
    """None unless the pieces give the same text back."""
    found = _INDEX.fullmatch(source)
    if not found:
        return None
    exports, children = read_exports(found["exports"]), read_children(found["checked"] or b"")
    index = Index(found["opening"], found["comment"] or b"", exports, children, found["closing"])
    return index if index.text() == source else None


def read_exports(lines: bytes) -> list[Export]:
    return [
        Export(
            found[0],
            (found[1] or found[2]).decode(errors="replace"),
            is_star=found[2] == b"*",
            alias=found[2].partition(b" as ")[2].decode(errors="replace"),
        )
        for found in _EXPORT.finditer(lines)
    ]


def read_children(lines: bytes) -> list[Child]:
    return [Child(found[0], found[1].decode(errors="replace")) for found in _CHILD.finditer(lines)]
