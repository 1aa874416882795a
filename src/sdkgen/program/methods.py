"""What the methods of dicts, lists, strings, Outputs and `pulumi.Config` do with values."""

from sdkgen.program.definitions import Instance, Super, UserClass, UserModule
from sdkgen.program.objects import Objects, pair, some
from sdkgen.program.uses import Setting
from sdkgen.program.values import (
    DATA,
    SCALAR,
    TEXT,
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
    joined,
    passing,
    strings_in,
)

CONFIG = "pulumi.Config"
_STRING_METHODS = frozenset(("format", "join", "lower", "upper", "strip", "replace", "removeprefix"))


def call_method(walk: Objects, owner: Value, name: str, arguments: Arguments, site: Site) -> Values | None:
    """None if it is no method that is known here."""
    if isinstance(owner, (ExternalName, Instance, UserClass, Super, UserModule)):
        return None
    if name == "apply":
        return walk.call(arguments.at(0, "func"), passing((owner,)), site)
    match owner:
        case Table():
            return _of_dict(walk, owner, name, arguments, site)
        case Items():
            return _of_list(walk, owner, name, arguments, site)
        case Made() | Read():
            return _of_sdk_value(walk, owner, name, arguments, site)
        case AttributeBag(kind) if kind == CONFIG:
            for namespace, _ in strings_in(owner.attributes.get("name")):
                keys = list(strings_in(arguments.at(0, "key")))
                walk.uses.settings += (Setting(namespace, key, place, name) for key, place in keys)
                if len(keys) < len(arguments.at(0, "key")):
                    walk.uses.settings.append(Setting(namespace, None, site, name))
            return (TEXT,) if name in ("require", "require_secret") else (DATA,)
        case AttributeBag() if name == "merge":
            return joined([(owner,), arguments.each])
        case Constant(None):
            return ()
    if isinstance(owner, Constant) or owner is TEXT or owner is SCALAR:
        walk.hand_on(arguments.each)
        return (TEXT,) if name in _STRING_METHODS else (DATA,)
    return None


def _of_dict(walk: Objects, table: Table, name: str, arguments: Arguments, site: Site) -> Values | None:
    key, surely = arguments.at(0), table.branch == walk.branch
    match name:
        case "get" | "pop" | "setdefault" if key:
            is_there = all(isinstance(each, Constant) and table.surely_has(each.value) for each in key)
            is_absent = not table.rest and all(
                isinstance(each, Constant) and each.value not in table.entries for each in key
            )
            found = () if is_absent else walk.item((table,), key, site)
            default = () if is_there else arguments.at(1) or (Constant(None, site),)
            if name == "pop":
                walk.remove_item((table,), key)
            elif name == "setdefault" and default and arguments.positional and not walk.is_dead:
                entry = Entry(default, arguments.positional[-1].value, arguments.positional[0].value)
                walk.put(table, key, entry, surely and is_absent)
            return joined([found, default])
        case "update":
            for source in () if walk.is_dead else new_dict(walk, arguments, site):
                table.update((source,), surely)
            return (DATA,)
        case "copy":
            return new_dict(walk, passing((table,)), site)
        case "items":
            return (walk.rows(table, site, pair),)
        case "keys":
            return (walk.rows(table, site, lambda key, _: key),)
        case "values":
            return (walk.rows(table, site, lambda _, value: value),)
    return None


def new_dict(walk: Objects, arguments: Arguments, site: Site) -> Values:
    table, sources = Table(site=site, branch=walk.branch), arguments.at(0)
    table.update(tuple(source for source in sources if not isinstance(source, Items)))
    for rows in (source for source in sources if isinstance(source, Items)):
        for row in (value for entry in rows.entries for value in entry.values):
            key, value = (walk.item((row,), (Constant(index, site),), site) for index in (0, 1))
            walk.put(table, key, Entry(value), rows.is_exact)
    table.update((arguments.keywords,))
    return (table,)


def _of_list(walk: Objects, items: Items, name: str, arguments: Arguments, site: Site) -> Values | None:
    if name == "copy":
        return (walk.elements((items,), site),)
    if name in ("append", "add", "extend", "update", "insert") and not walk.is_dead:
        is_bulk = name in ("extend", "update")
        added = walk.elements(arguments.at(0), site) if is_bulk else Items(arguments.positional[-1:])
        items.extend(added.entries, added.is_exact and items.branch == walk.branch and name != "insert")
    elif name not in ("index", "count"):
        items.is_exact = False
    return items.each if name == "pop" else (DATA,)


def _of_sdk_value(
    walk: Objects, owner: Made | Read, name: str, arguments: Arguments, site: Site
) -> Values | None:
    if name == "get" and arguments.positional:
        return joined([walk.item((owner,), arguments.at(0), site, Step.GET), arguments.at(1)])
    if name in ("items", "values") and not arguments.each:
        value = (walk.read(owner, Step.ANY_ITEM, "", site),)
        return (some(pair((TEXT,), value) if name == "items" else value),)
    return (owner,) if name == "future" else None
