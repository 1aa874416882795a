"""What `sdkgen.upgrade` returns."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from sdkgen.api.results import Effect
from sdkgen.upgrading.choosing import Skipped
from sdkgen.upgrading.results import Unfollowed, Unparsed, UseFinding

if TYPE_CHECKING:
    from sdkgen.linediff import FileDiff

BREAKING = frozenset({Effect.CRASHES, Effect.DEPLOYS})


class ComparedSdk(NamedTuple):
    """An SDK that was compared."""

    name: str  # its distribution's
    old: str  # the version; empty if it records none
    new: str
    old_source: str  # where that was taken from
    new_source: str


class Edited(NamedTuple):
    file: str
    old: bytes
    new: bytes


class Upgrade(NamedTuple):
    packages: list[ComparedSdk]
    skipped: list[Skipped]
    findings: list[
        UseFinding
    ]  # what is left, worst first; then what was fixed, at its place before the edits
    unfollowed: list[Unfollowed]
    unparsed: list[Unparsed]
    edits: list[Edited]  # made with `fix`, and only shown with `diff`
    install: str  # the command that installs the new versions; empty if there is none
    pinned_in: list[str]  # the files that would still ask for the old ones after it
    ignored: int  # findings that `ignore` or a comment hides
    checked: int  # how many files

    @property
    def left(self) -> list[UseFinding]:
        return [finding for finding in self.findings if not finding.is_fixed]

    @property
    def fixed(self) -> list[UseFinding]:
        return [finding for finding in self.findings if finding.is_fixed]

    @property
    def ok(self) -> bool:
        return not self.fails_on(BREAKING)

    def file_diffs(self) -> list["FileDiff"]:
        from sdkgen.linediff import compare_file

        return [compare_file(*edit) for edit in self.edits]

    def fails_on(self, effects: Collection[Effect]) -> bool:
        return any(finding.effect in effects for finding in self.left)
