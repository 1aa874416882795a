"""What an expression may stand for. A variable holds `Values`: every alternative that can reach it.

An `Output` is the same as the value in it. What comes from an SDK is only a path, such as "item 0 of the
attribute `rules` of what `pulumi_aws.s3.Bucket` gave": whoever has the SDK finds out what lies there.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain
from typing import TypeAlias

from msgspec import Struct

from sdkgen.program.source import SourceFile

_MOST_ALTERNATIVES = 64
_LONGEST_LIST = 2000


class Site(Struct, frozen=True, gc=False):
    file: SourceFile
    node: ast.expr | ast.stmt | ast.keyword | ast.alias


class Value:
    __slots__ = ()


Values: TypeAlias = tuple[Value, ...]


@dataclass(eq=False, slots=True)
class Opaque(Value):
    """A value of which little is known."""

    what: str


UNKNOWN = Opaque("anything")
DATA = Opaque("anything that is not of an SDK")
TEXT = Opaque("a string")
SCALAR = Opaque("a number or a truth value")
ANYTHING: Values = (UNKNOWN,)


@dataclass(eq=False, slots=True)
class Constant(Value):
    value: object
    site: Site
    is_key: bool = False  # it comes from going through a dict


class Entry(Struct, frozen=True):
    """An item of a list or dict, or an argument."""

    values: Values
    value: Site | None = None  # the expression, if it is written for this entry alone
    key: Site | None = None  # a keyword or a string


@dataclass(eq=False, slots=True)
class Items(Value):
    """A list, tuple, set or generator."""

    entries: list[Entry]
    is_exact: bool = True  # if not, there may be any number of each entry, in any order
    branch: int = -1  # of the program, in which it was made. A change in another may not happen

    @property
    def each(self) -> Values:
        return joined([entry.values for entry in self.entries])

    def extend(self, entries: list[Entry], surely: bool = True) -> None:
        self.entries += entries
        self.is_exact &= surely
        if len(self.entries) > (_LONGEST_LIST if self.is_exact else _MOST_ALTERNATIVES):
            self.entries, self.is_exact = _merged(self.entries), False


@dataclass(eq=False, slots=True)
class Table(Value):
    """A dict, or the keywords of a call."""

    entries: dict[object, tuple[Entry, ...]] = field(default_factory=dict)
    optional: set[object] = field(default_factory=set)  # keys that only some ways through the program set
    rest: Values = ()  # what it has under keys that are not known
    site: Site | None = None
    branch: int = -1

    def get(self, key: object) -> Values:
        entries = self.entries.get(key, ())
        return entries[0].values if len(entries) == 1 else joined([entry.values for entry in entries])

    @property
    def each(self) -> Values:
        return joined([*map(self.get, self.entries), self.rest]) if self.entries else self.rest

    def surely_has(self, key: object) -> bool:
        return key in self.entries and key not in self.optional

    def put(self, key: object, entries: tuple[Entry, ...], surely: bool = True) -> None:
        if surely:
            self.entries[key] = entries
            self.optional.discard(key)
        elif key in self.entries:
            self.entries[key] = tuple(dict.fromkeys(self.entries[key] + entries))[-_MOST_ALTERNATIVES:]
        else:
            self.entries[key] = entries
            self.optional.add(key)

    def update(self, sources: Values, surely: bool = True) -> None:
        """As `dict.update` with one of `sources`."""
        tables = [source for source in sources if isinstance(source, Table)]
        is_open = any(not isinstance(source, Table | Constant) for source in sources)
        for key in dict.fromkeys(key for table in tables for key in table.entries):
            in_all = all(table.surely_has(key) for table in tables)
            entries = dict.fromkeys(entry for table in tables for entry in table.entries.get(key, ()))
            self.put(key, tuple(entries), surely and in_all and not is_open)
        self.rest = joined([self.rest, *(table.rest for table in tables), ANYTHING if is_open else ()])


@dataclass(slots=True)
class Arguments:
    positional: list[Entry] = field(default_factory=list)
    keywords: Table = field(default_factory=Table)
    more: Values = ()  # further positional ones, of which the number is not known

    def at(self, position: int, keyword: str = "") -> Values:
        if position < len(self.positional):
            return self.positional[position].values
        return self.keywords.get(keyword) or self.more

    def after(self, *first: Entry) -> "Arguments":
        return Arguments([*first, *self.positional], self.keywords, self.more)

    @property
    def each(self) -> Values:
        given = [value for entry in self.positional for value in entry.values]
        return (*given, *self.keywords.each, *self.more)


def passing(*values: Values) -> Arguments:
    return Arguments([Entry(each) for each in values])


@dataclass(frozen=True, slots=True)
class ExternalName(Value):
    """A module that is not the project's, or something in one."""

    dotted: str
    is_starred: bool = False  # a guess at where `import *` took a name from

    @property
    def package(self) -> str:
        return self.dotted.partition(".")[0]


@dataclass(eq=False, slots=True)
class Made(Value):
    """What a call of something of an SDK gives, or a value that is annotated with one of its classes."""

    callee: "ExternalName | Read"
    site: Site
    arguments: Arguments | None = None  # as they were at the call


class Step(Enum):
    ATTRIBUTE = auto()
    KEY = auto()  # `[name]`
    GET = auto()  # `.get(name)` or `getattr` with a default, which do not raise
    INDEX = auto()  # `[0]`
    EACH = auto()  # a loop over it
    ANY_ITEM = auto()  # `[unknown]` or `.values()`


@dataclass(eq=False, slots=True)
class Read(Value):
    """A part of a value of an SDK. `site` is the attribute or subscript, or the name as a string."""

    parent: "Made | Read"
    step: Step
    name: str
    site: Site
    is_guarded: bool = False  # the program is ready for it to be missing
    is_tested: bool = False  # it is used as a condition, or compared with None
    is_operand: bool = False  # of an operator, `len` or the like, which refuse None
    is_handed_on: bool = False  # whole, to code that is neither the project's nor an SDK's


@dataclass(eq=False, slots=True)
class AttributeBag(Value):
    """An object that only holds attributes, such as `pulumi.ResourceOptions`."""

    kind: str  # the dotted name of its class
    attributes: Table = field(default_factory=Table)


_CONTAINERS = frozenset((Items, Table))
_CHANGEABLE = frozenset((Items, Table, AttributeBag))


def joined(alternatives: Iterable[Values]) -> Values:
    values = tuple(chain.from_iterable(alternatives))
    if len(values) > 1:
        values = tuple(dict.fromkeys(values))
    return values if len(values) <= _MOST_ALTERNATIVES else _thinned(values)


def _thinned(values: Values) -> Values:
    """Keeps one of each sort, and admits to what that loses."""
    sorts: dict[object, Value] = {}
    for value in values:
        sorts.setdefault(_sort_of(value), value)
    kept = [value for value in sorts.values() if value is not UNKNOWN]
    kept.sort(key=lambda value: not isinstance(value, ExternalName | Made | Read))
    is_whole = len(sorts) <= _MOST_ALTERNATIVES and UNKNOWN not in sorts
    return tuple(kept) if is_whole else (*kept[: _MOST_ALTERNATIVES - 1], UNKNOWN)


def _sort_of(value: Value) -> object:
    """Values that come from one place in the program are much alike."""
    match value:
        case Made():
            return value.callee
        case Constant():
            return value.value if isinstance(value.value, str) else type(value.value)
        case Table(site=Site() as site):
            return site
    return value


def _merged(entries: list[Entry]) -> list[Entry]:
    return [Entry(joined(entry.values for entry in entries))]


def is_none(value: Value) -> bool:
    return isinstance(value, Constant) and value.value is None


def strings_in(values: Values) -> Iterator[tuple[str, Site]]:
    for value in values:
        if isinstance(value, Constant) and isinstance(value.value, str):
            yield value.value, value.site


def parts_of(values: Values, most: int = 500) -> Iterable[Value]:
    """The values, and all that the lists and dicts among them hold."""
    return values if _CONTAINERS.isdisjoint(map(type, values)) else _parts_of(values, most)


def _parts_of(values: Values, most: int) -> Iterator[Value]:
    pending, seen = list(values), set[Value]()
    while pending and len(seen) < most:
        if (value := pending.pop()) not in seen:
            seen.add(value)
            yield value
            if isinstance(value, (Items, Table)):
                pending += value.each


def snapshot(arguments: Arguments) -> Arguments:
    """A copy that later changes to lists and dicts leave alone."""
    copies: dict[Value, Value] = {}

    def of_entry(entry: Entry) -> Entry:
        if _CHANGEABLE.isdisjoint(map(type, entry.values)):
            return entry
        return Entry(tuple(map(of_value, entry.values)), entry.value, entry.key)

    def of_table(table: Table) -> Table:
        entries = {key: tuple(map(of_entry, entries)) for key, entries in table.entries.items()}
        return Table(entries, set(table.optional), tuple(map(of_value, table.rest)), table.site)

    def of_value(value: Value) -> Value:
        if not isinstance(value, Items | Table | AttributeBag):
            return value
        if value not in copies:
            copies[value] = UNKNOWN  # for one that holds itself
            if isinstance(value, Items):
                copies[value] = Items(list(map(of_entry, value.entries)), value.is_exact)
            elif isinstance(value, Table):
                copies[value] = of_table(value)
            else:
                copies[value] = AttributeBag(value.kind, of_table(value.attributes))
        return copies[value]

    return Arguments(list(map(of_entry, arguments.positional)), of_table(arguments.keywords), arguments.more)
