"""Attributes and items: reading them, setting them, and going through them."""

import ast
from collections.abc import Callable

from sdkgen.program.definitions import Instance, Late, Partial, Super, UserClass, UserFunction, UserModule
from sdkgen.program.machine import Machine
from sdkgen.program.uses import Write
from sdkgen.program.values import (
    ANYTHING,
    DATA,
    TEXT,
    UNKNOWN,
    Arguments,
    AttributeBag,
    Constant,
    Entry,
    ExternalName,
    Items,
    Made,
    Read,
    Site,
    Step,
    Table,
    Value,
    Values,
    is_none,
    joined,
    passing,
)

_LONGEST_NAME = 12  # parts; a loop could go on adding to one


class Objects(Machine):
    def attribute(self, owners: Values, name: str, site: Site) -> Values:
        if len(owners) == 1:
            return self._attribute(owners[0], name, site) or ANYTHING
        return joined(self._attribute(owner, name, site) for owner in owners) or ANYTHING

    def _attribute(self, owner: Value, name: str, site: Site) -> Values:
        match owner:
            case ExternalName(dotted) if dotted.count(".") < _LONGEST_NAME:
                shorter = (
                    self.mentions.pop((site.node.value, owner), None)
                    if isinstance(site.node, ast.Attribute)
                    else None
                )
                if name == "__dict__":
                    self.lose((owner,), site, "is searched by name")
                longer = ExternalName(f"{dotted}.{name}", owner.is_starred)
                return (self.mention(longer, site, 1 + (shorter.written if shorter else 0)),)
            case Made() | Read():
                return (self.read(owner, Step.ATTRIBUTE, name, site),)
            case UserModule():
                return self.from_module(owner, name, site)
            case Instance():
                return self._of_instance(owner, name, site)
            case UserClass():
                return self._of_class(owner.lineage, owner, name, site) or self._inherited(owner, name, site)
            case Super(after, receiver):
                whole = receiver.of if isinstance(receiver, Instance) else after
                later = whole.lineage[whole.lineage.index(after) + 1 :] if after in whole.lineage else []
                return self._of_class(later, receiver, name, site) or self._inherited(whole, name, site)
            case AttributeBag():
                return owner.attributes.get(name) or (DATA,)
            case Table():  # as an Output, which lifts attributes
                return owner.get(name) or (DATA,)
            case _ if owner is UNKNOWN:
                self.uses.blind_reads[site] = name
                return ANYTHING
        return () if is_none(owner) else (DATA,)

    def from_module(self, module: UserModule, name: str, site: Site) -> Values:
        if scope := self.scope_of(module):
            self.uses.shared_names.add((scope.file.file, name))
            if values := self.settled(scope.variables.get(name, ())):
                return values
        if child := self.importer.child(module, name):
            return (child,)
        return self.starred(scope.stars if scope else [], name, site)

    def starred(self, modules: list[str], name: str, site: Site) -> Values:
        return tuple(self.mention(ExternalName(f"{module}.{name}", True), site) for module in modules)

    def settled(self, values: Values) -> Values:
        """With what each `Late` among them has come to mean."""
        if Late not in map(type, values):
            return values
        pending, seen, found = list(values), set[Value](), []
        while pending:
            if not isinstance(value := pending.pop(), Late):
                found.append(value)
            elif value not in seen:
                seen.add(value)
                scope, child = self.scope_of(value.module), self.importer.child(value.module, value.name)
                pending += (scope and scope.variables.get(value.name)) or filter(None, [child])
        return tuple(found)

    def _of_instance(self, instance: Instance, name: str, site: Site) -> Values:
        lineage = instance.of.lineage
        values = instance.attributes.get(name)
        if instance.is_example or all(map(is_none, values)):
            values = joined([values, *(each.stored.get(name, ()) for each in lineage)])
        values = values or self._of_class(lineage, instance, name, site)
        if UNKNOWN in values or DATA in values or all(map(is_none, values)):
            for each in lineage:
                if name in each.fields:
                    return refined(values or ANYTHING, self.annotated(each.fields[name], each.scope))
        if values:
            return values
        bases = filter(self.is_of_sdk, instance.of.outside_bases)
        return tuple(self.read(Made(base, site), Step.ATTRIBUTE, name, site) for base in bases)

    def _of_class(self, lineage: list[UserClass], receiver: Value, name: str, site: Site) -> Values:
        found = next((values for each in lineage if (values := each.scope.variables.get(name))), ())
        return joined(self._bound(value, receiver, site) for value in found)

    def _bound(self, value: Value, receiver: Value, site: Site) -> Values:
        if not isinstance(value, UserFunction) or value.kind == "static":
            return (value,)
        if value.kind == "class":
            return (
                Partial((value,), passing((receiver.of if isinstance(receiver, Instance) else receiver,))),
            )
        if not isinstance(receiver, Instance):
            return (value,)
        if value.kind == "property":
            if not (result := self.properties.get((value, receiver))):
                result = self.call((value,), passing((receiver,)), site)
                if not any(isinstance(each, Table) for each in result):  # its reader may change a dict
                    self.properties[value, receiver] = result
            return result
        return (Partial((value,), passing((receiver,))),)

    def _inherited(self, owner: UserClass, name: str, site: Site) -> Values:
        """From the classes outside the project that it derives from."""
        bases = owner.outside_bases
        if name == "__init__":
            return tuple(filter(self.is_of_sdk, bases)) or (ExternalName("builtins.object"),)
        return tuple(ExternalName(f"{base.dotted}.{name}") for base in bases)

    def special(self, owner: Instance, name: str, arguments: Arguments, site: Site) -> Values:
        """The result of a method such as `__getitem__`, or nothing if it has none."""
        methods = self._of_class(owner.of.lineage, owner, name, site)
        return self.call(methods, arguments, site) if methods else ()

    def set_attribute(self, owners: Values, name: str, entry: Entry, site: Site) -> None:
        for owner in () if self.is_dead else owners:
            match owner:
                case Instance() | AttributeBag():
                    surely = len(owners) == 1 and owner.attributes.branch == self.branch
                    owner.attributes.put(name, (entry,), surely)
                    self.properties.clear()
                    if isinstance(owner, Instance):
                        owner.of.stored[name] = joined([entry.values, owner.of.stored.get(name, ())])
                case Made():
                    self.uses.writes.append(Write(owner, name, Entry(entry.values, entry.value, site)))
                case UserClass() | UserModule():
                    if scope := owner.scope if isinstance(owner, UserClass) else self.scope_of(owner):
                        scope.variables[name] = joined([scope.variables.get(name, ()), entry.values])
                case _ if not is_none(owner):
                    self.lose(entry.values, site, "is stored in an object that is not followed")

    def item(self, owners: Values, keys: Values, site: Site, step: Step = Step.KEY) -> Values:
        return joined(self._item(owner, key, site, step) for owner in owners for key in keys) or ANYTHING

    def _item(self, owner: Value, key: Value, site: Site, step: Step) -> Values:
        known = key.value if isinstance(key, Constant) else None
        match owner:
            case Table() if isinstance(key, Constant):
                self.pin(owner, known)
                return owner.get(known) if owner.surely_has(known) else joined([owner.get(known), owner.rest])
            case Table():
                self.pin(owner, *owner.entries)
                return owner.each
            case Items(entries, is_exact=True) if isinstance(known, int):
                return entries[known].values if -len(entries) <= known < len(entries) else ()
            case Items():
                return owner.each
            case Made() | Read() if isinstance(key, Constant) and isinstance(known, str):
                return (self.read(owner, step, known, key.site),)
            case Made() | Read():
                is_index = isinstance(known, int)
                return (self.read(owner, Step.INDEX if is_index else Step.ANY_ITEM, str(known), site),)
            case Instance():
                return self.special(owner, "__getitem__", passing((key,)), site) or ANYTHING
            case UserClass():  # a generic class with its parameters
                return (owner,)
            case ExternalName() if self.is_of_sdk(owner):
                return (DATA,)
        return () if is_none(owner) else ANYTHING if owner is UNKNOWN else (DATA,)

    def set_item(self, owners: Values, keys: Values, entry: Entry, site: Site) -> None:
        for owner in () if self.is_dead else owners:
            match owner:
                case Table():
                    self.put(owner, keys, entry, len(owners) == 1 and owner.branch == self.branch)
                case Items():
                    owner.extend([entry], surely=False)
                case Instance() if self.special(owner, "__setitem__", passing(keys, entry.values), site):
                    pass
                case _ if not is_none(owner):
                    self.lose(entry.values, site, "is stored in a container that is not followed")

    def put(self, table: Table, keys: Values, entry: Entry, surely: bool) -> None:
        """`entry.key` is where the key is written or computed."""
        for key in keys:
            if isinstance(key, Constant):
                own = Entry(entry.values, entry.value if entry.key == key.site else None, key.site)
                table.put(key.value, (own,), surely and len(keys) == 1)
            else:
                table.rest = joined([table.rest, entry.values])

    def remove_item(self, owners: Values, keys: Values) -> None:
        for owner in () if self.is_dead else owners:
            if isinstance(owner, Items):
                owner.is_exact = False
            elif isinstance(owner, Table):
                for key in (key.value for key in keys if isinstance(key, Constant)):
                    self.pin(owner, key)
                    if owner.branch == self.branch and len(keys) == 1:
                        owner.entries.pop(key, None)
                    elif key in owner.entries:
                        owner.optional.add(key)

    def elements(self, owners: Values, site: Site) -> Items:
        """What a loop over one of `owners` goes through."""
        lists = [self._elements(owner, site) for owner in owners if not is_none(owner)]
        if len(lists) == 1:
            return Items(list(lists[0].entries), lists[0].is_exact, self.branch)
        (merged := Items([], False, self.branch)).extend([entry for each in lists for entry in each.entries])
        return merged

    def _elements(self, owner: Value, site: Site) -> Items:
        match owner:
            case Items():
                return owner
            case Table():
                return self.rows(owner, site, lambda key, _: key)
            case Made() | Read():
                return some((self.read(owner, Step.EACH, "", site),))
            case Instance():
                found = self.special(owner, "__iter__", Arguments(), site)
                return self.elements(tuple(each for each in found if each is not owner) or ANYTHING, site)
        return some(ANYTHING if owner is UNKNOWN else (DATA,))

    def rows(self, table: Table, site: Site, row: Callable[[Values, Values], Values]) -> Items:
        """One entry for each of a dict's, made of its key and its value."""
        self.pin(table, *table.entries)
        rows = [
            Entry(row((Constant(key, entry.key or site, is_key=True),), entry.values))
            for key, entries in table.entries.items()
            for entry in entries
        ]
        is_exact = len(rows) == len(table.entries) and not table.optional and not table.rest
        return Items([*rows, Entry(row((TEXT,), table.rest))] if table.rest else rows, is_exact)


def some(values: Values) -> Items:
    """A list of any number of these."""
    return Items([Entry(values)], is_exact=False)


def pair(*parts: Values) -> Values:
    return (Items([Entry(part) for part in parts]),)


def refined(values: Values, declared: Values) -> Values:
    """An annotation only speaks where nothing better is known."""
    vague = [value for value in values if value is UNKNOWN or value is DATA]
    if UNKNOWN in declared or not (vague or all(map(is_none, values))):
        return values
    return joined([tuple(value for value in values if value not in vague), declared])
