"""Takes arguments, entries and imported names out, with their commas, and puts imports in."""

from collections.abc import Collection, Iterator, Sequence

import libcst as cst

from sdkgen.codemod.edits import Span
from sdkgen.codemod.engine import Splice
from sdkgen.codemod.layout import NodePositions, Range

Item = cst.Arg | cst.ImportAlias | cst.BaseElement | cst.BaseDictElement


def removable_at(layout: NodePositions, span: Span) -> Item | None:
    argument = layout.find(span, cst.Arg)
    if found := layout.find(span, cst.ImportAlias) or (argument if argument and argument.keyword else None):
        return found
    node = layout.expression(span)
    item = layout.parent(node) if node else None
    if isinstance(item, cst.DictElement) and item.key is node:
        return item
    return item if isinstance(item, cst.Element) and isinstance(layout.parent(item), cst.List) else None


def removals(
    layout: NodePositions, gone: Collection[Item], added: dict[cst.CSTNode, list[str]]
) -> Iterator[Splice]:
    """`added` has the imports that are to follow each import statement."""
    parents = dict.fromkeys(map(layout.parent, gone))
    emptied = {
        each
        for each in parents
        if isinstance(each, cst.Import | cst.ImportFrom) and all(item in gone for item in _items_of(each))
    }
    for parent in parents:
        if parent in emptied:
            yield _in_place_of(layout, parent, added.get(parent, []), emptied)
        else:
            yield from _without(layout, _items_of(parent), gone)
    yield from (
        _after(layout, statement, new) for statement, new in added.items() if statement not in emptied
    )


def _items_of(parent: cst.CSTNode) -> Sequence[Item]:
    return [child for child in parent.children if isinstance(child, Item)]


def _without(layout: NodePositions, items: Sequence[Item], gone: Collection[Item]) -> Iterator[Splice]:
    text = layout.text
    for position, item in enumerate(items):
        if item not in gone:
            continue
        start, end = layout.bracketed(item)
        with_comma = layout.range_of(item.comma)[1] if isinstance(item.comma, cst.Comma) else end
        previous_end = layout.bracketed(items[position - 1])[1] if position else start
        is_trailing = all(each in gone for each in items[position:])
        if layout.has_own_lines(start, with_comma) and "\\" not in text[previous_end:start]:
            yield (*_lines_of(layout, start, with_comma), "")
        elif is_trailing and "#" not in text[previous_end:start]:
            yield previous_end, with_comma if all(each in gone for each in items) else end, ""
        elif layout.after_blanks(with_comma) == layout.line_end(with_comma)[0]:
            yield len(text[:start].rstrip(" \t")), with_comma, ""
        else:
            yield start, layout.after_blanks(with_comma), ""


def _lines_of(layout: NodePositions, start: int, end: int) -> Range:
    """Of something that has its lines to itself. A comment after it stays."""
    rest, (line_end, next_line) = layout.after_blanks(end), layout.line_end(end)
    return (start, rest) if rest < line_end else (layout.line_start(start), next_line)


def _in_place_of(
    layout: NodePositions, statement: cst.CSTNode, new: list[str], emptied: Collection[cst.CSTNode]
) -> Splice:
    start, end = layout.range_of(statement)
    if not layout.has_own_lines(start, end):
        return start, end, "; ".join(new) or "pass"
    block = layout.parent(layout.parent(statement))
    lines = block.body if isinstance(block, cst.IndentedBlock) else ()
    firsts = [line.body[0] if isinstance(line, cst.SimpleStatementLine) else line for line in lines]
    if not new and firsts[:1] == [statement] and all(first in emptied for first in firsts):
        new = ["pass"]
    if not new:
        return (*_lines_of(layout, start, end), "")
    return start, end, (layout.newline(end) + layout.indent(start)).join(new)


def _after(layout: NodePositions, statement: cst.CSTNode, new: list[str]) -> Splice:
    start, end = layout.range_of(statement)
    if not layout.has_own_lines(start, end):
        return end, end, "".join(f"; {each}" for each in new)
    place, lead = layout.line_end(end)[0], layout.newline(end) + layout.indent(start)
    return place, place, "".join(lead + each for each in new)
