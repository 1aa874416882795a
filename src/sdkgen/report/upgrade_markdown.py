"""An upgrade's findings as Markdown, for a pull-request comment."""

from collections.abc import Iterator, Sequence

from sdkgen.linediff.results import FileDiff
from sdkgen.report.markdown import Section, code, document, hunks_section, prose
from sdkgen.report.upgrade_text import passed_over, place, remedies, summary, taken
from sdkgen.upgrading.outcome import BREAKING, Upgrade
from sdkgen.upgrading.results import UseFinding


def upgrade_markdown(result: Upgrade, edits: Sequence[FileDiff] = ()) -> str:
    return document([*_sections(result), hunks_section("Fixes", edits)])


def _sections(result: Upgrade) -> Iterator[Section]:
    def listing(heading: str, entries: list[str], noun: str = "finding") -> Section:
        return Section(f"{heading} ({len(entries):,})", entries, len(entries), noun)

    yield Section("## What the upgrade breaks")
    yield Section(" ".join(summary(result)))
    packages = [f"- {prose(taken(package))}" for package in result.packages]
    packages += [f"- {prose(passed_over(each))}" for each in result.skipped]
    yield listing("SDKs", packages, "SDK")
    yield listing("Breaking", [_entry(each) for each in result.left if each.effect in BREAKING])
    unparsed = [f"- {code(each.file)}: {prose(each.reason)}" for each in result.unparsed]
    yield listing("Not checked", unparsed, "file")
    unfollowed = [f"- {code(f'{each.file}:{each.line}')}: {prose(each.reason)}" for each in result.unfollowed]
    yield listing("Unfollowed", unfollowed, "place")
    yield listing("Warnings", [_entry(each) for each in result.left if each.effect not in BREAKING])
    yield listing(
        "Fixed", [f"- {code(place(each))}: {prose(each.fix.summary)}" for each in result.fixed if each.fix]
    )
    if result.fixed and result.install:
        yield Section(f"To install: {code(result.install)}")


def _entry(finding: UseFinding) -> str:
    details = [code(finding.source_line.strip())] if finding.source_line.strip() else []
    details += map(prose, remedies(finding))
    head = (
        f"- {code(place(finding))} **{finding.effect}**: {prose(finding.message)} <sub>{finding.rule}</sub>"
    )
    return "\n  - ".join([head, *details])
