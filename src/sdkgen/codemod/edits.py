"""Edits to Python source, as data. Making them needs libcst, and describing them does not."""

from typing import NamedTuple, TypeAlias

from msgspec import Struct


class Span(NamedTuple):
    """Lines count from 1, and columns in characters from 0."""

    line: int
    column: int
    end_line: int
    end_column: int


class _At(Struct, frozen=True):
    span: Span


class Replace(_At, frozen=True):
    """A name, or any other text. An empty span inserts."""

    text: str


class Wrap(_At, frozen=True):
    """Puts an expression in a list."""


class Unwrap(_At, frozen=True):
    """Puts the one element of a list in its place."""


class TakeFirst(_At, frozen=True):
    """Adds `[0]` to an expression."""


class DropIndex(_At, frozen=True):
    """Takes `[0]` off a subscript."""


class NameArguments(_At, frozen=True):
    """Gives keywords to the last positional arguments of a call."""

    keywords: tuple[str, ...]


class Remove(_At, frozen=True):
    """A keyword argument, an entry of a dict (by its key), an element of a list, or an imported name."""


class AddImport(_At, frozen=True):
    """After the import statement at `span`."""

    statement: str


Edit: TypeAlias = Replace | Wrap | Unwrap | TakeFirst | DropIndex | NameArguments | Remove | AddImport
