"""Every change between two versions: each symbol's, less the types that only came or went with their user."""

from collections.abc import Iterable, Iterator

from sdkgen.api.changes import ADDED, DeclarationChange, SymbolChange
from sdkgen.api.declarations import TYPES, Declaration, Kind
from sdkgen.api.pairing import Comparison, Pair
from sdkgen.api.rules import judged
from sdkgen.api.surface import Surface
from sdkgen.support.graph import reachable


def all_changes(comparison: Comparison) -> Iterator[tuple[SymbolChange, str]]:
    """Each change, with the name that it is listed under."""
    old, new = comparison.old, comparison.new
    users = _users(comparison)
    for pair, groups in users.items():
        group = next(iter(groups)) if len(groups) == 1 else _shared_group(new[pair[1]])
        yield from ((change, group) for change in comparison.compare(pair).changes)

    gone = [found for found in old.all() if new.lacks(found)]
    removed = _unexplained(gone, {name for name, _ in users}, old)
    # A type that is gone is listed if the new version still names it, as when a build lost a file.
    unlisted = {found.name for found in gone if found.kind in TYPES} - {found.name for found in removed}
    named = {name for found in new.all() if unlisted for name in found.references}
    removed += [old[name] for name in unlisted & named]
    yield from ((change, change.old.group) for change in judged(map(comparison.removal, removed)))

    fresh = [found for found in new.all() if old.lacks(found)]
    added = _unexplained(fresh, {name for _, name in users}, new)
    for change in judged(DeclarationChange(old=found, new=found, field=ADDED) for found in added):
        yield change, change.new.name.rpartition(".")[0]


def _users(comparison: Comparison) -> dict[Pair, set[str]]:
    """Every pair, with the resources and functions that lead to it. Two show that it is shared."""
    old = comparison.old
    roots = [found for found in old.all() if found.kind not in TYPES]
    users: dict[Pair, set[str]] = {}
    pending = [(pair, comparison.new[pair[1]].group) for pair in map(comparison.pair_of, roots) if pair]
    for pair, user in pending:
        known = users.setdefault(pair, set())
        if len(known) < 2 and user not in known:
            known.add(user)
            pending += [(child, user) for child in comparison.compare(pair).types]
    # Anybody may use an enum, and hand-written code may use a type that no declaration names.
    in_use = _reachable(old, roots)
    free = (
        comparison.pair_of(found)
        for found in old.all()
        if found.kind is Kind.ENUM
        or (found.kind in TYPES and found.name not in in_use and not _is_config_type(found))
    )
    for pair in sorted(reachable(filter(None, free), lambda pair: comparison.compare(pair).types)):
        users.setdefault(pair, set())
    return users


def _shared_group(found: Declaration) -> str:
    return found.name if found.kind is Kind.ENUM else found.name.rpartition(".")[0].removesuffix(".outputs")


def _is_config_type(declaration: Declaration) -> bool:
    """No program gets one of these: the `config` module gives an object as a string."""
    return declaration.name.split(".")[1:3] == ["config", "outputs"]


def _reachable(side: Surface, roots: Iterable[Declaration]) -> set[str]:
    def types_of(found: Declaration) -> list[str]:
        names = found.references + found.lookup_references
        return [name for name in names if name in side and side[name].kind in TYPES]

    direct = (name for root in roots for name in types_of(root))
    return reachable(direct, lambda name: types_of(side[name]))


def _unexplained(missing: list[Declaration], paired: set[str], side: Surface) -> list[Declaration]:
    """Of the declarations that one side lacks, those that did not just come or go with their user."""
    missing = [found for found in missing if found.name not in paired]
    if not missing:
        return []
    names = {found.name for found in missing}
    roots = [found for found in side.all() if found.kind not in TYPES]
    of_survivors = _reachable(side, (found for found in roots if found.name not in names))
    of_missing = _reachable(side, (found for found in roots if found.name in names))

    def is_explained(found: Declaration) -> bool:
        if found.kind is Kind.ENUM:
            return found.name in of_missing and found.name not in of_survivors
        if found.kind is Kind.METHOD:
            return found.group in names
        return found.name in of_missing or found.name in of_survivors or _is_config_type(found)

    return [found for found in missing if not is_explained(found)]
