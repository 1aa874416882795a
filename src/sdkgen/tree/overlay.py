"""A tree with some of its files replaced, added or taken out."""

from collections.abc import Collection, Iterator, Mapping

from sdkgen.tree.base import Tree


class OverlaidTree(Tree):
    def __init__(self, tree: Tree, files: Mapping[str, bytes], without: Collection[str] = ()) -> None:
        self._tree, self._files = tree, files
        self.alias = tree.alias
        self._paths = dict.fromkeys(sorted({*tree}.difference(without).union(files)))
        self.kind, self.origin, self.skipped, self.oddities = (
            tree.kind,
            tree.origin,
            tree.skipped,
            tree.oddities,
        )

    def __getitem__(self, path: str) -> bytes:
        if path not in self._paths:
            raise KeyError(path)
        return self._files[path] if path in self._files else self._tree[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def size_hint(self, path: str) -> int:
        return len(self._files[path]) if path in self._files else self._tree.size_hint(path)

    def opening(self, path: str, size: int) -> bytes:
        return self._files[path] if path in self._files else self._tree.opening(path, size)

    def packed(self, path: str) -> object:
        return None if path in self._files else self._tree.packed(path)
