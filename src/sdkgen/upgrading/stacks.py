"""Holds the providers' keys in `Pulumi.<stack>.yaml` against the changes of their SDKs."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import yaml
from msgspec.structs import replace

from sdkgen.api.changes import ADDED, REMOVED, MemberChange
from sdkgen.api.declarations import Kind, Member, Role
from sdkgen.api.pairing import Compared, Comparison
from sdkgen.api.results import Effect, Severity
from sdkgen.api.types import shape_of, short
from sdkgen.program.source import Unparsed
from sdkgen.sdk.shape import CONFIG
from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation
from sdkgen.upgrading.ignoring import silenced_rules
from sdkgen.upgrading.providers import provider_name, provider_of
from sdkgen.upgrading.results import Analysis, Fix, Fixed, Unfollowed, UseFinding, in_order
from sdkgen.upgrading.stack_text import (
    StackText,
    YamlEdit,
    YamlEntry,
    composed,
    entries,
    is_encrypted,
    read_stack,
    value_at,
)

_SCALARS = {
    "bool": re.compile(r"(?i)true|false"),
    "int": re.compile(r"[-+]?[0-9]+"),
    "float": re.compile(r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?"),
    "str": re.compile(r".*", re.DOTALL),
}


class _Owner(NamedTuple):
    """What a mapping's keys are members of."""

    compared: Compared
    role: Role


def find_in_stacks(files: Sequence[str], upgrades: Sequence[Comparison]) -> Analysis:
    return fix_stacks(files, upgrades, False, lambda _: False).left


def fix_stacks(
    files: Sequence[str], upgrades: Sequence[Comparison], unsafe: bool, wanted: Callable[[UseFinding], bool]
) -> Fixed:
    """Makes the fixes of the `wanted` findings, in memory."""
    contents: dict[str, bytes] = {}
    applied: list[UseFinding] = []
    left = Analysis()
    for stack in map(read_stack, files):
        if isinstance(stack, Unparsed):
            left = left.joined(Analysis(unparsed=(stack,)))
            continue
        found, edits = _check(stack, upgrades)
        chosen = [each for each in found.findings if each.fix and (each.fix.safe or unsafe) and wanted(each)]
        if chosen:
            stack = stack.edited(edit for each in chosen for edit in edits[each])
            after, _ = _check(stack, upgrades)
            if not after.unparsed:
                contents[stack.file], found = stack.content, after
                applied += [replace(each, fix=replace(each.fix, applied=True)) for each in chosen if each.fix]
        left = left.joined(found)
    return Fixed(contents, tuple(applied), left)


def _check(
    stack: StackText, upgrades: Sequence[Comparison]
) -> tuple[Analysis, dict[UseFinding, list[YamlEdit]]]:
    if isinstance(root := composed(stack), Unparsed):
        return Analysis(unparsed=(root,)), {}
    checks = [_Check(stack, root, upgrade) for upgrade in upgrades]
    edits = {finding: edits for check in checks for finding, edits in check.findings.items()}
    unfollowed = sorted(place for check in checks for place in check.unfollowed)
    silenced = sum(check.silenced for check in checks)
    return Analysis(in_order(list(edits)), tuple(unfollowed), (), silenced), edits


class _Check:
    """Of one provider's keys in one file. No finding holds a value, since it may be a secret."""

    def __init__(self, stack: StackText, root: yaml.Node | None, upgrade: Comparison) -> None:
        self._stack, self._upgrade = stack, upgrade
        self.findings: dict[UseFinding, list[YamlEdit]] = {}
        self.unfollowed: set[Unfollowed] = set()
        self.silenced = 0
        self._seen: set[tuple[yaml.Node, str]] = set()  # an alias may lead back to where it is
        self._check_settings(root)

    def _check_settings(self, root: yaml.Node | None) -> None:
        """The engine gives a provider its settings as inputs, and those have the more exact types."""
        prefix = f"{provider_name(self._upgrade.old)}:"
        given = [entry for entry in entries(value_at(root, "config")) if entry.key.value.startswith(prefix)]
        environments = [entry for entry in entries(root) if entry.key.value == "environment"]
        if not given and not environments:
            return
        config = self._upgrade.of(self._upgrade.old.absolute(CONFIG))
        sides = (provider_of(self._upgrade), Role.INPUT), (config, Role.SETTING)
        owners = [_Owner(compared, role) for compared, role in sides if compared and compared.new]
        is_project = value_at(root, "runtime") is not None
        for entry in given:
            # Pulumi.yaml may have `key: {value: ...}`.
            inner = (each for each in entries(entry.value) if is_project and each.key.value == "value")
            self._check_entry(entry, next(inner, entry), owners)
        # The rest may come from a stack's own file, or from its environments.
        if not is_project and not environments:
            self._check_missing(owners, given)
        if environments and any(self._may_break(owner.compared, set()) for owner in owners):
            reason = f"settings of `{prefix[:-1]}` have changed, and those in an ESC environment are not read"
            self._lose(environments[0], reason)

    def _check_entry(self, entry: YamlEntry, valued: YamlEntry, owners: Sequence[_Owner]) -> None:
        """`valued` holds the value of the key of `entry`."""
        name = _name(entry)
        for compared, role in owners:
            members = compared.old.members[role].values()
            old = next((member for member in members if _wire(member) == name), None)
            # A key that was already renamed may hold keys that were not.
            moved = (m for m in members if (new := compared.counterpart(role, m.name)) and _wire(new) == name)
            if old := old or next(moved, None):
                self._check_member(entry, valued, _Owner(compared, role), old)
                return

    def _check_member(self, entry: YamlEntry, valued: YamlEntry, owner: _Owner, old: Member) -> None:
        changes = {change.field: change for change in _changes(owner) if change.old.name == old.name}
        new, key = owner.compared.counterpart(owner.role, old.name), entry.key.value
        if new is None:
            if change := changes.get(REMOVED):
                fix = Fix("delete the key", safe=False), self._stack.removed(entry)
                self._add(entry, change, f"the provider no longer has `{key}`", old.deprecation, *fix)
            return
        renaming = changes.get("name") or changes.get("wire_name") if _name(entry) != _wire(new) else None
        retyping = (changes.get("type") or changes.get("name")) if old.type != new.type else None
        reshaping = _reshaping(old, new)
        if retyping and (
            self._fits(valued.value, parse_annotation(new.type))
            or (is_encrypted(valued.value) and not reshaping)
        ):
            retyping = None
        if change := renaming or retyping:
            self._add_with_fix(entry, valued, change, new, reshaping if retyping else "same")
        elif (change := changes.get("deprecation")) and new.deprecation:
            self._add(entry, change, f"`{key}` is deprecated", new.deprecation)
        for inner in self._upgrade.types_of(owner.compared, owner.role, old.name):
            if inner.new and inner.old.kind is not Kind.ENUM:
                self._check_objects(entry, valued.value, old.type.count("Mapping["), inner)
            elif not change and not self._fits(valued.value, parse_annotation(new.type)):
                for lost in (each for each in inner.changes if isinstance(each, MemberChange)):
                    if lost.field in (REMOVED, "value") and _holds(valued.value, lost.old.value):
                        self._add(entry, lost, f"`{key}` no longer takes this value")

    def _add_with_fix(
        self, entry: YamlEntry, valued: YamlEntry, change: MemberChange, new: Member, reshaping: str
    ) -> None:
        key, stack = entry.key.value, self._stack
        new_key = key.removesuffix(_name(entry)) + _wire(new)
        happened, steps = [], []
        edits: list[list[YamlEdit] | None] = []
        if new_key != key:
            happened.append(f"was {'' if change.certain else 'probably '}renamed to `{new_key}`")
            steps.append(f"rename to `{new_key}`")
            is_taken = value_at(entry.parent, new_key) is not None
            edits.append(None if is_taken else stack.renamed(entry, _name(entry), _wire(new)))
        if reshaping == "wrap":
            happened.append("is now a list")
            steps.append("wrap the value in a list")
            edits.append(None if _is_opaque(valued.value) else stack.wrapped(valued))
        elif reshaping == "unwrap":
            happened.append("is no longer a list")
            steps.append("take the value out of its list")
            edits.append(stack.unwrapped(valued))
        elif reshaping != "same":
            happened.append(f"now takes `{short(new.type)}`")
            steps.append("give a value of that type")
            edits.append(None)
        summary = " and ".join(steps)
        whole = None if None in edits else [edit for each in edits for edit in each or ()]
        message = f"`{key}` {' and '.join(happened)}"
        self._add(entry, change, message, "" if whole else summary, Fix(summary, change.certain), whole)

    def _check_objects(self, entry: YamlEntry, node: yaml.Node, maps: int, type_: Compared) -> None:
        """The objects in a value, below its lists and so many levels of maps."""
        if (node, type_.old.name) in self._seen:
            return
        self._seen.add((node, type_.old.name))
        if _is_opaque(node):
            if self._may_break(type_, set()):
                how = "encrypted" if is_encrypted(node) else "JSON text"
                reason = f"the value of `{entry.key.value}` is {how}, and its keys have changed"
                self._lose(entry, reason)
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._check_objects(entry, item, maps, type_)
        elif maps:
            for inner in entries(node):
                self._check_objects(entry, inner.value, maps - 1, type_)
        elif given := list(entries(node)):
            owner = _Owner(type_, next(iter(type_.old.members)))
            for inner in given:
                self._check_entry(inner, inner, [owner])
            if owner.role is Role.INPUT:
                self._check_missing([owner], given)

    def _check_missing(self, owners: Sequence[_Owner], given: Sequence[YamlEntry]) -> None:
        names = set(map(_name, given))
        for change in (change for owner in owners for change in _changes(owner, with_added=True)):
            is_needed = change.field in (ADDED, "required") and change.new.required
            if (
                is_needed
                and not change.new.environment
                and names.isdisjoint(map(_wire, (change.old, change.new)))
            ):
                names.add(_wire(change.new))
                self._add(
                    given[0], change, f"`{_wire(change.new)}` is now required beside this key", "set it"
                )

    def _may_break(self, type_: Compared, seen: set[str]) -> bool:
        seen.add(type_.old.name)
        members = (change for change in type_.changes if isinstance(change, MemberChange))
        return any(change.effect in (Effect.CRASHES, Effect.DEPLOYS) for change in members) or any(
            self._may_break(self._upgrade.compare(pair), seen) for pair in type_.types if pair.old not in seen
        )

    def _fits(self, node: yaml.Node, type_: TypeNode) -> bool:
        """Whether the provider takes a value of this shape. It converts text to numbers and booleans."""
        if type_.kind == "any" or node.tag.endswith(":null"):
            return True
        if type_.kind == "union":
            return any(self._fits(node, item) for item in type_.items)
        if is_encrypted(node):
            return type_.kind in _SCALARS
        if _is_opaque(node) and type_.kind not in _SCALARS:
            return str(node.value).lstrip().startswith("[") == (type_.kind == "list")
        if type_.kind == "list":
            return isinstance(node, yaml.SequenceNode) and all(
                self._fits(each, type_.items[0]) for each in node.value
            )
        if (found := self._upgrade.new.get(type_.name)) and found.kind is Kind.ENUM:
            return any(_holds(node, member.value) for member in found.members[Role.ENUM_MEMBER].values())
        if pattern := _SCALARS.get(type_.kind):
            return isinstance(node, yaml.ScalarNode) and bool(pattern.fullmatch(node.value))
        return isinstance(node, yaml.MappingNode)

    def _lose(self, entry: YamlEntry, reason: str) -> None:
        line, _ = self._stack.place_of(entry.key)
        if not self._is_silenced(line, ""):
            self.unfollowed.add(Unfollowed(self._stack.file, line, reason))

    def _is_silenced(self, line: int, rule: str) -> bool:
        rules = silenced_rules(self._stack.lines[line - 1])
        return rules is not None and (not rules or rule in rules)

    def _add(
        self,
        entry: YamlEntry,
        change: MemberChange,
        message: str,
        advice: str = "",
        fix: Fix | None = None,
        edits: list[YamlEdit] | None = None,
    ) -> None:
        line, column = self._stack.place_of(entry.key)
        if self._is_silenced(line, change.rule):
            self.silenced += 1
            return
        key = self._stack.written(entry.key).splitlines()[0]
        effect = change.effect if change.effect in (Effect.NONE, Effect.DEPLOYS) else Effect.CRASHES
        is_warning = change.field == "deprecation"
        finding = UseFinding(
            file=self._stack.file,
            line=line,
            column=column,
            end_column=column + len(key),
            source_line=f"{' ' * (column - 1)}{key}:",
            rule=change.rule,
            severity=Severity.WARNING if is_warning else Severity.BREAKING,
            effect=Effect.CRASHES if effect is Effect.NONE and not is_warning else effect,
            message=message,
            advice=advice,
            fix=fix if edits else None,
            package=self._upgrade.old.sdk.package,
        )
        self.findings[finding] = edits or []


def _changes(owner: _Owner, with_added: bool = False) -> Iterator[MemberChange]:
    for change in owner.compared.changes:
        if (
            isinstance(change, MemberChange)
            and change.role is owner.role
            and (with_added or change.field != ADDED)
        ):
            yield change


def _reshaping(old: Member, new: Member) -> str:
    """`wrap` or `unwrap` if that is all that the new type asks of a value."""
    before, after = shape_of(old.type), shape_of(new.type)
    return "wrap" if after == f"Sequence[{before}]" else "unwrap" if before == f"Sequence[{after}]" else ""


def _name(entry: YamlEntry) -> str:
    """Without the provider's name."""
    name: str = entry.key.value.rpartition(":")[2]
    return name


def _wire(member: Member) -> str:
    return member.wire_name or member.name


def _is_opaque(node: yaml.Node) -> bool:
    return is_encrypted(node) or (
        isinstance(node, yaml.ScalarNode) and node.value.lstrip().startswith(("{", "["))
    )


def _holds(node: yaml.Node, literal: str) -> bool:
    """Whether it is the value of an enum member, or a list that has it."""
    nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return any(
        isinstance(each, yaml.ScalarNode) and literal in (each.value, repr(each.value)) for each in nodes
    )
