"""Every change between two versions: each symbol's, less those that another finding already implies."""

from collections.abc import Iterable, Iterator

from sdkgen.api.changes import ADDED, DeclarationChange, MemberChange, SymbolChange
from sdkgen.api.declarations import TYPES, Declaration, Kind
from sdkgen.api.pairing import Comparison, Pair
from sdkgen.api.results import Effect
from sdkgen.api.rules import judged
from sdkgen.api.rules.declarations import lying_ahead
from sdkgen.api.surface import Surface
from sdkgen.api.types import classes_in
from sdkgen.sdk.shape import CONFIG, OUTPUTS
from sdkgen.support.graph import reachable

Listed = tuple[SymbolChange, str]  # a change, with the name that it is listed under


def all_changes(comparison: Comparison) -> list[Listed]:
    old, new = comparison.old, comparison.new
    pairs = {found.name: comparison.pair_of(found) for found in old.all() if found.kind not in TYPES}
    users = _users(comparison, _without_copies(comparison, filter(None, pairs.values())))
    listed: list[Listed] = []
    for pair, groups in users.items():
        group = next(iter(groups)) if len(groups) == 1 else shared_group(new[pair.new])
        # What a successor that was already there has beyond the old one is no news.
        changes = comparison.compare(pair).changes
        listed += [
            (each, group) for each in changes if not each.under_old_name or each.effect is not Effect.NONE
        ]

    removed = _removed(comparison, {pair.old for pair in users}, listed)
    losses = judged(comparison.loss(found, pairs.get(found.name)) for found in removed)
    fresh = [found for found in new.all() if old.lacks(found)]
    added = _unexplained(fresh, {pair.new for pair in users}, new)
    additions = judged(DeclarationChange(old=found, new=found, field=ADDED) for found in added)
    return [
        *listed,
        *_ahead_of_the_deprecated(comparison, listed),
        *((change, change.old.group) for change in losses),
        *((change, change.new.folder) for change in additions),
    ]


def _without_copies(comparison: Comparison, pairs: Iterable[Pair]) -> list[Pair]:
    """Some SDKs have a copy of a resource for each version of its API, with one successor for all.

    Only the copy nearest to the root is compared with it.
    """
    nearest: dict[tuple[str, str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (pair.old != pair.new, pair.old.count("."))):
        nearest.setdefault((comparison.old[pair.old].short_name, pair.new), pair)
    return list(nearest.values())


def _users(comparison: Comparison, roots: list[Pair]) -> dict[Pair, set[str]]:
    """Every pair, with the resources and functions that lead to it. Two show that it is shared."""
    old = comparison.old
    users: dict[Pair, set[str]] = {}
    pending = [(pair, _group_of(comparison, pair)) for pair in roots]
    for pair, user in pending:
        known = users.setdefault(pair, set())
        if len(known) < 2 and user not in known:
            known.add(user)
            pending += [(child, user) for child in comparison.compare(pair).types]
    # Anybody may use an enum, and hand-written code may use a type that no declaration names.
    paired = {pair.old for pair in users}
    rest = [found for found in old.all() if found.kind in TYPES and found.name not in paired]
    in_use = old.types_below(found for found in old.all() if found.kind not in TYPES) if rest else set()
    free = [found for found in rest if found.name not in in_use and not _is_config_type(found)]
    free += [found for found in old.all() if found.kind is Kind.ENUM]
    below = reachable(
        filter(None, map(comparison.pair_of, free)), lambda pair: comparison.compare(pair).types
    )
    for pair in sorted(below):
        users.setdefault(pair, set())
    return users


def _ahead_of_the_deprecated(comparison: Comparison, listed: list[Listed]) -> Iterator[Listed]:
    """What will break when a program moves from a newly deprecated resource or function to its successor."""
    for notice, group in listed:
        if isinstance(notice, DeclarationChange) and notice.field == "deprecation" and notice.successor:
            root = Pair(notice.old.name, notice.successor, notice.certain)
            # A type that both use has its own findings.
            below = reachable(
                [root], lambda pair: [t for t in comparison.compare(pair).types if t.old != t.new]
            )
            for pair in sorted(below):
                yield from (
                    (change, group) for change in lying_ahead(comparison.compare(pair).changes, notice)
                )


def _removed(comparison: Comparison, paired: set[str], listed: list[Listed]) -> list[Declaration]:
    old, new = comparison.old, comparison.new
    gone = {found.name: found for found in old.all() if found.name not in paired and new.lacks(found)}
    removed = {found.name for found in _unexplained(list(gone.values()), paired, old)}
    # A type is listed after all if nothing else says that a program which names it will fail,
    for change, _ in listed:
        if (
            isinstance(change, MemberChange)
            and change.field == "type"
            and change.effect is not Effect.CRASHES
        ):
            removed.update(classes_in(change.old.type))
    # or if the new version still names it, as when a build lost a file.
    if gone.keys() - removed:
        removed.update(name for found in new.all() for name in found.references)
    return [found for name, found in gone.items() if name in removed]


def _group_of(comparison: Comparison, root: Pair) -> str:
    """The new name, unless that was there before or is not exported."""
    new = comparison.new[root.new]
    is_hidden = new.group.rpartition(".")[0] == comparison.new.absolute(new.module)
    return (new if comparison.old.lacks(new) and not is_hidden else comparison.old[root.old]).group


def shared_group(found: Declaration) -> str:
    """What a type is listed under if several use it."""
    return found.name if found.kind is Kind.ENUM else found.folder.removesuffix(f".{OUTPUTS}")


def _is_config_type(declaration: Declaration) -> bool:
    """No program gets one of these: the `config` module gives an object as a string."""
    return declaration.module == f"{CONFIG}.{OUTPUTS}"


def _unexplained(missing: list[Declaration], paired: set[str], side: Surface) -> list[Declaration]:
    """Of the declarations that one side lacks, those that did not just come or go with their user."""
    missing = [found for found in missing if found.name not in paired]
    names = {found.name for found in missing}
    roots = [found for found in side.all() if found.kind not in TYPES]
    if not any(found.kind in TYPES for found in missing):
        roots = []
    of_survivors = side.types_below(found for found in roots if found.name not in names)
    of_missing = side.types_below(found for found in roots if found.name in names)

    def is_explained(found: Declaration) -> bool:
        if found.kind is Kind.ENUM:
            return found.name in of_missing and found.name not in of_survivors
        if found.kind is Kind.METHOD:
            return found.group in names
        is_used = found.name in of_missing or found.name in of_survivors
        return found.kind in TYPES and (is_used or _is_config_type(found))

    return [found for found in missing if not is_explained(found)]
