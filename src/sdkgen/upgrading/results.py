"""What the analysis of a program gives. Files are named relative to the working folder."""

from msgspec import Struct

from sdkgen.api.results import Effect, Severity
from sdkgen.program.source import Unparsed

__all__ = ["Analysis", "UseFinding", "Fix", "Fixed", "Unfollowed", "Unparsed", "in_order"]


class Fix(Struct, frozen=True):
    summary: str  # what the edit does, such as "rename to `assume_roles` and wrap the value in a list"
    safe: bool  # it keeps the meaning; the others are made only when asked for
    applied: bool = False


class UseFinding(Struct, frozen=True, kw_only=True):
    """One use of something that changed. In its sentences, code is between backticks."""

    file: str
    line: int  # of the keyword, key, name or attribute at fault; for a missing input, the call's first
    column: int  # in characters, from 1
    end_column: int  # just after the last character at fault on that line
    source_line: str  # without its line end
    rule: str
    severity: Severity  # `breaking` exactly if the effect is `crashes` or `deploys`
    effect: Effect
    message: str  # what changed
    advice: str = ""  # what to write instead, with the SDK's own deprecation advice
    fix: Fix | None = None
    package: str = ""  # the import name of the SDK

    @property
    def is_fixed(self) -> bool:
        return self.fix is not None and self.fix.applied


class Unfollowed(Struct, frozen=True, order=True):
    """A place where the analysis lost track of a value that a change could affect."""

    file: str
    line: int
    reason: str


class Analysis(Struct, frozen=True):
    findings: tuple[UseFinding, ...] = ()  # as `in_order` gives them
    unfollowed: tuple[Unfollowed, ...] = ()
    unparsed: tuple[Unparsed, ...] = ()
    silenced: int = 0  # findings on lines with the comment `# sdkgen: ignore`

    def joined(self, other: "Analysis") -> "Analysis":
        return Analysis(
            in_order([*self.findings, *other.findings]),
            self.unfollowed + other.unfollowed,
            self.unparsed + other.unparsed,
            self.silenced + other.silenced,
        )


class Fixed(Struct, frozen=True):
    """The outcome of fixing. Nothing has been written."""

    contents: dict[str, bytes]  # the new bytes of each file that changes; the old are in `Project.files`
    applied: tuple[UseFinding, ...]  # with `fix.applied`, at their places before the edits
    left: Analysis  # of the program after the edits, at its places then


def in_order(findings: list[UseFinding]) -> tuple[UseFinding, ...]:
    """The worst effect first, and then by place."""
    rank = {effect: position for position, effect in enumerate(Effect)}
    return tuple(sorted(findings, key=lambda f: (rank[f.effect], f.file, f.line, f.column, f.rule)))
