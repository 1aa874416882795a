"""What `sdkgen.diff` returns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sdkgen.distribution.release import Release
from sdkgen.linediff.results import FileDiff, Folded
from sdkgen.support.errors import Problem

if TYPE_CHECKING:
    from sdkgen.api.results import ApiReport

__all__ = ["Diff", "Release"]


class Diff(NamedTuple):
    old: Release
    new: Release
    files: Sequence[FileDiff] | None  # what is left if `folded` is set; None if only the API was compared
    folded: Sequence[Folded] | None = None
    unfolded: Sequence[FileDiff] | None = None  # the plain diff beside a folded one, if both were asked for
    api: "ApiReport | None" = None
    reasons: Sequence[str] = ()  # why NEW is a potentially problematic release
    unexplained: Sequence[FileDiff] | None = None  # the audit: new lines that the generator does not explain
    left_out: Sequence[str] = ()  # packaging files that only one of two kinds of source has
    warnings: Sequence[Problem] = ()

    @property
    def title(self) -> str:
        new_name = "" if self.new.name == self.old.name else self.new.name
        return " ".join(filter(None, (self.old.name, self.old.label, "→", new_name, self.new.label)))
