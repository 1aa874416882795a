"""The one place where schema text becomes Python source. No text can leave its literal.

Upstream escapes too little. Its spelling is kept wherever that is one valid literal, even one with
another value; `faults` reports those, and the places where upstream's spelling had to be given up.
"""

import re

from sdkgen.schema.model import Scalar

_ESCAPES = {"\a": "\\a", "\b": "\\b", "\f": "\\f", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\v": "\\v"}
_ONE_LITERAL = r"'(?:[^'\\\n\r]|\\.)*'|\"\"\"(?:[^\"\\]|\\.|\"(?!\"\"))*\"\"\""


def _escaped(character: str) -> str:
    code = ord(character)
    if character in _ESCAPES:
        return _ESCAPES[character]
    return f"\\x{code:02x}" if code < 0x80 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def _in_quotes(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else _escaped(c) for c in text)
    return f"{quote}{text}{quote}"


def quoted(text: str) -> str:
    return _in_quotes(text, "'")


def double_quoted(text: str) -> str:
    return _in_quotes(text, '"')


def docstring_text(text: str) -> str:
    """For lines that stand between two lines of triple quotes."""
    return text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"').replace("\0", "\\x00")


def literal_value(source: str) -> str | None:
    """The value of `source` if it is exactly one string literal."""
    import ast
    import warnings

    if not re.fullmatch(_ONE_LITERAL, source, re.DOTALL):
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            return str(ast.literal_eval(source))
        except (SyntaxError, ValueError):
            return None


def upstream_string(text: str) -> str:
    return f"'{text}'"


def upstream_message(text: str) -> str:
    return upstream_log_message(text.replace('"', '\\"'))


def upstream_log_message(text: str) -> str:
    return f'"""{text}"""'


class Literals:
    """Literals as one dialect spells them."""

    def __init__(self, mended: bool) -> None:
        self._mended = mended

    def string(self, text: str) -> str:
        return self._choose(text, upstream_string(text), quoted(text))

    def message(self, text: str) -> str:
        return self._choose(text, upstream_message(text), _triple_quoted(text))

    def log_message(self, text: str) -> str:
        return self._choose(text, upstream_log_message(text), _triple_quoted(text))

    def scalar(self, value: Scalar) -> str:
        if isinstance(value, str):
            return self.string(value)
        return decimal(value) if isinstance(value, float) else str(value)

    def _choose(self, text: str, upstream: str, escaped: str) -> str:
        if upstream == escaped:
            return escaped
        value = literal_value(upstream)
        # An unknown escape such as `\d` keeps its value, but Python warns of it.
        works = value == text and "\\" not in text if self._mended else value is not None
        return upstream if works else escaped


def _triple_quoted(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\0", "\\x00").replace("\r", "\\r")
    return f'"""{text}"""'


def decimal(value: float) -> str:
    """The shortest digits, with no exponent."""
    text = repr(value)
    if "e" in text:
        from decimal import Decimal

        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def enum_number(value: float) -> str:
    """The shortest digits, with an exponent for large and small values, as Go's `%g` has it."""
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        return decimal(value)
    from decimal import Decimal

    digits, exponent = format(Decimal(repr(value)).normalize(), "e").split("e")
    return f"{digits}e{int(exponent):+03d}"
