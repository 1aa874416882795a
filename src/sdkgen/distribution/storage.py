"""Ways of storing files in which an installer may see something else than a reader of the tree does."""

from collections.abc import Iterator

from sdkgen.distribution.metadata import has_malformed_headers
from sdkgen.distribution.paths import metadata_paths
from sdkgen.distribution.zip_layout import ambiguities
from sdkgen.tree import Tree
from sdkgen.tree.zip import ZipTree


def storage_faults(tree: Tree) -> Iterator[tuple[str, str]]:
    """A path and a reason."""
    yield from ((oddity.path, oddity.description) for oddity in tree.oddities)
    if isinstance(tree, ZipTree):
        yield from ambiguities(tree.origin)
    for path in metadata_paths(tree):
        if has_malformed_headers(tree[path]):
            yield path, "has headers that installers read differently"
