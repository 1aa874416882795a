"""One file of a program: its bytes, its lines and its syntax tree."""

import ast
import warnings
from collections.abc import Iterator
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from sdkgen.support.errors import SdkgenError
from sdkgen.tree import limits


class Unparsed(NamedTuple):
    """A file that could not be read as Python, so that nothing in it was checked."""

    file: str
    line: int | None
    reason: str


class SourceFile:
    """`file` is relative to the working folder, with forward slashes."""

    def __init__(self, file: str, content: bytes, text: str, tree: ast.Module) -> None:
        self.file, self.content, self.text, self.tree = file, content, text, tree

    def __repr__(self) -> str:
        return f"<SourceFile {self.file}>"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def imports(self) -> list[ast.Import | ast.ImportFrom]:
        return [node for node in statements(self.tree) if isinstance(node, ast.Import | ast.ImportFrom)]

    @cached_property
    def defers_annotations(self) -> bool:
        futures = (node for node in self.imports if getattr(node, "module", "") == "__future__")
        return any(alias.name == "annotations" for node in futures for alias in node.names)

    def column(self, line: int, offset: int) -> int:
        """The number of characters before an offset of `ast`, which counts bytes."""
        text = self.lines[line - 1]
        return offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))


def statements(node: ast.AST) -> Iterator[ast.AST]:
    """All that are in `node`, at any depth, without a visit to each expression."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        for field in ("finalbody", "orelse", "handlers", "cases", "body"):
            pending.extend(reversed(getattr(node, field, ())))


def read_file(file: str) -> SourceFile | Unparsed:
    path = Path(file)
    try:
        size = path.stat().st_size
        limits.check_sizes(file, path.name, size, size)
        return parse_file(file, limits.checked_content(file, path.name, path.read_bytes()))
    except OSError as error:
        return Unparsed(file, None, f"it cannot be read: {error.strerror}")
    except SdkgenError as error:
        return Unparsed(file, None, error.problems[0].message)


def parse_file(file: str, content: bytes) -> SourceFile | Unparsed:
    try:
        text = decode_source(b"\n".join((content + b"\n").splitlines()))
    except (SyntaxError, UnicodeDecodeError, LookupError) as error:
        return Unparsed(file, None, f"Python cannot decode it ({error}); save it as UTF-8")
    try:
        with warnings.catch_warnings(action="ignore"):
            return SourceFile(file, content, text, ast.parse(text))
    except SyntaxError as error:
        if not error.msg.startswith(("too many", "source code")):  # libcst would overflow its stack
            from sdkgen.program.newer_syntax import parse_newer

            if tree := parse_newer(text):
                return SourceFile(file, content, text, tree)
        return Unparsed(file, error.lineno, f"it does not parse: {error.msg}")
    except (ValueError, RecursionError, MemoryError) as error:
        return Unparsed(file, None, f"it does not parse: {error}")
