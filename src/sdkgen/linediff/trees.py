"""Compares two trees, file by file, on every core."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from sdkgen.linediff.files import compare_file
from sdkgen.linediff.pairing import FilePair, pair_files
from sdkgen.linediff.results import FileDiff, Folded, unusual_bytes
from sdkgen.support.parallel import parallel_map
from sdkgen.tree import Tree

if TYPE_CHECKING:
    from sdkgen.linediff.fold import Folding

_WORTH_WORKERS_BYTES = 12_000_000
_FOLDING_COST = 2


class Wanted(NamedTuple):
    plain: bool = True
    folding: "Folding | None" = None
    hunks: bool = True  # or only counts
    binary_patches: bool = False


class TreeDiff(NamedTuple):
    plain: list[FileDiff]
    left: list[FileDiff]  # after folding
    folded: list[Folded]
    digests: dict[str, bytes]  # the SHA-256 of each file of NEW that is added or differs


class _Job(NamedTuple):
    old: Tree
    new: Tree
    old_links: frozenset[str]
    new_links: frozenset[str]
    wanted: Wanted
    records: list[FilePair]  # folded last, when it is known which files changed


class _Outcome(NamedTuple):
    plain: FileDiff | None = None
    left: FileDiff | None = None
    folded: dict[str, int] = {}
    digest: bytes = b""


def compare_trees(
    old: Tree,
    new: Tree,
    wanted: Wanted,
    selected: Callable[[str], bool] | None = None,
    jobs: int | None = None,
) -> TreeDiff:
    records = []
    if wanted.folding:
        from sdkgen.linediff.fold.record import paired_records

        records = [pair for pair in paired_records(old, new) if not selected or selected(pair.path)]
    job = _Job(old, new, _links(old), _links(new), wanted, records)
    pairs = list(_pairs_to_compare(job, selected))
    sizes = {pair: _size(old, pair.old_path) + _size(new, pair.new_path) for pair in pairs}
    tasks = sorted(pairs, key=sizes.__getitem__, reverse=True)
    if jobs is None and sum(sizes.values()) * (_FOLDING_COST if wanted.folding else 1) < _WORTH_WORKERS_BYTES:
        jobs = 1
    if wanted.plain and tasks:
        import_module("sdkgen.linediff.engine")  # once, and not in every forked worker
    by_pair = dict(
        zip(tasks, parallel_map(_compare_pair, job, tasks, jobs=jobs, label="Comparing"), strict=True)
    )
    digests = {pair.path: outcome.digest for pair, outcome in by_pair.items() if outcome.digest}
    outcomes = [_with_record_judged(job, pair, by_pair[pair], digests) for pair in pairs]
    return TreeDiff(
        plain=[outcome.plain for outcome in outcomes if outcome.plain],
        left=[outcome.left for outcome in outcomes if outcome.left],
        folded=wanted.folding.totals(outcome.folded for outcome in outcomes) if wanted.folding else [],
        digests=digests,
    )


def _with_record_judged(job: _Job, pair: FilePair, outcome: _Outcome, digests: dict[str, bytes]) -> _Outcome:
    """A worker folds all of a RECORD. This takes back the lines that no file answers for."""
    record = next((record for record in job.records if record.new_path == pair.new_path), None)
    if record is None:
        return outcome
    from sdkgen.linediff.fold.record import unexplained_lines

    if not (left := unexplained_lines(job.old, job.new, record, digests)):
        return outcome
    shown = max(left.added, left.removed)
    folded = {rule: lines - shown for rule, lines in outcome.folded.items() if lines > shown}
    return outcome._replace(left=_as_wanted(left, job.wanted), folded=folded)


def _as_wanted(file: FileDiff, wanted: Wanted, link: bool = False) -> FileDiff:
    hunks = file.unified if wanted.hunks else b""
    return file._replace(link=link, unified=hunks, unusual=unusual_bytes(hunks))


def _links(tree: Tree) -> frozenset[str]:
    return frozenset(oddity.path for oddity in tree.oddities if oddity.kind == "link")


def _size(tree: Tree, path: str | None) -> int:
    return 0 if path is None else tree.size_hint(path)


def _pairs_to_compare(job: _Job, selected: Callable[[str], bool] | None) -> Iterator[FilePair]:
    if job.wanted.plain or job.wanted.folding:
        pairs = pair_files(job.old, job.new, selected)
    else:  # digests alone take no search for renamed files
        pairs = [FilePair(path if path in job.old else None, path) for path in filter(selected, job.new)]
    for pair in pairs:
        if all(pair) and (pair.old_path in job.old_links) != (pair.new_path in job.new_links):
            yield from (
                FilePair(pair.old_path, None),
                FilePair(None, pair.new_path),
            )  # as git shows a change of type
        elif not _is_plainly_equal(job, pair):
            yield pair


def _is_plainly_equal(job: _Job, pair: FilePair) -> bool:
    path = pair.path
    if pair.old_path != pair.new_path or job.old.size_hint(path) != job.new.size_hint(path):
        return False
    packed = job.old.packed(path)
    return packed is not None and packed == job.new.packed(path)


def _compare_pair(job: _Job, pair: FilePair) -> _Outcome:
    old = None if pair.old_path is None else job.old[pair.old_path]
    new = None if pair.new_path is None else job.new[pair.new_path]
    if old == new and pair.old_path == pair.new_path:
        return _Outcome()
    link = pair.old_path in job.old_links or pair.new_path in job.new_links
    plain = compare_file(pair.path, old, new, pair.old_path) if job.wanted.plain else None
    if plain and job.wanted.binary_patches and plain.binary:
        from sdkgen.linediff.engine import binary_patch

        plain = plain._replace(binary_patch=binary_patch(old, new))
    if plain and plain.status in ("added", "removed"):
        holder = job.old if new is None else job.new
        plain = plain._replace(executable=holder.is_executable(pair.path))
    left: FileDiff | None = None
    folded: dict[str, int] = {}
    if job.wanted.folding and link:
        left = plain or compare_file(pair.path, old, new, pair.old_path)
    elif job.wanted.folding and any(pair.path in record for record in job.records):
        folded = job.wanted.folding.fold_whole_record(old, new)
    elif job.wanted.folding:
        left, folded = job.wanted.folding.fold(pair.path, old, new, pair.old_path)
    plain, left = (file and _as_wanted(file, job.wanted, link) for file in (plain, left))
    return _Outcome(plain, left, folded, b"" if new is None else sha256(new).digest())
