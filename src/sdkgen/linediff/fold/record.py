"""Folds the lines of a wheel's RECORD that follow from the changes of its files."""

from collections import Counter
from collections.abc import Iterator, Mapping

from sdkgen.distribution.contents import is_installers_line, read_record, record_mismatch, record_paths
from sdkgen.distribution.paths import distribution_of
from sdkgen.linediff.files import describe_file, hunk_range
from sdkgen.linediff.pairing import FilePair
from sdkgen.linediff.results import FileDiff
from sdkgen.tree import Tree


def paired_records(old: Tree, new: Tree) -> list[FilePair]:
    """By distribution, since two versions of a RECORD need have no line in common."""
    olds, news = ({distribution_of(path): path for path in record_paths(tree)} for tree in (old, new))
    return [FilePair(olds[name], path) for name, path in news.items() if name in olds]


def unexplained_lines(old: Tree, new: Tree, pair: FilePair, digests: Mapping[str, bytes]) -> FileDiff | None:
    """`digests` has the SHA-256 of files of NEW that are known to be added or to differ.

    Uninstalling deletes whatever RECORD lists, so each line must answer to a file. Their order says nothing.
    """
    before, after = old[str(pair.old_path)], new[pair.path]
    olds, news = before.splitlines(), after.splitlines()
    listed = Counter(map(_path_in, news))

    def has_changed(path: str) -> bool:
        return path in digests or path not in old or not old.same_file(path, new, path)

    def explains_removal(line: bytes) -> bool:
        path = _path_in(line)
        if path not in old:
            return is_installers_line(path, old)
        return path not in new or (path in listed and has_changed(path))

    def explains_addition(line: bytes) -> bool:
        path = _path_in(line)
        if path not in new:
            return is_installers_line(path, new)
        is_true = not record_mismatch(path, read_record(line), new, digests.get(path))
        has_size = line.endswith((b",", b",%d" % new.size_hint(path)))
        return listed[path] == 1 and has_changed(path) and is_true and has_size

    removed = [(index, line) for index, line in _only_in(olds, news) if not explains_removal(line)]
    added = [(index, line) for index, line in _only_in(news, olds) if not explains_addition(line)]
    if not removed and not added:
        return None
    hunks = [b"@@ -%b +0,0 @@\n-%b\n" % (hunk_range(index, 1), line) for index, line in removed]
    hunks += [b"@@ -0,0 +%b @@\n+%b\n" % (hunk_range(index, 1), line) for index, line in added]
    file = describe_file(pair.path, before, after, pair.old_path)
    body = b"" if file.binary else b"".join(hunks)
    return file._replace(added=len(added), removed=len(removed), unified=body)


def _path_in(line: bytes) -> str:
    """Empty unless the line names just one."""
    paths = list(read_record(line))
    return paths[0] if len(paths) == 1 else ""


def _only_in(lines: list[bytes], others: list[bytes]) -> Iterator[tuple[int, bytes]]:
    unmatched = Counter(others)
    for index, line in enumerate(lines):
        unmatched[line] -= 1
        if line and unmatched[line] < 0:
            yield index, line
