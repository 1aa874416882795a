"""A diff as one HTML page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sdkgen.linediff.results import FileDiff
from sdkgen.report import disclosures
from sdkgen.report.findings_html import api_view
from sdkgen.report.page import DrawnHunks, Packs, PageFile, page_file, render_page, under_headings
from sdkgen.workflows.diff import Diff

_UNEXPLAINED = "not explained by the generator"


class _Churn(NamedTuple):
    lines: int  # removed and added lines that folding takes out of the diff
    beyond_rules: int  # what that has beyond the sum of the rules, which count a rewritten line once


def diff_html(diff: Diff, start_folded: bool = True, jobs: int | None = None) -> str:
    packs = Packs(jobs)
    can_fold = bool(diff.folded) and diff.unfolded is not None
    churn = _changed_lines(diff.unfolded) - _changed_lines(diff.files) if can_fold else 0
    options = (f"`{option}`" for option in disclosures.selection_options(diff))
    return render_page(
        "diff.html.jinja",
        packs,
        list(_files(diff, packs, can_fold)),
        diff=diff,
        api=diff.api and api_view(diff.api, diff.is_partial, diff.whole_prefix),
        limitation=disclosures.partial_sentence(options) if diff.is_partial else "",
        all_explained=disclosures.all_explained(diff),
        no_file_changed=disclosures.no_file_changed(diff),
        can_fold=can_fold,
        start_folded=start_folded,
        churn=_Churn(churn, churn - sum(rule.lines for rule in diff.folded or ())),
    )


def _files(diff: Diff, packs: Packs, can_fold: bool) -> Iterator[PageFile]:
    """One for each path, whichever of the plain diff, the folded one and the audit have it."""
    unexplained = {file.path.removeprefix(diff.whole_prefix): file for file in diff.unexplained or ()}
    left = _by_path(diff.files)
    plain = _by_path(diff.unfolded) if can_fold else left
    only_audited = {path: file._replace(path=path) for path, file in unexplained.items() if path not in plain}
    plain = plain | only_audited
    # A browser reads the packs in order, and removed files are the least likely to be opened.
    for file in sorted(plain.values(), key=lambda file: file.status == "removed"):
        audited = unexplained.get(file.path)
        folded = left.get(file.path, audited)
        has_churn = can_fold and folded != file
        entry = page_file(file, _changes(packs, file, audited, _churn_remarks(folded) if has_churn else []))
        entry.unexplained = audited is not None
        if has_churn:
            entry.folded = folded and _changes(packs, folded, audited, [])
        yield entry


def _by_path(files: Sequence[FileDiff] | None) -> dict[str, FileDiff]:
    """A file that became a link, or the reverse, is removed and added. Here the two are joined."""
    found: dict[str, FileDiff] = {}
    for file in files or ():
        if gone := found.get(file.path):
            file = file._replace(
                status="changed",
                removed=gone.removed,
                unified=gone.unified + file.unified,
                link=gone.link or file.link,
                binary=gone.binary or file.binary,
            )
        found[file.path] = file
    return found


def _churn_remarks(folded: FileDiff | None) -> list[str]:
    """What the fold knows about a file, for when it is off."""
    if folded is None:
        return ["churn only"]
    return ["docstrings and churn only"] if folded.docstrings_only else []


def _changes(packs: Packs, file: FileDiff, audited: FileDiff | None, remarks: list[str]) -> DrawnHunks:
    if audited is None:
        return packs.add(file, remarks)
    if audited.unified and not audited.has_same_edits(file):
        both = under_headings({_UNEXPLAINED.capitalize(): audited, "All changes since the old version": file})
        file = file._replace(unified=both)
    return packs.add(file, [_UNEXPLAINED])


def _changed_lines(files: Sequence[FileDiff] | None) -> int:
    return sum(file.added + file.removed for file in files or ())
