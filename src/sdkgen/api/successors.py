"""Finds the resource or function that takes the place of one that is gone or deprecated."""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property

from sdkgen.api.declarations import Declaration, Kind
from sdkgen.api.renames import Successor, advised_names, are_alike, letters, singled_out
from sdkgen.api.surface import Surface

_FEWEST_TELLING_MEMBERS = 4
_MOST_NAMESAKES = 20  # beyond that, the name says nothing
_SEPARATORS = re.compile(r"[.:/]")


class Successors:
    """Several old declarations may have one successor, and it need not be new."""

    def __init__(self, old: Surface, new: Surface) -> None:
        self._old, self._new = old, new
        self._found: dict[str, Successor | None] = {}

    def of_gone(self, old: Declaration) -> Successor | None:
        """By the strongest clue that there is."""
        if old.name not in self._found:
            self._found[old.name] = next(filter(None, self._clues(old)), None) if old.token else None
        return self._found[old.name]

    def of_deprecated(self, new: Declaration) -> Successor | None:
        if new.handwritten:
            return None
        return self._advised(new) or self._heir(new)

    def _clues(self, old: Declaration) -> Iterator[Successor | None]:
        in_its_file = [found for found in self._new.in_module(old.module) if found.kind is old.kind]
        yield _only([found for found in in_its_file if found.token == old.token])
        yield _only(self._fresh_with(old.kind, "token", old.token))
        yield self._heir(old)
        yield self._advised(old)
        respelled = [found for found in in_its_file if letters(found.name) == letters(old.name)]
        yield _only(respelled or self._fresh_with(old.kind, "letters", letters(old.name)))
        # The rest are guesses.
        yield self._namesake_above(old)
        yield self._fresh_namesake(old)
        related = {
            found.name: found for alias in old.aliases for found in self._fresh_with(old.kind, "alias", alias)
        }
        yield _only(list(related.values()), certain=False)
        yield self._with_same_members.get(old.name)

    def _heir(self, old: Declaration) -> Successor | None:
        """The resource that takes over its state. Of several, the one that has its name."""
        heirs = self._new.with_alias(old.token) if old.kind is Kind.RESOURCE else []
        heirs = [found for found in heirs if found.name != old.name]
        if len(heirs) > 1:
            heirs = [found for found in heirs if found.short_name == old.short_name] or heirs
            heirs = [found for found in heirs if not found.deprecation] or heirs
            heirs.sort(key=lambda found: (found.name.count("."), found.name))
        return Successor(heirs[0].name, len(heirs) == 1) if heirs else None

    def _advised(self, old: Declaration) -> Successor | None:
        """As in `s3.Bucket`, `aws.s3/bucket.Bucket`, `aws:s3/bucket:Bucket`, `aws_s3_bucket` or `Bucket`."""
        named: dict[str, None] = {}
        for spelling in advised_names(old.deprecation):
            found = (self._new.spelled_like(folder, name) for folder, name in self._readings(spelling, old))
            fitting = (each for each in found if each and each.kind is old.kind and each.name != old.name)
            if first := next(fitting, None):
                named[first.name] = None
        return Successor(next(iter(named)), len(named) == 1) if named else None

    def _readings(self, spelling: str, old: Declaration) -> Iterator[tuple[str, str]]:
        """The packages and names that a spelling may stand for, likeliest first."""
        *path, name = _SEPARATORS.split(spelling)
        if not path:
            yield old.folder, name
            path, name = name.split("_")[:2], name.partition("_")[2]
            prefix = "get" if old.kind is Kind.FUNCTION else ""
            yield self._new.package, prefix + name
            yield f"{self._new.package}.{path[-1]}", prefix + name.partition("_")[2]
            return
        for modules in (path, path[1:]):  # the first part may be the provider's name
            for length in range(len(modules), 0, -1):
                yield ".".join([self._new.package, *modules[:length]]).lower(), name
        yield self._new.package, name

    def _namesake_above(self, old: Declaration) -> Successor | None:
        """A module for one version of an API lies in the module for the default version."""
        found = self._new.get(f"{old.folder.rpartition('.')[0]}.{old.short_name}")
        return (
            Successor(found.name, certain=False) if found and found.token and are_alike(old, found) else None
        )

    def _fresh_namesake(self, old: Declaration) -> Successor | None:
        namesakes = self._fresh_with(old.kind, "name", old.short_name)
        alike = [found for found in namesakes[:_MOST_NAMESAKES] if are_alike(old, found)]
        same = [found for found in alike if found.packed_names == old.packed_names]
        return _only(same or alike, certain=False) if len(namesakes) <= _MOST_NAMESAKES else None

    @cached_property
    def _with_same_members(self) -> dict[str, Successor]:
        def keys(found: Declaration) -> list[Hashable]:
            is_telling = found.packed_names.count("\n") + 1 >= _FEWEST_TELLING_MEMBERS
            return [(found.kind, found.packed_names)] if is_telling else []

        gone = self._old.missing_from(self._new) if self._fresh else []
        pairs = singled_out(gone, self._fresh, keys)
        return {old.name: Successor(new.name, certain=False) for old, new in pairs}

    def _fresh_with(self, kind: Kind, clue: str, value: str) -> list[Declaration]:
        return self._fresh_by_clue.get((kind, clue, value), [])

    @cached_property
    def _fresh(self) -> list[Declaration]:
        return self._new.missing_from(self._old)

    @cached_property
    def _fresh_by_clue(self) -> dict[tuple[Kind, str, str], list[Declaration]]:
        index: dict[tuple[Kind, str, str], list[Declaration]] = {}
        for found in self._fresh:
            clues = [("token", found.token), ("letters", letters(found.name)), ("name", found.short_name)]
            for clue in (*clues, *(("alias", token) for token in {found.token, *found.aliases})):
                index.setdefault((found.kind, *clue), []).append(found)
        return index


def _only(candidates: list[Declaration], certain: bool = True) -> Successor | None:
    return Successor(candidates[0].name, certain) if len(candidates) == 1 else None
