"""What a program gives: keywords, and dicts at any depth."""

import ast
from typing import NamedTuple

from sdkgen.api.changes import ADDED, REMOVED, MemberChange
from sdkgen.api.declarations import Declaration, Kind, Member, Role, literal
from sdkgen.api.pairing import Compared
from sdkgen.api.results import Effect
from sdkgen.api.types import classes_in, short
from sdkgen.codemod.edits import Remove, TakeFirst, Unwrap, Wrap
from sdkgen.program.values import (
    DATA,
    SCALAR,
    TEXT,
    UNKNOWN,
    Constant,
    Entry,
    ExternalName,
    Items,
    Made,
    Read,
    Site,
    Table,
    Value,
    Values,
    is_none,
)
from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation
from sdkgen.upgrading.uses.ledger import Edits, Ledger, Plan, UseVerdict, span_of
from sdkgen.upgrading.uses.members import outdated, renaming, successor_of
from sdkgen.upgrading.uses.reads import Reads, ValuePart, Whole
from sdkgen.upgrading.uses.shapes import Fit, Reshaped, alternatives, fits, reshaped
from sdkgen.upgrading.uses.versions import SpeltMember, Versions
from sdkgen.upgrading.uses.wording import verdict_on, write

_DEFAULTS = ("default", "environment", ADDED)
_NAMES = ("name", "wire_name")
_RESHAPING = {
    Reshaped.INTO_LIST: "wrap the value in a list",
    Reshaped.OUT_OF_LIST: "take the value out of its list",
}


class Given(NamedTuple):
    """The keywords of a call, or a dict that stands for a class."""

    table: Table
    owner: Compared
    role: Role
    site: Site  # where something that it lacks is reported
    is_dict: bool = False
    is_whole: bool = True  # False if what it lacks may be given in another way


class Inputs:
    """Checks what goes into one call."""

    def __init__(self, versions: Versions, reads: Reads, ledger: Ledger, call: Site) -> None:
        self._versions, self._reads, self._ledger, self._call = versions, reads, ledger, call
        self.translates = True  # whether the keys of its dicts may have Python's spelling
        self.admits_doubt = True  # False if the same code is checked again with better knowledge
        self.keeps_secrets = True  # False where a secret's mark is dropped, or another's covers it
        self.effect_of_lost_name = Effect.CRASHES
        self._seen: set[tuple[Table, str]] = set()

    def check(self, given: Given) -> None:
        present: dict[str, bool] = {}  # by the new names: whether it surely has a value
        for key, entries in given.table.entries.items():
            field = self._versions.field_of(given.owner, given.role, str(key), wire=given.is_dict)
            values = given.table.get(key)
            if not all(map(is_none, values)):
                name = field.new.name if field and field.new else self._new_name(given, str(key))
                present[name] = key not in given.table.optional and not any(map(is_none, values))
            for entry in entries:
                if field:
                    self.check_entry(given, field, entry)
                else:
                    self._ledger.keep(entry.key)
                    self._ledger.keep_keys(entry.values)
                    self._hand_on(entry.values)
        if given.table.rest:
            if self._versions.may_break(given.owner, given.role):
                what = "keys of a dict" if given.is_dict else "keywords"
                self._doubt(given.site, f"some {what} for `{given.owner.old.short_name}` are not known")
        elif given.is_whole:
            self._check_absent(given, present)

    def _new_name(self, given: Given, key: str) -> str:
        members = given.owner.new.members.get(given.role, {}) if given.owner.new else {}
        return next((name for name, each in members.items() if given.is_dict and each.wire_name == key), key)

    def _fills_in(self, given: Given) -> bool:
        """Whether it gets defaults and constants. In upstream's SDKs a dict does not."""
        return not given.is_dict or self._versions.old.converts_dicts or self._versions.new.converts_dicts

    def _check_absent(self, given: Given, present: dict[str, bool]) -> None:
        for change in self._versions.member_changes(given.owner, given.role):
            name = change.new.name
            if present.get(name) or not (verdict := self._verdict_when_absent(given, change)):
                continue
            if name in present:
                self._doubt(given.site, f"`{name}` may be left out: {verdict.message}")
            else:
                self._ledger.note(given.site, verdict)

    def _verdict_when_absent(self, given: Given, change: MemberChange) -> UseVerdict | None:
        old, name = change.old, change.new.name
        if change.field in (ADDED, "required") and change.effect is Effect.CRASHES:
            return verdict_on(change, f"pass `{name}`")
        if not self._fills_in(given):
            return None
        is_resource = given.owner.old.kind is Kind.RESOURCE
        if change.field in _DEFAULTS and change.effect is Effect.DEPLOYS:
            is_kept = change.field == "default" and old.default
            return verdict_on(change, f"pass `{name}={old.default}` to keep the old value" if is_kept else "")
        if change.field == "value" and is_resource:
            return verdict_on(change)
        is_resent = change.field == REMOVED or (
            change.field in _NAMES and old.wire_name != change.new.wire_name
        )
        if (
            is_resent
            and change.role is Role.INPUT
            and not given.owner.old.forms
            and (sent := old.default or (is_resource and old.value))
        ):
            verdict = verdict_on(
                change, "see with `pulumi preview` whether the provider minds", Effect.DEPLOYS
            )
            return verdict._replace(message=f"{verdict.message}, and this sent `{sent}` for it unasked")
        return None

    def check_entry(self, given: Given, field: SpeltMember, entry: Entry) -> None:
        site = entry.key or entry.value or given.site
        if not field.is_current:
            self._report_outdated(given, field, entry, site)
        elif not self._check_type(field, entry, site):
            self._ledger.keep(entry.key)
            self._check_list_in_union(given, field, entry, site)
        if field.new is None:
            return
        is_given = not all(map(is_none, entry.values))
        for change in field.changes if is_given else ():
            if self._applies_when_given(given, change, entry.values):
                self._ledger.note(site, verdict_on(change))
        keeps_secrets = self.keeps_secrets
        self.keeps_secrets &= not field.new.secret
        for value in entry.values:
            self._descend(field, value, *field.types, site)
        self.keeps_secrets = keeps_secrets

    def _applies_when_given(self, given: Given, change: MemberChange, values: Values) -> bool:
        if change.field in (*_DEFAULTS, *_NAMES, REMOVED, "type", "required", "annotation"):
            return False
        if change.field == "secret" and not self.keeps_secrets:
            return False
        if change.field == "output_levels":
            return any(isinstance(value, Read) for value in values)
        if change.field == "value":
            sent = change.new.value or change.old.value
            is_same = all(isinstance(value, Constant) and _literal(value) == sent for value in values)
            return self._fills_in(given) and not is_same
        return change.field == "deprecation" or change.effect is not Effect.NONE

    def _report_outdated(self, given: Given, field: SpeltMember, entry: Entry, site: Site) -> None:
        successor, is_certain = successor_of(field)
        advice, plan = f"delete `{field.spelling}`", None
        if _is_removable(entry):
            plan = Plan(advice, False, ((site.file, Remove(span_of(site))),))
        if successor:
            name = field.respelled(successor, given.is_dict and self._prefers_wire(given))
            old, new = field.types[0], parse_annotation(successor.type)
            how = Reshaped.NOT if self._fit(entry.values, new) is True else reshaped(old, new)
            shown = "[...]" if how is Reshaped.INTO_LIST else "..."
            advice = write(f'"{name}": {shown}' if given.is_dict else f"{name}={shown}", is_certain)
            advice += ", without the list" if how is Reshaped.OUT_OF_LIST else ""
            advice += f", which takes `{short(successor.type)}`" if how is Reshaped.OTHERWISE else ""
            is_taken = not given.table.entries.keys().isdisjoint((successor.name, successor.wire_name))
            if how is Reshaped.OTHERWISE and not is_taken:
                plan = None  # only a person can say what the new value is
            elif not is_taken:
                edits = renaming(site, field.spelling, name) if entry.value else ()
                plan = self._plan(entry, how, f"rename to `{name}`", is_certain, edits) if edits else None
        is_sent = not given.is_dict or not all(map(is_none, entry.values))
        verdict = outdated(field, advice, self.effect_of_lost_name if is_sent else Effect.TYPES)
        self._ledger.report(site, verdict._replace(advice=verdict.advice + self._where_used(site)), plan)

    def _where_used(self, site: Site) -> str:
        call = self._call
        is_inside = call.node.lineno <= site.node.lineno <= (call.node.end_lineno or 0)
        return (
            "" if site.file is call.file and is_inside else f" (used at {call.file.file}:{call.node.lineno})"
        )

    def _prefers_wire(self, given: Given) -> bool:
        """For a key that is the same in both spellings: as it must be, or else as its neighbours are."""
        return not self.translates or any(str(key) != str(key).lower() for key in given.table.entries)

    def _plan(self, entry: Entry, how: Reshaped, summary: str, is_safe: bool, edits: Edits) -> Plan | None:
        """With the edit that gives the value its new shape."""
        if how in (Reshaped.NOT, Reshaped.OTHERWISE) or entry.value is None:
            return Plan(summary, is_safe and how is Reshaped.NOT, edits) if edits else None
        file, node, span = entry.value.file, entry.value.node, span_of(entry.value)
        if how is Reshaped.INTO_LIST:
            # `[None]` is not the same as `None`.
            is_safe &= all(self._is_never_none(value) for value in entry.values)
            edits += ((file, Wrap(span)),)
        elif not all(isinstance(v, Items) and v.is_exact and len(v.entries) == 1 for v in entry.values):
            return None
        elif isinstance(node, ast.List | ast.Tuple) and not isinstance(node.elts[0], ast.Starred):
            edits += ((file, Unwrap(span)),)
        else:
            edits += ((file, TakeFirst(span)),)
        return Plan(" and ".join(filter(None, (summary, _RESHAPING[how]))), is_safe, edits)

    def _is_never_none(self, value: Value) -> bool:
        if isinstance(value, Read):
            found = self._reads.meaning(value)
            return (
                bool(found.field.old.required)
                if isinstance(found, ValuePart)
                else value.name in ("id", "urn")
            )
        is_written = isinstance(value, Table | Items | Made | Constant) or value in (TEXT, SCALAR)
        return (is_written and not is_none(value)) or self._type_of(value, False) is not None

    def _check_type(self, field: SpeltMember, entry: Entry, site: Site) -> bool:
        """Whether it reported that the value no longer fits."""
        old, new = field.types
        change = field.change("type") or field.change("name")
        if not change or change.effect is Effect.NONE or field.old.type == (field.new or field.old).type:
            self._hand_on(entry.values)
            return False
        how, fit = reshaped(old, new), self._fit(entry.values, new)
        self._reads.judged_as_input.update(entry.values)
        if change.effect is Effect.TYPES:
            if not all(isinstance(value, ExternalName | Table) or is_none(value) for value in entry.values):
                self._ledger.note(site, verdict_on(change))
        elif change.effect is Effect.DEPLOYS and fit is not False:
            if any(self._was_converted(value, old) for value in entry.values):
                self._ledger.note(site, verdict_on(change, "write its keys as the schema spells them"))
            elif UNKNOWN in entry.values or DATA in entry.values:
                self._doubt(site, f"the value is not known, and {verdict_on(change).message}")
        elif fit is None and (change.field == "name" or change.rule == "input-type-narrowed"):
            self._doubt(site, f"the value is not known, and {verdict_on(change).message}")
        elif fit is not True and self._fit(entry.values, old, is_new=False) is not False:
            verdict = verdict_on(change, _RESHAPING.get(how, "") + self._where_used(site), Effect.CRASHES)
            self._ledger.report(site, verdict, self._plan(entry, how, "", field.owner.certain, ()))
            return True
        return False

    def _check_list_in_union(self, given: Given, field: SpeltMember, entry: Entry, site: Site) -> None:
        """The runtime refuses a list wherever it finds a union. Upstream's SDKs let it."""
        old, new = field.types
        if new.kind != "union" or old.kind == "union" or self._versions.new.converts_dicts or not field.new:
            return
        is_typed = self.translates or (given.owner.old.kind is Kind.INPUT_TYPE and not given.is_dict)
        if not is_typed or field.new.as_json or not (change := field.change("type", "name")):
            return
        if any(isinstance(value, Items) for value in entry.values):
            advice = "the runtime refuses a list in a union, so give one of its other types"
            self._ledger.note(site, verdict_on(change, advice, Effect.CRASHES))
        elif old.kind == "list" and not all(map(is_none, entry.values)):
            self._doubt(site, f"`{field.spelling}` is now a union, in which the runtime refuses a list")

    def _was_converted(self, value: Value, type_: TypeNode) -> bool:
        """Whether the old version sent a dict in it other than as it is written."""
        if isinstance(value, Items):
            return any(self._was_converted(each, _inside(type_, "list")) for each in value.each)
        if not isinstance(value, Table):
            return False
        named = (self._versions.old.get(each.name) for each in alternatives(type_) if each.kind == "named")
        classes = [each for each in named if each and each.kind is Kind.INPUT_TYPE]
        inner = _inside(type_, "map")
        return (inner is not type_ and any(self._was_converted(each, inner) for each in value.each)) or any(
            self._was_filled_in(value, member)
            for each in classes
            for member in each.members[Role.INPUT].values()
        )

    def _was_filled_in(self, table: Table, member: Member) -> bool:
        """Whether this key of a dict was respelled, given a value, made secret or converted in turn."""
        values = tuple(v for key in {member.name, member.wire_name} for v in table.get(key) if not is_none(v))
        if table.rest or (member.name != member.wire_name and member.name in table.entries):
            return True
        is_sure = bool(values) and table.optional.isdisjoint((member.name, member.wire_name))
        is_added = bool(member.value or ((member.default or member.environment) and not is_sure))
        if self._versions.old.converts_dicts and (
            is_added or (values and member.secret and self.keeps_secrets)
        ):
            return True
        return any(self._was_converted(value, parse_annotation(member.type)) for value in values)

    def _hand_on(self, values: Values) -> None:
        """An output goes, as it is, into an input that has not changed with it."""
        for value in values:
            if isinstance(value, Read):
                self._reads.sent_as_before.add(value)
            elif isinstance(value, Items):
                self._hand_on(value.each)

    def _fit(self, values: Values, type_: TypeNode, is_new: bool = True) -> Fit:
        sdk = self._versions.new if is_new else self._versions.old
        found = {fits(value, type_, sdk, lambda each: self._type_of(each, is_new)) for value in values}
        return False if False in found else None if None in found else True

    def _type_of(self, value: Value, is_new: bool) -> TypeNode | None:
        if isinstance(value, ExternalName):
            named = self._versions.named(value.dotted) if value.package == self._ledger.package else None
            enum = self._versions.compared(named) if named and named.rest else None
            return parse_annotation(enum.old.nature) if enum and enum.old.kind is Kind.ENUM else None
        found = self._reads.meaning(value)
        if isinstance(found, Whole):
            is_object = found.compared.old.kind is Kind.INPUT_TYPE  # a resource may stand for its id
            return TypeNode("named", found.compared.old.name) if is_object else None
        if isinstance(found, ValuePart):
            # A name that is gone is a finding of its own, whose fix keeps the old shape.
            return found.new if is_new and found.field.is_current else found.old
        return TypeNode("str") if isinstance(value, Read) and value.name in ("id", "urn") else None

    def _descend(self, field: SpeltMember, value: Value, old: TypeNode, new: TypeNode, site: Site) -> None:
        """To the dicts and the instances of classes in a value."""
        if not classes_in(field.old.type) and not classes_in((field.new or field.old).type):
            self._ledger.keep_keys((value,))
            return
        if isinstance(value, Items):
            for each in value.each:
                self._descend(field, each, _inside(old, "list"), _inside(new, "list"), site)
            return
        if old.kind == "list":  # the value is an Output of one, or was already taken out of it
            old = old.items[0]
        names = {each.name for each in alternatives(old)}
        classes = [each for each in self._versions.classes_of(field) if each.old.name in names]
        objects = [each for each in classes if each.old.kind is Kind.INPUT_TYPE]
        if isinstance(value, Table):
            self._descend_into_dict(field, value, objects, old, _inside(new, "list"), site)
        elif isinstance(value, Constant):
            self._check_enum_value(value, classes, _inside(new, "list"))
        elif isinstance(value, Made):
            self._reads.keeps_secrets[value] = self.keeps_secrets or self._reads.keeps_secrets.get(
                value, False
            )
            self._check_replaced_class(value, objects)
        elif value not in (TEXT, SCALAR) and not isinstance(value, ExternalName):
            objects = objects or [
                c for c in self._versions.classes_of(field) if c.old.kind is Kind.INPUT_TYPE
            ]
            if changed := next(
                (each for each in objects if self._versions.may_break(each, Role.INPUT)), None
            ):
                self._doubt(site, f"the value for `{changed.old.short_name}` is not known")

    def _descend_into_dict(
        self,
        field: SpeltMember,
        table: Table,
        objects: list[Compared],
        old: TypeNode,
        new: TypeNode,
        site: Site,
    ) -> None:
        if (table, field.old.type) in self._seen:
            return
        self._seen.add((table, field.old.type))

        def known_keys(owner: Compared) -> int:
            return sum(
                bool(self._versions.field_of(owner, Role.INPUT, str(key), wire=True)) for key in table.entries
            )

        best = max(objects, key=known_keys, default=None)
        is_map = _inside(old, "map") is not old
        if best and not (is_map and known_keys(best) < len(table.entries)):
            self.check(Given(table, best, Role.INPUT, table.site or site, is_dict=True))
            return
        for entries in table.entries.values():
            for entry in entries:
                self._ledger.keep(entry.key)
        named = (self._versions.new.get(each.name) for each in alternatives(new))
        became = [each for each in named if each and each.kind is Kind.INPUT_TYPE]
        if became and _inside(new, "map") is new and (change := field.change("type", "name")):
            if not any(self._is_instance(table, each) for each in became):
                advice = f"give it the keys of `{became[0].short_name}`"
                self._ledger.note(site, verdict_on(change, advice, Effect.CRASHES))
        elif is_map:
            for each in table.each:
                self._descend(field, each, _inside(old, "map"), _inside(new, "map"), site)

    def _is_instance(self, table: Table, of: Declaration) -> bool:
        """Whether a dict that stood for no class has the keys and values of this new one."""
        members = of.members[Role.INPUT].values()
        by_key = {each.wire_name: each for each in members}
        by_key |= {each.name: each for each in members if self.translates}
        given = {key: by_key.get(str(key)) for key in table.entries}
        is_whole = bool(table.rest) or all(each in given.values() for each in members if each.required)
        return is_whole and all(
            member and self._fit(table.get(key), parse_annotation(member.type)) is not False
            for key, member in given.items()
        )

    def _check_replaced_class(self, made: Made, objects: list[Compared]) -> None:
        """A class that still exists sends its own keys, even where another is now expected."""
        own = self._reads.meaning(made)
        if not isinstance(own, Whole) or not made.arguments or not own.compared.new:
            return
        for expected in objects:
            if expected.old is own.compared.old and expected.new and expected.new is not own.compared.new:
                self.check(Given(made.arguments.keywords, expected, Role.INPUT, made.site, is_dict=True))

    def _check_enum_value(self, value: Constant, classes: list[Compared], new: TypeNode) -> None:
        """A plain value that its enum no longer has. The same is sent, so the provider decides."""
        if any(each.kind != "named" for each in alternatives(new)):
            return
        for enum in (each for each in classes if each.old.kind is Kind.ENUM and each.new):
            kept = enum.new.members[Role.ENUM_MEMBER].values() if enum.new else list[Member]()
            for change in self._versions.member_changes(enum, Role.ENUM_MEMBER):
                is_it = change.field in (REMOVED, "value") and change.old.value == _literal(value)
                if is_it and all(member.value != change.old.value for member in kept):
                    self._ledger.note(value.site, verdict_on(change, effect=Effect.TYPES))

    def _doubt(self, site: Site, reason: str) -> None:
        if self.admits_doubt:
            self._ledger.lose(site, reason)


def _inside(node: TypeNode, kind: str) -> TypeNode:
    """The type of its items if it can be a list or map, or else itself."""
    return next((each.items[0] for each in alternatives(node) if each.kind == kind), node)


def _literal(constant: Constant) -> str:
    return literal(constant.value) if isinstance(constant.value, str | int | float) else ""


def _is_removable(entry: Entry) -> bool:
    """Whether it is a keyword, or an entry in a dict's braces."""
    if not entry.key or not entry.value or isinstance(entry.key.node, ast.keyword):
        return bool(entry.key and entry.value)
    key = span_of(entry.key)
    return entry.key.file.lines[key.end_line - 1][key.end_column :].lstrip().startswith(":")
