"""The dotted names in a program: modules, classes, functions, enum members and settings."""

import ast
from functools import cached_property

from sdkgen.api.changes import REMOVED, DeclarationChange
from sdkgen.api.declarations import Declaration, Kind, Role
from sdkgen.api.pairing import Compared
from sdkgen.api.results import Effect
from sdkgen.api.types import shape_of
from sdkgen.program.source import SourceFile
from sdkgen.program.uses import Mention, Uses
from sdkgen.program.values import Arguments, ExternalName, Site
from sdkgen.sdk import shape
from sdkgen.sdk.declarations import SdkMember
from sdkgen.sdk.model import Sdk, SdkModule
from sdkgen.upgrading.uses.ledger import BREAKING, Ledger, Plan, UseVerdict
from sdkgen.upgrading.uses.members import outdated, renaming, successor_of
from sdkgen.upgrading.uses.moves import Move, Moves, site_of_part
from sdkgen.upgrading.uses.shapes import Reshaped, reshaped
from sdkgen.upgrading.uses.versions import Named, Versions, own_change
from sdkgen.upgrading.uses.wording import guarded, verdict_on, write

_LOSSES = (REMOVED, "name", "export", "owner", "forms")
_KINDS = {Kind.RESOURCE: "resource", Kind.FUNCTION: "function", Kind.CLASS: "class"}


class NameUses:
    def __init__(self, versions: Versions, uses: Uses, ledger: Ledger) -> None:
        self._versions, self._uses, self._ledger = versions, uses, ledger
        self._packages = (versions.old.sdk.package, versions.new.sdk.package)
        self._mentions = [each for each in uses.mentions if each.reference.package in self._packages]
        self._by_file: dict[SourceFile, list[Mention]] = {}
        for mention in self._mentions:
            self._by_file.setdefault(mention.site.file, []).append(mention)
        self._imported = {m.reference.dotted for m in self._mentions if isinstance(m.site.node, ast.alias)}
        self._moves: dict[SourceFile, Moves] = {}
        self._lost_at: dict[str, int] = {}

    def check(self) -> None:
        stars = [each for each in self._uses.stars if each.reference.package in self._packages]
        for mention in (*self._mentions, *stars):
            dotted = mention.reference.dotted
            if dotted not in self._lost_at:
                self._lost_at[dotted] = self._first_lost_part(dotted)
            if self._lost_at[dotted]:
                self._report_lost(mention, self._lost_at[dotted])
            else:
                self._check_kept(mention)
        self._check_package()
        for value, site, how in self._uses.escapes:
            if isinstance(value, ExternalName) and value.package in self._packages and self._may_break(value):
                self._ledger.lose(site, f"`{value.dotted}` {how}")

    def _may_break(self, reference: ExternalName) -> bool:
        if named := self._versions.named(reference.dotted):
            compared = None if named.rest else self._versions.compared(named)
            return bool(compared and any(change.effect in BREAKING for change in compared.changes))
        return isinstance(self._versions.old.sdk.resolve(reference.dotted.partition(".")[2]), SdkModule)

    def _first_lost_part(self, dotted: str) -> int:
        """The number of parts up to the first that only the old version has, or 0."""
        parts, named = dotted.split("."), self._versions.named(dotted)
        if named and (named.is_new or isinstance(named.symbol.declaration, SdkMember)):
            return 0
        old, new = self._versions.old.sdk, self._versions.new.sdk
        for length in range(2, (named.length if named else len(parts)) + 1):
            name, parent = ".".join(parts[1:length]), new.resolve(".".join(parts[1 : length - 1]))
            if old.resolve(name) is None:
                return 0
            if new.resolve(name) is None:
                return 0 if isinstance(parent, SdkModule) and parent.is_open else length
        compared = named and self._versions.compared(named)
        taken = compared and own_change(compared, "owner")
        return named.length if named and taken and taken.old.short_name == named.symbol.name else 0

    def _report_lost(self, mention: Mention, length: int) -> None:
        """Where the lost part is written. A variable that holds it, or an imported name, is not at fault."""
        dotted = mention.reference.dotted
        site = site_of_part(mention, length)
        if site is None or (mention.reference.is_starred and self._is_found_elsewhere(mention)):
            return
        move = self._move_of(dotted)
        verdict = self._verdict_on_loss(dotted, length, move)
        if mention.is_guarded:
            self._ledger.report(site, guarded(verdict))
            return
        moves = self._moves_in(site.file)
        plan = (
            moves.of_import(mention)
            if isinstance(site.node, ast.alias)
            else move and moves.of_use(mention, move)
        )
        is_harmless = not mention.runs or self._serves_as_before(mention)
        self._ledger.report(site, verdict._replace(effect=Effect.TYPES) if is_harmless else verdict, plan)

    def _serves_as_before(self, mention: Mention) -> bool:
        """Whether the name of an input class went to one that sends the same for each call here."""
        dotted, site = mention.reference.dotted, mention.site
        old, new = self._versions.old.get(dotted), self._versions.new.owner_of(dotted)
        if not old or not new or old.kind is not Kind.INPUT_TYPE or new.args_class != old.short_name:
            return False
        calls = self._calls.get((dotted, site.node)) or self._calls.get((dotted, None), [])
        return all(_is_sent_alike(each, old, new) for each in calls)

    @cached_property
    def _calls(self) -> dict[tuple[str, ast.AST | None], list[Arguments]]:
        """By the callee's name, and where that is written. None stands for anywhere."""
        calls: dict[tuple[str, ast.AST | None], list[Arguments]] = {}
        for made in self._uses.calls:
            if isinstance(made.callee, ExternalName) and made.arguments:
                for node in {None, getattr(made.site.node, "func", None)}:
                    calls.setdefault((made.callee.dotted, node), []).append(made.arguments)
        return calls

    def _is_found_elsewhere(self, mention: Mention) -> bool:
        """Whether another `import *` of the file gives the name."""
        others = (each for each in self._by_file[mention.site.file] if each.site == mention.site)
        names = (each.reference.dotted.partition(".")[2] for each in others if each != mention)
        return any(self._versions.new.sdk.resolve(name) for name in names)

    def _moves_in(self, file: SourceFile) -> Moves:
        if file not in self._moves:
            mentions = self._by_file.get(file, [])
            self._moves[file] = Moves(file, mentions, self._uses.shared_names, self._move_of)
        return self._moves[file]

    def _verdict_on_loss(self, dotted: str, length: int, move: Move | None) -> UseVerdict:
        named = self._versions.named(dotted)
        compared = named and self._versions.compared(named)
        advice = write(move.new.partition(".")[2], move.is_certain) if move else ""
        if move and not move.keeps_state and compared:
            advice += f', with `pulumi.Alias(type_="{compared.old.token}")` in `aliases` to keep the resource'
        change = compared and self._loss_of(compared, named.symbol.name if named else "")
        if change:
            return verdict_on(change, advice, Effect.CRASHES)
        if not named or length < named.length:
            lost = ".".join(dotted.split(".")[:length])
            return UseVerdict("export-removed", Effect.CRASHES, f"the module `{lost}` was removed", advice)
        kind = _KINDS.get(compared.old.kind, "type") if compared and named.symbol.form == "itself" else "type"
        what = "was renamed or moved" if move else "was removed"
        return UseVerdict(f"{kind}-removed", Effect.CRASHES, f"`{named.symbol.name}` {what}", advice)

    def _loss_of(self, compared: Compared, name: str) -> DeclarationChange | None:
        changes = [c for c in compared.changes if isinstance(c, DeclarationChange) and c.field in _LOSSES]
        changes = [change for change in changes if change.effect is not Effect.NONE]
        return min(changes, key=lambda change: change.old.short_name != name, default=None)

    def _move_of(self, dotted: str) -> Move | None:
        """Where the class or function in a name has gone."""
        named = self._versions.named(dotted)
        compared = self._versions.compared(named) if named else None
        if not named or not compared:
            return None
        old, new, name = compared.old, compared.new, named.symbol.name
        loss = self._loss_of(compared, name)
        candidates = [loss.successor] if loss and loss.old.short_name == name else []
        if new:
            parts = zip(
                (old.args_class, old.result_class.rpartition(".")[2], old.short_name),
                (new.args_class, new.result_class.rpartition(".")[2], new.short_name),
                strict=True,
            )
            renamed = next((name.replace(a, b, 1) for a, b in parts if a and b and a in name), name)
            candidates += [f"{new.folder}.{renamed}", self._versions.new.absolute(new.module, renamed)]
        successor = next(filter(self._versions.new.symbol, candidates), None)
        keeps_state = old.kind is not Kind.RESOURCE or bool(new and old.token in (new.token, *new.aliases))
        if not successor:
            return None
        before = self._versions.named(successor)
        other = self._versions.compared(before) if before and not before.is_new else None
        is_ambiguous = bool(other and own_change(other, "owner"))
        return Move(named.length, successor, compared.certain, keeps_state, is_ambiguous)

    def _check_kept(self, mention: Mention) -> None:
        named = self._versions.named(mention.reference.dotted)
        self._check_unexported(mention, named)
        if named is None:
            return
        if isinstance(named.symbol.declaration, SdkMember):
            settings = self._versions.comparison.of(self._versions.old.absolute(shape.CONFIG))
            self._check_member(mention, named.length, settings, Role.SETTING)
            return
        compared, site = self._versions.compared(named), site_of_part(mention, named.length)
        self._ledger.keep(site)
        if compared and compared.old.kind is Kind.ENUM and named.rest:
            self._check_member(mention, named.length + 1, compared, Role.ENUM_MEMBER)
        deprecated = compared and own_change(compared, "deprecation")
        # At each use rather than at the import, since that is where a person has work to do.
        use = site or (mention.site if isinstance(mention.site.node, ast.Name) else None)
        if (
            deprecated
            and use
            and not isinstance(use.node, ast.alias)
            and named.symbol.name
            in (
                deprecated.new.short_name,
                *deprecated.new.forms,
            )
        ):
            advice = f"move to `{deprecated.successor.partition('.')[2]}`" if deprecated.successor else ""
            self._ledger.note(use, verdict_on(deprecated, advice))

    def _check_unexported(self, mention: Mention, named: Named | None) -> None:
        """A submodule that its package no longer imports, and that the program does not import either."""
        parts = mention.reference.dotted.split(".")
        for length in range(2, (named.length - 1 if named else len(parts)) + 1):
            dotted, site = ".".join(parts[:length]), site_of_part(mention, length)
            if not site or not isinstance(site.node, ast.Attribute) or parts[length - 1] == shape.OUTPUTS:
                continue
            before, after = (
                _is_attribute(side.sdk, parts[1:length]) for side in (self._versions.old, self._versions.new)
            )
            if (
                before
                and not after
                and not any(f"{each}.".startswith(f"{dotted}.") for each in self._imported)
            ):
                message = f"`{'.'.join(parts[: length - 1])}` no longer imports `{parts[length - 1]}`"
                self._ledger.note(
                    site, UseVerdict("module-unexported", Effect.CRASHES, message, f"add `import {dotted}`")
                )

    def _check_member(self, mention: Mention, length: int, owner: Compared | None, role: Role) -> None:
        """An enum's member, or a setting in the `config` module."""
        name, site = mention.reference.dotted.split(".")[length - 1], site_of_part(mention, length)
        if not owner or not site or not (field := self._versions.field_of(owner, role, name)):
            return
        if field.is_current:
            self._ledger.keep(site)
            for change in field.changes:
                if change.field in ("value", "default", "environment", "deprecation") or (
                    change.field == "type" and change.effect in BREAKING
                ):
                    effect = Effect.DEPLOYS if change.field == "type" else None
                    self._ledger.note(site, verdict_on(change, effect=effect))
            return
        successor, is_certain = successor_of(field)
        if role is Role.ENUM_MEMBER and owner.new and not successor:
            twins = (each for each in owner.new.members[role].values() if each.value == field.old.value)
            successor, is_certain = next(twins, None), owner.certain
        plan = None
        if successor and reshaped(*field.types) is Reshaped.NOT:
            is_import = isinstance(site.node, ast.alias) and not site.node.asname
            edits = renaming(site, name, f"{successor.name} as {name}" if is_import else successor.name)
            plan = Plan(f"rename to `{successor.name}`", is_certain, edits) if edits else None
        verdict = outdated(field, write(successor.name, is_certain) if successor else "", Effect.CRASHES)
        self._ledger.report(site, *((guarded(verdict), None) if mention.is_guarded else (verdict, plan)))

    def _check_package(self) -> None:
        old, new = self._packages
        for file in self._by_file if old != new else ():
            for site, plan in self._moves_in(file).of_package(old, new):
                verdict = UseVerdict("package-renamed", Effect.CRASHES, f"`{old}` is now `{new}`", write(new))
                self._ledger.report(site, verdict, plan, about=Site(file, ast.Pass()))


def _is_sent_alike(arguments: Arguments, old: Declaration, new: Declaration) -> bool:
    def sent(owner: Declaration) -> dict[str, object]:
        return {
            name: (
                each.wire_name,
                shape_of(each.type),
                each.default,
                each.environment,
                each.value,
                each.secret,
            )
            for name, each in owner.members[Role.INPUT].items()
            if name in arguments.keywords.entries
            or each.required
            or each.default
            or each.environment
            or each.value
        }

    return not (arguments.positional or arguments.more or arguments.keywords.rest) and sent(old) == sent(new)


def _is_attribute(sdk: Sdk, parts: list[str]) -> bool:
    package = sdk.module(".".join(parts[:-1]))
    return not package or package.get(parts[-1]) is not None or package.is_open
