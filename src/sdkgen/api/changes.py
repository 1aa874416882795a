"""The pairs that rules judge."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from sdkgen.api.surface import Declaration, Member, Role

ADDED = "added"
REMOVED = "removed"


class DeclarationChange(Struct, frozen=True):
    """For what was added or removed, `old` and `new` are the same."""

    old: Declaration
    new: Declaration
    field: str  # of Declaration, or ADDED or REMOVED
    successor: str = ""  # a resource that takes over a removed one's state, by an alias


class MemberChange(Struct, frozen=True):
    """For what was added or removed, `old` and `new` are the same."""

    old: Member
    new: Member
    field: str  # of Member, or ADDED or REMOVED
    role: Role
    old_owner: Declaration
    owner: Declaration
    noun: str  # the role; "input and output" once both turn out to have changed alike
    # For a change of type: the old one with renamed classes under their new names, and every declaration.
    old_type: str = ""
    declarations: Mapping[str, Declaration] = {}

    @property
    def path(self) -> str:
        holder = self.owner.result_class if self.role is Role.OUTPUT else ""
        return f"{holder or self.owner.name}.{self.old.name}"

    @property
    def name(self) -> str:
        """As a message shows it."""
        return f"`{'.'.join(self.path.split('.')[-2:])}`"


class PackageChange(Struct, frozen=True):
    field: str  # "name", "python", "requirement" or "typed dicts"
    name: str  # for TypedDicts, ADDED or REMOVED
    old: str | None
    new: str | None


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """deepdiff is slow, so callers drop what is equal first."""
    if old == new:
        return []
    from deepdiff import DeepDiff

    return sorted(
        DeepDiff(old, new, threshold_to_diff_deeper=0, zip_ordered_iterables=True).affected_root_keys
    )


def changed_fields(old: Struct, new: Struct, fields: tuple[str, ...]) -> list[str]:
    before, after = asdict(old), asdict(new)
    return _changed(
        tuple((name, before[name], after[name]) for name in fields if before[name] != after[name])
    )


@lru_cache(maxsize=4096)
def _changed(values: tuple[tuple[str, Any, Any], ...]) -> list[str]:
    return changed_keys({name: old for name, old, _ in values}, {name: new for name, _, new in values})
