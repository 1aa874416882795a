"""Reads syntax that is newer than the running Python.

libcst finds each new form, and it is overwritten with an old one of the same length. So `ast` can read the
result, and every position in the tree is true of the file.
"""

import ast

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

_STRINGS = (cst.FormattedString, cst.TemplatedString, cst.ConcatenatedString)
_FIELDS = (cst.FormattedStringExpression, cst.TemplatedStringExpression)


def parse_newer(text: str) -> ast.Module | None:
    """None if it is not valid in any version that libcst knows."""
    try:
        wrapper = MetadataWrapper(cst.parse_module(text), unsafe_skip_copy=True)
        wrapper.visit(older := _Older(text))
        _Strings(older.strings).visit(tree := ast.parse(older.text))
        return ast.fix_missing_locations(tree)
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, SyntaxError, RecursionError):
        return None


class _Older(cst.CSTVisitor):
    METADATA_DEPENDENCIES = (PositionProvider,)

    def __init__(self, text: str) -> None:
        self._lines = [list(line) for line in text.split("\n")]
        self._written = text.split("\n")
        self.strings: set[tuple[int, int]] = set()  # where the lists start that stand for strings
        self._covered: set[cst.CSTNode] = set()

    @property
    def text(self) -> str:
        return "\n".join(map("".join, self._lines))

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.TypeParameters):
            self._blank(node)
            return False
        if isinstance(node, cst.TypeAlias):
            self._put_word(node, "type", "_ = ")  # `_ =  Name = value`
        elif isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler):
            if isinstance(node.type, cst.Tuple) and not node.type.lpar:
                for element in node.type.elements[:-1]:
                    self._put_word(cst.ensure_type(element.comma, cst.Comma), ",", "|")
        elif isinstance(node, _STRINGS) and node not in self._covered:
            self._as_list(node)
        elif type(node).__name__.startswith("LazyImport"):
            self._put_word(node, "lazy", "0;  ")
        return True

    def _as_list(self, string: cst.CSTNode) -> None:
        """`f"a{b}c{d!r}"` becomes `[   b  ,d   ]`."""
        fields = self._fields_of(string)
        if isinstance(string, cst.ConcatenatedString) and not fields:
            return
        kept = {place for field in fields for place in self._places(field, with_brackets=True)}
        places = self._places(string)
        for line, column in places:
            if (line, column) not in kept:
                self._lines[line][column] = " " * len(self._written[line][column].encode())
        for field in fields[1:]:
            before = places.index(self._places(field, with_brackets=True)[0]) - 1
            self._lines[places[before][0]][places[before][1]] = ","
        (line, column), (last_line, last_column) = places[0], places[-1]
        self._lines[line][column], self._lines[last_line][last_column] = "[", "]"
        self.strings.add((line + 1, len(self._written[line][:column].encode())))

    def _fields_of(self, node: cst.CSTNode) -> list[cst.CSTNode]:
        self._covered.add(node)
        if isinstance(node, _FIELDS):
            return [node.expression, *(f for part in node.format_spec or () for f in self._fields_of(part))]
        return [field for child in node.children for field in self._fields_of(child)]

    def _places(self, node: cst.CSTNode, with_brackets: bool = False) -> list[tuple[int, int]]:
        """The line and column of each of its characters."""
        first = last = node
        if with_brackets and isinstance(node, cst.BaseExpression) and node.lpar:
            first, last = node.lpar[0], node.rpar[-1]
        start, end = (
            self.get_metadata(PositionProvider, first).start,
            self.get_metadata(PositionProvider, last).end,
        )
        return [
            (line - 1, column)
            for line in range(start.line, end.line + 1)
            for column in range(
                start.column if line == start.line else 0,
                end.column if line == end.line else len(self._written[line - 1]),
            )
        ]

    def _blank(self, node: cst.CSTNode) -> None:
        places = self._places(node)
        for line, column in places:
            self._lines[line][column] = " " * len(self._written[line][column].encode())
        for line in range(places[0][0], places[-1][0]):
            self._lines[line].append("\\")

    def _put_word(self, node: cst.CSTNode, old: str, new: str) -> None:
        places = self._places(node)
        first = next(
            at for at, (line, column) in enumerate(places) if self._written[line].startswith(old, column)
        )
        for (line, column), character in zip(places[first:], new, strict=False):
            self._lines[line][column] = character


class _Strings(ast.NodeTransformer):
    def __init__(self, starts: set[tuple[int, int]]) -> None:
        self._starts = starts

    def visit_List(self, node: ast.List) -> ast.expr:
        self.generic_visit(node)
        if (node.lineno, node.col_offset) not in self._starts:
            return node
        return ast.copy_location(ast.JoinedStr([ast.FormattedValue(each, -1) for each in node.elts]), node)
