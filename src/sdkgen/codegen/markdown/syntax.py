"""Recognises what a single line of Markdown starts or ends."""

from sdkgen.support.patterns import pattern

SPACE = " \t\r\n"
_ATTRIBUTE = r"""\s++[A-Za-z_:][-\w:.]*+(?:\s*+=\s*+(?:[^"'=<>`\x00- ]++|'[^']*+'|"[^"]*+"))?"""
TAG = rf"(?a:<[A-Za-z][-A-Za-z0-9]*+(?>{_ATTRIBUTE})*+\s*+/?>|</[A-Za-z][-A-Za-z0-9]*+\s*+>)"

LIST_MARKER = pattern(r"( {0,3})([0-9]{1,9}[.)]|[-*+])(?=[ \t\n]|\Z)")
RULE_LINE = pattern(r"[ \t\r]*+([-*_])(?>[ \t\r]*+\1){2,}+[ \t\r\n]*+\Z")
UNDERLINE = pattern(r" {0,3}(=++|-++)[ \t\r\n]*+\Z")
FENCE_OPENER = pattern(r"(`{3,}+(?![^`]*+`)|~{3,}+)[ \t\r]*+")
SHORTCODE_TAG = pattern(r"\{\{%\s*+(/?+)((?>[^\s%]|%(?!\}\}))*+).*?%\}\}")

_RAW_ELEMENT = pattern(r"(?i) {0,3}<(?:script|pre|style)(?:[\s>]|/>|\Z)")
_RAW_ELEMENT_END = pattern(r"(?i)</(?:script|pre|style)>")
_DECLARATION = pattern(r" {0,3}<![A-Z]")
_LONE_TAG = pattern(rf"(?a) {{0,3}}<(/)?([-A-Za-z0-9]++)((?>{_ATTRIBUTE})*+)/?>\s*+\Z")
_TAG_START = pattern(r"(?a) {0,3}</?([A-Za-z0-9]++)(?:[\s>]|/>|\Z)")
_BLOCK_ELEMENTS = frozenset(
    """address article aside base basefont blockquote body caption center col colgroup dd details dialog dir
    div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html
    iframe legend li link main menu menuitem meta nav noframes ol optgroup option p param section source
    summary table tbody td tfoot th thead title tr track ul""".split()  # noqa: SIM905
)
_HTML_TERMINATORS = {2: "-->", 3: "?>", 4: ">", 5: "]]>"}
ENDS_AT_BLANK_LINE = 6


def indent_of(line: str, column: int) -> tuple[int, int]:
    """The columns and the characters that the indent of `line` takes, when it starts at `column`."""
    length = len(line) - len(line.lstrip(" \t"))
    if "\t" not in line:
        return length, length
    shift = column % 4
    return len((" " * shift + line[:length]).expandtabs(4)) - shift, length


def dedented(line: str, column: int, width: int) -> str:
    """`line` without up to `width` columns of indent. Tabs in what is left of the indent become spaces."""
    columns, length = indent_of(line, column)
    return " " * (columns - width) + line[length:]


def html_block_kind(line: str, after_paragraph: bool) -> int:
    """The number that CommonMark gives to the kind of HTML block that `line` starts, or 0."""
    start = line.lstrip(" ")
    if start.startswith("<!--"):
        return 2
    if start.startswith("<?"):
        return 3
    if start.startswith("<![CDATA["):
        return 5
    if _RAW_ELEMENT.match(line):
        return 1
    if _DECLARATION.match(line):
        return 4
    if lone := _LONE_TAG.match(line):
        name = lone[2].lower()
        if name in _BLOCK_ELEMENTS:
            return ENDS_AT_BLANK_LINE
        if name not in ("script", "pre", "style") and not after_paragraph and not (lone[1] and lone[3]):
            return ENDS_AT_BLANK_LINE
    tag = _TAG_START.match(line)
    return ENDS_AT_BLANK_LINE if tag and tag[1].lower() in _BLOCK_ELEMENTS else 0


def ends_html_block(kind: int, line: str) -> bool:
    """Whether `line` is the last one of an HTML block of kinds 1 to 5."""
    return bool(_RAW_ELEMENT_END.search(line)) if kind == 1 else _HTML_TERMINATORS[kind] in line


def heading_of(line: str) -> tuple[str, str] | None:
    """The marker and the title, if `line` is a `#` heading without indent."""
    rest = line.lstrip("#")
    level = len(line) - len(rest)
    if level > 6 or not rest or rest[0] not in SPACE:
        return None
    title = rest.strip(SPACE)
    unclosed = title.rstrip("#")
    return line[:level], unclosed if not unclosed or unclosed[-1] in SPACE else title
