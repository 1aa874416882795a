"""Finds, in a module's bytes, the runs of lines that generators have added, dropped or reordered.

Nothing here tells strings from code.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from sdkgen.support.patterns import pattern
from sdkgen.support.search import contains

GUARD_NAME = b"MYPY"
GUARD_DEFINITION = b"MYPY = False\n\n"
GUARDED_DICT = pattern(
    rb"\n(?P<opening>if not MYPY:\n)"
    rb"(?P<indented>    class (?P<name>\w++)\(TypedDict\):(?>\n    .*+|\n(?=\n))*+\n)"
    rb"(?P<closing>elif False:\n    (?P=name): TypeAlias = Mapping\[str, Any\]\n)"
)
INDENT = b"    "

PULUMI_IMPORT = b"import pulumi\n"
_TOKEN = rb'"(?P<token>[\w:/.%-]++)"'


class TokenForm(NamedTuple):
    """A way in which a class states its token."""

    sign: bytes  # a module without this has none
    pattern: re.Pattern[bytes]  # with the groups `owner`, `token`, and `lines`, which follows `lead`


TOKEN_DECORATOR = TokenForm(
    b"\n@pulumi.type_token(",
    re.compile(rb"(?P<lead>\n)(?P<lines>@pulumi\.type_token\(%b\)\n)(?=class (?P<owner>\w++)\()" % _TOKEN),
)
TOKEN_ATTRIBUTE = TokenForm(
    b"\n    pulumi_type = ",
    re.compile(
        rb"(?P<lead>\nclass (?P<owner>\w++)\(.*\n)(?P<lines>\n    pulumi_type = %b\n\n)(?=    @overload\n)"
        % _TOKEN
    ),
)

_ENUM_IMPORT_END = 500  # bytes into a module, at the latest
_EXPORT = pattern(rb"\n    '(\w++)',$", re.MULTILINE)
_INPUT_CLASS = pattern(rb"\n(?:if not MYPY:\n    |@pulumi\.input_type\n|(?<=\n\n))class (\w++)")
_OTHER_STATEMENT = pattern(
    rb"\n(?![ \n]|\Z|@pulumi\.input_type\n|if not MYPY:\n|elif False:\n|class \w++(?:\(TypedDict\))?:\n)"
)
_CLASS_OR_GETTER = pattern(
    rb"\n(?:class (?P<owner>\w++)"
    rb"|    @(?:_builtins\.)?property\n(?>    @.*\n)++    def (?P<name>\w++)\(self\))"
)
_ACCESSOR_END = pattern(
    rb"\n        (?:return pulumi\.get|pulumi\.set)\(self, .*\n(?=\n(?!    @\w++\.setter))\n"
)


class Stretch(NamedTuple):
    """Whole lines, by offset."""

    key: Hashable  # the same in every release's module
    start: int
    end: int


def is_enum_module(module: bytes) -> bool:
    return module.find(b"\nfrom enum import Enum\n", 0, _ENUM_IMPORT_END) >= 0


def registers(module: bytes, owner: bytes, token: bytes) -> bool:
    """Whether this class's constructor gives the engine this token."""
    name = token.removeprefix(b"pulumi:providers:")
    return contains(module, b"super(%b, __self__).__init__(\n            '%b',\n" % (owner, name))


def exported_names(module: bytes) -> list[bytes]:
    return _EXPORT.findall(module, *_export_list(module))


def export_lines(module: bytes) -> list[Stretch]:
    found = _EXPORT.finditer(module, *_export_list(module))
    return _numbered((match[1], _line_start(match), match.end() + len(b"\n")) for match in found)


def input_classes(module: bytes) -> list[Stretch]:
    """Each with all that follows it, up to the next."""
    found = list(_INPUT_CLASS.finditer(module))
    starts = [*map(_line_start, found), len(module)]
    return _numbered(zip((match[1] for match in found), starts, starts[1:], strict=False))


def other_statements(module: bytes, start: int) -> Iterator[int]:
    """The offsets of unindented lines that are not an input class's."""
    return (match.start() for match in _OTHER_STATEMENT.finditer(module, start))


def has_property_code(lines: bytes) -> bool:
    """Whether they get or set a property, as no docstring does."""
    return contains(lines, b'pulumi.set(__self__, "') or contains(lines, b'pulumi.get(self, "')


def has_getter_named_property(module: bytes) -> bool:
    return contains(module, b"\n    def property(self)")


def has_private_decorators(module: bytes) -> bool:
    return contains(module, b"\n    @_builtins.property\n")


def accessors(module: bytes) -> dict[bytes, list[Stretch]]:
    """Each getter with its setter, keyed by its name, by class."""
    by_class: dict[bytes, list[Stretch]] = {}
    blocks: list[Stretch] = []
    for match in _CLASS_OR_GETTER.finditer(module):
        if match["owner"]:
            blocks = by_class[match["owner"]] = []
        elif end := _ACCESSOR_END.search(module, match.end()):
            blocks.append(Stretch(match["name"], _line_start(match), end.end()))
    return by_class


def _export_list(module: bytes) -> tuple[int, int]:
    start = module.find(b"\n__all__ = [\n")
    return (start, module.find(b"\n]\n", start)) if start >= 0 else (0, 0)


def _line_start(match: re.Match[bytes]) -> int:
    """The patterns start with the newline before their line, since `^` is much slower to search for."""
    return match.start() + len(b"\n")


def _numbered(named: Iterable[tuple[bytes, int, int]]) -> list[Stretch]:
    """Two definitions of one name get different keys, since the later one wins."""
    seen: Counter[bytes] = Counter()
    blocks = []
    for name, start, end in named:
        seen[name] += 1
        blocks.append(Stretch((name, seen[name]), start, end))
    return blocks
