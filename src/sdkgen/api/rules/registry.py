"""A rule keeps its id, severity, effect and reason together. Its docstring is its documentation."""

from collections.abc import Callable, Collection, Iterable
from inspect import cleandoc
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from sdkgen.api.changes import Change, DeclarationChange, MemberChange
from sdkgen.api.declarations import Kind, Role
from sdkgen.api.results import Effect, Severity
from sdkgen.support.listing import first_few

PACKAGE = "package"

RuleTarget = Kind | Role | str


class Note(NamedTuple):
    message: str
    old: str | None = None
    new: str | None = None
    effect: Effect | None = None  # if it is not the first of the rule's


Verdict = Note | str | None  # None if the rule does not apply
Judge = TypeVar("Judge", bound=Callable[[Any], Verdict])
Judged = TypeVar("Judged", bound=Change)


class Rule(NamedTuple):
    id: str
    severity: Severity
    effects: tuple[Effect, ...]  # the usual one first
    judge: Callable[[Any], Verdict]
    extends: bool  # there is more to use, or a deprecation, so semver asks for a minor release

    @property
    def reason(self) -> str:
        return cleandoc(self.judge.__doc__ or "").replace("\n", " ")


RULES: dict[str, Rule] = {}
_RULES_ON: dict[tuple[RuleTarget, str], list[Rule]] = {}


def rule(
    id: str,
    severity: Severity,
    effect: Effect | tuple[Effect, ...],
    on: Collection[RuleTarget],
    field: str,
    extends: bool = True,
) -> Callable[[Judge], Judge]:
    """Registers a judge of changes of `field`. Of the rules on one change, the first that applies counts."""

    def register(judge: Judge) -> Judge:
        RULES[id] = Rule(id, severity, effect if isinstance(effect, tuple) else (effect,), judge, extends)
        for subject in on:
            _RULES_ON.setdefault((subject, field), []).append(RULES[id])
        return judge

    return register


def judged(changes: Iterable[Judged]) -> list[Judged]:
    """The changes to which a rule applies, each with that rule and its effect."""
    kept = []
    for change in changes:
        for rule in _RULES_ON.get((_subject(change), change.field), ()):
            if verdict := rule.judge(change):
                effect = verdict.effect if isinstance(verdict, Note) else None
                kept.append(replace(change, rule=rule.id, effect=effect or rule.effects[0]))
                break
    return kept


def note_on(change: Change) -> Note:
    """A judged change in words."""
    verdict = RULES[change.rule].judge(change)
    return verdict if isinstance(verdict, Note) else Note(str(verdict))


def _subject(change: Change) -> RuleTarget:
    if isinstance(change, MemberChange):
        return change.role
    return change.old.kind if isinstance(change, DeclarationChange) else PACKAGE


def listed(names: Collection[str], most: int = 5) -> str:
    return first_few([f"`{name}`" for name in names], most)
