"""Folds the lines that a generator added to, dropped from or moved within every module."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import Side
from sdkgen.sdk.syntax.strings import uses_module
from sdkgen.sdk.utilities import HEADER
from sdkgen.support.search import contains

_MYPY = b"\nMYPY = False\n\n"
_GUARDED_DICT = re.compile(
    rb"\nif not MYPY:(\n    class (\w++)\(TypedDict\):(?>\n    .*+|\n(?=\n))*+)"
    rb"\nelif False:\n    \2: TypeAlias = Mapping\[str, Any\]\n"
)
_TOKEN = rb'"([\w:/.%-]++)"'
_DECORATOR = re.compile(rb"\n@pulumi\.type_token\(" + _TOKEN + rb"\)\n(?=class (\w++)\()")
_ATTRIBUTE = re.compile(rb"(\nclass (\w++)\(.*\n)\n    pulumi_type = " + _TOKEN + rb"\n\n(?=    @overload\n)")

_EXPORT = re.compile(rb"\n    '(\w++)',$", re.MULTILINE)
_INPUT_CLASS = re.compile(rb"\n(?:if not MYPY:\n    |@pulumi\.input_type\n|(?<=\n\n))class (\w++)")
# Order matters to any other statement, and to a class with another base.
_OTHER_STATEMENT = re.compile(
    rb"\n(?![ \n]|\Z|@pulumi\.input_type\n|if not MYPY:\n|elif False:\n|class \w++(?:\(TypedDict\))?:\n)"
)
_CLASS_OR_GETTER = re.compile(
    rb"\n(?:class (\w++)|    @(?:_builtins\.)?property\n(?>    @.*\n)++    def (\w++)\(self\))"
)
_ACCESSOR_END = re.compile(
    rb"\n        (?:return pulumi\.get|pulumi\.set)\(self, .*\n(?=\n(?!    @\w++\.setter))\n"
)


class _Piece(NamedTuple):
    """Whole lines that may change places with others."""

    key: Hashable
    start: int
    end: int


def fold_tool_name(old: Side, new: Side) -> None:
    old_header, new_header = HEADER.match(old.text), HEADER.match(new.text)
    if old_header and new_header and old_header[1] != new_header[1]:
        start, end = new_header.span(1)
        new.text = b"".join((new.text[:start], old_header[1], new.mark(rules.TOOL_NAME), new.text[end:]))


def fold_dict_guards(side: Side, other: Side) -> None:
    if not contains(side.text, _MYPY) or contains(other.text, b"MYPY"):
        return
    rule = rules.UNGUARDED_DICTS
    one_line, two_lines, dedented = side.dropped(rule), side.dropped(rule, 2), b"\n" + side.mark(rule)

    def unguarded(match: re.Match[bytes]) -> bytes:
        return b"".join((b"\n", one_line, match[1].replace(b"\n    ", dedented)[1:], b"\n", two_lines))

    side.mask_values()
    side.text = _GUARDED_DICT.sub(unguarded, side.text)
    side.drop(rule, _MYPY[1:])


def fold_type_tokens(side: Side, other: Side) -> None:
    """A token folds only if the other side already had it: as the resource's type, or as the enum's name."""
    is_enum_module = b"\nfrom enum import Enum\n" in side.content[:500]

    def is_known(token: bytes, owner: bytes) -> bool:
        name = token.removeprefix(b"pulumi:providers:")
        return contains(other.content, b"super(%b, __self__).__init__(\n            '%b',\n" % (owner, name))

    def without_decorator(match: re.Match[bytes]) -> bytes:
        names_enum = is_enum_module and match[1].lower().endswith(b":" + match[2].lower())
        folds = names_enum or is_known(match[1], match[2])
        return b"\n" + side.dropped(rules.TYPE_TOKENS) if folds else match[0]

    def without_attribute(match: re.Match[bytes]) -> bytes:
        folds = is_known(match[3], match[2])
        return match[1] + side.dropped(rules.PULUMI_TYPE_ATTRIBUTE, 3) if folds else match[0]

    if _only_in(side, other, b"\n    pulumi_type = "):
        side.mask_values()
        side.text = _ATTRIBUTE.sub(without_attribute, side.text)
    if _only_in(side, other, b"\n@pulumi.type_token("):
        side.mask_values()
        side.text = _DECORATOR.sub(without_decorator, side.text)
        if (
            is_enum_module
            and b"\nimport pulumi\n" not in other.content
            and not uses_module(other.content, b"pulumi")
        ):
            side.drop(rules.TYPE_TOKENS, b"import pulumi\n")


def _only_in(side: Side, other: Side, text: bytes) -> bool:
    return contains(side.content, text) and not contains(other.content, text)


def fold_class_order(old: Side, new: Side) -> None:
    """Input classes name each other only in quotes, so their order does nothing."""
    olds, news = (_EXPORT.findall(side.text, *_export_list(side.text)) for side in (old, new))
    shared = set(olds).intersection(news).__contains__
    if list(filter(shared, olds)) == list(filter(shared, news)):
        return
    if _follow(old, rules.TOKEN_ORDER, _exports(old.text), _exports(new.text)):
        classes = _classes(old.text)
        others = _OTHER_STATEMENT.finditer(old.text, classes[0].start) if classes else ()
        if all(old.is_in_value(statement.start()) for statement in others):
            _follow(old, rules.TOKEN_ORDER, classes, _classes(new.text))


def fold_accessor_order(old: Side, new: Side) -> None:
    """While decorators said `@property`, a property of that name had to come last."""
    getter, private = b"\n    def property(self)", b"\n    @_builtins.property\n"
    has_getters = contains(old.text, getter) and contains(new.text, getter)
    if has_getters and contains(old.text, private) != contains(new.text, private):
        for owner, pieces in _accessors(new.text).items():
            if any(piece.key == b"property" for piece in pieces):
                _follow(old, rules.PRIVATE_BUILTINS, _accessors(old.text).get(owner, []), pieces)


def _export_list(text: bytes) -> tuple[int, int]:
    start = text.find(b"\n__all__ = [\n")
    return (start, text.find(b"\n]\n", start)) if start >= 0 else (0, 0)


def _exports(text: bytes) -> list[_Piece]:
    found = _EXPORT.finditer(text, *_export_list(text))
    return _numbered([(match[1], match.start() + 1, match.end() + 1) for match in found])


def _classes(text: bytes) -> list[_Piece]:
    found = list(_INPUT_CLASS.finditer(text))
    ends = [match.start() + 1 for match in found[1:]] + [len(text)]
    return _numbered([(match[1], match.start() + 1, end) for match, end in zip(found, ends, strict=False)])


def _numbered(pieces: list[tuple[bytes, int, int]]) -> list[_Piece]:
    """Two definitions of one name keep their order, since the later one wins."""
    seen: Counter[bytes] = Counter()
    numbered = []
    for name, start, end in pieces:
        seen[name] += 1
        numbered.append(_Piece((name, seen[name]), start, end))
    return numbered


def _accessors(text: bytes) -> dict[bytes, list[_Piece]]:
    """A getter with its setter, by class."""
    by_class: dict[bytes, list[_Piece]] = {}
    pieces: list[_Piece] = []
    for match in _CLASS_OR_GETTER.finditer(text):
        if match[1]:
            pieces = by_class[match[1]] = []
        elif end := _ACCESSOR_END.search(text, match.end()):
            pieces.append(_Piece(match[2], match.start() + 1, end.end()))
    return by_class


def _follow(side: Side, rule: Rule, pieces: Sequence[_Piece], models: Sequence[_Piece]) -> bool:
    """Puts the pieces that both sides have in the order of `models`. Says whether any moved."""
    rank = {model.key: index for index, model in enumerate(models)}
    slots = [piece for piece in pieces if piece.key in rank]
    ordered = sorted(slots, key=lambda piece: rank[piece.key])
    overlap = any(first.end > second.start for first, second in pairwise(slots))
    if ordered == slots or overlap or not side.text.endswith(b"\n"):
        return False
    if any(side.is_in_value(slot.start) or side.is_in_value(slot.end) for slot in slots):
        return False
    ranges, position = [], 0
    for slot, piece in zip(slots, ordered, strict=True):
        ranges += [(position, slot.start), (piece.start, piece.end)]
        position = slot.end
        side.counted[rule] += side.text.count(b"\n", piece.start, piece.end) if piece != slot else 0
    side.rearrange([*ranges, (position, len(side.text))])
    return True
