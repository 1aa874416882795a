"""What a program reads from resources and results."""

import ast
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sdkgen.api.changes import REMOVED, MemberChange
from sdkgen.api.declarations import Kind, Role
from sdkgen.api.generated import RETURN_VALUE
from sdkgen.api.pairing import Compared
from sdkgen.api.results import Effect
from sdkgen.api.surface import Surface
from sdkgen.codemod.edits import DropIndex, TakeFirst
from sdkgen.program.strings import transformed_keys
from sdkgen.program.uses import Uses
from sdkgen.program.values import ExternalName, Made, Read, Site, Step, Value
from sdkgen.sdk.syntax.annotations import TypeNode
from sdkgen.upgrading.uses.ledger import BREAKING, Edits, Ledger, Plan, span_of
from sdkgen.upgrading.uses.members import outdated, renaming, successor_of
from sdkgen.upgrading.uses.shapes import Reshaped, alternatives, reshaped
from sdkgen.upgrading.uses.versions import SpeltMember, Versions
from sdkgen.upgrading.uses.wording import guarded, verdict_on, write

_BY_POSITION = (Step.INDEX, Step.EACH, Step.ANY_ITEM)
_PYTHON_TYPES = {"str": str, "list": list, "map": dict, "int": int, "float": float, "bool": bool}


class Whole(NamedTuple):
    """A resource, a function's result or an instance of a class."""

    versions: Versions
    compared: Compared
    role: Role


class ValuePart(NamedTuple):
    """The value of a member, or an item in it."""

    versions: Versions
    field: SpeltMember
    old: TypeNode
    new: TypeNode
    source: Read | Made  # where the member was read


class Reads:
    def __init__(self, sdks: Mapping[str, Versions], ledger: Ledger) -> None:
        self._sdks, self._ledger = sdks, ledger
        self.sent_as_before: set[Value] = set()  # those given to an input whose type has not changed
        self.judged_as_input: set[Value] = set()  # those given to one whose type has
        self.keeps_secrets: dict[Value, bool] = {}  # of objects: whether any call that is given one does
        self._found: dict[Value, Whole | ValuePart | None] = {}
        self._steps: dict[Value, list[Read]] = {}  # what is then taken from each value
        self._misfits: dict[Value, list[Read]] = {}  # by source: the steps that only the old type allows

    def meaning(self, value: Value) -> Whole | ValuePart | None:
        chain = []
        while isinstance(value, Read) and value not in self._found:
            chain.append(value)
            value = value.parent
        if value not in self._found:
            self._found[value] = self._of_made(value) if isinstance(value, Made) else None
        found = self._found[value]
        for read in reversed(chain):
            found = self._found[read] = found and self._after(found, read)
        return found

    def callee_of(self, made: Made) -> tuple[Versions, Compared] | None:
        """None for a guessed successor: what follows from a guess is not worth a finding."""
        if isinstance(made.callee, ExternalName):
            versions = self._sdks[made.callee.package]
            named = versions.named(made.callee.dotted)
            compared = versions.compared(named) if named else None
            if named and compared and compared.old.kind is Kind.CLASS:
                compared = versions.comparison.of(f"{compared.old.name}.{''.join(named.rest) or '__init__'}")
            elif named and named.rest not in ((), ("get",)):
                return None
        elif isinstance(owner := self.meaning(made.callee.parent), Whole):
            versions, compared = owner.versions, self._method(owner, made.callee.name)
        else:
            return None
        return (versions, compared) if compared and compared.new and compared.certain else None

    def _method(self, owner: Whole, name: str) -> Compared | None:
        found = owner.compared.old
        method = f"{found.group}.{name}"
        has_methods = found.kind is Kind.RESOURCE or found.handwritten
        return owner.versions.comparison.of(method) if has_methods and method in owner.versions.old else None

    def _of_made(self, made: Made) -> Whole | ValuePart | None:
        if not (callee := self.callee_of(made)):
            return None
        versions, compared = callee
        if field := versions.field_of(compared, Role.OUTPUT, RETURN_VALUE):
            return ValuePart(versions, field, *field.types, made)
        named = versions.named(made.callee.dotted) if isinstance(made.callee, ExternalName) else None
        args_classes = (compared.old.args_class, compared.new and compared.new.args_class)
        is_input = compared.old.kind is Kind.INPUT_TYPE or (named and named.symbol.name in args_classes)
        return Whole(versions, compared, Role.INPUT if is_input else Role.OUTPUT)

    def _after(self, parent: Whole | ValuePart, read: Read) -> Whole | ValuePart | None:
        if isinstance(parent, Whole):
            if read.step in _BY_POSITION:
                return None
            field = parent.versions.field_of(parent.compared, parent.role, read.name)
            return field and ValuePart(parent.versions, field, *field.types, read)
        old, new = parent.old, parent.new
        if parent.field.new is None:
            return None
        if old != new and _no_longer_allows(parent, read):
            self._misfits.setdefault(parent.source, []).append(read)
        if read.step in _BY_POSITION and "list" in (old.kind, new.kind):
            return parent._replace(old=_element(old), new=_element(new))
        if old.kind == new.kind == "map" and read.step is not Step.EACH:
            return parent._replace(old=old.items[0], new=new.items[0])
        for whole in self.wholes_in(parent._replace(old=_element(old))):
            if found := self._after(whole, read):
                return found
        return None

    def wholes_in(self, part: ValuePart) -> list[Whole]:
        names = [each.name for each in alternatives(part.old) if each.kind == "named"]
        classes = part.versions.classes_of(part.field) if names else []
        found = [Whole(part.versions, each, part.field.role) for each in classes if each.old.name in names]
        for name in names if not found else ():  # a resource, or a class of another package
            if (versions := self._sdks.get(name.partition(".")[0])) and (named := versions.named(name)):
                compared = versions.compared(named)
                found += [Whole(versions, compared, Role.OUTPUT)] if compared and compared.new else []
        return [each._replace(role=Role.OUTPUT) if each.role is Role.SETTING else each for each in found]

    def check(self, uses: Uses) -> None:
        tested = set()
        for read in uses.reads:
            self.meaning(read)
            self._steps.setdefault(read.parent, []).append(read)
            if read.is_tested and isinstance(found := self._found[read], ValuePart):
                tested.add((read.site.file, found.field.old))
        for value in (*uses.reads, *(made for made in uses.calls if made in self._steps)):
            found = self.meaning(value)
            if isinstance(found, ValuePart) and found.source is value:
                self._ledger.package = found.versions.old.sdk.package
                if found.field.is_current or not isinstance(value, Read):
                    self._check_current(found, (value.site.file, found.field.old) in tested)
                else:
                    self._check_outdated(found, value)
            elif isinstance(value, Read):
                self._check_other(value)
        self._check_lost(uses)

    def _check_other(self, read: Read) -> None:
        """A method, or what every custom resource has."""
        if read.step in (Step.ATTRIBUTE, Step.KEY, Step.GET):
            self._ledger.keep(read.site)
        owner = self._found[read.parent]
        if not isinstance(owner, Whole) or read.step is not Step.ATTRIBUTE:
            return
        self._ledger.package = owner.versions.old.sdk.package
        method = self._method(owner, read.name)
        for change in method.changes if method else ():
            if not isinstance(change, MemberChange) and change.field in (REMOVED, "deprecation"):
                self._ledger.note(read.site, verdict_on(change))

    def _check_outdated(self, part: ValuePart, read: Read) -> None:
        field = part.field
        successor, is_certain = successor_of(field)
        advice, plan = "", None
        if successor:
            how = reshaped(part.old, part.new) if field.new else Reshaped.NOT
            advice = write(successor.name + ("[0]" if how is Reshaped.INTO_LIST else ""), is_certain)
            advice += ", which is not a list" if how is Reshaped.OUT_OF_LIST else ""
            if edits := renaming(read.site, read.name, successor.name):
                plan = self._plan(read, how, f"rename to `{successor.name}`", is_certain, edits)
        verdict = outdated(field, advice, Effect.DEPLOYS if read.step is Step.GET else Effect.CRASHES)
        if read.is_guarded:
            self._ledger.report(read.site, guarded(verdict))
        else:
            self._ledger.report(read.site, verdict, plan)

    def _plan(self, read: Read, how: Reshaped, summary: str, is_safe: bool, edits: Edits) -> Plan | None:
        """With the edits that keep what the read gives, though its type has changed."""
        steps, file, node = self._steps.get(read, []), read.site.file, read.site.node
        direct = [step for step in steps if getattr(step.site.node, "value", None) is node]
        is_adapted = steps and read not in self._misfits
        if how is Reshaped.INTO_LIST and not is_adapted:
            if not isinstance(node, ast.Attribute):
                return None
            summary = f"{summary} and take the first item".removeprefix(" and ")
            # Where it may be None and is not used at once, `[0]` raises and the old code did not.
            return Plan(summary, is_safe and bool(direct), (*edits, (file, TakeFirst(span_of(read.site)))))
        if how is Reshaped.OUT_OF_LIST and not is_adapted:
            if len(direct) != 1 or direct[0].step is not Step.INDEX or direct[0].name not in ("0", "-1"):
                return None
            summary = f"{summary} and drop the index".removeprefix(" and ")
            return Plan(summary, is_safe, (*edits, (file, DropIndex(span_of(direct[0].site)))))
        return Plan(summary, is_safe and how is not Reshaped.OTHERWISE, edits) if edits else None

    def _check_current(self, part: ValuePart, is_tested: bool) -> None:
        source, field = part.source, part.field
        steps, misfits = self._steps.get(source, []), self._misfits.get(source, [])
        retyped, how = field.change("type") or field.change("name"), reshaped(part.old, part.new)
        if misfits and retyped:
            advice = {
                Reshaped.INTO_LIST: "take an item, as with `[0]`",
                Reshaped.OUT_OF_LIST: "drop the index",
            }
            plan = self._plan(source, how, "", True, ()) if isinstance(source, Read) else None
            for step in misfits:
                effect = (
                    Effect.DEPLOYS if step.step is Step.GET and part.new.kind == "named" else Effect.CRASHES
                )
                self._ledger.report(
                    step.site, verdict_on(retyped, advice.get(how, ""), effect), plan, source.site
                )
            return
        self._ledger.keep(source.site)
        is_handed_on = source in self.sent_as_before or (isinstance(source, Read) and source.is_handed_on)
        is_settled = bool(steps) or (source in self.judged_as_input and not is_handed_on)
        if isinstance(source, Read) and source.is_handed_on:
            self._check_whole(part._replace(old=_element(part.old)), source.site, "is handed on whole")
        for change in field.changes if field.role is not Role.INPUT else ():
            if change.field == "deprecation":
                self._ledger.note(source.site, verdict_on(change))
            elif change.field == "type" and change.effect in BREAKING and not is_settled:
                is_other = is_handed_on and (how is not Reshaped.NOT or change.rule == "type-changed")
                advice_text = "take an item, as with `[0]`" if how is Reshaped.INTO_LIST else ""
                effect = Effect.DEPLOYS if is_other else Effect.TYPES
                self._ledger.note(source.site, verdict_on(change, advice_text, effect))
            elif change.field == "required" and change.effect in BREAKING and not is_tested:
                for step in [source] if isinstance(source, Read) and source.is_operand else steps:
                    self._ledger.note(step.site, verdict_on(change, "allow for `None`"))

    def _check_whole(self, found: Whole | ValuePart, site: Site, how: str) -> None:
        """Of an object whose parts are used out of sight."""
        for whole in [found] if isinstance(found, Whole) else self.wholes_in(found):
            if whole.role is Role.OUTPUT and whole.versions.may_break(whole.compared, whole.role):
                self._ledger.lose(
                    site, f"`{whole.compared.old.short_name}` has outputs that change, and {how}"
                )

    def _check_lost(self, uses: Uses) -> None:
        for value, site, how in uses.escapes:
            if isinstance(found := self.meaning(value), Whole):  # a part counts as handed on
                self._check_whole(found, site, how)
        wholes = [self.meaning(made) for made in uses.calls] if uses.blind_reads else []
        owners = {whole.compared.old.name: whole for whole in wholes if isinstance(whole, Whole)}
        self._check_transformations(uses, owners.values())
        gone = {
            change.old.name: owner.compared.old.short_name
            for owner in owners.values()
            for change in owner.versions.member_changes(owner.compared, Role.OUTPUT)
            if change.field in (REMOVED, "name")
        }
        for site, name in uses.blind_reads.items():
            if name in gone:
                self._ledger.lose(
                    site, f"`{name}` is read from an unknown value, and `{gone[name]}` loses it"
                )

    def _check_transformations(self, uses: Uses, owners: Iterable[Whole]) -> None:
        """Which resources one is given is up to the engine, so any of the program's may be."""
        keys = list(transformed_keys(uses))
        changed = {
            key: owner.compared.old.short_name
            for owner in (owners if keys else ())
            for change in owner.versions.member_changes(owner.compared, Role.INPUT)
            if change.field in (REMOVED, "name", "wire_name", "type") and change.effect in BREAKING
            for key in (change.old.name, change.old.wire_name)
        }
        for key, site in keys:
            if key and key in changed:
                self._ledger.lose(site, f"a transformation names `{key}`, which changes in `{changed[key]}`")


def _element(node: TypeNode) -> TypeNode:
    return node.items[0] if node.kind == "list" else node


def _no_longer_allows(part: ValuePart, read: Read) -> bool:
    before, after = alternatives(part.old), alternatives(part.new)
    if not any(each.kind == "any" or _allows(each, read, part.versions.old) for each in before):
        return False
    if part.old.kind == part.new.kind == "named" and part.versions.classes_of(part.field):
        return False  # its members are compared one by one
    return not all(each in before or _allows(each, read, part.versions.new) for each in after)


def _allows(node: TypeNode, read: Read, sdk: Surface) -> bool:
    """Whether every value of this type has such a part."""
    found = sdk.get(node.name) if node.kind == "named" else None
    if read.step in _BY_POSITION:
        return node.kind == "list" or (node.kind == "map" and read.step is not Step.INDEX)
    if found and found.kind is Kind.OUTPUT_TYPE:
        is_of_dict = read.step is Step.ATTRIBUTE and hasattr(dict, read.name)
        return is_of_dict or read.name in found.members[Role.OUTPUT]
    if read.step is not Step.ATTRIBUTE:
        return node.kind == "map"
    if found and found.kind is Kind.ENUM:
        return read.name in ("name", "value") or hasattr(_PYTHON_TYPES.get(found.nature), read.name)
    return node.kind == "named" or hasattr(_PYTHON_TYPES.get(node.kind), read.name)
