"""Applies the rules to one pair of files."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sdkgen.linediff import engine
from sdkgen.linediff.engine import Edit
from sdkgen.linediff.files import compare_file, count_lines, describe_file
from sdkgen.linediff.fold import rules, stamps, structure
from sdkgen.linediff.fold.annotations import fold_annotations
from sdkgen.linediff.fold.docstrings import code_of, docstring_lines
from sdkgen.linediff.fold.hunks import print_hunks
from sdkgen.linediff.fold.prose import Normaliser, Prose
from sdkgen.linediff.fold.rules import RULES, Rule
from sdkgen.linediff.fold.sides import Side
from sdkgen.linediff.pairing import moved_with_version
from sdkgen.linediff.results import FileDiff, Folded

_PYTHON = (".py", ".pyi")
_SIGNS_OF_CODE = (b'pulumi.set(__self__, "', b'pulumi.get(self, "')


class Folder(NamedTuple):
    versions: tuple[str, str]  # of OLD and NEW; empty where unknown
    package: str  # the import name
    normalise: Normaliser  # a description as upstream prints it again

    def fold(
        self, path: str, old: bytes | None, new: bytes | None, old_path: str | None
    ) -> tuple[FileDiff | None, dict[str, int]]:
        """What is left of a file's changes, if anything, and the lines that each rule explains."""
        if rule := stamps.rule_for_whole_file(path, old, new):
            whole = compare_file(path, old, new)
            return None, {rule.id: max(whole.added, whole.removed)}
        file = describe_file(path, old, new, old_path)
        if old is None or new is None or file.binary:
            return compare_file(path, old, new, old_path), {}
        before, after = Side(old), Side(new)
        self._rewrite(path, before, after)
        if before.holds_marks_of_its_own() or after.holds_marks_of_its_own():
            return compare_file(path, old, new, old_path), {}

        counts: Counter[Rule] = Counter()
        left = []
        prose = Prose(before, after, self.normalise) if path.endswith(_PYTHON) else None
        for edit in engine.edits(before.rewritten, after.rewritten):
            if prose and (rule := prose.rule_for(edit)):
                counts[rule] += max(edit.old_end - edit.old_start, edit.new_end - edit.new_start)
            else:
                left.append(edit)
        counts += before.explained([edit.old_start for edit in left], [edit.old_end for edit in left])
        counts += after.explained([edit.new_start for edit in left], [edit.new_end for edit in left])
        by_id = {rule.id: lines for rule, lines in counts.items()}
        if left:
            return _with_edits(file, before, after, left), by_id
        if file.status == "renamed" and not moved_with_version(str(old_path), path):
            return file, by_id
        return None, by_id

    def totals(self, by_file: Iterable[Mapping[str, int]]) -> list[Folded]:
        lines: Counter[str] = Counter()
        files: Counter[str] = Counter()
        for counts in by_file:
            lines.update(counts)
            files.update(counts.keys())
        found = [Folded(rule.id, rule.summary, lines[rule.id], files[rule.id]) for rule in RULES]
        return sorted((rule for rule in found if rule.lines), key=lambda rule: -rule.lines)

    def _rewrite(self, path: str, old: Side, new: Side) -> None:
        name = path.rpartition("/")[2]
        _fold_line_ends(old, new)
        if name == "_utilities.py":
            stamps.fold_utilities(old, new)
        elif name.endswith(_PYTHON):
            if name == "_inputs.py":
                structure.fold_class_order(old, new)
            structure.fold_accessor_order(old, new)
            fold_annotations(old, new, name, self.package)
            for side, other in ((old, new), (new, old)):
                if name == "_inputs.py":
                    structure.fold_dict_guards(side, other)
                elif name != "outputs.py":
                    structure.fold_type_tokens(side, other)
        structure.fold_tool_name(old, new)
        stamps.fold_version(name, old, new, self.versions)


def _fold_line_ends(old: Side, new: Side) -> None:
    """Not for a script: a `#!` line that ends in CRLF does not run."""
    converted = [
        side
        for side in (old, new)
        if b"\r" in side.text
        and side.text.count(b"\r\n") == side.text.count(b"\n")
        and side.text[:2] != b"#!"
    ]
    for side in converted:
        side.content = side.text = side.text.replace(b"\r\n", b"\n")
        side.counted[rules.LINE_ENDS] = count_lines(side.text) if len(converted) == 1 else 0


def _with_edits(file: FileDiff, old: Side, new: Side, edits: list[Edit]) -> FileDiff:
    *indexes, _ = zip(*edits, strict=True)
    old_starts, old_ends = map(old.real_indexes, indexes[:2])
    new_starts, new_ends = map(new.real_indexes, indexes[2:])
    return file._replace(
        added=sum(new_ends) - sum(new_starts),
        removed=sum(old_ends) - sum(old_starts),
        body=print_hunks(old, new, list(zip(old_starts, old_ends, new_starts, new_ends, strict=True))),
        docstrings_only=file.path.endswith(_PYTHON) and _only_docstrings_differ(old, new, edits),
    )


def _only_docstrings_differ(old: Side, new: Side, edits: list[Edit]) -> bool:
    changed = b"".join([edit.lines for edit in edits])
    if any(sign in changed for sign in _SIGNS_OF_CODE):
        return False  # the usual case, known without finding any docstring
    if b'"""' in changed:
        return code_of(old.rewritten) == code_of(new.rewritten)
    # No edit opens or closes a docstring, so one side tells, and only as far as its last edit.
    docstrings = docstring_lines(new.rewritten)
    first = last = -1
    for edit in edits:
        if edit.new_end > last:
            first, last = next((span for span in docstrings if span[1] >= edit.new_end), (-1, -1))
        if not 0 <= first < edit.new_start:
            return False
    return True
