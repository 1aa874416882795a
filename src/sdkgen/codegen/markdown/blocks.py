"""Parses a description into blocks.

The grammar is CommonMark with Hugo's shortcodes, as read by the old goldmark that upstream uses. Where
that parser strays from the standard, this one follows it: the published docstrings depend on it.
"""

from sdkgen.codegen.markdown import links, syntax
from sdkgen.codegen.markdown.nodes import (
    DEFINITION,
    DOCUMENT,
    FENCE,
    HEADING,
    HTML,
    INDENTED_CODE,
    ITEM,
    LIST,
    PARAGRAPH,
    QUOTE,
    RULE,
    SHORTCODE,
    TIGHT_TEXT,
    UNDERLINED,
    MarkdownBlock,
)
from sdkgen.codegen.markdown.syntax import SPACE, dedented, indent_of
from sdkgen.dialects import Dialect
from sdkgen.support.patterns import pattern

MAX_DEPTH = 100  # markers that would nest deeper are text, which bounds time and recursion
_MARKER_STARTS = frozenset("-*+_=#`~><{0123456789")
_NO_CONTENT = ("\n", " ", " \n", "\t", "\t\n")
_PLAIN_LINES = pattern(r"(?>[^-*+_=#`~><{0-9 \t\r\n].*+\n?)++")
_CONTAINERS = (QUOTE, LIST, ITEM, SHORTCODE)


def parse(text: str, dialect: Dialect) -> MarkdownBlock:
    """The document that `text` holds."""
    return _Parser(text, dialect).document()


class _Parser:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._dialect = dialect
        self._root = MarkdownBlock(DOCUMENT, False)
        self._open: list[MarkdownBlock] = []
        self._labels: set[str] = set()
        self._line = ""  # what is left of the current line
        self._column = 0
        self._padding = 0  # how many spaces at its start stand for tabs
        self._next = 0  # where the next line starts
        self._blank_from = 0  # the depth from which the previous line was blank
        self._last_indent = 0

    def document(self) -> MarkdownBlock:
        text = self._text
        while self._next < len(text):
            start = self._next
            self._next = text.find("\n", start) + 1 or len(text)
            self._line = text[start : self._next]
            self._column = self._padding = 0
            self._read_line()
        self._close(0)
        self._root.labels = frozenset(self._labels)
        return self._root

    def _read_line(self) -> None:
        blank_from, self._blank_from = self._blank_from, MAX_DEPTH * 2
        opened = self._open
        if not opened:
            if self._line.strip(SPACE):
                self._start_blocks(0, blank_from == 0)
            else:
                self._blank_from = 0
            return
        for depth, block in enumerate(opened):
            blank = not self._line.strip(SPACE)
            if blank and depth < self._blank_from:
                self._blank_from = depth
            if block.kind is PARAGRAPH or not self._continues(block, blank):
                self._start_blocks(depth, blank_from <= depth)
                return
        if block.kind in _CONTAINERS:
            self._start_blocks(depth + 1, blank_from <= depth)

    def _continues(self, block: MarkdownBlock, blank: bool) -> bool:
        """Whether the line belongs to `block`, which takes its own part of it."""
        kind, line = block.kind, self._line
        if kind is LIST:
            return self._continues_list(block, blank)
        if kind is ITEM:
            if not blank:
                width = indent_of(line, self._column)[0]
                if width < block.width:
                    return False
                self._skip_indent(block.width, self._column)
            return True
        if kind is SHORTCODE:
            tag = syntax.SHORTCODE_TAG.match(line, self._last_indent) if self._last_indent >= 0 else None
            if tag and tag[1] and tag[2] == block.name:
                self._skip(tag.end())
                return False
            return True
        if kind is QUOTE:
            return self._skip_quote_marker()
        if kind is FENCE:
            return self._continues_fence(block)
        if kind is INDENTED_CODE:
            if blank or indent_of(line, self._column)[0] >= 4:
                block.lines.append(dedented(line, self._column, 4))
                return True
        elif kind is HTML:
            if block.ending == syntax.ENDS_AT_BLANK_LINE:
                if blank:
                    return False
            elif len(block.lines) == 1 and syntax.ends_html_block(block.ending, block.lines[0]):
                return False
            elif syntax.ends_html_block(block.ending, line):
                block.lines.append(line)
                # Upstream reads the last character again, which shows if the text ends here.
                self._line = "\n" if self._dialect.mended else line[-1]
                return False
            block.lines.append(line)
            return True
        return False

    def _continues_list(self, block: MarkdownBlock, blank: bool) -> bool:
        line, item = self._line, block.children[-1]
        if blank:
            return len(block.children) > 1 or bool(item.children)
        if indent_of(line, self._column)[0] >= item.width:
            return True
        marker = syntax.LIST_MARKER.match(line)
        return bool(marker and marker[2][-1] == block.marker and not syntax.RULE_LINE.match(line))

    def _continues_fence(self, fence: MarkdownBlock) -> bool:
        line = self._line
        run = line.strip(SPACE)
        if run.startswith(fence.marker) and not run.strip(run[0]) and indent_of(line, self._column)[0] < 4:
            self._line = "\n"
            return False
        fence.lines.append(dedented(line, self._column, fence.width) if fence.width else line)
        return True

    def _start_blocks(self, depth: int, after_blank: bool) -> None:
        """Open what the rest of the line starts, inside the first `depth` open blocks."""
        opened = self._open
        paragraph = opened[-1] if opened and opened[-1].kind is PARAGRAPH else None
        while True:
            line = self._line
            width, length = indent_of(line, self._column) if line[:1] in " \t" else (0, 0)
            self._last_indent = length if width < len(line) else -1
            if not line.strip(SPACE):
                self._close(depth)
                return
            block = None
            if width < 4 and line[length] in _MARKER_STARTS and depth < MAX_DEPTH:
                if paragraph and depth == len(opened) - 1 and (underline := syntax.UNDERLINE.match(line)):
                    self._close(depth)
                    last = (opened[-1] if opened else self._root).children[-1]
                    if last.kind is PARAGRAPH:
                        last.kind, last.marker, last.lead = UNDERLINED, underline[1][0] * 3, ""
                        opened.append(last)
                        return
                    paragraph = None
                block = self._marked_block(depth, length, paragraph, after_blank)
            if block is None:
                if paragraph:
                    paragraph.lines.append(line)
                    return
                if width < 4:
                    block = MarkdownBlock(PARAGRAPH, after_blank, line[length:])
                    if width and (len(line) > length + 1 or not line.isascii()):
                        block.lead = self._lead(length)
                else:
                    block = MarkdownBlock(INDENTED_CODE, after_blank, dedented(line, self._column, 4))
            self._close(depth)
            (opened[-1] if opened else self._root).children.append(block)
            opened.append(block)
            if block.kind is PARAGRAPH and not width:
                self._take_plain_lines(block)
            elif block.kind is FENCE and not width:
                self._take_code_lines(block)
            if block.kind not in _CONTAINERS:
                return
            depth += 1
            paragraph = None

    def _take_plain_lines(self, paragraph: MarkdownBlock) -> None:
        """A shortcut past the following lines that can start no block."""
        if plain := _PLAIN_LINES.match(self._text, self._next):
            paragraph.lines.append(plain[0])
            self._next = plain.end()

    def _take_code_lines(self, fence: MarkdownBlock) -> None:
        """A shortcut up to the first line that could end an unindented fence."""
        shortcodes = self._open[:-1]
        if any(block.kind is not SHORTCODE for block in shortcodes):
            return
        text, start = self._text, self._next
        stop = text.find(fence.marker[:3], start)
        if shortcodes and (tag := text.find("{{%", start, stop if stop >= 0 else None)) >= 0:
            stop = tag
        end = text.rfind("\n", start, stop if stop >= 0 else None) + 1
        if end and text[text.rfind("\n", 0, end - 1) + 1 : end].strip(SPACE):
            fence.lines.append(text[start:end])
            self._next = end

    def _lead(self, length: int) -> str:
        """What upstream takes for the indent of the block that starts here.

        It counts `length` bytes from past a tab that a container has cut, and so repeats the block's start.
        """
        if self._dialect.mended or not self._padding:
            return self._line[:length]
        start = self._next - len(self._line) + self._padding
        return self._text[start : start + length].encode(errors="replace")[:length].decode(errors="ignore")

    def _marked_block(
        self, depth: int, indent: int, paragraph: MarkdownBlock | None, after_blank: bool
    ) -> MarkdownBlock | None:
        line = self._line
        first = line[indent]
        if first in "`~":
            if not (opener := syntax.FENCE_OPENER.match(line, indent)):
                return None
            block = MarkdownBlock(FENCE, after_blank)
            block.marker, block.width = opener[1], indent
            block.name = line[opener.end() :].rstrip(SPACE).partition(" ")[0]
        elif first == "#":
            if not (heading := syntax.heading_of(line[indent:])):
                return None
            block = MarkdownBlock(HEADING, after_blank, heading[1])
            block.marker = heading[0]
        elif first == ">":
            block = MarkdownBlock(QUOTE, after_blank)
            block.lead = self._lead(indent)
            self._skip_quote_marker()
        elif first == "<":
            if not (ending := syntax.html_block_kind(line, paragraph is not None)):
                return None
            block = MarkdownBlock(HTML, after_blank, line)
            block.ending = ending
        elif first == "{":
            tag = syntax.SHORTCODE_TAG.match(line, indent)
            if not tag or tag[1] or (self._dialect.doc_references and tag[2] == "ref"):
                return None
            block = MarkdownBlock(SHORTCODE, after_blank)
            block.name, block.lead = tag[2], self._lead(indent)
            self._skip(tag.end())
        elif syntax.RULE_LINE.match(line):
            block = MarkdownBlock(RULE, after_blank)
            block.lead = self._lead(indent)
        else:
            return self._list_or_item(depth, paragraph, after_blank)
        return block

    def _list_or_item(
        self, depth: int, paragraph: MarkdownBlock | None, after_blank: bool
    ) -> MarkdownBlock | None:
        marker = syntax.LIST_MARKER.match(self._line)
        if not marker:
            return None
        rest = self._line[marker.end() :]
        if not depth or self._open[depth - 1].kind is not LIST:
            block = MarkdownBlock(LIST, after_blank)
            block.marker, block.number = marker[2][-1], int(marker[2][:-1] or 1)
            interrupts = paragraph and depth == len(self._open) - 1
            return None if interrupts and (block.number != 1 or rest in _NO_CONTENT) else block
        gap = indent_of(rest, marker.end())[0]
        if gap > 4 or not rest.strip(SPACE):
            gap = 1
        block = MarkdownBlock(ITEM, after_blank)
        block.width = marker.end() + gap
        if rest and rest not in _NO_CONTENT:
            block.lead = self._lead(len(marker[1]))
        self._skip(marker.end())
        self._skip_indent(gap, marker.end())
        return block

    def _skip(self, length: int) -> None:
        self._line = self._line[length:]
        self._column += length
        self._padding = max(self._padding - length, 0)

    def _skip_indent(self, width: int, column: int) -> None:
        line = self._line
        columns, length = indent_of(line, column)
        if "\t" in line[:length]:
            self._line = dedented(line, column, width)
            self._column += indent_of(line, self._column)[0] - columns + width
            self._padding = columns - width
        else:
            self._skip(min(width, length))

    def _skip_quote_marker(self) -> bool:
        width, length = indent_of(self._line, self._column)
        if width > 3 or not self._line.startswith(">", length):
            return False
        self._skip(length + 1)
        if self._line.startswith(" "):
            self._skip(1)
        elif self._line.startswith("\t"):
            # Upstream counts this tab as two columns past the marker's space, wherever it stands.
            self._column += 2 - self._column % 4
            self._line, self._padding = "  " + self._line[1:], 2
        return True

    def _close(self, depth: int) -> None:
        opened = self._open
        while len(opened) > depth:
            block = opened.pop()
            if block.kind is PARAGRAPH:
                if "]:" in block.lines[0]:
                    self._split_definitions(block, opened[-1] if opened else self._root)
            elif block.kind is LIST:
                _tighten(block)
            elif block.kind is INDENTED_CODE:
                while not block.lines[-1].strip(SPACE):
                    block.lines.pop()

    def _split_definitions(self, paragraph: MarkdownBlock, parent: MarkdownBlock) -> None:
        text = "".join(paragraph.lines).rstrip(SPACE)
        end = 0
        while found := links.definition(text, end):
            end = found[0]
            self._labels.add(found[1])
        if end:
            parent.children[-1] = MarkdownBlock(DEFINITION, paragraph.after_blank, text[:end])
            if text[end:]:
                paragraph.lines, paragraph.after_blank = [text[end:]], False
                parent.children.append(paragraph)


def _tighten(block: MarkdownBlock) -> None:
    items = block.children
    if any(item.after_blank for item in items[1:]):
        return
    if any(child.after_blank for item in items for child in item.children[1:]):
        return
    for item in items:
        for child in item.children:
            if child.kind is PARAGRAPH:
                child.kind, child.after_blank, child.lead = TIGHT_TEXT, False, ""
                break  # upstream changes only the first
