"""What a comparison of two APIs gives."""

from collections.abc import Collection
from enum import StrEnum
from typing import Literal

from msgspec import Struct

Bump = Literal["major", "minor", "patch", "none"]
Side = Literal["old", "new"]


class Severity(StrEnum):
    """Worst first."""

    BREAKING = "breaking"  # a program that worked may fail, or deploy something else
    WARNING = "warning"  # only some styles of use are affected, or will be later
    INFO = "info"


class Effect(StrEnum):
    """What happens to a program that worked and uses the thing that changed. Worst first."""

    CRASHES = "crashes"  # it raises, or the provider refuses it
    DEPLOYS = "deploys"  # it runs, and sends something else, replaces a resource or exposes a secret
    TYPES = "types"  # it runs and sends the same, and a type checker objects
    INSTALL = "install"  # it may not install in its environment
    NONE = "none"  # it is not affected yet


class Place(Struct, frozen=True):
    file: str
    line: int
    side: Side


class Finding(Struct, frozen=True):
    """One change, reported once however many classes and functions repeat it."""

    rule: str
    severity: Severity
    path: str  # dotted Python name: pulumi_acme.brew.Tank.size
    message: str  # one sentence that stands alone; code is between backticks
    group: str  # the resource, function or module that it is listed under, as a dotted Python name
    old: str | None = None  # the value before and after, where the message does not already hold it
    new: str | None = None
    also: tuple[str, ...] = ()  # the other paths with the same change; `message` says how many
    effect: Effect = Effect.NONE
    successor: str | None = None  # the dotted name to use in place of `path`
    certain: bool = True  # False if the successor is a guess, or the finding rests on one
    places: tuple[Place, ...] = ()  # of `path`, in the versions that have it


class NotCompared(Struct, frozen=True):
    """A file that differs and whose declarations could not be read."""

    path: str
    reason: str


class ApiReport(Struct, frozen=True):
    findings: tuple[Finding, ...]  # by severity, then group, then path
    bump: Bump
    not_compared: tuple[NotCompared, ...] = ()
    ignored: int = 0  # findings that the user's settings hide
    has_provider: bool = False  # it is a Pulumi SDK, so part of its behaviour is in a binary
    removed_modules: tuple[str, ...] = ()  # dotted names; a module inside a removed one is not listed

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    @property
    def is_breaking(self) -> bool:
        return self.count(Severity.BREAKING) > 0

    def fails_on(self, effects: Collection[Effect]) -> bool:
        """What could not be compared fails too: it may hold the change."""
        return bool(self.not_compared) or any(finding.effect in effects for finding in self.findings)
