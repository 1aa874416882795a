"""A diff as one HTML page."""

from collections.abc import Iterator, Sequence

from sdkgen.api.results import Severity
from sdkgen.linediff.results import FileDiff
from sdkgen.report import findings
from sdkgen.report.page import Packs, render_page
from sdkgen.support import progress
from sdkgen.workflows.diff import Diff


def diff_html(diff: Diff, start_folded: bool = True) -> str:
    packs = Packs()
    unexplained = [
        packs.row(file, "unexplained", ["not explained by the generator"]) for file in diff.unexplained or ()
    ]
    rows = [packs.row(file) for file in _with_progress(diff.files or ())]
    folded_rows = None
    if diff.folded and diff.unfolded is not None:
        # Most added and removed files have no churn, and are packed once.
        packed = {file.path: (file, row) for file, row in zip(diff.files or (), rows, strict=True)}
        folded_rows = unexplained + rows
        rows = []
        for file in _with_progress(diff.unfolded):
            left, row = packed.get(file.path, (None, None))
            rows.append(row if row and left == file else packs.row(file))
    api = diff.api
    return render_page(
        "diff.html.jinja",
        packs,
        unexplained + rows,
        folded_rows,
        diff=diff,
        words=findings,
        start_folded=start_folded,
        churn=_changed_lines(diff.unfolded) - _changed_lines(diff.files) if diff.unfolded else 0,
        severities=[(each, findings.HEADINGS[each], api.count(each), api.groups(each)) for each in Severity]
        if api
        else [],
    )


def _with_progress(files: Sequence[FileDiff]) -> Iterator[FileDiff]:
    for done, file in enumerate(files, 1):
        yield file
        progress.report("Packing", done, len(files))


def _changed_lines(files: Sequence[FileDiff] | None) -> int:
    return sum(file.added + file.removed for file in files or ())
