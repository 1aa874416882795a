"""All that a program does with the packages that were asked about."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from sdkgen.program.values import Entry, ExternalName, Made, Read, Site, Value


class Mention(NamedTuple):
    """A dotted name, as far as the program goes on with it in one place.

    The node is an attribute, a variable, what an import names, or a string given to `getattr`.
    """

    reference: ExternalName
    site: Site
    written: int = 0  # how many of its last parts are spelled out there, as attributes of the part before
    runs: bool = True  # not in an annotation that Python leaves alone, nor under `TYPE_CHECKING`
    is_guarded: bool = False  # by `except ImportError` or the like


class Write(NamedTuple):
    """`args.name = value`"""

    target: Made
    name: str
    entry: Entry


class Setting(NamedTuple):
    """`pulumi.Config(namespace).get(key)`"""

    namespace: str
    key: str | None  # None if it is computed
    site: Site
    method: str


class Escape(NamedTuple):
    """A value of an SDK goes where it cannot be followed."""

    value: Value
    site: Site
    how: str  # goes on from "it": "is passed to `helper`"


class Gap(NamedTuple):
    """Code that was not followed."""

    site: Site
    reason: str
    skips_code: bool = True  # if not, only some of the values that reach the code were left out


@dataclass
class Uses:
    """Code in a function is listed once for each call of that function, with that call's values."""

    mentions: list[Mention] = field(default_factory=list)
    stars: list[Mention] = field(default_factory=list)  # `from module import *`
    probed: list[ExternalName] = field(default_factory=list)  # with `hasattr`
    calls: list[Made] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    escapes: list[Escape] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    blind_reads: dict[Site, str] = field(default_factory=dict)  # attributes of values that are not known
    # Calls made with unknown arguments, in a function that turned out to be called with known ones.
    superseded: set[Made] = field(default_factory=set)
    # The keys and keywords that the program itself relies on: it looks them up, or hands their dict on.
    pinned: set[ast.AST] = field(default_factory=set)
    # The names that one file takes from another of the project, by the path of that other.
    shared_names: set[tuple[str, str]] = field(default_factory=set)
