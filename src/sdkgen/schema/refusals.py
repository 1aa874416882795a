"""What some of upstream's releases refuse in a schema, and others accept."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sdkgen.dialects import NEWEST, Dialect, dialect_for, distinct_releases, minor_of
from sdkgen.support.errors import InvalidSchemaError, Problem


class Refusal(NamedTuple):
    """Releases 3.`since` up to but not including 3.`until` stop with this problem."""

    problem: Problem
    since: int = 0
    until: int | None = None
    by_default: bool = False  # sdkgen stops without `--dialect` too

    def applies_to(self, dialect: Dialect) -> bool:
        if dialect.mended:
            return self.by_default
        minor = minor_of(dialect.release)
        return self.since <= minor and (self.until is None or minor < self.until)

    def explained(self, dialect: Dialect) -> Problem:
        if dialect.mended:
            return self.problem
        others = [f"before 3.{self.since}"] if self.since > minor_of(distinct_releases()[0]) else []
        others += [f"from 3.{self.until} on"] if self.until else []
        way_out = f"give a --dialect {' or '.join(others)}" if others else "leave out --dialect"
        message = f"release {dialect.release} refuses this: {self.problem.message}"
        return Problem(message, self.problem.where, f"{self.problem.hint}; or {way_out}")


def refused_by(dialect: Dialect, refusals: tuple[Refusal, ...]) -> list[Problem]:
    return [refusal.explained(dialect) for refusal in refusals if refusal.applies_to(dialect)]


def require_accepted(dialect: Dialect, refusals: tuple[Refusal, ...]) -> None:
    if problems := refused_by(dialect, refusals):
        raise InvalidSchemaError(*problems)


def accepting_first(releases: Iterable[str | None], refusals: tuple[Refusal, ...]) -> tuple[str | None, ...]:
    """Values of `--dialect`, with those that would refuse the schema last."""
    alike = (_accepting_release(release, refusals) for release in releases)
    return tuple(sorted(alike, key=lambda release: bool(refused_by(dialect_for(release), refusals))))


def _accepting_release(release: str | None, refusals: tuple[Refusal, ...]) -> str | None:
    """`release`, unless it refuses the schema and a later one with the same output does not."""
    if release is None or not refusals or dialect_for(release).mended:
        return release
    first = minor_of(release)
    end = min((minor for minor in map(minor_of, distinct_releases()) if minor > first), default=NEWEST + 1)
    alike = (f"3.{minor}" for minor in range(first, end))
    return next((other for other in alike if not refused_by(dialect_for(other), refusals)), release)


def is_closed_range(constraint: str) -> bool:
    """Whether it has the one form that older releases take for `pulumi`: `>=3.0.0,<4.0.0`."""
    return re.fullmatch(r">=[^,]+,<[^,]+", constraint) is not None
