"""Finds the lines on which the members of a class or function are declared."""

import re
from bisect import bisect_left
from functools import cached_property

from sdkgen.sdk.syntax.literals import IN_TRIPLE_QUOTES
from sdkgen.support.patterns import pattern

_DOCSTRING = pattern(rf'"""{IN_TRIPLE_QUOTES}"""')
# Where a member is declared, likeliest first: a getter or method, a line of its own, within a signature.
_FORMS = (
    r"(?m)^ *+(?:async def|def|class) (\w++)",
    r"(?m)^ *+(\w++)(?::| =)",
    r"[(, ]([\w*]++)(?=[:=,)])",
    r"\bself\.(\w++) ?[:=]",
)


class Definition:
    """The text of a class or function. Each form is searched for once, however many members are asked for."""

    def __init__(self, first_line: int, text: str) -> None:
        self.first_line, self.last_line = first_line, first_line + text.rstrip().count("\n")
        self._text = text
        self._found: dict[str, dict[str, list[tuple[int, int, int]]]] = {}

    def line_of(self, *members: str) -> int | None:
        """Of the last, where each is inside the one before."""
        offset, line = 0, None
        for member in members:
            found = next(filter(None, (self._next(form, member, offset) for form in _FORMS)), None)
            if not found:
                return None
            _, offset, line = found
        return line

    def _next(self, form: str, member: str, offset: int) -> tuple[int, int, int] | None:
        """The start, end and line of the first from `offset` on."""
        if form not in self._found:
            by_name = self._found[form] = {}
            counted, line = 0, self.first_line
            for match in re.finditer(form, self._code):
                counted, line = match.start(), line + self._code.count("\n", counted, match.start())
                by_name.setdefault(match[1], []).append((*match.span(), line))
        places = self._found[form].get(member, [])
        index = bisect_left(places, (offset,))
        return places[index] if index < len(places) else None

    @cached_property
    def _code(self) -> str:
        return _DOCSTRING.sub(lambda docstring: "\n" * docstring[0].count("\n"), self._text)
