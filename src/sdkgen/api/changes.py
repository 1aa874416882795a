"""One difference between two versions, as data. Rules judge it, and findings are worded from it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from sdkgen.api.declarations import Declaration, Member, Role
from sdkgen.api.results import Effect, Place

ADDED = "added"
REMOVED = "removed"


class Subject(Struct, frozen=True, gc=False):
    """What a change is about, in one version: a declaration, or a member of it."""

    declaration: Declaration
    role: Role | None = None
    member: str = ""


class Sides(NamedTuple):
    """What a rule may need to know beyond its pair."""

    old: Mapping[str, Declaration]
    new: Mapping[str, Declaration]
    old_converts_dicts: bool  # as `sdk.contents.converts_dicts`
    new_converts_dicts: bool


class Change(Struct, frozen=True, kw_only=True):
    """`old` and `new` are what was paired. For what was added or removed, both are the same."""

    old: Any
    new: Any
    field: str  # the one in which they differ, or ADDED or REMOVED
    successor: str = ""  # the dotted name that takes the place of the old one, if that is another
    certain: bool = True  # False if the change rests on a guess at a successor
    under_old_name: bool = False  # `new` has changes of its own, which are listed under its name
    # What the rules made of it:
    rule: str = ""
    effect: Effect = Effect.NONE
    # If it only applies once a program has left something deprecated: where to, and the rule that then holds.
    ahead: tuple[str, str] | None = None

    @property
    def is_loss(self) -> bool:
        """Whether the new version has no place for it."""
        return self.field == REMOVED or (self.field == "owner" and self.old is self.new)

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
        return self.old.name if self.field in (REMOVED, "name", "export", "owner") else self.shown.name

    @property
    def shown(self) -> Declaration:
        """The one that a message speaks of."""
        return self.old if self.under_old_name else self.new

    @property
    def owners(self) -> tuple[Declaration, Declaration]:
        return self.old, self.new

    @property
    def subjects(self) -> tuple[Subject, Subject]:
        return Subject(self.old), Subject(self.new)


class MemberChange(Change, frozen=True, kw_only=True):
    old: Member
    new: Member
    role: Role  # the direction in which the value flows
    old_owner: Declaration
    owner: Declaration
    sides: Sides
    old_type: str = ""  # with renamed classes under their new names
    is_two_way: bool = False  # set while merging, if an input and an output have changed alike

    @property
    def path(self) -> str:
        return self.shown.path_of(self.role, self.old.name)

    @property
    def shown(self) -> Declaration:
        """The owner that a message speaks of."""
        return self.old_owner if self.under_old_name else self.owner

    @property
    def owners(self) -> tuple[Declaration, Declaration]:
        return self.old_owner, self.owner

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


class ModuleChange(Change, frozen=True, kw_only=True):
    """A module or name that an import no longer finds, or a submodule that its package no longer exports."""

    old: str
    new: str
    place: Place

    @property
    def values(self) -> tuple[str, None]:
        return self.old, None


class PackageChange(Change, frozen=True, kw_only=True):
    """A change of its name, its metadata, or of something that the generator does throughout."""

    old: str | None
    new: str | None
    name: str = ""  # of a requirement or a nesting; for what a package has or has not, ADDED or REMOVED
    places: tuple[Place, ...] = ()

    @property
    def values(self) -> tuple[str | None, str | None]:
        return self.old, self.new


SymbolChange = DeclarationChange | MemberChange
