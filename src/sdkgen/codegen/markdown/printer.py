"""Prints a tree of blocks as upstream's Markdown renderer does, oddities included."""

from sdkgen.codegen.markdown.inlines import RefNamer, print_inlines
from sdkgen.codegen.markdown.nodes import (
    DOCUMENT,
    FENCE,
    HEADING,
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


def print_blocks(document: MarkdownBlock, resolve: RefNamer | None) -> str:
    """The Markdown for `document`, with references replaced if `resolve` is given."""
    printer = _Printer(document.labels, resolve)
    printer.print_children(document, "")
    return "".join(printer.parts)


class _Printer:
    def __init__(self, labels: frozenset[str], resolve: RefNamer | None) -> None:
        self.parts: list[str] = []
        self._labels = labels
        self._resolve = resolve
        self._line_ended = False

    def print_children(self, parent: MarkdownBlock, prefix: str) -> None:
        write = self._write
        previous = None
        number = parent.number
        for block in parent.children:
            kind = block.kind
            if previous is None:
                spaced = block.after_blank and not (parent.after_blank or parent.kind in (DOCUMENT, ITEM))
            else:
                spaced = block.after_blank or (kind is PARAGRAPH and previous in (PARAGRAPH, QUOTE))
            previous = kind
            if spaced:
                write("\n", prefix)
            if kind is PARAGRAPH:
                # Upstream forgets the container's prefix on all lines but the first, and some of those.
                prefixed = self._line_ended and not (block.after_blank and spaced and block.lead)
                self.parts += (prefix if prefixed else "", block.lead, self._prose(block), "\n")
                self._line_ended = True
            elif kind is ITEM:
                marker = block.lead + (
                    f"{number}{parent.marker} " if parent.marker in ".)" else parent.marker + " "
                )
                number += 1
                marker = marker.ljust(block.width)
                write(marker, prefix)
                self.print_children(block, prefix + " " * len(marker))
            elif kind is LIST:
                self.print_children(block, prefix)
            elif kind is QUOTE:
                write(block.lead + "> ", prefix)
                self.print_children(block, prefix + "> ")
            elif kind is SHORTCODE:
                write(f"{block.lead}{{{{% {block.name} %}}}}\n", prefix)
                self.print_children(block, prefix)
                write(f"{{{{% /{block.name} %}}}}\n", prefix)
            elif kind is FENCE:
                write(f"{block.marker}{block.name}\n{''.join(block.lines)}", prefix)
                self.parts += (prefix, block.marker, "\n")
                self._line_ended = True
            elif kind is INDENTED_CODE:
                write("    ", prefix)
                write("".join(block.lines), prefix + "    ")
            else:
                write(self._leaf(block), prefix)
            if not self._line_ended:
                write("\n", prefix)

    def _leaf(self, block: MarkdownBlock) -> str:
        kind = block.kind
        if kind is HEADING:
            return f"{block.marker} {self._prose(block)}\n"
        if kind is TIGHT_TEXT:
            return self._prose(block) + "\n"
        if kind is UNDERLINED:
            return f"{self._prose(block)}\n{block.marker}\n"
        return block.lead + "***\n" if kind is RULE else "".join(block.lines)

    def _prose(self, block: MarkdownBlock) -> str:
        return print_inlines("".join(block.lines).rstrip(" \t\r\n"), self._labels, self._resolve)

    def _write(self, text: str, prefix: str) -> None:
        if not text:
            return
        if prefix:
            text = (prefix if self._line_ended else "") + text[:-1].replace("\n", "\n" + prefix) + text[-1]
        self.parts.append(text)
        self._line_ended = text[-1] == "\n"
