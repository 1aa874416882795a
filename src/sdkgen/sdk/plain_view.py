"""Reads an SDK in the lazy layout as the plain one that it was made from, so that no reader knows both.

The view shows what the SDK declares. It does not vouch for the lines that do the loading: for those,
`lazy.layout.not_as_laid_out` compares the real files with a layout that it makes itself.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property

from sdkgen.distribution.paths import package_folder
from sdkgen.sdk import lazy_forms, shape
from sdkgen.sdk.modules import Block, split_blocks
from sdkgen.sdk.slim_record import SLIM_RECORD, SlimRecord, read_slim_record
from sdkgen.sdk.type_files import TYPE_MODULES, TypeBlock
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree import Tree

_LARGEST_LEFT_OUT_MODULE = 4096  # bytes, with a licence in its header


def lazy_folder(tree: Tree) -> str | None:
    """The package's folder, if it has the lazy layout."""
    if not any(path.endswith(lazy_forms.SUPPORT_FILE) for path in tree):
        return None
    folder = package_folder(tree)
    return folder if folder is not None and folder + lazy_forms.SUPPORT_FILE in tree else None


def plain_view(tree: Tree) -> Tree:
    """`tree` itself, unless it has the lazy layout."""
    folder = lazy_folder(tree)
    return tree if folder is None else PlainView(tree, folder)


class PlainView(Tree):
    def __init__(self, lazy: Tree, folder: str) -> None:
        self.lazy, self.folder, self.alias = lazy, folder, lazy.alias
        self.kind, self.origin, self.skipped, self.oddities = (
            lazy.kind,
            lazy.origin,
            lazy.skipped,
            lazy.oddities,
        )

    def __getitem__(self, path: str) -> bytes:
        if path not in self:
            raise KeyError(path)
        if path in self._tables:
            return self._joined(path)
        source = self.lazy[path]
        if not self._is_module(path):
            return source
        unix = with_unix_lines(source)
        is_index = path.rpartition("/")[2] == shape.INIT_FILE
        plain = lazy_forms.plain_index(unix) if is_index else lazy_forms.plain_module(unix)
        return source if plain is unix else plain

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def size_hint(self, path: str) -> int:
        return sum(map(self.lazy.size_hint, self.parts_of(path) or [path]))

    def parts_of(self, path: str) -> list[str]:
        """The files that the classes of a file of types moved to."""
        parts = dict.fromkeys(_beside(path, part) for part, _ in self._tables.get(path, ()))
        return [part for part in parts if part in self.lazy and whole_of(part) == path]

    def real_place(self, path: str, line: int) -> tuple[str, int]:
        """The file and line that a line of the view is at."""
        if path not in self._tables:
            added = self.lazy[path].count(b"\n") - self[path].count(b"\n")
            return path, max(line + added, 1) if line > 1 else 1
        first = self[path].count(b"\n") + 1
        for part, part_line, block in reversed(self._moved(path)):
            first -= block.source.count(b"\n")
            if line >= first:
                return part, part_line + line - first
        return path, 1

    @cached_property
    def slim_record(self) -> SlimRecord | None:
        return read_slim_record(self.lazy.get(self.folder + SLIM_RECORD, b""))

    @property
    def is_partial(self) -> bool:
        """Whether `slim` left something out."""
        return bool(self.slim_record and self.slim_record.left_out)

    @cached_property
    def left_out_modules(self) -> list[str]:
        """The paths of the files that stand where `slim` left something out."""
        if not self.is_partial:
            return []
        modules = filter(self._is_module, self.lazy)
        small = (path for path in modules if self.lazy.size_hint(path) <= _LARGEST_LEFT_OUT_MODULE)
        return [path for path in small if lazy_forms.is_left_out_module(self.lazy[path])]

    @cached_property
    def _paths(self) -> list[str]:
        hidden = {self.folder + lazy_forms.SUPPORT_FILE, *self.left_out_modules}
        hidden.update([self.folder + SLIM_RECORD] if self.slim_record else [])
        hidden.update(part for path in self._tables for part in self.parts_of(path))
        return [path for path in self.lazy if path not in hidden]

    @cached_property
    def _tables(self) -> dict[str, lazy_forms.NameTable]:
        wholes = set(filter(self._is_module, map(whole_of, self.lazy)))
        tables = {path: lazy_forms.split_table(with_unix_lines(self.lazy.get(path, b""))) for path in wholes}
        return {path: table for path, table in tables.items() if table}

    def _is_module(self, path: str) -> bool:
        return path.startswith(self.folder) and path.endswith(".py")

    def _joined(self, path: str) -> bytes:
        heads = (
            lazy_forms.part_head(split_blocks(self.lazy[part])[0].source) for part in self.parts_of(path)
        )
        head = next(filter(None, heads), None)
        if not head:
            return self.lazy[path]
        return head._replace(blocks=[block for _, _, block in self._moved(path)]).text()

    def _moved(self, path: str) -> list[tuple[str, int, TypeBlock]]:
        """Each class in the order of the table, with its part and its first line there."""
        found: dict[tuple[str, str], deque[tuple[int, Block]]] = defaultdict(deque)
        for part in self.parts_of(path):
            line = 1
            for block in split_blocks(self.lazy[part]):
                found[part, block.name].append((line, block))
                line += block.source.count(b"\n")
        moved = []
        for stem, names in self._tables[path]:
            part = _beside(path, stem)
            if names and found[part, names[0]]:
                line, block = found[part, names[0]].popleft()
                moved.append((part, line, TypeBlock(block.name, list(names), block.source)))
        return moved


def whole_of(path: str) -> str:
    """The file of types that a part's classes came from; empty for a path that is no part's."""
    name = path.rpartition("/")[2]
    stems = (stem for stem in TYPE_MODULES if _is_part(path) and name.startswith("_" + stem.lstrip("_")))
    return next((_beside(path, stem) for stem in stems), "")


def _beside(path: str, stem: str) -> str:
    return f"{path[: path.rfind('/') + 1]}{stem}.py"


def _is_part(path: str) -> bool:
    return bool(lazy_forms.PART_FILE.fullmatch(path.rpartition("/")[2]))
