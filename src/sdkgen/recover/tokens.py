"""Tokens: checks those that an SDK records, and makes up the others so that they lead to the same files."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Protocol

from sdkgen.codegen.names.upstream import snake, token_name
from sdkgen.codegen.plan.modules import is_root
from sdkgen.dialects import Dialect
from sdkgen.recover.inventory import Inventory, loosely
from sdkgen.schema.tokens import PROVIDER_PREFIX, schema_module

PLAIN_FORMAT = "(.*)"
BRIDGED_FORMAT = "(.*)(?:/[^/]*)"
_WITHOUT_INDEX_FORMAT = "(?:index)?(.*)"  # for generators that put every `index...` module in the root
# Upstream prints tokens unescaped, so nothing else may be copied into one.
TOKEN = re.compile(r"[A-Za-z][\w-]*:(?:[A-Za-z_][\w./-]*)?:[^\W\d][\w./-]*")

LOWER_CASE = 1  # the rank of a type's token whose name starts in lower case

_RANKS_PER_LEVEL = 2  # a name with its capital, and without
_ORDERING_PASSES = 8


class Unrecorded(Protocol):
    """A type whose token Python does not hold."""

    name: str
    token: str
    rank: int  # which of the tokens that give its name, in the order that they sort


@cache
def python_folder(module: str) -> str:
    """Where a schema's module goes, unless it is overridden."""
    return "" if module == "index" else "/".join(snake(part) for part in module.lower().split("/") if part)


def lower_first(name: str) -> str:
    return name[:1].lower() + name[1:]


def module_format_of(recorded: Iterable[tuple[str, str]], dialect: Dialect) -> str:
    """A format under which overrides can lead the tokens to their folders, and the fewest are needed.

    Python does not record the schema's own format, and any that does this gives the same files.
    """
    middles = Counter((folder, token.split(":")[1]) for folder, token in recorded)

    def cost(pattern: str) -> tuple[int, int]:
        folders: dict[str, str] = {}
        stranded = overridden = 0
        for (folder, middle), count in middles.most_common():
            module = schema_module(f":{middle}:", pattern)
            stranded += count * (
                folders.setdefault(module, "" if is_root(module, dialect) else folder) != folder
            )
            overridden += count * (python_folder(module) != folder)
        return stranded, overridden

    return min((PLAIN_FORMAT, BRIDGED_FORMAT, _WITHOUT_INDEX_FORMAT), key=cost)


class Tokens:
    def __init__(self, package: str, recorded: Sequence[tuple[str, str]], dialect: Dialect) -> None:
        """`recorded` pairs folders with tokens that are known to lie in them."""
        recorded = [(folder, token) for folder, token in recorded if TOKEN.fullmatch(token)]
        self.package = package
        self.module_format = module_format_of(recorded, dialect)
        self.bridged = self.module_format == BRIDGED_FORMAT
        self.owners: set[str] = set()  # first parts of tokens, other than the package's name
        self._folders: dict[str, str] = {}  # by schema module
        self._modules: dict[str, str] = {}  # by folder
        votes = Counter((schema_module(token, self.module_format), folder) for folder, token in recorded)
        for (module, folder), _ in votes.most_common():
            is_misplaced_root = is_root(module, dialect) and folder
            if not is_misplaced_root and self._folders.setdefault(module, folder) == folder:
                self._modules.setdefault(folder, module or "index")
        self._used: set[str] = set()

    @classmethod
    def of(cls, package: str, inventory: Inventory, dialect: Dialect) -> "Tokens":
        recorded = [
            (path, file.registered_token or file.resource.token) for path, file in inventory.resources()
        ]
        recorded = [pair for pair in recorded if not pair[1].startswith(PROVIDER_PREFIX)]
        recorded += [(path, file.function.token) for path, file in inventory.functions()]
        recorded += [
            (path, enum.token) for path, folder in inventory.folders.items() for enum in folder.enums
        ]
        return cls(package, recorded, dialect)

    @property
    def overrides(self) -> dict[str, str]:
        pairs = ((module, self._folders[module]) for module in sorted(self._used))
        return {module: folder for module, folder in pairs if python_folder(module) != folder}

    def accept(self, token: str, folder: str, name: str) -> bool:
        """Takes `token` into use, if it can be that of the class or function `name` in `folder`."""
        if not TOKEN.fullmatch(token) or loosely(token_name(token)) != loosely(name):
            return False
        module = schema_module(token, self.module_format)
        if self._folders.get(module, python_folder(module)) != folder:
            return False
        self._use(module, folder)
        if (owner := token.partition(":")[0]) != self.package:
            self.owners.add(owner)
        return True

    def make_up(self, folder: str, name: str, rank: int = 0) -> str:
        """A higher rank sorts later: by a lower-case name, then by the level's number in the middle part."""
        level, lowered = divmod(rank, _RANKS_PER_LEVEL)
        name = lower_first(name) if lowered else name
        module = self._modules.get(folder) or folder or "index"
        if self.bridged:
            middle = f"{module}/zz{level:05}" if level else f"{module}/{name}"
        else:
            module = middle = f"{module}_{level:05}" if level else module
        return f"{self.package}:{middle}:{name}"

    def use(self, token: str, folder: str) -> str:
        """Takes a made-up token into use."""
        self._use(schema_module(token, self.module_format), folder)
        return token

    def _use(self, module: str, folder: str) -> None:
        self._folders.setdefault(module, folder)
        self._used.add(module)

    def put_in_order(
        self, folder: str, sequences: Sequence[Sequence[tuple[Unrecorded, str]]], taken: set[str]
    ) -> None:
        """Gives tokens outside `taken` that, with the suffix beside each type, sort as each sequence does."""
        types = list({id(type_): type_ for sequence in sequences for type_, _ in sequence}.values())

        def move(type_: Unrecorded, rank: int) -> None:
            type_.rank, type_.token = rank, self.make_up(folder, type_.name, rank)

        def settle() -> bool:
            moved = False
            for sequence in sequences:
                for (first, first_suffix), (second, suffix) in pairwise(sequence):
                    if first is not second and first.token + first_suffix >= second.token + suffix:
                        moved = True
                        for rank in _ranks_after(first.rank, second.rank):
                            move(second, rank)
                            if first.token + first_suffix < second.token + suffix:
                                break
            seen = set(taken)
            for type_ in types:
                while type_.token in seen:
                    move(type_, type_.rank + 1)
                    moved = True
                seen.add(type_.token)
            return moved

        for type_ in types:
            move(type_, type_.rank)
        if settle():  # the likeliest spellings do not fit, so start again from the lowest
            for type_ in types:
                move(type_, 0)
            for _ in range(_ORDERING_PASSES):
                if not settle():
                    break
        for type_ in types:
            self.use(type_.token, folder)


def _ranks_after(earlier: int, current: int) -> range:
    """The ranks to try for a token that must sort after another: from that one's level through the next."""
    lowest = max(current + 1, earlier - earlier % _RANKS_PER_LEVEL)
    return range(lowest, max(lowest, earlier + _RANKS_PER_LEVEL + LOWER_CASE) + 1)
