"""Applies the rules to one pair of files."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sdkgen.distribution.paths import moved_with_version
from sdkgen.linediff import engine
from sdkgen.linediff.engine import Ranges
from sdkgen.linediff.files import compare_file, count_lines, describe_file, has_too_many_lines
from sdkgen.linediff.fold import rules, stamps, structure
from sdkgen.linediff.fold.annotations import fold_annotations
from sdkgen.linediff.fold.hunks import print_hunks
from sdkgen.linediff.fold.prose import Normaliser, ProseJudge
from sdkgen.linediff.fold.rules import RULES, FoldRule
from sdkgen.linediff.fold.sides import FoldedText, HalfEdits, has_marks
from sdkgen.linediff.results import FileDiff, Folded
from sdkgen.sdk.shape import INPUTS_FILE, OUTPUTS_FILE, UTILITIES_FILE
from sdkgen.sdk.syntax.blocks import has_property_code
from sdkgen.sdk.syntax.strings import QUOTES, code_of
from sdkgen.support.search import contains
from sdkgen.tree import MODULE_SUFFIXES

# Five times the longest real module. Folding takes up to 500 bytes of memory for each line.
MOST_FOLDED_LINES = 1_000_000


class Folding(NamedTuple):
    versions: tuple[str, str]  # of OLD and NEW; empty where unknown
    package: str  # the import name
    normalise: Normaliser  # a description as upstream prints it again

    def fold(
        self, path: str, old: bytes | None, new: bytes | None, old_path: str | None
    ) -> tuple[FileDiff | None, dict[str, int]]:
        """What is left of a file's changes, if anything, and the lines that each rule explains."""
        if stamps.is_git_file(path, old, new):
            return None, _all_lines(rules.GIT_FILES, old, new)
        file = describe_file(path, old, new, old_path)
        if old is None or new is None or file.binary or not (_can_rewrite(old) and _can_rewrite(new)):
            return compare_file(path, old, new, old_path), {}
        before, after = FoldedText(old), FoldedText(new)
        self._rewrite(path, before, after)

        olds, news = engine.edits(before.rewritten, after.rewritten)
        removed, added = before.edits(olds), after.edits(news)
        is_python = path.endswith(MODULE_SUFFIXES)
        counts: Counter[FoldRule] = Counter()
        if added.texts and is_python:
            is_left, counts = ProseJudge(before, after, self.normalise).fold(removed, added)
            if counts:
                removed, added = removed.only(is_left), added.only(is_left)
        visible = {before: b"".join(removed.texts), after: b"".join(added.texts)}
        for side, lines in visible.items():
            counts += side.explained(lines)
        by_id = {rule.id: count for rule, count in counts.items()}
        if added.texts:
            marked = is_python and _only_docstrings_differ(before, after, added.ranges, visible.values())
            return _with_edits(file._replace(docstrings_only=marked), before, after, removed, added), by_id
        if file.status == "renamed" and not moved_with_version(str(old_path), path):
            return file, by_id
        return None, by_id

    def fold_whole_record(self, old: bytes | None, new: bytes | None) -> dict[str, int]:
        return _all_lines(rules.RECORD, old, new)

    def totals(self, by_file: Iterable[Mapping[str, int]]) -> list[Folded]:
        lines: Counter[str] = Counter()
        files: Counter[str] = Counter()
        for counts in by_file:
            lines.update(counts)
            files.update(counts.keys())
        found = [Folded(rule.id, rule.summary, lines[rule.id], files[rule.id]) for rule in RULES]
        return sorted((rule for rule in found if rule.lines), key=lambda rule: -rule.lines)

    def _rewrite(self, path: str, old: FoldedText, new: FoldedText) -> None:
        name = path.rpartition("/")[2]
        _fold_line_ends(old, new)
        if name == UTILITIES_FILE:
            stamps.fold_utilities(old, new)
        elif name.endswith(MODULE_SUFFIXES):
            if name == INPUTS_FILE:
                structure.fold_class_order(old, new)
            structure.fold_accessor_order(old, new)
            fold_annotations(old, new, name, self.package.encode())
            for side, other in ((old, new), (new, old)):
                if name == INPUTS_FILE:
                    structure.fold_dict_guards(side, other)
                elif name != OUTPUTS_FILE:
                    structure.fold_type_tokens(side, other)
        structure.fold_tool_name(old, new)
        stamps.fold_version(name, old, new, self.versions)


def _can_rewrite(text: bytes) -> bool:
    return not has_marks(text) and not has_too_many_lines(text, MOST_FOLDED_LINES)


def _all_lines(rule: FoldRule, old: bytes | None, new: bytes | None) -> dict[str, int]:
    whole = compare_file("", old, new)
    return {rule.id: max(whole.added, whole.removed)}


def _fold_line_ends(old: FoldedText, new: FoldedText) -> None:
    """Not for a script: a `#!` line that ends in CRLF does not run."""
    converted = [
        side
        for side in (old, new)
        if b"\r" in side.text
        and side.text.count(b"\r\n") == side.text.count(b"\n")
        and not side.text.startswith(b"#!")
    ]
    for side in converted:
        side.content = side.text = side.text.replace(b"\r\n", b"\n")
        side.counted[rules.LINE_ENDS] = count_lines(side.text) if len(converted) == 1 else 0


def _with_edits(
    file: FileDiff, old: FoldedText, new: FoldedText, removed: HalfEdits, added: HalfEdits
) -> FileDiff:
    olds, news = old.real_ranges(removed.ranges), new.real_ranges(added.ranges)
    old_lines = old.real_lines.between(*olds) if has_marks(b"".join(removed.texts)) else removed.texts
    return file._replace(
        added=sum(news.ends) - sum(news.starts),
        removed=sum(olds.ends) - sum(olds.starts),
        unified=print_hunks(old, new, olds, news, old_lines),
    )


def _only_docstrings_differ(
    old: FoldedText, new: FoldedText, news: Ranges, changed: Collection[bytes]
) -> bool:
    if any(map(has_property_code, changed)):
        return False  # the usual case, known without finding any docstring
    if any(contains(lines, QUOTES) for lines in changed):
        return code_of(old.rewritten) == code_of(new.rewritten)
    # No edit opens or closes a docstring, so one side tells, and only as far as its last edit.
    return all(map(new.in_docstring, *map(new.lines.offsets, news)))
