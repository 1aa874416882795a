"""Where the nodes of a module are in its text."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import TypeVar

import libcst as cst
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider

from sdkgen.codemod.edits import Span
from sdkgen.codemod.engine import parse

Node = TypeVar("Node", bound=cst.CSTNode)
Range = tuple[int, int]

_LINE_END = re.compile(r"\r\n|\r|\n")
_BLANKS = re.compile(r"[ \t\f]*")


class NodePositions:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0, *(found.end() for found in _LINE_END.finditer(text))]
        self._wrapper = MetadataWrapper(parse(_LINE_END.sub("\n", text)), unsafe_skip_copy=True)
        self._positions = self._wrapper.resolve(PositionProvider)

    @cached_property
    def _by_range(self) -> dict[Range, list[cst.CSTNode]]:
        nodes: dict[Range, list[cst.CSTNode]] = {}
        for node in self._positions:
            if isinstance(node, cst.BaseExpression | cst.Arg | cst.ImportAlias | cst.BaseSmallStatement):
                for each in {self.range_of(node), self.bracketed(node)}:
                    nodes.setdefault(each, []).append(node)
        return nodes

    def find(self, span: Span, kind: type[Node]) -> Node | None:
        return next(
            (node for node in self._by_range.get(self.offsets(span), ()) if isinstance(node, kind)), None
        )

    def expression(self, span: Span) -> cst.BaseExpression | None:
        nodes = self._by_range.get(self.offsets(span), ())
        return next((node for node in nodes if isinstance(node, cst.BaseExpression)), None)

    def import_at(self, span: Span) -> cst.Import | cst.ImportFrom | None:
        return self.find(span, cst.Import) or self.find(span, cst.ImportFrom)

    def parent(self, node: cst.CSTNode) -> cst.CSTNode:
        return self._wrapper.resolve(ParentNodeProvider)[node]

    def offsets(self, span: Span) -> Range:
        return self._starts[span.line - 1] + span.column, self._starts[span.end_line - 1] + span.end_column

    def range_of(self, node: cst.CSTNode) -> Range:
        start, end = self._positions[node].start, self._positions[node].end
        return self.offsets(Span(start.line, start.column, end.line, end.column))

    def bracketed(self, node: cst.CSTNode) -> Range:
        """With the parentheses around it, or around its value, and without its comma."""
        if isinstance(node, cst.DictElement):
            return self.bracketed(node.key)[0], self.bracketed(node.value)[1]
        if isinstance(node, cst.Element):
            return self.bracketed(node.value)
        if isinstance(node, cst.BaseExpression) and node.lpar:
            return self.range_of(node.lpar[0])[0], self.range_of(node.rpar[-1])[1]
        return self.range_of(node)

    def line_start(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset) - 1]

    def line_starts(self, start: int, end: int) -> list[int]:
        """Of the lines that begin after `start`, up to `end`."""
        return self._starts[bisect_right(self._starts, start) : bisect_right(self._starts, end)]

    def line_end(self, offset: int) -> Range:
        """Of the characters that end the line; empty on a last line that has none."""
        found = _LINE_END.search(self.text, offset)
        return found.span() if found else (len(self.text), len(self.text))

    def newline(self, offset: int) -> str:
        found = _LINE_END.search(self.text, offset) or _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def after_blanks(self, offset: int) -> int:
        found = _BLANKS.match(self.text, offset)
        return found.end() if found else offset

    def indent(self, offset: int) -> str:
        start = self.line_start(offset)
        return self.text[start : self.after_blanks(start)]

    def has_own_lines(self, start: int, end: int) -> bool:
        """Whether only blanks come before it, and only a comment after."""
        is_first = self.after_blanks(self.line_start(start)) == start
        return is_first and self.text[self.after_blanks(end) : self.line_end(end)[0]][:1] in ("", "#")
