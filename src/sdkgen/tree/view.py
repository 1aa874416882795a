"""A tree under other paths."""

from collections.abc import Callable, Iterator

from sdkgen.tree.base import Tree


class TreeView(Tree):
    """The files of `tree` at the paths that `place` gives them. None leaves a file out."""

    def __init__(self, tree: Tree, place: Callable[[str], str | None]) -> None:
        self._tree = tree
        self._paths = {placed: path for path in tree if (placed := place(path)) is not None}
        self.kind, self.origin, self.alias, self.skipped = tree.kind, tree.origin, tree.alias, tree.skipped
        self.oddities = [
            oddity if oddity.kind == "escapes" else oddity._replace(path=place(oddity.path) or oddity.path)
            for oddity in tree.oddities
        ]

    def __getitem__(self, path: str) -> bytes:
        return self._tree[self._paths[path]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def size_hint(self, path: str) -> int:
        return self._tree.size_hint(self._paths[path])

    def opening(self, path: str, size: int) -> bytes:
        return self._tree.opening(self._paths[path], size)

    def is_executable(self, path: str) -> bool:
        return self._tree.is_executable(self._paths[path])

    def packed(self, path: str) -> object:
        return self._tree.packed(self._paths[path])
