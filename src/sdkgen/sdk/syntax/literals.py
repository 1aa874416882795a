"""The string literals, defaults and docstrings of generated code.

Each pattern ends a string exactly where Python does, so that code is never taken for a string's content.
"""

import ast
import warnings
from typing import TypeAlias

from sdkgen.support.patterns import pattern
from sdkgen.support.search import count, outside

Scalar: TypeAlias = str | int | float | bool

# Repeated groups are atomic as well as possessive, because Python before 3.11.5 gets `(?:...)*+` wrong.
IN_SINGLE_QUOTES = r"[^'\\\n\r]*+(?>\\.[^'\\\n\r]*+)*+"
IN_DOUBLE_QUOTES = r'[^"\\\n\r]*+(?>\\.[^"\\\n\r]*+)*+'
IN_TRIPLE_QUOTES = r'[^"\\]*+(?>(?:\\[\s\S]|"(?!""))[^"\\]*+)*+'
# Several times faster, and enough for a docstring: its closing quotes stand alone on their line.
IN_DOCSTRING = r'[^"]*+(?>"(?!"")[^"]*+)*+'
# Any program's strings, without their prefixes. A backslash may continue a short one on the next line.
LONG_STRING = "|".join(f'"""{IN_TRIPLE_QUOTES}"""'.replace('"', quote) for quote in "\"'")
SHORT_STRING = "|".join(rf"{q}(?!{q}{q})[^{q}\\\n]*+(?>\\(?:\r\n|[\s\S])[^{q}\\\n]*+)*+{q}" for q in "\"'")
COMMENT = r"#[^\r\n]*+"
NUMBER = r"-?[0-9]{1,400}(?:\.[0-9]+)?(?:e[+-][0-9]+)?"
LITERAL = rf"(?:'{IN_SINGLE_QUOTES}'|{NUMBER}|True|False)"

_NAMES = rf"'{IN_SINGLE_QUOTES}'(?>, '{IN_SINGLE_QUOTES}')*+"
_ENVIRONMENT = rf"_utilities\.get_env(?:_\w+)?\(({_NAMES})\)"
# sdkgen writes `first_set(a, b)` where upstream's `a or b` would lose a false value.
_DEFAULT = pattern(
    rf"(?:_utilities\.first_set)?\(?(?:{_ENVIRONMENT}(?:(?: or|,) ({LITERAL}))?|({LITERAL}))\)?"
)
_QUOTED = pattern(rf"'({IN_SINGLE_QUOTES})'")


def parse_literal(text: str) -> Scalar:
    """The value of a match of `LITERAL`. A string stays as it is spelled between its quotes."""
    if text.startswith("'"):
        return text[1:-1]
    if text in ("True", "False"):
        return text == "True"
    return int(text) if text.lstrip("-").isdigit() else float(text)


def parse_default(expression: str) -> tuple[Scalar | None, tuple[str, ...]] | None:
    """The value and the environment variables of a default, or None if it is any other expression."""
    match = _DEFAULT.fullmatch(expression)
    if not match:
        return None
    value = match[2] or match[3]
    return (parse_literal(value) if value else None), tuple(_QUOTED.findall(match[1] or ""))


def unescape(spelling: str) -> str:
    """The value that Python gives a string spelled like this; the spelling itself if it gives none."""
    if "\\" not in spelling:
        return spelling
    quotes = '"""' if "'''" in spelling else "'''"
    with warnings.catch_warnings(action="ignore"):  # of unknown escapes, which stay as they are
        try:
            # The space keeps a final quote or backslash from running into the closing quotes.
            return str(ast.literal_eval(f"{quotes}{spelling} {quotes}"))[:-1]
        except (SyntaxError, ValueError):
            return spelling


def without_docstrings(source: bytes) -> bytes | None:
    """Without those that have their quotes on lines of their own, as generated ones do. None if in doubt."""
    code = outside(source, b'        """\n')
    if code is None or (code := outside(code, b'    """\n')) is None:
        return None
    # Quotes elsewhere in what was cut out would end a docstring early, and code could follow them.
    return code if count(source, b'"""') == count(source, b'    """\n') + count(code, b'"""') else None


def docstring_text(body: str, indent: int) -> str:
    """The text of a docstring, given all that stands between its quotes."""
    line_start = "\n" + " " * indent
    text = body[: -len(line_start)].replace(line_start, "\n")[1:]  # the quotes have lines of their own
    if "\\" in text:
        return "\\".join(part.replace('\\"', '"').replace("\\x00", "\0") for part in text.split("\\\\"))
    return text
