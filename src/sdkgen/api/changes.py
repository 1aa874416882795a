"""One difference between two versions, as data. Rules judge it, and findings are worded from it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from sdkgen.api.declarations import Declaration, Member, Role
from sdkgen.api.results import Effect

ADDED = "added"
REMOVED = "removed"


class Subject(NamedTuple):
    """What a change is about, in one version: a declaration, or a member of it."""

    declaration: Declaration
    role: Role | None = None
    member: str = ""


class Change(Struct, frozen=True, kw_only=True):
    """`old` and `new` are what was paired. For what was added or removed, both are the same."""

    old: Any
    new: Any
    field: str  # the one in which they differ, or ADDED or REMOVED
    successor: str = ""  # the dotted name that takes the place of the old one, if that is another
    certain: bool = True  # False if the change rests on a guess at a successor
    # What the rules made of it:
    rule: str = ""
    effect: Effect = Effect.NONE

    @property
    def values(self) -> tuple[Any, Any]:
        """The field before and after, or the whole of what came or went beside None."""
        if self.field in (ADDED, REMOVED):
            return (None, self.new) if self.field == ADDED else (self.old, None)
        return getattr(self.old, self.field), getattr(self.new, self.field)


class DeclarationChange(Change, frozen=True, kw_only=True):
    old: Declaration
    new: Declaration

    @property
    def path(self) -> str:
        return self.old.name if self.field == "name" else self.new.name

    @property
    def subjects(self) -> tuple[Subject, Subject]:
        return Subject(self.old), Subject(self.new)


class MemberChange(Change, frozen=True, kw_only=True):
    old: Member
    new: Member
    role: Role  # the direction in which the value flows
    old_owner: Declaration
    owner: Declaration
    is_two_way: bool = False  # set while merging, if an input and an output have changed alike
    # For a change of type: the old one with renamed classes under their new names, and the new classes.
    old_type: str = ""
    declarations: Mapping[str, Declaration] = {}

    @property
    def path(self) -> str:
        return self.owner.path_of(self.role, self.old.name)

    @property
    def subjects(self) -> tuple[Subject, Subject]:
        return Subject(self.old_owner, self.role, self.old.name), Subject(
            self.owner, self.role, self.new.name
        )

    @property
    def name(self) -> str:
        """As a message shows it."""
        return f"`{'.'.join(self.path.split('.')[-2:])}`"

    @property
    def noun(self) -> str:
        return "input and output" if self.is_two_way else self.role


class PackageChange(Change, frozen=True, kw_only=True):
    """`field` is "name", "python", "requirement" or "typed dicts"."""

    old: str | None
    new: str | None
    name: str = ""  # of a requirement; for TypedDicts, ADDED or REMOVED

    @property
    def values(self) -> tuple[str | None, str | None]:
        return self.old, self.new


SymbolChange = DeclarationChange | MemberChange
