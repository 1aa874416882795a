"""The tree of blocks that a description is parsed into."""

from typing import Final

DOCUMENT: Final = "document"
PARAGRAPH: Final = "paragraph"
TIGHT_TEXT: Final = "tight text"  # a paragraph of a tight list
HEADING: Final = "heading"
UNDERLINED: Final = "underlined heading"
RULE: Final = "rule"
FENCE: Final = "fence"
INDENTED_CODE: Final = "indented code"
HTML: Final = "html"
DEFINITION: Final = "link definition"
QUOTE: Final = "quote"
LIST: Final = "list"
ITEM: Final = "item"
SHORTCODE: Final = "shortcode"


class MarkdownBlock:
    """One block. Defaults are class attributes, since a block that sets few is quick to make."""

    lead = ""  # white space before the block's marker
    marker = ""  # "##", "```", "-", "." or "==="
    name = ""  # a fence's language or a shortcode's name
    number = 0  # where an ordered list starts
    width = 0  # the indent of a fence or of an item's content
    ending = 0  # which of CommonMark's seven conditions ends an HTML block
    labels: frozenset[str] = frozenset()  # the link labels that a document defines

    def __init__(self, kind: str, after_blank: bool, *lines: str) -> None:
        self.kind = kind
        self.after_blank = after_blank
        self.lines = list(lines)
        self.children: list[MarkdownBlock] = []
