"""One file of a program: its bytes, its lines and its syntax tree."""

import ast
import os
import warnings
from collections.abc import Iterator
from functools import cached_property
from importlib.util import decode_source
from typing import NamedTuple

from sdkgen.program.import_lines import Import, imports_among, imports_in_text
from sdkgen.support.errors import SdkgenError
from sdkgen.tree import limits


class Unparsed(NamedTuple):
    """A file that could not be read as Python, so that nothing in it was checked."""

    file: str
    line: int | None
    reason: str


class SourceFile:
    """`file` is relative to the working folder, with forward slashes. It is parsed on demand."""

    def __init__(self, file: str, content: bytes, text: str) -> None:
        self.file, self.content, self.text = file, content, text
        self.failure: Unparsed | None = None  # why `tree` is empty
        self._tree: ast.Module | None = None

    def __repr__(self) -> str:
        return f"<SourceFile {self.file}>"

    @property
    def tree(self) -> ast.Module:
        return self._tree or self.parse()

    def parse(self) -> ast.Module:
        if self._tree is None:
            parsed = _parse(self.file, self.text)
            self.failure = parsed if isinstance(parsed, Unparsed) else None
            self._tree = ast.Module([], []) if isinstance(parsed, Unparsed) else parsed
        return self._tree

    @property
    def may_import(self) -> list[Import]:
        """All its imports. Unless it was parsed, also what only looks like one, as in a docstring."""
        return list(imports_among(self.imports)) if self._tree else self._imports_in_text

    @cached_property
    def _imports_in_text(self) -> list[Import]:
        return list(imports_in_text(self.text))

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
            if block := getattr(node, field, None):
                pending += reversed(block)


def read_file(file: str) -> SourceFile | Unparsed:
    try:
        name, size = os.path.basename(file), os.path.getsize(file)
        limits.check_sizes(file, name, size, size)
        with open(file, "rb") as stream:
            return source_file(file, limits.checked_content(file, name, stream.read()))
    except OSError as error:
        return Unparsed(file, None, f"it cannot be read: {error.strerror}")
    except SdkgenError as error:
        return Unparsed(file, None, error.problems[0].message)


def source_file(file: str, content: bytes) -> SourceFile | Unparsed:
    try:
        text = decode_source(b"\n".join((content + b"\n").splitlines()) if b"\r" in content else content)
    except (SyntaxError, UnicodeDecodeError, LookupError) as error:
        return Unparsed(file, None, f"Python cannot decode it ({error}); save it as UTF-8")
    return SourceFile(file, content, text)


def _parse(file: str, text: str) -> ast.Module | Unparsed:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        if not error.msg.startswith(("too many", "source code")):  # libcst would overflow its stack
            from sdkgen.program.newer_syntax import parse_newer

            if tree := parse_newer(text):
                return tree
        return Unparsed(file, error.lineno, f"it does not parse: {error.msg}")
    except (ValueError, RecursionError, MemoryError) as error:
        return Unparsed(file, None, f"it does not parse: {error}")
