"""Makes `edits` to a module. libcst says where its brackets, commas and strings are."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence

import libcst as cst
from libcst import matchers

from sdkgen.codemod.edits import (
    AddImport,
    DropIndex,
    Edit,
    NameArguments,
    Remove,
    Replace,
    TakeFirst,
    Unwrap,
    Wrap,
)
from sdkgen.codemod.engine import Splice, decode, encode, parse, spliced
from sdkgen.codemod.layout import Node, NodePositions, Range
from sdkgen.codemod.refusal import CannotRewrite
from sdkgen.codemod.removing import Item, removable_at, removals

Group = tuple[Edit, ...]  # made together or not at all

_TAKES_AN_INDEX = (cst.Name, cst.Attribute, cst.Call, cst.Subscript, cst.List, cst.ListComp)
# Where several insert at one place: `name=[value[0]]`.
_ORDER = (NameArguments, TakeFirst, Wrap, Replace, Unwrap, DropIndex, Remove, AddImport)


class _NotFound(Exception):
    """The code at an edit's place is not of the form that it needs."""


def edit_source(source: bytes, groups: Sequence[Group]) -> tuple[bytes, list[Group]]:
    """The new bytes, and the groups that were made: not those that overlap another. Raises CannotRewrite."""
    text, encoding = decode(source)
    try:
        editor = _Editor(NodePositions(text))
        removing_first = sorted(groups, key=lambda group: not any(isinstance(e, Remove) for e in group))
        made = [group for group in removing_first if editor.take(group)]
        edited = spliced(text, editor.splices())
    except RecursionError:
        raise CannotRewrite("an expression is nested too deeply for libcst") from None
    try:
        parse(edited)
    except CannotRewrite as error:
        raise CannotRewrite("the result would not parse", error.line) from None
    return encode(edited, text, source, encoding), made


class _Editor:
    def __init__(self, layout: NodePositions) -> None:
        self._layout = layout
        self._taken: dict[Edit, list[Splice]] = {}
        self._claimed: list[Range] = []  # in order, and apart

    def take(self, group: Group) -> bool:
        try:
            new = {edit: list(self._splices_of(edit)) for edit in group if edit not in self._taken}
        except _NotFound:
            return False
        ranges = [(start, end) for splices in new.values() for start, end, _ in splices]
        if any(map(self._is_claimed, ranges)):
            return False
        self._taken |= new
        for each in ranges:
            if each[0] < each[1]:
                insort(self._claimed, each)
        return True

    def _is_claimed(self, wanted: Range) -> bool:
        at = bisect_left(self._claimed, wanted)
        return any(
            start < wanted[1] and wanted[0] < end for start, end in self._claimed[max(at - 1, 0) : at + 1]
        )

    def splices(self) -> Iterator[Splice]:
        gone: dict[Item, None] = {}
        added: dict[cst.CSTNode, list[str]] = {}
        for edit in sorted(self._taken, key=lambda edit: _ORDER.index(type(edit))):
            if isinstance(edit, Remove):
                gone[_found(removable_at(self._layout, edit.span))] = None
            elif isinstance(edit, AddImport):
                statement = _found(self._layout.import_at(edit.span))
                added.setdefault(statement, []).append(edit.statement)
            else:
                yield from self._taken[edit]
        yield from removals(self._layout, gone, added)

    def _splices_of(self, edit: Edit) -> Iterator[Splice]:
        layout = self._layout
        start, end = layout.offsets(edit.span)
        match edit:
            case Replace():
                yield start, end, edit.text
            case Wrap():
                yield from ((start, start, "["), (end, end, "]"))
            case TakeFirst():
                node = _found(layout.expression(edit.span))
                if node.lpar or isinstance(node, _TAKES_AN_INDEX):
                    end = layout.bracketed(node)[1]
                    yield end, end, "[0]"
                else:
                    yield from ((start, start, "("), (end, end, ")[0]"))
            case DropIndex():
                yield layout.bracketed(_found(layout.find(edit.span, cst.Subscript)).value)[1], end, ""
            case Unwrap():
                sequence = _found(layout.find(edit.span, cst.List) or layout.find(edit.span, cst.Tuple))
                yield from self._unwrapped(sequence.elements[0], start, end)
            case NameArguments():
                call = _found(layout.find(edit.span, cst.Call))
                positional = [each for each in call.args if not each.keyword and not each.star]
                for argument, keyword in zip(reversed(positional), reversed(edit.keywords), strict=False):
                    place = layout.bracketed(argument.value)[0]
                    yield place, place, f"{keyword}="
            case Remove():  # only claims its place: what goes with it depends on its neighbours
                yield (*layout.bracketed(_found(removable_at(layout, edit.span))), "")
            case AddImport():
                _found(layout.import_at(edit.span))

    def _unwrapped(self, element: cst.BaseElement, start: int, end: int) -> Iterator[Splice]:
        layout, text = self._layout, self._layout.text
        first, last = layout.bracketed(element)
        is_open = isinstance(
            element.value, cst.BaseString | cst.IfExp | cst.BinaryOperation | cst.BooleanOperation
        )
        needs_brackets = layout.line_starts(first, last) and is_open and not element.value.lpar
        if (
            "#" in text[start:first] + text[last:end] or needs_brackets
        ):  # parentheses keep the lines as they are
            if isinstance(element.comma, cst.Comma):
                yield (*layout.range_of(element.comma), "")
            yield from ((start, start + 1, "("), (end - 1, end, ")"))
            return
        yield from ((start, first, ""), (last, end, ""))
        outer, inner = layout.indent(start), layout.indent(first)
        strings = matchers.findall(element, matchers.SimpleString() | matchers.FormattedString())
        inside = [layout.range_of(string) for string in strings]
        for line in layout.line_starts(first, last) if outer != inner else ():
            if text.startswith(inner, line) and not any(a < line < b for a, b in inside):
                yield line, line + len(inner), outer


def _found(node: Node | None) -> Node:
    if node is None:
        raise _NotFound
    return node
