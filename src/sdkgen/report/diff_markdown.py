"""A diff as Markdown, for a pull-request comment or release notes."""

from collections.abc import Iterator

from sdkgen.api.results import ApiReport
from sdkgen.report import api_wording, disclosures
from sdkgen.report.condensed import condensed
from sdkgen.report.findings_markdown import findings_sections
from sdkgen.report.markdown import (
    MOST_OPEN_ROWS,
    Section,
    code,
    document,
    file_row,
    hunks_section,
    prose,
    room_between,
    warnings_section,
)
from sdkgen.report.wording import counted
from sdkgen.workflows.diff import Diff


def diff_markdown(diff: Diff) -> str:
    api = diff.api and condensed(diff.api)
    opening, files = list(_opening(diff, api)), list(_file_sections(diff))
    findings = findings_sections(api, room_between(opening, files)) if api else []
    return document([*opening, *findings, *files])


def _opening(diff: Diff, api: ApiReport | None) -> Iterator[Section]:
    yield Section(f"## {prose(diff.title)}")
    if api:
        yield Section(f"**{api_wording.verdict(api, diff.is_partial)}**")
    if diff.is_partial:
        yield Section(f"⚠️ **{disclosures.partial_sentence(map(code, disclosures.selection_options(diff)))}**")
    if api and (remarks := api_wording.remarks(api)):
        yield Section(" ".join(remarks))
    yield from (Section(f"> {prose(caveat)}") for caveat in diff.caveats)
    reasons = [f"- {prose(reason)}" for reason in diff.reasons]
    yield Section("⚠️ Potentially problematic release", reasons, len(reasons), "reason")
    yield warnings_section(diff.warnings)
    if diff.unexplained:
        heading = f"Files with new lines that the generator does not explain ({len(diff.unexplained):,})"
        yield Section(heading, list(map(file_row, diff.unexplained)), len(diff.unexplained), "file")
    elif diff.unexplained is not None:
        yield Section(disclosures.all_explained(diff))
    if api:
        unread = [f"- {code(file.path)}: {prose(file.reason)}" for file in api.not_compared]
        yield Section("Not compared", unread, len(unread), "file")


def _file_sections(diff: Diff) -> Iterator[Section]:
    if diff.folded:
        rules = (
            f"- {prose(rule.summary)}: {counted(rule.lines, 'line')} in {counted(rule.files, 'file')}"
            for rule in diff.folded
        )
        yield Section("Generator churn, folded", rules, len(diff.folded), "rule")
    if diff.files:
        count = len(diff.files)
        added, removed = sum(file.added for file in diff.files), sum(file.removed for file in diff.files)
        heading = f"Files changed ({count:,}): +{added:,} −{removed:,}"
        yield Section(heading, map(file_row, diff.files), count, "file", collapsed=count > MOST_OPEN_ROWS)
    elif diff.files is not None:
        yield Section(disclosures.no_file_changed(diff))
    heading = "Not compared, as only one kind of source has them"
    yield Section(heading, (f"- {code(path)}" for path in diff.left_out), len(diff.left_out), "file", True)
    yield hunks_section("Lines that the generator does not explain", diff.unexplained or ())
    yield hunks_section("Changes", diff.files_beyond_unexplained)
