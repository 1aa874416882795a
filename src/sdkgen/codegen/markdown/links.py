"""The targets of inline links, and link definitions."""

from sdkgen.support.patterns import pattern

_MAX_PARENTHESES = 32
_SPACES = pattern(r"[ \t\r\n]*+")
_ANGLED = pattern(r"<((?>[^>\n\\]|\\.){0,4096}+)>")
_BARE_RUN = pattern(r"(?>[^ \t\r\n()\\]++|\\[!-/:-@\[-`{-~]?)*+")
_TITLE = pattern(r"""(?s)"((?>[^"\\]|\\.)*+)"|'((?>[^'\\]|\\.)*+)'|\(((?>[^()\\]|\\.)*+)\)""")
_NEEDS_ANGLES = pattern(r"[\x00- ()\x7f]")
_BARE_ANGLE = pattern(r"(?<!\\)[<>]")
_BARE_QUOTE = pattern(r'(?<!\\)"')
_DEFINED_LABEL = pattern(r"(?s) {0,3}\[((?>[^\[\]\\]|\\.)++)\]:")
_LINE_END = pattern(r"[ \t\r]*+(?:\n|\Z)")


def normal_label(label: str) -> str:
    """The form in which link labels are compared."""
    return " ".join(label.split()).casefold()


def inline_target(text: str, start: int) -> tuple[int, str] | None:
    """Where the target that follows `](` ends, and how it is printed, `)` included."""
    position = _skip_spaces(text, start)
    if text.startswith(")", position):
        return position + 1, ")"
    found = _destination(text, position)
    if not found:
        return None
    position, target = found
    if _NEEDS_ANGLES.search(target):
        target = "<" + _BARE_ANGLE.sub(r"\\\g<0>", target) + ">"
    position = _skip_spaces(text, position)
    if quoted := _TITLE.match(text, position):
        position = _skip_spaces(text, quoted.end())
        if title := quoted[0][1:-1]:
            target += f" '{title}'" if _BARE_QUOTE.search(title) else f' "{title}"'
    return (position + 1, target + ")") if text.startswith(")", position) else None


def definition(text: str, start: int) -> tuple[int, str] | None:
    """Where the link definition at `start` ends, and its label."""
    label = _DEFINED_LABEL.match(text, start)
    found = label and label[1].strip() and _destination(text, _skip_spaces(text, label.end()))
    if not label or not found:
        return None
    position = found[0]
    after_spaces = _skip_spaces(text, position)
    title = _TITLE.match(text, after_spaces) if after_spaces > position else None
    if not title and text.startswith(('"', "'", "("), after_spaces):
        return None
    end = (title and _LINE_END.match(text, title.end())) or _LINE_END.match(text, position)
    return (end.end(), normal_label(label[1])) if end else None


def _skip_spaces(text: str, start: int) -> int:
    spaces = _SPACES.match(text, start)
    return spaces.end() if spaces else start


def _destination(text: str, start: int) -> tuple[int, str] | None:
    if text.startswith("<", start):
        angled = _ANGLED.match(text, start)
        return (angled.end(), angled[1]) if angled else None
    position = start
    depth = 0
    while run := _BARE_RUN.match(text, position):
        position = run.end()
        if text.startswith("(", position):
            depth += 1
        elif depth and text.startswith(")", position):
            depth -= 1
        else:
            break
        if depth > _MAX_PARENTHESES:
            return None
        position += 1
    return (position, text[start:position]) if position > start else None
