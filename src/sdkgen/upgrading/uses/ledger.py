"""Collects findings, and decides which of their fixes can be made."""

import ast
import io
import tokenize
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from sdkgen.api.results import Effect, Severity
from sdkgen.codemod.edits import Edit, Span
from sdkgen.program.source import SourceFile
from sdkgen.program.values import Site, Table, Values, parts_of
from sdkgen.upgrading.ignoring import SILENCER, silenced_rules
from sdkgen.upgrading.results import Fix, Unfollowed, UseFinding

BREAKING = (Effect.CRASHES, Effect.DEPLOYS)

Edits = tuple[tuple[SourceFile, Edit], ...]


class Plan(NamedTuple):
    """A fix, whose edits are made together or not at all."""

    summary: str
    safe: bool
    edits: Edits


class UseVerdict(NamedTuple):
    rule: str
    effect: Effect
    message: str
    advice: str = ""


class Ledger:
    """One piece of code may serve several uses. It is edited only if they all want the same edit."""

    def __init__(self, pinned: Iterable[ast.AST]) -> None:
        self.package = ""  # of the SDK that is being checked
        self._verdicts: dict[tuple[Site, str, str], tuple[UseVerdict, str, ast.AST]] = {}
        self._plans: dict[ast.AST, set[Plan | None]] = {node: {None} for node in pinned}
        self._unfollowed: dict[tuple[Site, str], None] = {}
        self._silencers = cache(_silencers_in)

    def report(
        self, site: Site, verdict: UseVerdict, plan: Plan | None = None, about: Site | None = None
    ) -> None:
        """`about` is the code that `plan` edits, if that is not at `site`."""
        node = (about or site).node
        self._verdicts.setdefault((site, verdict.rule, verdict.message), (verdict, self.package, node))
        self._plans.setdefault(node, set()).add(plan)

    def note(self, site: Site, verdict: UseVerdict) -> None:
        """A finding that has no fix, and stands in the way of no other."""
        self._verdicts.setdefault((site, verdict.rule, verdict.message), (verdict, self.package, ast.Pass()))

    def keep(self, site: Site | None) -> None:
        """A use needs this code as it is."""
        if site:
            self._plans.setdefault(site.node, set()).add(None)

    def keep_keys(self, values: Values) -> None:
        """Of all the dicts in these values."""
        for table in (value for value in parts_of(values) if isinstance(value, Table)):
            for entry in (entry for entries in table.entries.values() for entry in entries):
                self.keep(entry.key)

    def lose(self, site: Site, reason: str) -> None:
        self._unfollowed[site, reason] = None

    def findings(self) -> tuple[dict[UseFinding, Plan | None], int]:
        """Each with its fix, and the number of those that a comment silences."""
        found: dict[UseFinding, Plan | None] = {}
        silenced = 0
        for (site, _, _), (verdict, package, node) in self._verdicts.items():
            span, plan = name_span(site), self._agreed(node)
            if self._is_silenced(site.file, span.line, verdict.rule):
                silenced += 1
                continue
            line = site.file.lines[span.line - 1]
            finding = UseFinding(
                file=site.file.file,
                line=span.line,
                column=span.column + 1,
                end_column=(span.end_column if span.end_line == span.line else len(line)) + 1,
                source_line=line,
                rule=verdict.rule,
                severity=Severity.BREAKING if verdict.effect in BREAKING else Severity.WARNING,
                effect=verdict.effect,
                message=verdict.message,
                advice=verdict.advice,
                fix=plan and Fix(plan.summary, plan.safe),
                package=package,
            )
            found[finding] = plan
        return found, silenced

    def unfollowed(self) -> tuple[Unfollowed, ...]:
        places = ((site.file, name_span(site).line, reason) for site, reason in self._unfollowed)
        heard = {
            Unfollowed(f.file, line, why) for f, line, why in places if not self._is_silenced(f, line, "")
        }
        return tuple(sorted(heard))

    def _agreed(self, node: ast.AST) -> Plan | None:
        wanted = self._plans.get(node, {None})
        plans = [plan for plan in wanted if plan]
        if len(plans) < len(wanted) or len({plan.edits for plan in plans}) > 1:
            return None
        return min(plans, key=lambda plan: (plan.safe, plan.summary))

    def _is_silenced(self, file: SourceFile, line: int, rule: str) -> bool:
        rules = self._silencers(file).get(line)
        return rules is not None and (not rules or rule in rules)


def _silencers_in(file: SourceFile) -> dict[int, list[str]]:
    """The rules that the comment on each line names. None named means all."""
    found = {}
    if SILENCER.search(file.text):
        with suppress(tokenize.TokenError, SyntaxError):  # newer syntax may end the tokens early
            for token in tokenize.generate_tokens(io.StringIO(file.text).readline):
                if token.type == tokenize.COMMENT and (rules := silenced_rules(token.string)) is not None:
                    found[token.start[0]] = rules
    return found


def span_of(site: Site) -> Span:
    file, node = site.file, site.node
    last = node.end_lineno or node.lineno
    start, end = file.column(node.lineno, node.col_offset), file.column(last, node.end_col_offset or 0)
    return Span(node.lineno, start, last, end)


def name_span(site: Site) -> Span:
    """The word at fault: a keyword without its value, an attribute without its owner, a call's callee."""
    span = span_of(site)
    match site.node:
        case ast.keyword(str(name)) | ast.alias(name):
            return Span(span.line, span.column, span.line, span.column + len(name))
        case ast.Attribute(_, name):
            return Span(span.end_line, span.end_column - len(name), span.end_line, span.end_column)
        case ast.Call(callee):
            return span_of(Site(site.file, callee))._replace(line=span.line, column=span.column)
    return span


def text_at(file: SourceFile, span: Span) -> str:
    lines = file.lines[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column]
    return "\n".join(lines)[span.column :]
